"""A GEMM problem, and the limits on its sizes that hold for more than one GEMM op."""

from typing import NamedTuple

from tileconf._base.vocabulary import LARGEST_EXTENT, DataType, lcm, round_up
from tileconf._ck.copies import load_width, operand_a, operand_b, vector_c
from tileconf._ck.gemm_types import WHOLE_BYTES, AnyGemm, TileGemm
from tileconf._ck.layouts import a_is_row_major, b_is_row_major, c_is_row_major
from tileconf._ck.pipelines import is_tdm_epilogue, is_tdm_pipeline
from tileconf._rules.rule import Fault


class GemmProblem(NamedTuple):
    m: int
    n: int
    k: int
    stride_a: int = 0
    stride_b: int = 0
    stride_c: int = 0
    split_k: int = 1
    cu_count: int = 0


def parts_of_k(of_row: int, of_problem: int) -> int:
    """A row's split applies while the caller leaves its own at 1."""
    return of_row if of_problem == 1 else of_problem


def contiguous_step(tile: int, padded: bool, width: int) -> int:
    """Only the contiguous dimension is constrained: past the other one, buffer accesses are dropped."""
    return width if padded else lcm(tile, width)


def edge_step(c: TileGemm, axis_is_m: bool) -> int:
    """What M or N must be a multiple of, for the loads of A or B and the stores of C."""
    operand = operand_a(c) if axis_is_m else operand_b(c)
    padded = c.pad.m if axis_is_m else c.pad.n
    loaded = not operand.k_contiguous and not is_tdm_pipeline(c.pipeline)
    stored = c_is_row_major(c.layout) != axis_is_m and not is_tdm_epilogue(c.epilogue)
    return lcm(
        contiguous_step(operand.mn, padded, load_width(c, operand)) if loaded else 1,
        contiguous_step(operand.mn, padded, vector_c(c)) if stored else 1,
    )


def spans_32_bits(dtype: DataType, row_major: bool, rows: int, columns: int, stride: int) -> bool:
    """Byte offsets have 32 bits. CK 2025.11 does not test this, but overflows all the same."""
    outer = rows if row_major else columns
    inner = columns if row_major else rows
    if stride == 0:
        stride = inner
    if not inner <= stride <= LARGEST_EXTENT:
        return False
    return outer * stride <= LARGEST_EXTENT // WHOLE_BYTES[dtype]


def drops_rest_of_c(c: AnyGemm, p: GemmProblem, is_padded: bool) -> bool:
    """C's last tiles are stored whole. What lies past C is dropped only until its offset wraps around into C.

    That is at 4 GiB. CK drops a store to padding by adding 2 GiB to its offset, so that one wraps at 2 GiB.
    """
    row_major = c_is_row_major(c.layout)
    rows = round_up(p.m, c.tile.m)
    columns = round_up(p.n, c.tile.n)
    stride = max(p.stride_c, p.n if row_major else p.m)
    end = (rows - 1) * stride + columns if row_major else (columns - 1) * stride + rows
    return end * WHOLE_BYTES[c.dtype.c] <= (LARGEST_EXTENT + 1) * (1 if is_padded else 2)


def is_tile_addressable(c: TileGemm, p: GemmProblem) -> bool:
    return _spans_fit(c, p) and (is_tdm_epilogue(c.epilogue) or drops_rest_of_c(c, p, c.pad.m or c.pad.n))


def is_classic_addressable(c: AnyGemm, p: GemmProblem) -> bool:
    """Classic CK always pads C."""
    return _spans_fit(c, p) and drops_rest_of_c(c, p, True)


def too_large() -> Fault:
    return Fault(
        "m n k",
        "each matrix must span less than 2 GiB, with a stride no shorter than its rows, "
        "and C must leave room for the rest of its last tile",
    )


def _spans_fit(c: AnyGemm, p: GemmProblem) -> bool:
    return (
        spans_32_bits(c.dtype.a, a_is_row_major(c.layout), p.m, p.k, p.stride_a)
        and spans_32_bits(c.dtype.b, b_is_row_major(c.layout), p.k, p.n, p.stride_b)
        and spans_32_bits(c.dtype.c, c_is_row_major(c.layout), p.m, p.n, p.stride_c)
    )
