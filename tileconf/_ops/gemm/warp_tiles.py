"""The warp tiles: which ones CK knows, and which of those do their work on a target."""

from tileconf._base.vocabulary import ELEMENT_BYTES, DataType, Mnk
from tileconf._ck.hardware import Isa, has_mfma, isa
from tileconf._ops.gemm.config import GemmConfig, Layout, Pipeline
from tileconf._ops.gemm.support import is_ck_2025

FLOAT8_TYPES = (DataType.FP8, DataType.BF8)
FLOAT16_TYPES = (DataType.FP16, DataType.BF16)
K_CONTIGUOUS_LAYOUTS = (Layout.rcr, Layout.rcc)

TILES_16_BIT = (
    Mnk(32, 32, 16),
    Mnk(16, 16, 32),
    Mnk(16, 16, 16),
    Mnk(32, 32, 8),
    Mnk(4, 64, 16),
    Mnk(64, 4, 16),
)
TILES_FP32 = (Mnk(16, 16, 16), Mnk(16, 16, 4))
TILES_FP32_SINCE_2026 = (Mnk(16, 16, 8), Mnk(32, 32, 4), Mnk(32, 32, 8))
TILES_INT8 = (Mnk(32, 32, 16), Mnk(16, 16, 32), Mnk(16, 16, 16))
TILES_FLOAT8 = (Mnk(32, 32, 16), Mnk(16, 16, 16), Mnk(16, 16, 128), Mnk(32, 32, 64))
TILES_FLOAT8_UNLESS_BF8_FP8 = (Mnk(16, 16, 32), Mnk(32, 32, 32))
TILES_FLOAT8_GFX1250 = (Mnk(16, 16, 64), Mnk(16, 16, 128), Mnk(32, 32, 128))

ALL_TILES = (
    TILES_16_BIT
    + TILES_FP32
    + TILES_FP32_SINCE_2026
    + TILES_FLOAT8
    + TILES_FLOAT8_UNLESS_BF8_FP8
    + TILES_FLOAT8_GFX1250
)

TRANSPOSED_READ_BYTES = 8


def has_operand_pair(c: GemmConfig) -> bool:
    if c.dtype.a == c.dtype.b:
        return c.dtype.a != DataType.I32
    return c.dtype.a in FLOAT8_TYPES and c.dtype.b in FLOAT8_TYPES


def is_dispatched(c: GemmConfig) -> bool:
    """Whether CK's dispatcher has a warp GEMM of this shape. It mostly ignores the target."""
    tile = c.warp_tile
    if c.dtype.a in FLOAT16_TYPES:
        return tile in TILES_16_BIT
    if c.dtype.a == DataType.FP32:
        return tile in TILES_FP32 or (not is_ck_2025(c) and tile in TILES_FP32_SINCE_2026)
    on_gfx1250 = isa(c.target) == Isa.gfx1250
    if c.dtype.a not in FLOAT8_TYPES:
        return tile in TILES_INT8 or (on_gfx1250 and tile == Mnk(16, 16, 64))
    if tile in TILES_FLOAT8 or (on_gfx1250 and tile in TILES_FLOAT8_GFX1250):
        return True
    if tile in TILES_FLOAT8_UNLESS_BF8_FP8:
        return c.dtype.a == DataType.FP8 or c.dtype.b == DataType.BF8
    return c.dtype.a == c.dtype.b and tile == Mnk(16, 16, 64)


def has_instruction(c: GemmConfig) -> bool:
    """Whether a dispatched warp GEMM has a body on this target. Elsewhere it compiles to nothing."""
    family = isa(c.target)
    operand = c.dtype.a
    tile = c.warp_tile
    if has_mfma(c.target):
        if ELEMENT_BYTES[operand] > 1:
            return True
        bytes_per_lane = tile.m * tile.k // 64
        if bytes_per_lane >= 32:
            return family == Isa.gfx950
        # Before gfx942, CK makes up only the 32x32 instruction, from fp32 ones.
        return bytes_per_lane >= 8 and (tile.m == 32 or family in (Isa.gfx942, Isa.gfx950))
    if family == Isa.gfx1250:
        if operand in FLOAT8_TYPES:
            return tile in TILES_FLOAT8_GFX1250
        return tile == Mnk(16, 16, 4 if operand == DataType.FP32 else 64 // ELEMENT_BYTES[operand])
    if operand == DataType.FP32 or (operand in FLOAT8_TYPES and family == Isa.gfx11):
        return False
    return tile == Mnk(16, 16, 16)


def sums_int8_as_float(c: GemmConfig) -> bool:
    return c.dtype.a == DataType.I8 and isa(c.target) in (Isa.gfx908, Isa.gfx90a)


def has_transposed_reads(c: GemmConfig) -> bool:
    """Whether an operand that is not K-contiguous is transposed by the LDS read, and not in registers."""
    if isa(c.target) not in (Isa.gfx950, Isa.gfx1250):
        return False
    return is_ck_2025(c) or c.dtype.a != DataType.FP32


def suits_transposed_reads(c: GemmConfig) -> bool:
    """On gfx950 a lane's operand takes several reads, and CK has warp GEMMs for only some counts."""
    if c.layout in K_CONTIGUOUS_LAYOUTS or isa(c.target) != Isa.gfx950 or not has_transposed_reads(c):
        return True
    if c.pipeline == Pipeline.compv5 or c.warp_tile.m != c.warp_tile.n or c.dtype.a == DataType.FP32:
        return False
    reads = c.warp_tile.n * c.warp_tile.k * ELEMENT_BYTES[c.dtype.a] // (64 * TRANSPOSED_READ_BYTES)
    if reads == 2 and c.dtype.a in FLOAT8_TYPES:
        return not is_ck_2025(c) and c.dtype.a == c.dtype.b
    return True


def warp_tile_works(c: GemmConfig) -> bool:
    return is_dispatched(c) and has_instruction(c) and not sums_int8_as_float(c) and suits_transposed_reads(c)


def k_per_lane(c: GemmConfig) -> int:
    """How many consecutive K elements of a warp tile one lane holds."""
    if isa(c.target) == Isa.gfx11 or c.warp_tile.m != c.warp_tile.n:
        return c.warp_tile.k
    return max(1, c.warp_tile.m * c.warp_tile.k // (64 if has_mfma(c.target) else 32))


def legal_warp_tiles(c: GemmConfig) -> list[Mnk]:
    """The warp tiles that work for `c`'s target, dtype, layout and CK revision."""
    if not has_operand_pair(c):
        return []
    return [tile for tile in sorted(set(ALL_TILES)) if warp_tile_works(c._replace(warp_tile=tile))]
