"""The warp tiles that CK's dispatcher offers the five GEMMs, and those that a target can run."""

from tileconf._base.vocabulary import DataType, Mnk
from tileconf._ck.hardware import Isa, has_mfma, isa
from tileconf._ops.fmha_bwd.config import FmhaConfig

_EVERY_TILE = (Mnk(16, 16, 4), Mnk(16, 16, 16), Mnk(16, 16, 32), Mnk(32, 32, 8), Mnk(32, 32, 16))


def dispatcher_has(c: FmhaConfig, m: int, n: int, k: int) -> bool:
    """For GEMM0, 2 and 4. The 4x64 tiles lack the swizzled form that GEMM0 asks of any M but 16."""
    if m != n:
        return False
    if c.dtype == DataType.FP32:
        return m == 16 and k in (4, 16)
    return (m == 16 and k in (16, 32)) or (m == 32 and k in (8, 16))


def dispatcher_has_transposed(c: FmhaConfig, m: int, n: int, k: int) -> bool:
    """For GEMM1 and 3, whose result is transposed."""
    return k != 4 and dispatcher_has(c, m, n, k)


def target_runs(c: FmhaConfig, m: int, k: int) -> bool:
    """Whether a tile that the dispatcher has becomes instructions on this target."""
    if has_mfma(c.target):
        return True
    return m == 16 and k == (32 if isa(c.target) == Isa.gfx1250 else 16)


def legal_warp_tiles(c: FmhaConfig) -> list[Mnk]:
    """The tiles that can work, as warp_tile0 at least, for c's target, dtype and revision."""
    if c.dtype not in (DataType.FP16, DataType.BF16) and not (
        c.dtype == DataType.FP32 and has_mfma(c.target)
    ):
        return []
    return [tile for tile in _EVERY_TILE if dispatcher_has(c, *tile) and target_runs(c, tile.m, tile.k)]
