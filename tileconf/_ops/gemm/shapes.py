"""The problems that a GEMM kernel can run, as CK's IsSupportedArgument decides. Translated to C++."""

from typing import NamedTuple

from tileconf._ops.gemm.config import (
    GemmConfig,
    Pipeline,
    a_is_row_major,
    b_is_row_major,
    c_is_row_major,
    is_tdm_epilogue,
    is_tdm_pipeline,
)
from tileconf._ops.gemm.resources import vector_a, vector_b, vector_c
from tileconf._vocabulary import ELEMENT_BYTES, LARGEST_EXTENT, CkRevision, DataType, ceil_div


class GemmProblem(NamedTuple):
    m: int
    n: int
    k: int
    stride_a: int = 0
    stride_b: int = 0
    stride_c: int = 0
    split_k: int = 1
    cu_count: int = 0


def _lcm(a: int, b: int) -> int:
    product = a * b
    while b != 0:
        remainder = a % b
        a = b
        b = remainder
    return product // a


def _contiguous_step(tile: int, padded: bool, width: int) -> int:
    """Only the contiguous dimension is constrained: past the other one, buffer accesses are dropped."""
    return width if padded else _lcm(tile, width)


def m_step(c: GemmConfig) -> int:
    loaded = not a_is_row_major(c.layout) and not is_tdm_pipeline(c.pipeline)
    stored = not c_is_row_major(c.layout) and not is_tdm_epilogue(c.epilogue)
    return _lcm(
        _contiguous_step(c.tile.m, c.pad.m, vector_a(c)) if loaded else 1,
        _contiguous_step(c.tile.m, c.pad.m, vector_c(c)) if stored else 1,
    )


def n_step(c: GemmConfig) -> int:
    loaded = b_is_row_major(c.layout) and not is_tdm_pipeline(c.pipeline)
    stored = c_is_row_major(c.layout) and not is_tdm_epilogue(c.epilogue)
    return _lcm(
        _contiguous_step(c.tile.n, c.pad.n, vector_b(c)) if loaded else 1,
        _contiguous_step(c.tile.n, c.pad.n, vector_c(c)) if stored else 1,
    )


def k_step(c: GemmConfig, split_k: int) -> int:
    if is_tdm_pipeline(c.pipeline):
        return c.tile.k * split_k if c.pipeline == Pipeline.comp_tdm_pc and split_k > 1 else 1
    return _lcm(
        _contiguous_step(c.tile.k * split_k, c.pad.k, vector_a(c)) if a_is_row_major(c.layout) else 1,
        _contiguous_step(c.tile.k * split_k, c.pad.k, vector_b(c)) if not b_is_row_major(c.layout) else 1,
    )


def can_split_k(c: GemmConfig) -> bool:
    """The parts are summed with atomic adds, which take 16-bit values in pairs."""
    if is_tdm_epilogue(c.epilogue) or c.pipeline in (Pipeline.comp_tdm, Pipeline.comp_tdm_v2):
        return False
    return c.dtype.c not in (DataType.FP16, DataType.BF16) or vector_c(c) % 2 == 0


def _addressable(dtype: DataType, row_major: bool, rows: int, columns: int, stride: int) -> bool:
    """Byte offsets have 32 bits. CK 2025.11 does not test this, but overflows all the same."""
    outer = rows if row_major else columns
    inner = columns if row_major else rows
    if stride == 0:
        stride = inner
    if not inner <= stride <= LARGEST_EXTENT:
        return False
    return outer * stride <= LARGEST_EXTENT // ELEMENT_BYTES[dtype]


def is_addressable(c: GemmConfig, p: GemmProblem) -> bool:
    return (
        _addressable(c.dtype.a, a_is_row_major(c.layout), p.m, p.k, p.stride_a)
        and _addressable(c.dtype.b, b_is_row_major(c.layout), p.k, p.n, p.stride_b)
        and _addressable(c.dtype.c, c_is_row_major(c.layout), p.m, p.n, p.stride_c)
    )


def can_run(c: GemmConfig, p: GemmProblem) -> bool:
    if min(p.m, p.n, p.k, p.split_k) < 1 or max(p.m, p.n, p.k, p.split_k) > LARGEST_EXTENT:
        return False
    if p.split_k > 1 and not can_split_k(c):
        return False
    if c.ck != CkRevision.v2025_11 and ceil_div(p.k, c.warp_tile.k) < p.split_k:
        return False
    return (
        p.m % m_step(c) == 0
        and p.n % n_step(c) == 0
        and p.k % k_step(c, p.split_k) == 0
        and is_addressable(c, p)
    )
