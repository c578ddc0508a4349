"""Finds the warp tiles that work for a GEMM's target, types, layout and CK revision."""

from tileconf._base.vocabulary import ELEMENT_BYTES, DataType, Mnk
from tileconf._ck.hardware import Isa, has_mfma, isa
from tileconf._ck.instructions import FLOAT8_TYPES
from tileconf._ck.layouts import K_CONTIGUOUS_LAYOUTS
from tileconf._ck.lds import has_transposed_reads
from tileconf._ck.pipelines import Pipeline
from tileconf._ck.revisions import facts
from tileconf._ck.warp_gemms import WARP_TILES, has_warp_gemm, multiplies
from tileconf._ops.gemm.config import GemmConfig, multiplied_b

LATER_FP32_TILES = (Mnk(16, 16, 8), Mnk(32, 32, 4), Mnk(32, 32, 8))
LATER_MIXED_TILES = (Mnk(16, 16, 32), Mnk(32, 32, 32))
ALL_TILES = sorted({*WARP_TILES, *LATER_FP32_TILES})

TRANSPOSED_READ_BYTES = 8


def has_operand_pair(c: GemmConfig) -> bool:
    if c.dtype.a == c.dtype.b:
        return c.dtype.a != DataType.I32
    if c.dtype.b == DataType.I4:
        return c.dtype.a in (DataType.FP16, DataType.BF16) or c.dtype.a in FLOAT8_TYPES
    return c.dtype.a in FLOAT8_TYPES and c.dtype.b in FLOAT8_TYPES


def is_later_mfma_tile(c: GemmConfig) -> bool:
    """CK 2025.07 lacks fp8 by bf8 in two shapes, and gives gfx908 a later GPU's 4x4 bf16 instruction."""
    if c.dtype.a == DataType.BF16:
        return isa(c.target) == Isa.gfx908 and c.warp_tile.m != c.warp_tile.n
    return c.dtype.a != multiplied_b(c) and c.dtype.a in FLOAT8_TYPES and c.warp_tile in LATER_MIXED_TILES


def is_dispatched(c: GemmConfig) -> bool:
    if not facts(c.ck).has_all_mfma_tiles and is_later_mfma_tile(c):
        return False
    if c.dtype.a == DataType.FP32 and c.warp_tile in LATER_FP32_TILES:
        return facts(c.ck).has_short_fp32_tiles
    return has_warp_gemm(c.target, c.dtype.a, multiplied_b(c), c.warp_tile)


def sums_int8_as_float(c: GemmConfig) -> bool:
    return c.dtype.a == DataType.I8 and isa(c.target) in (Isa.gfx908, Isa.gfx90a)


def suits_transposed_reads(c: GemmConfig) -> bool:
    """On gfx950 a lane's operand takes several reads, and CK has warp GEMMs for only some counts."""
    if c.layout in K_CONTIGUOUS_LAYOUTS or isa(c.target) != Isa.gfx950 or not has_transposed_reads(c):
        return True
    if c.pipeline == Pipeline.compv5 or c.warp_tile.m != c.warp_tile.n or c.dtype.a == DataType.FP32:
        return False
    reads = c.warp_tile.n * c.warp_tile.k * ELEMENT_BYTES[c.dtype.a] // (64 * TRANSPOSED_READ_BYTES)
    if reads == 2 and c.dtype.a in FLOAT8_TYPES:
        return facts(c.ck).has_two_read_fp8_tiles and c.dtype.a == multiplied_b(c)
    if reads == 4 and not facts(c.ck).has_all_mfma_tiles:
        return c.warp_tile.m == 32 and c.pipeline != Pipeline.compv4
    return True


def warp_tile_works(c: GemmConfig) -> bool:
    has_body = multiplies(c.target, c.dtype.a, c.warp_tile)
    return is_dispatched(c) and has_body and not sums_int8_as_float(c) and suits_transposed_reads(c)


def k_per_lane(c: GemmConfig) -> int:
    """How many consecutive K elements of a warp tile one lane holds."""
    if isa(c.target) == Isa.gfx11 or c.warp_tile.m != c.warp_tile.n:
        return c.warp_tile.k
    return max(1, c.warp_tile.m * c.warp_tile.k // (64 if has_mfma(c.target) else 32))


def legal_warp_tiles(c: GemmConfig) -> list[Mnk]:
    """The warp tiles that work for `c`'s target, dtype, layout and CK revision."""
    if not has_operand_pair(c):
        return []
    return [tile for tile in ALL_TILES if warp_tile_works(c._replace(warp_tile=tile))]
