"""The rules whose cause lies in CK Tile's UniversalGemmKernel, for each op that builds on it to adopt."""

from tileconf._base.diagnostics import Kind
from tileconf._base.vocabulary import LARGEST_SIZE, is_size, volume
from tileconf._ck.copies import can_distribute, distribution_problem, operand_a, operand_b, row_count
from tileconf._ck.epilogues import is_odd_repeat, shuffle_transfer
from tileconf._ck.flags import LONGEST_FOLD
from tileconf._ck.gemm_types import NATIVE, Pad, TileGemm, block_size
from tileconf._ck.hardware import MAX_BLOCK_THREADS
from tileconf._ck.layouts import c_is_row_major
from tileconf._ck.pipelines import PACKED_B_PIPELINES, Epilogue, Pipeline, Scheduler, needs_tdm
from tileconf._ck.revisions import facts
from tileconf._ck.tiling import (
    accumulator_registers,
    is_shape,
    m_repeat,
    n_repeat,
    thread_limit_fault,
)
from tileconf._rules.rule import Fault, read, reported, shared_rule

GENERATORS = reported("both generators refuse it (tile_engine/ops/gemm/gemm_validation_utils.py)")


@shared_rule(
    Kind.COMPILE, evidence=read("2025.11", "the block GEMMs in ops/gemm/block/ divide by these sizes")
)
def size_range(c: TileGemm) -> Fault | None:
    """Every size and count must lie between 1 and 65536.

    CK divides by them, and a tile near the upper bound is far past any GPU's LDS.
    """
    if not is_shape(c.tile):
        return Fault("tile", f"tile {c.tile} needs sizes from 1 to {LARGEST_SIZE}")
    if not is_shape(c.warps):
        return Fault("warps", f"warps {c.warps} needs counts from 1 to {LARGEST_SIZE}")
    if not is_shape(c.warp_tile):
        return Fault("warp_tile", f"warp tile {c.warp_tile} needs sizes from 1 to {LARGEST_SIZE}")
    if not is_size(c.blocks_per_cu):
        return Fault("blocks_per_cu", f"blocks_per_cu is {c.blocks_per_cu}; use 1 to {LARGEST_SIZE}")
    if c.vector != NATIVE and min(c.vector.a, c.vector.b, c.vector.c) < 0:
        return Fault("vector", f"vector {c.vector} needs widths from 1 up, or 0 for the native one")
    return None


@shared_rule(
    Kind.WRONG_RESULT,
    code="block-size",
    evidence=read("2025.11", "host/kernel_launch.hpp passes the block size as a launch bound"),
)
def block_size_limit(c: TileGemm) -> Fault | None:
    """A workgroup must have at most 1024 threads.

    No AMD GPU starts a larger one. The compiler lowers the bound without a word, so the kernel builds and
    every launch of it fails. comp_tdm_pc adds two producer waves to those in `warps`.
    """
    return thread_limit_fault(c, block_size(c), MAX_BLOCK_THREADS)


@shared_rule(
    Kind.COMPILE,
    code="scheduler",
    evidence=read("2025.11", "each PipelineImpl in ops/gemm/pipeline/") + reported("#10928"),
)
def scheduler_implemented(c: TileGemm) -> Fault | None:
    """The pipeline must implement the scheduler.

    Every pipeline has intrawave. Only mem has interwave, and only the preshuffle pipelines take default.
    """
    if c.scheduler == Scheduler.intrawave:
        return None
    if c.scheduler == Scheduler.interwave:
        if c.pipeline == Pipeline.mem:
            return None
        return Fault("scheduler pipeline", f"{c.pipeline} has no interwave scheduler; use intrawave, or mem")
    if c.pipeline in PACKED_B_PIPELINES:
        return None
    return Fault("scheduler pipeline", f"{c.pipeline} has no default scheduler; use intrawave")


@shared_rule(Kind.UNSUPPORTED, evidence=GENERATORS)
def tdm_pad(c: TileGemm) -> Fault | None:
    """A TDM pipeline must not pad, except that comp_tdm_v3 with cshuffle may pad M and N.

    The TDM clips each copy at the tensor's edge by itself, and comp_tdm_pc asserts that no pad is set.
    cshuffle does not clip, so it needs the pad to store a ragged tile of C.
    """
    if not needs_tdm(c.pipeline) or c.pad == Pad(False, False, False):
        return None
    if c.pipeline == Pipeline.comp_tdm_v3 and c.epilogue == Epilogue.cshuffle:
        if not c.pad.k:
            return None
        return Fault("pad pipeline", "comp_tdm_v3 clips a ragged K itself; use [true, true, false]")
    return Fault("pad pipeline", f"{c.pipeline} clips ragged edges itself and takes no pad; set pad to false")


@shared_rule(
    Kind.WRONG_RESULT,
    evidence=read("2026.11", "ops/epilogue/tdm_epilogue.hpp")
    + reported("wrong values were seen, and the Stream-K generator refuses it since #15083"),
)
def tdm_c_layout(c: TileGemm) -> Fault | None:
    """The tdm epilogue needs a row-major C.

    It builds for a column-major C, and then stores the values in the wrong places.
    """
    if c.epilogue != Epilogue.tdm or c_is_row_major(c.layout):
        return None
    return Fault(
        "layout epilogue", f"tdm stores the column-major C of {c.layout} wrongly; use {c.layout[:2]}r"
    )


@shared_rule(
    Kind.COMPILE,
    evidence=read("2026.11", "assertions in ops/gemm/pipeline/gemm_pipeline_ag_bg_cr_comp_tdm_*.hpp"),
)
def tdm_waves(c: TileGemm) -> Fault | None:
    """A TDM pipeline needs the number of waves that it was written for.

    They give each wave a fixed part of the copying. comp_tdm_v2 needs 4 waves and comp_tdm_v3 needs 4 or
    16. comp_tdm_pc needs one wave along K.
    """
    if not needs_tdm(c.pipeline):
        return None
    waves = volume(c.warps)
    if c.pipeline == Pipeline.comp_tdm_v2 and waves != 4:
        return Fault("warps pipeline", f"comp_tdm_v2 needs 4 waves, and {c.warps} is {waves}")
    if c.pipeline == Pipeline.comp_tdm_v3 and waves not in (4, 16):
        return Fault("warps pipeline", f"comp_tdm_v3 needs 4 or 16 waves, and {c.warps} is {waves}")
    if c.pipeline == Pipeline.comp_tdm_pc and c.warps.k != 1:
        return Fault("warps pipeline", f"comp_tdm_pc needs 1 wave along K, not {c.warps.k}")
    return None


@shared_rule(
    Kind.COMPILE,
    evidence=read("2026.11", "assertions in the TDM pipelines' default policy and in tdm_epilogue.hpp"),
)
def tdm_rows(c: TileGemm) -> Fault | None:
    """The rows that the TDM copies must divide evenly among the waves.

    With comp_tdm each wave copies an equal band of the tiles of A and B, and with the tdm epilogue of C.
    """
    if c.pipeline == Pipeline.comp_tdm:
        waves = volume(c.warps)
        if row_count(operand_a(c)) % waves != 0:
            return Fault(
                "tile warps", f"{waves} waves cannot share A's {row_count(operand_a(c))} rows evenly"
            )
        if row_count(operand_b(c)) % waves != 0:
            return Fault(
                "tile warps", f"{waves} waves cannot share B's {row_count(operand_b(c))} rows evenly"
            )
    if c.epilogue != Epilogue.tdm or c.tile.m % (c.warps.m * c.warps.n) == 0:
        return None
    return Fault("tile warps", f"{c.warps.m * c.warps.n} waves cannot share C's {c.tile.m} rows evenly")


@shared_rule(Kind.COMPILE, evidence=read("2025.11", "cshuffle_epilogue.hpp and static_encoding_pattern.hpp"))
def store_distribution(c: TileGemm) -> Fault | None:
    """Each pass of the cshuffle epilogue must divide evenly among the threads that store it.

    A pass is as wide as the waves along N times the warp tile, and a wave stores whole rows of it. In
    effect the number of waves along N must be a power of two.
    """
    if c.epilogue != Epilogue.cshuffle:
        return None
    if c.pipeline == Pipeline.compv5 and c.warps.m * c.warps.n % 2 != 0:
        return Fault(
            "epilogue warps",
            f"cshuffle cannot split {c.warps.m}x{c.warps.n} waves into compv5's two groups; "
            "use the default epilogue",
        )
    transfer = shuffle_transfer(c)
    if can_distribute(c, transfer):
        return None
    return Fault(
        "warps epilogue",
        f"with {c.warps.n} waves along N, the threads cannot share cshuffle's stores evenly: "
        f"{distribution_problem(c, transfer, 'its height', 'its width')}, or the default epilogue",
    )


@shared_rule(Kind.UNSUPPORTED, evidence=reported("the dispatcher refuses it since #9684"))
def cshuffle_odd_repeat(c: TileGemm) -> Fault | None:
    """In CK 2026.11, cshuffle needs one or an even number of 32-wide warp tiles per wave along M and N.

    Upstream found wrong results with an odd number along M, and refuses it along both and for every
    pipeline. CK's source shows no fault along N or with two LDS buffers, so a waiver may be safe there.
    """
    if c.epilogue != Epilogue.cshuffle or not facts(c.ck).cshuffle_groups_large:
        return None
    along_m = is_odd_repeat(m_repeat(c), c.warp_tile.m)
    if not along_m and not is_odd_repeat(n_repeat(c), c.warp_tile.n):
        return None
    return Fault(
        "tile warps epilogue",
        f"each wave has {m_repeat(c) if along_m else n_repeat(c)} warp tiles along "
        f"{'M' if along_m else 'N'}, and with cshuffle CK {c.ck} supports only one or an even number; "
        f"use a multiple of {64 * (c.warps.m if along_m else c.warps.n)}, or the default epilogue",
    )


@shared_rule(Kind.COMPILE, evidence=read("2025.11", "static_for in core/utility/functional.hpp"))
def unroll_limit(c: TileGemm) -> Fault | None:
    """A lane must have at most 2048 accumulators.

    CK visits them in one fold expression, and clang expands at most 2048 terms unless -fbracket-depth is
    raised.
    """
    if accumulator_registers(c) <= LONGEST_FOLD:
        return None
    return Fault(
        "tile warps",
        f"each lane has {accumulator_registers(c)} accumulators, and the compiler unrolls at most "
        f"{LONGEST_FOLD}; use a smaller tile or more waves",
    )
