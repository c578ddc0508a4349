"""The scaled warp tiles that CK has, for a target, a pair of operands and a scale block."""

from tileconf._base.vocabulary import DataType, Mnk
from tileconf._ck.hardware import Isa, isa
from tileconf._ops.gemm.warp_tiles import FLOAT8_TYPES
from tileconf._ops.mx_gemm.config import GemmMxConfig, is_classic

SMALL_TILE = Mnk(16, 16, 128)
LARGE_MFMA_TILE = Mnk(32, 32, 64)
LARGE_WMMA_TILE = Mnk(32, 32, 128)


def is_dispatched(c: GemmMxConfig, tile: Mnk) -> bool:
    both_8_bit = c.dtype.a in FLOAT8_TYPES and c.dtype.b in FLOAT8_TYPES
    if isa(c.target) != Isa.gfx1250:
        if tile != LARGE_MFMA_TILE:
            return tile == SMALL_TILE
        return not is_classic(c) or c.dtype.b in (DataType.FP8, DataType.FP4)
    if tile != SMALL_TILE:
        return tile == LARGE_WMMA_TILE
    if c.scales.block == 16:
        return both_8_bit
    return not both_8_bit or c.dtype.a == c.dtype.b == DataType.FP8


def legal_warp_tiles(c: GemmMxConfig) -> list[Mnk]:
    return [tile for tile in (SMALL_TILE, LARGE_MFMA_TILE, LARGE_WMMA_TILE) if is_dispatched(c, tile)]
