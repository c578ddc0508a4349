"""Rules for the targets, schedulers, epilogues and waves that each pipeline takes."""

from tileconf._base.diagnostics import Kind
from tileconf._ck import gemm_rules
from tileconf._ck.gemm_rules import GENERATORS
from tileconf._ck.gemm_types import block_size
from tileconf._ck.hardware import Isa, has_mfma, isa
from tileconf._ck.pipelines import Epilogue, Pipeline, is_tdm_epilogue, is_tdm_pipeline, needs_tdm
from tileconf._ck.revisions import facts
from tileconf._ops.gemm.config import GemmConfig, is_stream_k
from tileconf._ops.gemm.support import ignores_persistent
from tileconf._rules.rule import Fault, RuleSet, compiled, read

RULES: RuleSet[GemmConfig] = RuleSet()

GFX1250_ROW = {"targets": "gfx1250", "ck": "2026.11", "warp_tile": "16x16x32"}
TDM_ROW = {**GFX1250_ROW, "pipeline": "comp_tdm", "epilogue": "tdm"}


@RULES.rule(
    Kind.WRONG_RESULT,
    example={**TDM_ROW, "targets": "gfx950"},
    repair={"targets": "gfx1250"},
    evidence=GENERATORS,
    after=("ck-revision",),
)
def tdm_target(c: GemmConfig) -> Fault | None:
    """A TDM pipeline needs gfx1250.

    No other GPU has the Tensor Data Mover. There its loads compile to nothing, and the kernel writes zeros.
    """
    if not needs_tdm(c.pipeline) or isa(c.target) == Isa.gfx1250:
        return None
    return Fault(
        "pipeline targets",
        f"{c.pipeline} needs gfx1250 and writes zeros on {isa(c.target)}; use compv3, compv4 or mem",
    )


@RULES.rule(
    Kind.COMPILE,
    example={"targets": "gfx1201", "warp_tile": "16x16x16", "tile": "64x64x64", "pipeline": "comp_async"},
    repair={"pipeline": "compv4"},
    evidence=compiled("2025.11", "core/arch/amd_buffer_addressing_builtins.hpp"),
    after=("ck-revision",),
)
def async_target(c: GemmConfig) -> Fault | None:
    """comp_async cannot be built for gfx11 or gfx12.

    It loads from global memory straight into LDS, and these GPUs have no such instruction.
    """
    if c.pipeline != Pipeline.comp_async or has_mfma(c.target) or isa(c.target) == Isa.gfx1250:
        return None
    return Fault(
        "pipeline targets", f"{isa(c.target)} cannot load straight into LDS, as comp_async does; use compv4"
    )


RULES.adopt(
    gemm_rules.scheduler_implemented,
    example={"scheduler": "interwave"},
    repair={"scheduler": "intrawave"},
    after=("ck-revision",),
    confirmed=compiled("2025.11") + compiled("2025.07"),
)


@RULES.rule(
    Kind.UNSUPPORTED,
    example={**TDM_ROW, "epilogue": "cshuffle"},
    repair={"epilogue": "tdm"},
    evidence=GENERATORS,
    after=("tdm-target",),
)
def pipeline_epilogue(c: GemmConfig) -> Fault | None:
    """The epilogue must be one that upstream pairs with the pipeline.

    comp_tdm and comp_tdm_v2 take tdm or tdmstaged, and comp_tdm_pc takes cshuffle as well. comp_tdm_v3
    takes cshuffle or tdm. preshuffle_tdm and, on gfx1250, comp_async take only cshuffle. The rest take
    cshuffle or default. Under Stream-K, `stream-k-epilogue` decides for the TDM pipelines.
    """
    if is_stream_k(c) and (needs_tdm(c.pipeline) or c.epilogue != Epilogue.tdm):
        return None
    if c.pipeline == Pipeline.comp_tdm_v3:
        if c.epilogue in (Epilogue.cshuffle, Epilogue.tdm):
            return None
        return Fault("epilogue pipeline", f"comp_tdm_v3 takes cshuffle or tdm, not {c.epilogue}")
    if is_tdm_pipeline(c.pipeline):
        if is_tdm_epilogue(c.epilogue):
            return None
        if c.pipeline != Pipeline.comp_tdm_pc:
            return Fault("epilogue pipeline", f"{c.pipeline} takes tdm or tdmstaged, not {c.epilogue}")
        if c.epilogue == Epilogue.cshuffle:
            return None
        return Fault("epilogue pipeline", f"{c.pipeline} takes tdm, tdmstaged or cshuffle, not {c.epilogue}")
    if c.epilogue == Epilogue.cshuffle:
        return None
    if needs_tdm(c.pipeline) or (c.pipeline == Pipeline.comp_async and isa(c.target) == Isa.gfx1250):
        return Fault("epilogue pipeline", f"{c.pipeline} on gfx1250 takes cshuffle, not {c.epilogue}")
    if c.epilogue == Epilogue.default_:
        return None
    return Fault("epilogue pipeline", f"{c.pipeline} takes cshuffle or default, not {c.epilogue}")


@RULES.rule(
    Kind.UNSUPPORTED,
    example={"ck": "2025.11", "pipeline": "compv6", "persistent": True},
    repair={"persistent": False},
    evidence=read("2025.11", "these lack the UsePersistentKernel that universal_gemm_kernel.hpp reads"),
    after=("ck-revision",),
    warning=True,
)
def persistent_ignored(c: GemmConfig) -> Fault | None:
    """compv5 and compv6, and in CK 2025.11 comp_async, should not be marked persistent.

    They ignore the setting, as compv4 does in CK 2025.07, and the kernel runs with one workgroup for each
    tile.
    """
    if not c.persistent or needs_tdm(c.pipeline) or not ignores_persistent(c):
        return None
    other = Pipeline.compv4 if facts(c.ck).has_persistent_compv4 else Pipeline.compv3
    return Fault(
        "persistent pipeline", f"{c.pipeline} in CK {c.ck} ignores persistent; use false, or {other}"
    )


@RULES.rule(
    Kind.COMPILE,
    example={
        "targets": "gfx1201",
        "pipeline": "compv6",
        "tile": "32x32x32",
        "warps": "1x1x1",
        "warp_tile": "16x16x16",
    },
    repair={"warps": "2x1x1"},
    evidence=compiled("2025.11", "HotLoopScheduler in gemm_pipeline_ag_bg_cr_comp_v6.hpp"),
    after=("ck-revision",),
)
def compv6_waves(c: GemmConfig) -> Fault | None:
    """compv6 needs at least 64 threads.

    Its schedule takes a wave for 64 lanes on every GPU, and divides by the number of those.
    """
    if c.pipeline != Pipeline.compv6 or block_size(c) >= 64:
        return None
    return Fault("warps pipeline", "compv6 does not build with a single wave of 32 lanes; use two or more")
