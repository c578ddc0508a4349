"""The FMHA backward problems that `diff` and `report` range over, smaller head dimensions included."""

from collections.abc import Iterator
from itertools import product

from tileconf._base.boxes import Extent
from tileconf._ck.fmha_types import FmhaDropout
from tileconf._ops.fmha_bwd.config import FmhaConfig
from tileconf._ops.fmha_bwd.op import OP
from tileconf._ops.fmha_bwd.shapes import TRLOAD_HDIM_STEP
from tileconf._ops.fmha_bwd.variants import FmhaBwdNeeds, serves
from tileconf._ops.fmha_space import FmhaSpace, launch_kind, masks_served
from tileconf._ops.space import LaunchKind


class FmhaBwdSpace(FmhaSpace[FmhaConfig]):
    def heads(self, config: FmhaConfig) -> dict[str, Extent]:
        step = TRLOAD_HDIM_STEP if config.trload else 1
        return {"hdim_q": Extent(1, config.bk0, step), "hdim_v": Extent(1, config.bk2, step)}

    def launches(self, config: FmhaConfig) -> Iterator[tuple[LaunchKind, dict[str, Extent]]]:
        c, features = config, config.features
        hdims = {
            "hdim_q": _padded(c.bk0, features.pad_hdim_q),
            "hdim_v": _padded(c.bk2, features.pad_hdim_v),
        }
        dropouts = dict.fromkeys((FmhaDropout.NONE, features.dropout))
        for window, dropout, deterministic in product((False, True), dropouts, (False, True)):
            needs = FmhaBwdNeeds(window, features.bias, features.dbias, dropout, deterministic)
            if serves(c, needs, features.mode, window, c.bk0, c.bk2):
                yield launch_kind(features.mode, needs), hdims | {"mask": masks_served(features.mask, window)}


def _padded(hdim: int, pad: int) -> Extent:
    return Extent(1, hdim, abs(pad)) if pad else Extent(hdim, hdim)


SPACE = FmhaBwdSpace(OP)
