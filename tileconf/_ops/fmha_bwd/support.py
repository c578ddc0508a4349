"""What each CK revision has for FMHA backward."""

from tileconf._base.vocabulary import CkRevision
from tileconf._ck.hardware import HARDWARE, Isa, isa
from tileconf._ops.fmha_bwd.config import FmhaConfig


def uses_tdm(c: FmhaConfig) -> bool:
    return c.tdm_kr_ktr or c.tdm_decode


def revision_has_target(c: FmhaConfig) -> bool:
    if c.ck != CkRevision.v2025_11:
        return True
    # 2025.11 builds for gfx11, but hands P to the next GEMM in a layout that gfx11's WMMA does not use.
    return HARDWARE[c.target].in_ck_2025_11 and isa(c.target) != Isa.gfx11


def revision_has(c: FmhaConfig) -> bool:
    """Whether revision `c.ck` has this config's target and features at all."""
    if c.ck != CkRevision.v2025_11:
        return True
    return revision_has_target(c) and not uses_tdm(c) and c.qdo_slots == 0
