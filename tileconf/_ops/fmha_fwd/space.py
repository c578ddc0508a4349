"""The FMHA forward problems that `diff` and `report` range over, smaller head dimensions included."""

from collections.abc import Hashable, Iterator
from itertools import product

from tileconf._base.boxes import ANY_SIZE, Extent
from tileconf._ck.fmha_types import FmhaMode
from tileconf._ops.fmha_fwd.config import FwdConfig, q_columns
from tileconf._ops.fmha_fwd.op import OP
from tileconf._ops.fmha_fwd.shapes import FmhaFwdProblem, hdim_q_step, hdim_v_step
from tileconf._ops.fmha_fwd.variants import FmhaFwdNeeds, seqlen_k_step, seqlen_q_step, serves
from tileconf._ops.fmha_space import FmhaSpace, launch_kind, masks_served
from tileconf._ops.space import LaunchKind


class FmhaFwdSpace(FmhaSpace[FwdConfig]):
    def heads(self, c: FwdConfig, /) -> dict[str, Extent]:
        return {"hdim_q": Extent(1, c.hdim_q, hdim_q_step(c)), "hdim_v": Extent(1, c.hdim_v, hdim_v_step(c))}

    def launch_basis(self, c: FwdConfig, /) -> Hashable:
        return c.pipeline, c.bm0, c.bn0, c.bk0max, c.bn1

    def launches(self, c: FwdConfig, /) -> Iterator[tuple[LaunchKind, dict[str, Extent]]]:
        features = c.features
        limits = self.heads(c) | {
            "seqlen_q": ANY_SIZE._replace(step=seqlen_q_step(c)),
            "seqlen_k": ANY_SIZE._replace(step=seqlen_k_step(c)),
        }
        if not features.pad_hdim_q:
            limits["hdim_q"] = Extent(q_columns(c.bk0max), c.hdim_q)
        if not features.pad_hdim_v:
            limits["hdim_v"] = Extent(c.bn1, c.hdim_v)
        whole = FmhaFwdProblem(c.hdim_q, c.hdim_v, c.bm0, c.bn0)
        lengths = (False, True) if features.mode == FmhaMode.BATCH else (False,)
        for window, dropout, key_lengths in product((False, True), (False, True), lengths):
            needs = FmhaFwdNeeds(window, features.bias, features.logits, features.lse, dropout, key_lengths)
            if serves(c, needs, features.mode, window, whole):
                yield (
                    launch_kind(features.mode, needs),
                    limits | {"mask": masks_served(features.mask, window)},
                )


SPACE = FmhaFwdSpace(OP)
