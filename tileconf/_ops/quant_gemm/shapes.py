"""The problems that a quantised GEMM kernel can run. Translated to C++, but for `k_sizes`.

No kernel needs M or N padded: loads past the last row of A or B give zeros, and C is always padded.
"""

from tileconf._base.boxes import Bounds, Extent
from tileconf._base.vocabulary import LARGEST_EXTENT, ceil_div, lcm
from tileconf._ck.classic import VECTOR_BYTES, leaves_last_part_empty, with_a_last_part
from tileconf._ck.gemm_problems import GemmProblem, is_classic_addressable, parts_of_k, too_large
from tileconf._ops.quant_gemm.config import GemmQuantConfig, GemmQuantPipeline, has_block_scales, is_multi_d
from tileconf._ops.quant_gemm.derive import common_k1, load_width, operand_a, operand_b, store_width
from tileconf._ops.quant_gemm.resources import k_lanes, prefetch_stages
from tileconf._rules.rule import Fault

C_BYTES = 2  # fp16 or bf16


def n_step(c: GemmQuantConfig) -> int:
    return lcm(c.tile.n, store_width(c)) if c.preshuffle else store_width(c)


def k_step(c: GemmQuantConfig, parts: int) -> int:
    """A part of a preshuffled B starts at one of a wave's loads, which CK's host code does not check."""
    widths = lcm(load_width(operand_a(c)), load_width(operand_b(c)))
    if not c.pad.k:
        return lcm(c.tile.k * parts, widths)
    return lcm(lcm(c.tile.k, k_lanes(c) * VECTOR_BYTES * parts), widths) if c.preshuffle else widths


def fewest_k_tiles(c: GemmQuantConfig) -> int:
    """In each part of a split. Only v1 is ever started without its main loop, and not in every op."""
    can_skip_loop = c.pipeline == GemmQuantPipeline.v1 and (has_block_scales(c) or not c.preshuffle)
    return 1 if can_skip_loop else prefetch_stages(c) + 1


def has_atomic_add(c: GemmQuantConfig) -> bool:
    return store_width(c) in (2, 4, 8)


def binding_parts(c: GemmQuantConfig, parts: int) -> int:
    """With block scales a split is only a wish: where CK cannot grant it, `launch` leaves K whole."""
    return 1 if has_block_scales(c) else parts


def k_sizes(c: GemmQuantConfig, bounds: Bounds | None) -> Extent:
    """The values of K that the kernel runs with its row's split."""
    parts = binding_parts(c, c.split_k)
    if parts > 1 and not has_atomic_add(c):
        return Extent(1, 0)
    shortest = (fewest_k_tiles(c) - 1) * c.tile.k * parts + 1
    k = Extent(shortest, LARGEST_EXTENT, k_step(c, parts)).within(bounds)
    return with_a_last_part(k, parts, common_k1(c)) if has_uneven_parts(c, parts) else k


def has_uneven_parts(c: GemmQuantConfig, parts: int) -> bool:
    return parts > 1 and c.pad.k and is_multi_d(c)


def k_obstacle(c: GemmQuantConfig, p: GemmProblem, parts: int) -> Fault | None:
    if parts > 1 and not has_atomic_add(c):
        return Fault("split_k", f"split-K has no atomic add of {store_width(c)} {c.dtype.c} at a time")
    if parts > 1 and p.stride_c % 2 != 0:
        return Fault("stride_c", f"stride_c={p.stride_c} is odd, and 16-bit atomics come in aligned pairs")
    if p.k % k_step(c, parts) != 0:
        return Fault("k", f"k={p.k} is not a multiple of {k_step(c, parts)} ({_k_step_cause(c, parts)})")
    if leaves_last_part_empty(p.k, parts, common_k1(c)):
        return Fault("split_k", f"split_k={parts} leaves nothing of k={p.k} for the last part")
    k_tiles = ceil_div(p.k, c.tile.k * parts)
    if k_tiles < fewest_k_tiles(c):
        each = f" in each of {parts} parts" if parts > 1 else ""
        return Fault("k", f"the kernel needs {fewest_k_tiles(c)} K tiles{each}, and k={p.k} gives {k_tiles}")
    return None


def slice_rows(c: GemmQuantConfig, p: GemmProblem) -> int:
    """A launch starts the kernel once for each slice of this many rows, to keep its offsets within 32 bits.

    Beside a preshuffled B, A's block scales have M as their stride, so a slice cannot address them.
    """
    if c.preshuffle and has_block_scales(c):
        return p.m
    row_bytes = max(p.k, p.stride_a, C_BYTES * p.n, C_BYTES * min(p.stride_c, LARGEST_EXTENT))
    tiles = (LARGEST_EXTENT - C_BYTES * c.tile.n) // row_bytes // c.tile.m
    return min(p.m, max(tiles, 1) * c.tile.m)


def is_addressable(c: GemmQuantConfig, p: GemmProblem) -> bool:
    """Of the four ops, only the plain row-wise one tests the sizes in its host code."""
    if is_multi_d(c) and max(p.m * p.k, C_BYTES * p.m * p.n) > LARGEST_EXTENT + 1:
        return False
    stride_b = 0 if c.preshuffle else p.stride_b
    return is_classic_addressable(
        c, GemmProblem(slice_rows(c, p), p.n, p.k, p.stride_a, stride_b, p.stride_c)
    )


def obstacle(c: GemmQuantConfig, p: GemmProblem) -> Fault | None:
    """Why the kernel cannot run the problem."""
    if min(p.m, p.n, p.k, p.split_k) < 1 or max(p.m, p.n, p.k, p.split_k) > LARGEST_EXTENT:
        return Fault("m n k", f"m, n, k and split_k must lie between 1 and {LARGEST_EXTENT}")
    if p.n % n_step(c) != 0:
        cause = "the tile; a preshuffled B cannot be padded" if c.preshuffle else "the vector width"
        return Fault("n", f"n={p.n} is not a multiple of {n_step(c)} ({cause})")
    if not is_addressable(c, p):
        return too_large()
    return k_obstacle(c, p, binding_parts(c, parts_of_k(c.split_k, p.split_k)))


def _k_step_cause(c: GemmQuantConfig, parts: int) -> str:
    if not c.pad.k:
        return f"the tile{', times split_k' * (parts > 1)}; K is not padded"
    if c.preshuffle:
        return f"the tile{', and equal parts' * (parts > 1)}; a preshuffled B cannot be padded"
    return "the vector width"
