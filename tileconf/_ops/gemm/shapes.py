"""The problems that a GEMM kernel can run, as CK's IsSupportedArgument decides. Translated to C++."""

from tileconf._base.boxes import Extent
from tileconf._base.vocabulary import ELEMENT_BYTES, LARGEST_EXTENT, DataType, ceil_div, lcm
from tileconf._ck.copies import INT4_GROUP, vector_a, vector_b, vector_c
from tileconf._ck.gemm_problems import (
    GemmProblem,
    contiguous_step,
    edge_step,
    is_tile_addressable,
    parts_of_k,
    too_large,
)
from tileconf._ck.hardware import Isa, isa
from tileconf._ck.layouts import a_is_row_major, b_is_row_major, c_is_row_major
from tileconf._ck.pipelines import Pipeline, is_tdm_epilogue, is_tdm_pipeline
from tileconf._ck.revisions import facts
from tileconf._ops.gemm.config import GemmConfig, GemmStreamK, is_stream_k
from tileconf._rules.rule import Fault


def atomics_drop_overhang(c: GemmConfig) -> bool:
    """Only buffer atomics drop the rows of a tile that lie beyond C; elsewhere CK adds through pointers."""
    if isa(c.target) == Isa.gfx11:
        return c.dtype.c == DataType.I32
    if ELEMENT_BYTES[c.dtype.c] == 1:
        return False
    return c.dtype.c != DataType.BF16 or isa(c.target) in (Isa.gfx950, Isa.gfx1250)


def _overhangs_c(c: GemmConfig, axis_is_m: bool) -> bool:
    """Whether a ragged tile along this axis would be added past the end of C."""
    is_outer = c_is_row_major(c.layout) == axis_is_m
    return c.stream_k == GemmStreamK.atomic and is_outer and not atomics_drop_overhang(c)


def m_step(c: GemmConfig) -> int:
    return lcm(edge_step(c, True), c.tile.m if _overhangs_c(c, True) else 1)


def word_step(c: GemmConfig) -> int:
    """What B's contiguous dimension and its stride must be multiples of, so that no word of int4 is cut."""
    return INT4_GROUP if c.dtype.b == DataType.I4 else 1


def n_step(c: GemmConfig) -> int:
    step = lcm(edge_step(c, False), word_step(c) if b_is_row_major(c.layout) else 1)
    return lcm(step, c.tile.n if _overhangs_c(c, False) else 1)


def k_step(c: GemmConfig, split_k: int) -> int:
    if is_tdm_pipeline(c.pipeline):
        return c.tile.k * split_k if c.pipeline == Pipeline.comp_tdm_pc and split_k > 1 else 1
    step_of_b = max(vector_b(c), word_step(c))
    return lcm(
        contiguous_step(c.tile.k * split_k, c.pad.k, vector_a(c)) if a_is_row_major(c.layout) else 1,
        contiguous_step(c.tile.k * split_k, c.pad.k, step_of_b) if not b_is_row_major(c.layout) else 1,
    )


def can_split_k(c: GemmConfig) -> bool:
    """The parts are summed with atomic adds, which take 16-bit values in pairs."""
    if (
        is_stream_k(c)
        or c.dtype.b == DataType.I4
        or is_tdm_epilogue(c.epilogue)
        or c.pipeline in (Pipeline.comp_tdm, Pipeline.comp_tdm_v2)
    ):
        return False
    return c.dtype.c not in (DataType.FP16, DataType.BF16) or vector_c(c) % 2 == 0


def k_sizes(c: GemmConfig, split_k: int) -> Extent:
    """The values of K that the kernel runs in this many parts."""
    if split_k > 1 and not can_split_k(c):
        return Extent(1, 0)
    least = (split_k - 1) * c.warp_tile.k + 1 if facts(c.ck).checks_split_k_depth else 1
    return Extent(least, LARGEST_EXTENT, k_step(c, split_k))


def obstacle(c: GemmConfig, p: GemmProblem) -> Fault | None:
    """Why the kernel cannot run the problem."""
    if min(p.m, p.n, p.k, p.split_k) < 1 or max(p.m, p.n, p.k, p.split_k) > LARGEST_EXTENT:
        return Fault("m n k", f"m, n, k and split_k must lie between 1 and {LARGEST_EXTENT}")
    parts = parts_of_k(c.split_k, p.split_k)
    if parts > 1 and not can_split_k(c):
        return Fault("split_k", no_split_cause(c))
    if ceil_div(p.k, c.warp_tile.k) < parts and facts(c.ck).checks_split_k_depth:
        return Fault("split_k", f"k={p.k} has fewer warp tiles of {c.warp_tile.k} than split_k={parts}")
    if p.m % m_step(c) != 0:
        return Fault("m", _step_cause(c, "m", p.m, m_step(c)))
    if p.n % n_step(c) != 0:
        return Fault("n", _step_cause(c, "n", p.n, n_step(c)))
    if p.k % k_step(c, parts) != 0:
        return Fault("k", _step_cause(c, "k", p.k, k_step(c, parts)))
    if c.stream_k == GemmStreamK.atomic and ELEMENT_BYTES[c.dtype.c] == 2 and p.stride_c % 2 != 0:
        return Fault("stride_c", f"stride_c={p.stride_c} is odd, and 16-bit atomics come in aligned pairs")
    if c.stream_k == GemmStreamK.atomic and ELEMENT_BYTES[c.dtype.c] == 1 and p.stride_c % 4 != 0:
        return Fault("stride_c", f"stride_c={p.stride_c} is no multiple of 4, as 8-bit atomics need")
    if p.stride_b % word_step(c) != 0:
        return Fault("stride_b", f"stride_b={p.stride_b} is no multiple of {INT4_GROUP}, as int4 words need")
    if not is_tile_addressable(c, p):
        return too_large()
    if (
        is_stream_k(c)
        and ceil_div(p.m, c.tile.m) * ceil_div(p.n, c.tile.n) * ceil_div(p.k, c.tile.k) > LARGEST_EXTENT
    ):
        return Fault("m n k", "Stream-K counts the K tiles of the whole problem in 32 bits")
    return None


def no_split_cause(c: GemmConfig) -> str:
    if is_stream_k(c):
        return "Stream-K divides K by itself, and takes no split_k"
    if c.dtype.b == DataType.I4:
        return "split-K cannot step through an int4 B"
    if is_tdm_epilogue(c.epilogue) or c.pipeline in (Pipeline.comp_tdm, Pipeline.comp_tdm_v2):
        return f"{c.pipeline} with the {c.epilogue} epilogue cannot split K"
    return f"split-K adds {c.dtype.c} in pairs, and the kernel stores {vector_c(c)} at a time"


def _step_cause(c: GemmConfig, axis: str, size: int, step: int) -> str:
    if step % getattr(c.tile, axis) != 0:
        cause = "the vector width"
    elif axis != "k" and _overhangs_c(c, axis == "m"):
        cause = f"the tile, as atomic adds of {c.dtype.c} on {c.target} would run past C"
    elif axis == "n" and is_tdm_pipeline(c.pipeline) and c.pipeline != Pipeline.comp_tdm_v3:
        cause = f"the tile, as {c.epilogue} cannot clip C's last columns under {c.pipeline}"
    elif getattr(c.pad, axis):
        cause = "the vector width"
    else:
        parts = ", times split_k" if step > getattr(c.tile, axis) else ""
        cause = f"the tile{parts}; {axis.upper()} is not padded"
    return f"{axis}={size} is not a multiple of {step} ({cause})"
