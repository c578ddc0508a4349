"""How CK lays tiles out in LDS to avoid bank conflicts: padding, XOR swizzles and folding."""

from typing import NamedTuple

from tileconf._base.vocabulary import DataType
from tileconf._ck.copies import Operand
from tileconf._ck.gemm_types import TileGemm
from tileconf._ck.hardware import Isa, isa
from tileconf._ck.revisions import facts

BANK_ROW_BYTES = 128  # one word from each of 32 banks


class Folding(NamedTuple):
    """The layout of an operand that is transposed on its way into LDS."""

    covers: bool  # whether it has a place for every element of the tile
    folds: int
    pairs: int
    permuted: int


def lds_line_bytes(c: TileGemm) -> int:
    """One word from every LDS bank."""
    if facts(c.ck).assumes_32_banks:
        return BANK_ROW_BYTES
    return 256 if isa(c.target) in (Isa.gfx950, Isa.gfx1250) else BANK_ROW_BYTES


def rows_per_lds_line(c: TileGemm, row_bytes: int) -> int:
    return max(1, lds_line_bytes(c) // row_bytes)


def has_transposed_reads(c: TileGemm) -> bool:
    """Whether an operand that is not K-contiguous is transposed by the LDS read, and not in registers."""
    if isa(c.target) not in (Isa.gfx950, Isa.gfx1250):
        return False
    if c.dtype.b == DataType.I4 and facts(c.ck).unpacks_int4_on_load:
        return False
    return c.dtype.a != DataType.FP32 or facts(c.ck).reads_fp32_transposed


def lds_padding(c: TileGemm, operand: Operand) -> int:
    """gfx1250 avoids bank conflicts with a gap after each line, where the others permute the line."""
    size = operand.element_bytes
    if operand.k_contiguous or not has_transposed_reads(c):
        lines = operand.mn // rows_per_lds_line(c, operand.k * size)
        return 16 * max(0, lines - 1)
    if operand.mn * size <= 32:
        return 0
    lines = operand.k // rows_per_lds_line(c, operand.mn * size)
    return 16 * size * max(0, lines - 1)


def xor_stays_inside(lines: int, vectors: int) -> bool:
    """A vector's place in its line is XORed with the line's number, modulo the line's length."""
    reach = 1
    while reach < min(lines, vectors):
        reach *= 2
    return vectors % reach == 0


def transposed_folding(
    packs: int, pack_bytes: int, writers: int, lanes: int, readers: int, warp_tile_mn: int
) -> Folding:
    """`writers` x `lanes` threads write the `packs` along K, and `readers` groups of lanes read them back.

    Short packs are folded, and paired, to fill a row of banks. Classic CK and CK Tile do this alike.
    """
    if packs < readers:
        return Folding(False, 1, 1, 1)
    folds = max(1, BANK_ROW_BYTES // (pack_bytes * lanes))
    pairs = max(1, min(lanes, BANK_ROW_BYTES // (pack_bytes * warp_tile_mn)))
    permuted = readers // max(1, folds * (packs // writers) // (packs // readers))
    covers = permuted != 0 and writers % (folds * permuted) == 0 and lanes % pairs == 0
    return Folding(covers, folds, pairs, permuted)
