"""Says which launches a variant of an FMHA backward tile serves. `serves` is translated to C++."""

from typing import NamedTuple

from tileconf._ck.fmha_types import FmhaBiasType, FmhaDropout, FmhaMode
from tileconf._ck.fmha_variants import scores_lack
from tileconf._ops.fmha_bwd.config import FmhaConfig
from tileconf._rules.rule import Fault


class FmhaBwdNeeds(NamedTuple):
    """What a launch asks of a kernel's features, besides the problem's mode, mask and head dimensions."""

    left_window: bool = False  # The mask also hides keys before the diagonal.
    bias: FmhaBiasType = FmhaBiasType.NONE
    dbias: bool = False
    dropout: FmhaDropout = FmhaDropout.NONE
    deterministic: bool = False


def _pad_admits(pad: int, tile_hdim: int, summed: int, hdim: int) -> bool:
    return hdim == tile_hdim if pad == 0 else hdim <= summed and hdim % pad == 0


def lack(
    c: FmhaConfig, needs: FmhaBwdNeeds, mode: FmhaMode, masked: bool, hdim_q: int, hdim_v: int
) -> Fault | None:
    """A kernel with a mask, dropout or determinism also serves a launch that asks for none."""
    if scores_lack(c.features, needs, mode, masked):
        return scores_lack(c.features, needs, mode, masked)
    if needs.dbias != c.features.dbias:
        return Fault("features", "dbias" if needs.dbias else "no dbias")
    if needs.dropout != c.features.dropout and (
        needs.dropout != FmhaDropout.NONE or c.features.dropout != FmhaDropout.ON
    ):
        return Fault("features", "no dropout" if needs.dropout == FmhaDropout.NONE else f"{needs.dropout}")
    if needs.deterministic and not c.features.deterministic:
        return Fault("features", "a deterministic dQ")
    if not _pad_admits(c.features.pad_hdim_q, c.hdim_q, c.bk0, hdim_q):
        return Fault("features", f"a padded hdim_q of {hdim_q}")
    if not _pad_admits(c.features.pad_hdim_v, c.hdim_v, c.bk2, hdim_v):
        return Fault("features", f"a padded hdim_v of {hdim_v}")
    return None


def serves(
    c: FmhaConfig, needs: FmhaBwdNeeds, mode: FmhaMode, masked: bool, hdim_q: int, hdim_v: int
) -> bool:
    return lack(c, needs, mode, masked, hdim_q, hdim_v) is None
