"""Rules for the epilogue, layout, padding and waves that each scaled pipeline takes."""

from tileconf._base.diagnostics import Kind
from tileconf._ck import gemm_rules, tdm_v3_rules
from tileconf._ck.classic import LAUNCH_BOUND
from tileconf._ck.gemm_types import block_size
from tileconf._ck.hardware import Isa, isa
from tileconf._ck.instructions import FLOAT6_TYPES, FLOAT8_TYPES
from tileconf._ck.layouts import Layout, a_is_row_major, b_is_row_major, c_is_row_major
from tileconf._ck.pipelines import Epilogue, Pipeline
from tileconf._ck.revisions import facts
from tileconf._ops.mx_gemm.config import GFX1250_ROW, GemmMxConfig, is_classic, usual_epilogue
from tileconf._rules.rule import Fault, RuleSet, compiled, read, reported, run

RULES: RuleSet[GemmMxConfig] = RuleSet()

DEEPEST_TRANSPOSED_READ = 64
V3_ROW = {**GFX1250_ROW, "pipeline": "comp_tdm_v3"}


def builds_with_padded_k(c: GemmMxConfig) -> bool:
    return is_classic(c) and c.dtype.a in FLOAT8_TYPES


@RULES.rule(
    Kind.UNSUPPORTED,
    example={"epilogue": "default"},
    repair={"epilogue": "cshuffle"},
    evidence=read("2026.11", "compv3 has its epilogue built in; the others are in test/ck_tile/gemm_mx/"),
    after=("scaled-pipeline",),
)
def pipeline_epilogue(c: GemmMxConfig) -> Fault | None:
    """The epilogue must be cshuffle on gfx950, and tdm on gfx1250, where comp_tdm_v3 takes either.

    A scaled pipeline leaves C in an order of its own, and upstream pairs it with no other.
    """
    if c.pipeline == Pipeline.comp_tdm_v3 and c.epilogue == Epilogue.cshuffle:
        return None
    if c.epilogue == usual_epilogue(c.pipeline):
        return None
    return Fault("epilogue", f"scaled {c.pipeline} takes {usual_epilogue(c.pipeline)}, not {c.epilogue}")


def scheduler_implemented(c: GemmMxConfig) -> Fault | None:
    fault = gemm_rules.scheduler_implemented(c)
    return (
        Fault("scheduler", f"{c.pipeline} has no {c.scheduler} scheduler; use intrawave") if fault else None
    )


RULES.adopt(
    gemm_rules.scheduler_implemented,
    test=scheduler_implemented,
    example={"scheduler": "interwave"},
    repair={"scheduler": "intrawave"},
    after=("scaled-pipeline",),
    confirmed=compiled("2025.11", "blockwise_gemm_pipeline_xdlops_v3_mx.hpp defines only intrawave"),
)


RULES.adopt(
    gemm_rules.tdm_pad,
    example={**GFX1250_ROW, "pad": True},
    repair={"pad": False},
    after=("scaled-pipeline",),
)


@RULES.rule(
    Kind.COMPILE,
    example={"pad": True},
    repair={"pad": [True, True, False]},
    evidence=compiled("2025.11", "an assertion in gridwise_gemm_xdl_cshuffle_v3_mx.hpp")
    + read("2026.11", "an assertion in ops/gemm/kernel/mx_gemm_kernel.hpp"),
    after=("tdm-pad",),
)
def pad_k(c: GemmMxConfig) -> Fault | None:
    """K must not be padded.

    Operands and scales are copied in whole vectors, and one that straddles the end of K would bring in the
    next row. So K must be a multiple of the tile.
    """
    if not c.pad.k or builds_with_padded_k(c):
        return None
    return Fault("pad", "scaled GEMM cannot pad K; use false, or [true, true, false]")


@RULES.rule(
    Kind.WRONG_RESULT,
    example={"dtype": "fp8", "pad": True},
    repair={"pad": [True, True, False]},
    evidence=run("2025.11", "MakeAGridDescriptor_AK0_M_AK1 in gridwise_gemm_xdl_cshuffle_v3_mx.hpp"),
    after=("pad-k",),
)
def pad_k_order(c: GemmMxConfig) -> Fault | None:
    """compv3 must not pad K for 8-bit operands either.

    CK builds it, but then copies rows into LDS in plain order, and still reads them as if permuted.
    """
    if not c.pad.k or not builds_with_padded_k(c):
        return None
    return Fault("pad", "compv3 computes wrongly when K is padded; use false, or [true, true, false]")


@RULES.rule(
    Kind.UNSUPPORTED,
    example={"layout": "rrr"},
    evidence=compiled("2025.11", "thread_group_tensor_slice_transfer_direct_load.hpp asserts it")
    + reported("#5813 gives comp_async the other layouts, and asserts the warp tile"),
    after=("scaled-pipeline", "warp-tile"),
)
def direct_copy_layout(c: GemmMxConfig) -> Fault | None:
    """On gfx950 the layout must be rcr, except that comp_async with 32x32x64 takes A and B either way.

    Both pipelines copy A and B straight into LDS, in the order of memory. comp_async can transpose them as it
    reads them back, but not 128 deep. cshuffle stores rows of C.
    """
    if isa(c.target) == Isa.gfx1250 or c.layout == Layout.rcr:
        return None
    if not c_is_row_major(c.layout):
        return Fault(
            "layout", f"scaled GEMM on gfx950 cannot store the column-major C of {c.layout}; use rcr"
        )
    if is_classic(c):
        return Fault(
            "layout pipeline", f"scaled compv3 takes rcr, not {c.layout}; use comp_async with 32x32x64"
        )
    if c.warp_tile.k <= DEEPEST_TRANSPOSED_READ:
        return None
    return Fault("layout warp_tile", f"with {c.warp_tile} comp_async takes rcr, not {c.layout}; use 32x32x64")


@RULES.rule(
    Kind.COMPILE,
    example={**GFX1250_ROW, "dtype": "fp6", "layout": "rrr", "warp_tile": "16x16x128"},
    repair={"layout": "rcr"},
    evidence=read("2026.11", "the TDM pipelines' default policy"),
    after=("direct-copy-layout",),
)
def six_bit_layout(c: GemmMxConfig) -> Fault | None:
    """A 6-bit operand must be contiguous along K.

    The TDM keeps the order of memory, and CK has no transposed LDS read for 6-bit packs.
    """
    if c.dtype.a in FLOAT6_TYPES and not a_is_row_major(c.layout):
        return Fault("layout dtype", f"the {c.dtype.a} A must be row-major; use r{c.layout[1:]}")
    if c.dtype.b in FLOAT6_TYPES and b_is_row_major(c.layout):
        return Fault(
            "layout dtype", f"the {c.dtype.b} B must be column-major; use {c.layout[0]}c{c.layout[2]}"
        )
    return None


RULES.adopt(
    gemm_rules.tdm_c_layout,
    example={**GFX1250_ROW, "layout": "rcc"},
    repair={"layout": "rcr"},
    after=("pipeline-epilogue",),
)


RULES.adopt(
    tdm_v3_rules.tdm_v3_layout,
    example={**V3_ROW, "layout": "rrr"},
    repair={"layout": "rcr"},
    after=("six-bit-layout", "tdm-c-layout"),
)


RULES.adopt(
    gemm_rules.block_size_limit,
    example={**GFX1250_ROW, "tile": "256x256x128", "warps": "8x8x1"},
    repair={"warps": "4x4x1"},
    after=("scaled-pipeline",),
)


@RULES.rule(
    Kind.UNSUPPORTED,
    example={"warps": "2x1x2"},
    evidence=compiled("2025.11", "GetNXdlPerWave in device_base.hpp")
    + read("2026.11", "the scale distributions place only the waves along M and N"),
    after=("block-size",),
)
def k_waves(c: GemmMxConfig) -> Fault | None:
    """There must be one wave along K.

    No scaled pipeline splits K among waves. compv3 takes the extra ones for waves along N, and the others
    have no place for them.
    """
    if c.warps.k == 1:
        return None
    return Fault("warps", f"{c.pipeline} does not split K among {c.warps.k} waves; use 1 wave along K")


RULES.adopt(
    gemm_rules.tdm_waves,
    example={**GFX1250_ROW, "pipeline": "comp_tdm_v2", "warps": "2x1x1"},
    repair={"warps": "2x2x1"},
    after=("k-waves",),
)


@RULES.rule(
    Kind.WRONG_RESULT,
    example={"tile": "128x64x256", "warps": "4x2x1"},
    repair={"warps": "2x2x1"},
    evidence=compiled("2025.11", "gridwise_gemm_xdl_cshuffle_v3_mx.hpp") + run("2025.11"),
    after=("k-waves",),
)
def compv3_waves(c: GemmMxConfig) -> Fault | None:
    """In CK 2025.11, compv3 must have at most four waves.

    Its kernel has a fixed launch bound of 256 threads, so every launch of a larger workgroup fails.
    """
    if not is_classic(c) or not facts(c.ck).mx_bounds_256_threads or block_size(c) <= LAUNCH_BOUND:
        return None
    return Fault(
        "warps", f"warps {c.warps} launches {block_size(c)} threads; compv3 in CK {c.ck} takes {LAUNCH_BOUND}"
    )
