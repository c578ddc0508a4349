"""The warp tiles that CK's dispatcher offers the five GEMMs, and those that a target can run."""

from tileconf._base.vocabulary import DataType, Mnk
from tileconf._ck.hardware import has_mfma
from tileconf._ck.instructions import FLOAT16_TYPES
from tileconf._ck.warp_gemms import WARP_TILES, has_warp_gemm, multiplies
from tileconf._ops.fmha_bwd.config import FmhaConfig


def dispatcher_has(c: FmhaConfig, m: int, n: int, k: int) -> bool:
    """For GEMM0, 2 and 4. The 4x64 tiles lack the swizzled form that GEMM0 asks of any M but 16."""
    return m == n and has_warp_gemm(c.target, c.dtype, c.dtype, Mnk(m, n, k))


def dispatcher_has_transposed(c: FmhaConfig, m: int, n: int, k: int) -> bool:
    """For GEMM1 and 3, whose result is transposed."""
    return k != 4 and dispatcher_has(c, m, n, k)


def target_runs(c: FmhaConfig, m: int, k: int) -> bool:
    """Whether a tile becomes instructions on this target. fp32 has the rule `dtype-target` for that."""
    return multiplies(c.target, DataType.FP16, Mnk(m, m, k))


def legal_warp_tiles(c: FmhaConfig) -> list[Mnk]:
    """The tiles that can work, as warp_tile0 at least, for c's target, dtype and revision."""
    if c.dtype not in FLOAT16_TYPES and not (c.dtype == DataType.FP32 and has_mfma(c.target)):
        return []
    return [tile for tile in WARP_TILES if dispatcher_has(c, *tile) and target_runs(c, tile.m, tile.k)]
