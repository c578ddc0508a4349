"""The problems that a block-scaled GEMM kernel can run. Translated to C++."""

from tileconf._base.vocabulary import LARGEST_EXTENT, DataType, lcm
from tileconf._ck import gemm_problems
from tileconf._ck.copies import Operand, load_width
from tileconf._ck.gemm_problems import GemmProblem, contiguous_step, edge_step
from tileconf._ck.layouts import K_CONTIGUOUS_LAYOUTS
from tileconf._ck.pipelines import Epilogue, is_tdm_pipeline
from tileconf._ck.revisions import facts
from tileconf._ops.mx_gemm.config import GemmMxConfig, is_classic
from tileconf._ops.mx_gemm.resources import (
    SCALE_PACK,
    bytes_of_a,
    bytes_of_b,
    elements_per_pack,
)
from tileconf._rules.rule import Fault


def _loaded_step(c: GemmMxConfig, dtype: DataType, in_bytes: Operand, padded: bool) -> int:
    """What M or N must be a multiple of, where the operand is contiguous along it."""
    if in_bytes.k_contiguous:
        return 1
    if is_tdm_pipeline(c.pipeline):
        return elements_per_pack(dtype)
    return elements_per_pack(dtype) * contiguous_step(in_bytes.mn, padded, load_width(c, in_bytes))


def m_step(c: GemmMxConfig) -> int:
    """compv3 rounds M up to 32, and then down to whole words of scales."""
    if is_classic(c):
        return SCALE_PACK * c.warp_tile.m if SCALE_PACK * c.warp_tile.m > 32 else 1
    return _loaded_step(c, c.dtype.a, bytes_of_a(c), c.pad.m)


def n_step(c: GemmMxConfig) -> int:
    """compv3 rounds N down to whole words of scales. CK does not test it, and reads the rest as zeros."""
    if is_classic(c):
        return SCALE_PACK * c.warp_tile.n
    return lcm(edge_step(c, False), _loaded_step(c, c.dtype.b, bytes_of_b(c), c.pad.n))


def k_step(c: GemmMxConfig) -> int:
    """The TDM fills a ragged last tile with zeros, but CK takes one only in these cases."""
    if not facts(c.ck).mx_takes_ragged_k or not is_tdm_pipeline(c.pipeline) or c.epilogue != Epilogue.tdm:
        return c.tile.k
    has_bf8 = c.dtype.a == DataType.BF8 or c.dtype.b == DataType.BF8
    if has_bf8 or c.scales.block != 32 or c.layout not in K_CONTIGUOUS_LAYOUTS:
        return c.tile.k
    return max(elements_per_pack(c.dtype.a), elements_per_pack(c.dtype.b))


def is_addressable(c: GemmMxConfig, p: GemmProblem) -> bool:
    """CK counts packed elements with 32 bits too."""
    return (
        gemm_problems.is_classic_addressable(c, p)
        if is_classic(c)
        else gemm_problems.is_tile_addressable(c, p)
    )


def obstacle(c: GemmMxConfig, p: GemmProblem) -> Fault | None:
    """Why the kernel cannot run the problem."""
    if min(p.m, p.n, p.k, p.split_k) < 1 or max(p.m, p.n, p.k, p.split_k) > LARGEST_EXTENT:
        return Fault("m n k", f"m, n, k and split_k must lie between 1 and {LARGEST_EXTENT}")
    # The TDM cannot add to C, compv3 in CK 2025.11 misplaces the scales of later parts, and comp_async
    # splits K in only some states of CK 2026.11.
    if p.split_k > 1:
        return Fault("split_k", "scaled GEMM cannot split K")
    if p.m % m_step(c) != 0:
        return Fault("m", f"m={p.m} is not a multiple of {m_step(c)} ({_step_cause(c, 'A')})")
    if p.n % n_step(c) != 0:
        return Fault("n", f"n={p.n} is not a multiple of {n_step(c)} ({_step_cause(c, 'B')})")
    if p.k % k_step(c) != 0:
        cause = "the tile" if k_step(c) == c.tile.k else "a pack of elements"
        return Fault("k", f"k={p.k} is not a multiple of {k_step(c)} ({cause})")
    if p.stride_a % elements_per_pack(c.dtype.a) != 0:
        return Fault("stride_a", f"stride_a={p.stride_a} splits a pack of {elements_per_pack(c.dtype.a)}")
    if p.stride_b % elements_per_pack(c.dtype.b) != 0:
        return Fault("stride_b", f"stride_b={p.stride_b} splits a pack of {elements_per_pack(c.dtype.b)}")
    if not is_addressable(c, p):
        return Fault(
            "m n k",
            "each matrix must span less than 2 GiB and 2^31 elements, with a stride no shorter than its "
            "rows, and C must leave room for the rest of its last tile",
        )
    return None


def _step_cause(c: GemmMxConfig, operand: str) -> str:
    if is_classic(c):
        return f"compv3 reads {operand}'s scales two warp tiles at a time"
    if is_tdm_pipeline(c.pipeline) and (operand == "A" or c.epilogue == Epilogue.tdm):
        return f"a pack of {operand}'s elements"
    axis, padded = ("M", c.pad.m) if operand == "A" else ("N", c.pad.n)
    return "the vector width" if padded else f"the tile; {axis} is not padded"
