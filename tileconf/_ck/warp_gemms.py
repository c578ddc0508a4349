"""CK Tile's warp GEMMs (ops/gemm/warp/): each is one matrix instruction, or a short chain of them."""

from tileconf._base.vocabulary import ELEMENT_BYTES, DataType, Mnk
from tileconf._ck.hardware import GpuTarget, Isa, has_mfma, isa
from tileconf._ck.instructions import (
    FLOAT8_TYPES,
    FLOAT16_TYPES,
    INSTRUCTIONS,
    instruction_shapes,
    is_instruction,
)

# gfx1250 makes it of two 32x16 instructions for fp4 by fp4, and else of four 16x16 ones.
CHAINED_WMMA_TILE = Mnk(32, 32, 128)

_WMMA_TILE = Mnk(16, 16, 16)
_TILES_16_BIT = (*instruction_shapes(Isa.gfx950, DataType.FP16), Mnk(4, 64, 16), Mnk(64, 4, 16))
_TILES_FP32 = (Mnk(16, 16, 4), Mnk(16, 16, 16))
_TILES_INT8 = (*instruction_shapes(Isa.gfx942, DataType.I8), _WMMA_TILE)
_TILES_FLOAT8 = (*instruction_shapes(Isa.gfx950, DataType.FP8), _WMMA_TILE, Mnk(32, 32, 32), Mnk(16, 16, 64))
WARP_TILES = sorted({*_TILES_16_BIT, *_TILES_FP32, *_TILES_INT8, *_TILES_FLOAT8, CHAINED_WMMA_TILE})


def multiplies(target: GpuTarget, dtype: DataType, tile: Mnk) -> bool:
    """Whether a warp GEMM has a body on this target. Elsewhere it compiles to nothing."""
    family = isa(target)
    if not has_mfma(target):
        is_chain = family == Isa.gfx1250 and dtype in FLOAT8_TYPES and tile == CHAINED_WMMA_TILE
        return is_chain or is_instruction(family, dtype, tile)
    if ELEMENT_BYTES[dtype] > 1:
        return True
    # An 8-bit tile repeats the deepest instruction that fits in it, 32 or 128 deep.
    depth = tile.m * tile.k // 16
    if INSTRUCTIONS[family].float8.longest >= (128 if depth >= 128 else 32):
        return depth >= 32
    return 32 <= depth < 128 and tile.m == 32  # CK makes this one up from fp32 instructions.


def has_warp_gemm(target: GpuTarget, a: DataType, b: DataType, tile: Mnk) -> bool:
    """Whether the dispatcher of every CK revision has this shape. It ignores the target, bar gfx1250."""
    if a in FLOAT16_TYPES:
        return tile in _TILES_16_BIT
    if a == DataType.FP32:
        return tile in _TILES_FP32
    if isa(target) == Isa.gfx1250 and multiplies(target, a, tile):
        return True
    if a not in FLOAT8_TYPES:
        return tile in _TILES_INT8
    if tile in (Mnk(16, 16, 32), Mnk(32, 32, 32)):
        return a == DataType.FP8 or b == DataType.BF8
    return tile in _TILES_FLOAT8 and (a == b or tile != Mnk(16, 16, 64))
