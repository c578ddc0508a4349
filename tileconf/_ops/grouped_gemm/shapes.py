"""The problems that a grouped GEMM kernel can run. Translated to C++, but for `group_sizes`.

CK's host code tests the groups' mean M, and the XDL op hardly any size at all. These rules hold each group to
what the kernel needs.
"""

from collections.abc import Sequence
from math import gcd
from typing import NamedTuple

from tileconf._base.boxes import UNBOUNDED, Bounds, Extent
from tileconf._base.vocabulary import ELEMENT_BYTES, LARGEST_EXTENT, DataType, ceil_div, lcm, round_up
from tileconf._ck import gemm_problems
from tileconf._ck.classic import leaves_last_part_empty, with_a_last_part
from tileconf._ck.gemm_problems import GemmProblem, parts_of_k
from tileconf._ck.hardware import Isa, isa
from tileconf._ck.layouts import c_is_row_major
from tileconf._ops.grouped_gemm.config import (
    GemmGroupedConfig,
    GemmGroupedPipeline,
    block_size,
    is_padded,
    is_wmma,
)
from tileconf._ops.grouped_gemm.derive import (
    Operand,
    common_k1,
    load_width,
    operand_a,
    operand_b,
    store_width,
)
from tileconf._rules.rule import Fault

_MOST_GRID_THREADS = 2**32 - 1


class GemmGroupSizes(NamedTuple):
    """All that the choice of a row needs to know of the groups' Ms."""

    groups: int
    total: int
    largest: int  # UNBOUNDED if any M is out of range
    common_factor: int


class GemmGroupedProblem(NamedTuple):
    m: GemmGroupSizes
    n: int
    k: int
    stride_a: int = 0
    stride_b: int = 0
    stride_c: int = 0
    split_k: int = 1
    cu_count: int = 0


def group_sizes(ms: Sequence[int]) -> GemmGroupSizes:
    in_range = [m for m in ms if 0 <= m <= LARGEST_EXTENT]
    largest = max(ms, default=0) if len(in_range) == len(ms) else UNBOUNDED
    return GemmGroupSizes(len(ms), sum(in_range), largest, gcd(*in_range))


def _edge_step(c: GemmGroupedConfig, x: Operand, padded: bool) -> int:
    """The WMMA op always pads C, and reads zeros past the last row of an operand that lies along K."""
    if not padded and not (x.along_k and is_wmma(c)):
        return lcm(x.extent, 1 if x.along_k else load_width(c, x))
    return 1 if x.along_k else load_width(c, x)


def m_step(c: GemmGroupedConfig) -> int:
    return lcm(_edge_step(c, operand_a(c), c.pad.m), 1 if c_is_row_major(c.layout) else store_width(c))


def n_step(c: GemmGroupedConfig) -> int:
    return lcm(_edge_step(c, operand_b(c), c.pad.n), store_width(c) if c_is_row_major(c.layout) else 1)


def takes_k_tiles_in_pairs(c: GemmGroupedConfig) -> bool:
    return not is_wmma(c) and (c.pipeline == GemmGroupedPipeline.v2 or c.prefetch == 2)


def _k_width(c: GemmGroupedConfig, x: Operand) -> int:
    """A padded XDL op holds K against both widths, whichever dimension they lie along."""
    return load_width(c, x) if x.along_k or (is_padded(c) and not is_wmma(c)) else 1


def k_step(c: GemmGroupedConfig, split_k: int) -> int:
    """The XDL op pads K whatever `pad` says."""
    widths = lcm(_k_width(c, operand_a(c)), _k_width(c, operand_b(c)))
    if takes_k_tiles_in_pairs(c):
        return lcm(2 * c.tile.k * split_k, widths)
    return lcm(c.tile.k * split_k, widths) if is_wmma(c) and not c.pad.k else widths


def fewest_k_tiles(c: GemmGroupedConfig) -> int:
    """In each part of a split. Only WMMA's v1 is ever started without its main loop."""
    if is_wmma(c):
        return 1 if c.pipeline == GemmGroupedPipeline.v1 else 3
    return 4 if takes_k_tiles_in_pairs(c) else 2


def _op_splits_k(c: GemmGroupedConfig) -> bool:
    on_gfx11 = isa(c.target) == Isa.gfx11
    if is_wmma(c):
        return not on_gfx11 or ELEMENT_BYTES[c.dtype.c] == 4
    return not on_gfx11 and c.dtype.a != DataType.BF16 and c.dtype.c != DataType.BF16


def can_split_k(c: GemmGroupedConfig) -> bool:
    """The parts are summed with atomic adds, which CK has for only some types and widths."""
    if not _op_splits_k(c):
        return False
    if ELEMENT_BYTES[c.dtype.c] == 2:
        return store_width(c) in (2, 4, 8)
    return store_width(c) <= (2 if isa(c.target) == Isa.gfx11 and c.dtype.c == DataType.FP32 else 4)


def is_addressable(c: GemmGroupedConfig, p: GemmGroupedProblem) -> bool:
    largest = GemmProblem(p.m.largest, p.n, p.k, p.stride_a, p.stride_b, p.stride_c)
    return gemm_problems.is_classic_addressable(c, largest)


def slice_rows(c: GemmGroupedConfig, p: GemmGroupedProblem) -> int:
    """A launch cuts each group into slices of this many rows, which at most doubles their number."""
    return round_up(ceil_div(p.m.total, p.m.groups), c.tile.m)


def tiles_per_slice(c: GemmGroupedConfig, p: GemmGroupedProblem) -> int:
    return slice_rows(c, p) // c.tile.m * ceil_div(p.n, c.tile.n)


def no_split_cause(c: GemmGroupedConfig) -> str:
    if _op_splits_k(c):
        return f"split-K has no atomic add of {store_width(c)} {c.dtype.c} at a time"
    return f"the {'WMMA' if is_wmma(c) else 'XDL'} op cannot split K for {c.dtype} on {c.target}"


def k_sizes(c: GemmGroupedConfig, parts: int, bounds: Bounds | None = None) -> Extent:
    """The values of K that the kernel runs in this many parts."""
    if parts > 1 and not can_split_k(c):
        return Extent(1, 0)
    shortest = (fewest_k_tiles(c) - 1) * c.tile.k * parts + 1
    k = Extent(shortest, LARGEST_EXTENT, k_step(c, parts)).within(bounds)
    return with_a_last_part(k, parts, common_k1(c)) if parts > 1 and is_wmma(c) else k


def _split_obstacle(c: GemmGroupedConfig, p: GemmGroupedProblem, parts: int) -> Fault | None:
    if not can_split_k(c):
        return Fault("split_k", no_split_cause(c))
    if ELEMENT_BYTES[c.dtype.c] == 2 and p.stride_c % 2 != 0:
        return Fault("stride_c", f"stride_c={p.stride_c} is odd, and 16-bit atomics come in aligned pairs")
    if is_wmma(c) and leaves_last_part_empty(p.k, parts, common_k1(c)):
        return Fault("split_k", f"split_k={parts} leaves nothing of k={p.k} for the last part")
    return None


def obstacle(c: GemmGroupedConfig, p: GemmGroupedProblem) -> Fault | None:
    """Why the kernel cannot run the problem."""
    least = min(p.m.groups, p.m.total, p.m.largest, p.n, p.k, p.split_k)
    if least < 1 or max(p.m.groups, p.m.total, p.m.largest, p.n, p.k, p.split_k) > LARGEST_EXTENT:
        return Fault("m n k", f"the sum of m, and n, k and split_k must lie between 1 and {LARGEST_EXTENT}")
    parts = parts_of_k(c.split_k, p.split_k)
    if parts > 1 and _split_obstacle(c, p, parts) is not None:
        return _split_obstacle(c, p, parts)
    if p.m.common_factor % m_step(c) != 0:
        return Fault("m", f"not every group's m is a multiple of {_step(m_step(c), c.tile.m, 'M')}")
    if p.n % n_step(c) != 0:
        return Fault("n", f"n={p.n} is not a multiple of {_step(n_step(c), c.tile.n, 'N')}")
    if p.k % k_step(c, parts) != 0:
        return Fault("k", f"k={p.k} is not a multiple of {_k_step(c, parts)}")
    k_tiles = ceil_div(p.k, c.tile.k * parts)
    if k_tiles < fewest_k_tiles(c):
        each = f" in each of {parts} parts" if parts > 1 else ""
        return Fault("k", f"the kernel needs {fewest_k_tiles(c)} K tiles{each}, and k={p.k} gives {k_tiles}")
    if not is_addressable(c, p):
        return gemm_problems.too_large()
    if tiles_per_slice(c, p) > _MOST_GRID_THREADS // block_size(c) // (2 * p.m.groups) // parts:
        return Fault("m n split_k", "the grid could have 2^32 threads or more")
    return None


def _step(step: int, tile: int, axis: str) -> str:
    return f"{step} (the vector width)" if step % tile else f"{step} (the tile; {axis} is not padded)"


def _k_step(c: GemmGroupedConfig, split_k: int) -> str:
    times = ", times split_k" if split_k > 1 else ""
    if takes_k_tiles_in_pairs(c):
        cause = f"two K tiles{times}, as the main loop takes them in pairs"
    else:
        cause = f"the tile{times}; K is not padded" if is_wmma(c) and not c.pad.k else "the vector width"
    return f"{k_step(c, split_k)} ({cause})"
