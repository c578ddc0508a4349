"""Rules for the pipelines and epilogues that use gfx1250's Tensor Data Mover (TDM)."""

from tileconf._base.diagnostics import Kind
from tileconf._base.vocabulary import DataType, Mnk, ceil_div, volume
from tileconf._ck import gemm_rules, tdm_v3_rules
from tileconf._ck.gemm_rules import GENERATORS
from tileconf._ck.layouts import K_CONTIGUOUS_LAYOUTS
from tileconf._ck.pipelines import Pipeline, needs_tdm
from tileconf._ops.gemm.config import GemmConfig
from tileconf._ops.gemm.rules.pipelines import GFX1250_ROW, TDM_ROW
from tileconf._ops.gemm.support import ignores_persistent
from tileconf._rules.rule import Fault, RuleSet, read, reported

RULES: RuleSet[GemmConfig] = RuleSet()

V3_ROW = {**GFX1250_ROW, "pipeline": "comp_tdm_v3"}
PC_ROW = {**TDM_ROW, "pipeline": "comp_tdm_pc"}


RULES.adopt(
    gemm_rules.tdm_pad, example={**TDM_ROW, "pad": True}, repair={"pad": False}, after=("tdm-target",)
)


@RULES.rule(
    Kind.UNSUPPORTED,
    example={**TDM_ROW, "persistent": True},
    repair={"persistent": False},
    evidence=read("2026.11", "these lack the UsePersistentKernel that universal_gemm_kernel.hpp reads"),
    after=("tdm-target",),
    warning=True,
)
def tdm_persistent(c: GemmConfig) -> Fault | None:
    """Of the TDM pipelines only comp_tdm_pc should be marked persistent, except under Stream-K.

    The others ignore the setting, and the kernel runs with one workgroup for each tile.
    """
    if not c.persistent or not needs_tdm(c.pipeline) or not ignores_persistent(c):
        return None
    return Fault("persistent pipeline", f"{c.pipeline} ignores persistent; use false, or comp_tdm_pc")


@RULES.rule(
    Kind.WRONG_RESULT,
    example={**TDM_ROW, "dtype": "fp32", "layout": "rrr", "tile": "64x64x16", "warp_tile": "16x16x4"},
    repair={"pipeline": "compv3", "epilogue": "cshuffle"},
    evidence=GENERATORS,
    after=("tdm-target",),
)
def tdm_fp32_layout(c: GemmConfig) -> Fault | None:
    """fp32 on a TDM pipeline needs a row-major A and a column-major B.

    The TDM keeps the order of memory, and gfx1250 has no transposed LDS read for 4-byte elements.
    """
    if not needs_tdm(c.pipeline) or c.dtype.a != DataType.FP32 or c.layout in K_CONTIGUOUS_LAYOUTS:
        return None
    return Fault("layout pipeline", f"{c.pipeline} computes fp32 {c.layout} wrongly; use rcr, or compv3")


RULES.adopt(
    gemm_rules.tdm_c_layout,
    example={**TDM_ROW, "layout": "rcc"},
    repair={"layout": "rcr"},
    after=("stream-k-c-layout",),
)


RULES.adopt(
    gemm_rules.tdm_waves,
    example={**TDM_ROW, "pipeline": "comp_tdm_v2", "warps": "4x2x1"},
    repair={"warps": "2x2x1"},
    after=("stream-k-waves", "block-size", "k-waves"),
)


RULES.adopt(
    gemm_rules.tdm_rows,
    example={**TDM_ROW, "tile": "96x128x64", "warps": "3x2x1"},
    repair={"warps": "2x2x1"},
    after=("tdm-waves", "tile-remainder", "lds-capacity"),
)


RULES.adopt(
    tdm_v3_rules.tdm_v3_layout,
    example={**V3_ROW, "dtype": "fp8", "layout": "rrr", "warp_tile": "16x16x64"},
    repair={"pipeline": "compv3"},
    after=("tdm-target", "operand-types", "pipeline-epilogue", "c-layout", "tdm-c-layout"),
)


RULES.adopt(
    tdm_v3_rules.tdm_v3_support,
    example={**V3_ROW, "tile": "256x256x96"},
    repair={"tile": "256x256x64"},
    after=("tdm-v3-layout", "tdm-rows"),
)


RULES.adopt(
    tdm_v3_rules.tdm_v3_registers,
    example={**V3_ROW, "tile": "512x256x32", "warps": "4x4x1"},
    repair={"tile": "256x256x32"},
    after=("tdm-v3-support",),
)


@RULES.rule(
    Kind.COMPILE,
    example={**PC_ROW, "pipeline": "comp_tdm_pc_s6l0"},
    repair={"pipeline": "comp_tdm_pc_s4l0"},
    evidence=GENERATORS,
    after=("tdm-target",),
)
def tdm_pc_ring(c: GemmConfig) -> Fault | None:
    """comp_tdm_pc needs a ring of 2 to 5 slots and a lag below that.

    Each slot takes three of the 15 named barriers, and a producer cannot lag by the whole ring.
    """
    if c.pipeline != Pipeline.comp_tdm_pc:
        return None
    if not 2 <= c.ring.slots <= 5:
        return Fault("pipeline", f"a ring of {c.ring.slots} slots is out of range; use 2 to 5")
    if 0 <= c.ring.lag < c.ring.slots:
        return None
    return Fault(
        "pipeline", f"lag {c.ring.lag} does not fit {c.ring.slots} slots; use 0 to {c.ring.slots - 1}"
    )


@RULES.rule(
    Kind.WRONG_RESULT,
    example={**PC_ROW, "warps": "4x4x1"},
    repair={"warps": "4x2x1"},
    evidence=reported("it hung a GPU on a 2048x2048x2048 problem, and the generators refuse it"),
    after=("tdm-waves",),
)
def tdm_pc_hang(c: GemmConfig) -> Fault | None:
    """comp_tdm_pc must not run on 4x4x1 waves.

    The kernel builds and then hangs the GPU. The cause is not known.
    """
    if c.pipeline != Pipeline.comp_tdm_pc or c.warps != Mnk(4, 4, 1):
        return None
    return Fault("warps pipeline", "comp_tdm_pc hangs the GPU with warps 4x4x1; use 4x2x1, 2x4x1 or 2x2x1")


@RULES.rule(
    Kind.UNSUPPORTED,
    example={**PC_ROW, "tile": "256x256x64"},
    repair={"warps": "4x2x1"},
    evidence=GENERATORS,
    after=("tdm-pc-hang", "tdm-rows"),
)
def tdm_pc_accumulators(c: GemmConfig) -> Fault | None:
    """comp_tdm_pc must have at most 256 accumulators per lane.

    Its two producer waves get as many registers as those that multiply, so more costs too much occupancy.
    """
    if c.pipeline != Pipeline.comp_tdm_pc:
        return None
    accumulators = ceil_div(c.tile.m * c.tile.n, 32 * volume(c.warps))
    if accumulators <= 256:
        return None
    return Fault(
        "tile warps",
        f"each lane has {accumulators} accumulators, and comp_tdm_pc takes 256; "
        "use a smaller tile or more waves",
    )
