"""Counts a block-scaled GEMM kernel's LDS bytes and registers. Scales never pass through LDS."""

from tileconf._base.vocabulary import ELEMENT_BITS, DataType, ceil_div, round_up
from tileconf._ck import epilogues
from tileconf._ck.copies import Operand
from tileconf._ck.hardware import Isa, isa, wave_size
from tileconf._ck.instructions import FLOAT6_TYPES
from tileconf._ck.layouts import a_is_row_major, b_is_row_major
from tileconf._ck.lds import lds_padding
from tileconf._ops.mx_gemm.config import GemmMxConfig, is_classic

SCALE_PACK = 2  # compv3 keeps the scales of two warp tiles along K, and two along M or N, in one word


def elements_per_pack(dtype: DataType) -> int:
    if dtype in FLOAT6_TYPES:
        return 16
    return 2 if dtype == DataType.FP4 else 1


def stored_bytes(c: GemmMxConfig, dtype: DataType, elements: int) -> int:
    """Classic CK keeps sixteen 6-bit elements in 16 bytes, and CK Tile in 12."""
    return ceil_div(elements * (8 if is_classic(c) and dtype in FLOAT6_TYPES else ELEMENT_BITS[dtype]), 8)


def _in_bytes(c: GemmMxConfig, dtype: DataType, mn: int, k_contiguous: bool) -> Operand:
    if k_contiguous:
        return Operand(mn, stored_bytes(c, dtype, c.tile.k), 1, True, 0, False)
    return Operand(stored_bytes(c, dtype, mn), c.tile.k, 1, False, 0, False)


def bytes_of_a(c: GemmMxConfig) -> Operand:
    """The block tile of A, as a matrix of bytes."""
    return _in_bytes(c, c.dtype.a, c.tile.m, a_is_row_major(c.layout))


def bytes_of_b(c: GemmMxConfig) -> Operand:
    return _in_bytes(c, c.dtype.b, c.tile.n, not b_is_row_major(c.layout))


def _operand_lds_bytes(c: GemmMxConfig, dtype: DataType, operand: Operand) -> int:
    padded = isa(c.target) == Isa.gfx1250 and dtype not in FLOAT6_TYPES
    return round_up(operand.mn * operand.k + (lds_padding(c, operand) if padded else 0), 16)


def lds_buffer_bytes(c: GemmMxConfig) -> int:
    return _operand_lds_bytes(c, c.dtype.a, bytes_of_a(c)) + _operand_lds_bytes(c, c.dtype.b, bytes_of_b(c))


def epilogue_lds_bytes(c: GemmMxConfig) -> int:
    if not is_classic(c):
        return epilogues.epilogue_lds_bytes(c)
    rows = SCALE_PACK * c.warps.m * c.warp_tile.m
    return stored_bytes(c, c.dtype.c, rows * SCALE_PACK * c.warps.n * c.warp_tile.n)


def lds_bytes(c: GemmMxConfig) -> int:
    """Every pipeline has two buffers. In compv3 each is large enough for the epilogue."""
    if is_classic(c):
        return 2 * max(lds_buffer_bytes(c), epilogue_lds_bytes(c))
    return max(2 * lds_buffer_bytes(c), epilogue_lds_bytes(c))


def operand_registers(c: GemmMxConfig) -> int:
    """A lower bound: one warp tile of A and one of B."""
    bits = c.warp_tile.m * ELEMENT_BITS[c.dtype.a] + c.warp_tile.n * ELEMENT_BITS[c.dtype.b]
    return bits * c.warp_tile.k // (32 * wave_size(c.target))
