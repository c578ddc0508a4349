"""What each CK revision has for FMHA backward."""

from tileconf._ck.hardware import Isa, isa
from tileconf._ck.revisions import facts, knows_target
from tileconf._ops.fmha_bwd.config import FmhaConfig


def uses_tdm(c: FmhaConfig) -> bool:
    return c.tdm_kr_ktr or c.tdm_decode


def lacks_gfx11(c: FmhaConfig) -> bool:
    """Such a CK builds for gfx11, but hands P to the next GEMM in a layout that gfx11's WMMA does not use."""
    return isa(c.target) == Isa.gfx11 and not facts(c.ck).has_fmha_gfx11


def lacks_tdm(c: FmhaConfig) -> bool:
    return (uses_tdm(c) or c.qdo_slots != 0) and not facts(c.ck).has_fmha_tdm


def revision_has(c: FmhaConfig) -> bool:
    """Whether revision `c.ck` has this config's target and features at all."""
    return knows_target(c.ck, c.target) and not lacks_gfx11(c) and not lacks_tdm(c)
