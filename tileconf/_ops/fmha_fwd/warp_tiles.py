"""The warp tiles that CK's dispatcher offers the two GEMMs, and the pairs of them that work together."""

from tileconf._base.vocabulary import DataType, Mnk
from tileconf._ck.hardware import Isa, has_mfma, isa
from tileconf._ck.revisions import facts
from tileconf._ck.warp_gemms import WARP_TILES, has_warp_gemm, multiplies
from tileconf._ops.fmha_fwd.config import FwdConfig, is_trload


def dispatcher_has(c: FwdConfig, tile: Mnk) -> bool:
    """Both GEMMs give their result transposed, which the 4x64 tiles cannot."""
    return tile.m == tile.n and has_warp_gemm(c.target, DataType.FP16, DataType.FP16, tile)


def target_runs(c: FwdConfig, tile: Mnk) -> bool:
    return multiplies(c.target, DataType.FP16, tile)


def legal_warp_tiles(c: FwdConfig) -> list[Mnk]:
    return [tile for tile in WARP_TILES if dispatcher_has(c, tile) and target_runs(c, tile)]


def qk_depth(c: FwdConfig) -> int:
    """Some trees choose the first GEMM's warp tile by its M alone."""
    return c.wk0 if facts(c.ck).fmha_has_small_tiles else 16


def qk_instructions(c: FwdConfig) -> int:
    """Of one wave of CDNA, in one step of the first GEMM. Before gfx950 a deep warp tile takes two."""
    depth = c.wk0 if isa(c.target) == Isa.gfx950 else min(c.wk0, max(1, 256 // c.wm0))
    return (c.bm0 // c.wm0) * (c.bn0 // c.wn0) * (c.bk0 // depth) // (c.rm0 * c.rn0)


def takes_p(c: FwdConfig, tile: Mnk) -> bool:
    """Whether a lane holds the same elements of S as this warp tile of the second GEMM wants of P."""
    return tile.m == c.wm0 and (tile.k == 16 or is_trload(c) or not has_mfma(c.target))
