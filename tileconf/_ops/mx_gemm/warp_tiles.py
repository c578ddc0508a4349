"""The scaled warp tiles that CK has, for a target, a pair of operands and a scale block."""

from tileconf._base.vocabulary import DataType, Mnk
from tileconf._ck.hardware import Isa, isa
from tileconf._ck.instructions import FLOAT8_TYPES, SCALED_SHAPE, is_scaled_instruction
from tileconf._ck.warp_gemms import CHAINED_WMMA_TILE, WARP_TILES
from tileconf._ops.mx_gemm.config import GemmMxConfig, has_six_bit_operand, is_classic


def is_dispatched(c: GemmMxConfig, tile: Mnk) -> bool:
    both_8_bit = c.dtype.a in FLOAT8_TYPES and c.dtype.b in FLOAT8_TYPES
    if isa(c.target) != Isa.gfx1250:
        has_large = not is_classic(c) or c.dtype.b in (DataType.FP8, DataType.FP4)
        return is_scaled_instruction(Isa.gfx950, tile) and (tile == SCALED_SHAPE or has_large)
    if tile != SCALED_SHAPE:
        return tile == CHAINED_WMMA_TILE and not has_six_bit_operand(c)
    if c.scales.block == 16:
        return both_8_bit
    return not both_8_bit or c.dtype.a == c.dtype.b == DataType.FP8


def legal_warp_tiles(c: GemmMxConfig) -> list[Mnk]:
    return [tile for tile in WARP_TILES if is_dispatched(c, tile)]
