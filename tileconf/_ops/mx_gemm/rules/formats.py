"""Rules that the types, scales and warp tile name a scaled instruction that CK can use on the target."""

from tileconf._base.diagnostics import Kind, listing
from tileconf._base.vocabulary import DataType, GemmMxScale
from tileconf._ck import gemm_rules
from tileconf._ck.hardware import Isa, isa
from tileconf._ck.instructions import INSTRUCTIONS, SCALED_FP4_SHAPE, SCALED_SHAPE, SCALED_TYPES
from tileconf._ck.pipelines import Pipeline
from tileconf._ck.revisions import knows_target, unknown_target_text
from tileconf._ops.mx_gemm.config import (
    GFX1250_ROW,
    GemmMxConfig,
    GemmMxScales,
    has_six_bit_operand,
    is_classic,
    is_classic_pair,
    revision_has,
)
from tileconf._ops.mx_gemm.warp_tiles import is_dispatched, legal_warp_tiles
from tileconf._rules.rule import Fault, RuleSet, compiled, read, reported, run

RULES: RuleSet[GemmMxConfig] = RuleSet()

PLAIN_SCALES = GemmMxScales()


def narrow_scale_text(c: GemmMxConfig, operand: str, dtype: str, scale: str) -> str:
    fp4_side = "a" if c.dtype.a == DataType.FP4 else "b" if c.dtype.b == DataType.FP4 else ""
    advice = f"use e8m0, or {{{fp4_side}: {scale}}}" if fp4_side else "use e8m0"
    return f"the {dtype} {operand} cannot have {scale} scales, which are only for fp4; {advice}"


RULES.adopt(gemm_rules.size_range, example={"tile": "64x64x131072"})


@RULES.rule(
    Kind.WRONG_RESULT,
    example={"targets": "gfx942"},
    evidence=compiled("2025.11", "gridwise_gemm_xdl_cshuffle_v3_mx.hpp") + run("2025.11"),
)
def scaled_target(c: GemmMxConfig) -> Fault | None:
    """Block-scaled GEMM needs gfx950 or gfx1250.

    No other GPU has scaled matrix instructions. CK builds the kernel for them, and leaves its body empty.
    """
    if INSTRUCTIONS[isa(c.target)].scale_block != 0:
        return None
    return Fault("targets", f"{isa(c.target)} has no scaled matrix instructions; use gfx950 or gfx1250")


@RULES.rule(
    Kind.UNSUPPORTED,
    example={"ck": "2025.11", "pipeline": "comp_async"},
    repair={"ck": "2026.11"},
    evidence=read("2025.11", "core/config.hpp and the list of headers in ops/gemm/kernel/"),
    after=("scaled-target",),
)
def ck_revision(c: GemmMxConfig) -> Fault | None:
    """The CK revision must have the target and the scaled pipeline.

    CK 2025.11 does not know gfx1250. It lacks CK Tile's MxGemmKernel, which leaves compv3.
    """
    if revision_has(c):
        return None
    if not knows_target(c.ck, c.target):
        return Fault("targets ck", unknown_target_text(c.ck, c.target))
    return Fault("pipeline dtype ck", f"CK {c.ck} has no scaled {c.pipeline} pipeline; CK 2026.11 has")


@RULES.rule(
    Kind.UNSUPPORTED,
    example={"pipeline": "compv4"},
    repair={"pipeline": "compv3"},
    evidence=read("2026.11", "the pipelines that library/ and test/ck_tile/gemm_mx/ instantiate"),
    after=("ck-revision",),
)
def scaled_pipeline(c: GemmMxConfig) -> Fault | None:
    """The pipeline must be compv3 or comp_async on gfx950, and comp_tdm, its v2 or its v3 on gfx1250.

    A pipeline has to load the scales beside A and B, and most cannot. Upstream's branches also scale
    comp_async on gfx1250. tileconf does not know its limits there, and does not build it.
    """
    if isa(c.target) == Isa.gfx1250:
        if c.pipeline in (Pipeline.comp_tdm, Pipeline.comp_tdm_v2, Pipeline.comp_tdm_v3):
            return None
        return Fault(
            "pipeline", f"scaled GEMM on gfx1250 takes comp_tdm, comp_tdm_v2 or comp_tdm_v3, not {c.pipeline}"
        )
    if c.pipeline in (Pipeline.compv3, Pipeline.comp_async):
        return None
    return Fault("pipeline", f"scaled GEMM on gfx950 takes compv3 or comp_async, not {c.pipeline}")


@RULES.rule(
    Kind.COMPILE,
    example={"dtype": "fp16"},
    repair={"dtype": "fp8"},
    evidence=read("2025.11", "the format codes of the f8f6f4 instructions, and CK's selectors for them"),
    after=("scaled-target",),
)
def operand_types(c: GemmMxConfig) -> Fault | None:
    """A and B must each be fp8, bf8, fp6, bf6 or fp4.

    The scaled instructions take no other element format.
    """
    if c.dtype.a in SCALED_TYPES and c.dtype.b in SCALED_TYPES:
        return None
    wide = c.dtype.b if c.dtype.a in SCALED_TYPES else c.dtype.a
    return Fault("dtype", f"{wide} takes no block scales; use {listing(SCALED_TYPES)}, or `op: gemm`")


@RULES.rule(
    Kind.UNSUPPORTED,
    example={"dtype": {"a": "fp4", "b": "fp4", "c": "fp4"}},
    evidence=read("2026.11", "the epilogues of both scaled kernels only convert the fp32 sums"),
    after=("operand-types",),
)
def c_type(c: GemmMxConfig) -> Fault | None:
    """C must be fp16, bf16 or fp32.

    CK works out no scales for C, and upstream stores it in no narrower type.
    """
    if c.dtype.c in (DataType.FP16, DataType.BF16, DataType.FP32):
        return None
    return Fault("dtype", f"scaled GEMM cannot store a C of {c.dtype.c}; use fp16, bf16 or fp32")


@RULES.rule(
    Kind.COMPILE,
    example={"dtype": {"a": "fp8", "b": "fp4"}, "pipeline": "compv3"},
    repair={"pipeline": "comp_async"},
    evidence=compiled("2025.11", "MfmaSelector in xdlops_gemm.hpp")
    + read("2025.11", "blockwise_gemm_mx_pipeline_xdlops_base.hpp"),
    after=("operand-types", "scaled-pipeline"),
)
def mixed_operands(c: GemmMxConfig) -> Fault | None:
    """compv3 needs A and B of one type, or fp8 and bf8.

    It steps through both with one K index, and CK selects its instruction only for these pairs.
    """
    if not is_classic(c) or is_classic_pair(c.dtype):
        return None
    return Fault(
        "pipeline dtype", f"compv3 cannot multiply {c.dtype.a} by {c.dtype.b}; use one type, or comp_async"
    )


@RULES.rule(
    Kind.UNSUPPORTED,
    example={"dtype": "fp6", "pipeline": "comp_async", "tile": "128x128x256"},
    repair={"pipeline": "compv3"},
    evidence=reported("Tile Engine and the tests give comp_async only 8- and 4-bit operands"),
    after=("mixed-operands",),
)
def async_six_bit(c: GemmMxConfig) -> Fault | None:
    """comp_async takes no 6-bit operand.

    Its LDS layout has no form for packs of 12 bytes. compv3 takes fp6 by fp6, and bf6 by bf6.
    """
    if c.pipeline != Pipeline.comp_async or not has_six_bit_operand(c):
        return None
    advice = "use compv3" if c.dtype.a == c.dtype.b else "on gfx950 a 6-bit operand needs another of its type"
    return Fault("pipeline dtype", f"comp_async cannot multiply {c.dtype.a} by {c.dtype.b}; {advice}")


@RULES.rule(
    Kind.COMPILE,
    example={**GFX1250_ROW, "scale_block": 64},
    repair={"scale_block": 32},
    evidence=read("2026.11", "assertions in MxGemmPipelineProblem and DeviceGemmMX_Xdl_CShuffleV3"),
    after=("scaled-target",),
)
def scale_block(c: GemmMxConfig) -> Fault | None:
    """A scale block must have 32 or 16 elements.

    An instruction takes four scales for its 128 elements along K, or in the scale16 form eight.
    """
    if c.scales.block in (16, 32):
        return None
    advice = "32 or 16" if INSTRUCTIONS[isa(c.target)].scale_block == 16 else "32"
    return Fault("scale_block", f"no instruction scales blocks of {c.scales.block}; use {advice}")


@RULES.rule(
    Kind.UNSUPPORTED,
    example={"scale_block": 16},
    repair=GFX1250_ROW,
    evidence=read("2026.11", "v_mfma_scale_f32_*_f8f6f4 takes neither; the dispatcher ignores IsScale16"),
    after=("scale-block",),
)
def mfma_scales(c: GemmMxConfig) -> Fault | None:
    """On gfx950, scales must be e8m0 for blocks of 32.

    Its instructions know no other kind, and would read any other as this one.
    """
    if isa(c.target) == Isa.gfx1250 or c.scales == PLAIN_SCALES:
        return None
    if c.scales.block != 32:
        return Fault("scale_block targets", "gfx950 scales only blocks of 32; blocks of 16 need gfx1250")
    return Fault("scale_type targets", "gfx950 takes only e8m0 scales; e5m3 and e4m3 need gfx1250")


@RULES.rule(
    Kind.UNSUPPORTED,
    example={**GFX1250_ROW, "dtype": "fp8", "scale_type": "e4m3"},
    repair={"scale_type": "e8m0"},
    evidence=reported("test_mx_gemm_pipeline_wmma_base.hpp filters out the other pairs"),
    after=("operand-types", "mfma-scales"),
)
def scale_formats(c: GemmMxConfig) -> Fault | None:
    """Only fp4 may have e5m3 or e4m3 scales, and fp4 by fp4 needs one format on both sides.

    The hardware defines no other combination. Neither CK nor clang checks it, so such a kernel builds.
    """
    if c.dtype.a != DataType.FP4 and c.scales.a != GemmMxScale.e8m0:
        return Fault("scale_type dtype", narrow_scale_text(c, "A", f"{c.dtype.a}", f"{c.scales.a}"))
    if c.dtype.b != DataType.FP4 and c.scales.b != GemmMxScale.e8m0:
        return Fault("scale_type dtype", narrow_scale_text(c, "B", f"{c.dtype.b}", f"{c.scales.b}"))
    if c.dtype.a != c.dtype.b or c.scales.a == c.scales.b:
        return None
    return Fault("scale_type dtype", f"fp4 by fp4 needs one scale format, not {c.scales.a} and {c.scales.b}")


@RULES.rule(
    Kind.COMPILE,
    example={**GFX1250_ROW, "dtype": {"a": "fp8", "b": "fp6"}, "warp_tile": "16x16x128"},
    repair={"dtype": "fp6"},
    evidence=read("2026.11", "assertions in gemm_pipeline_ag_bg_cr_comp_tdm_v1.hpp, the base of the others"),
    after=("operand-types", "scale-block", "scaled-pipeline"),
)
def tdm_six_bit(c: GemmMxConfig) -> Fault | None:
    """On gfx1250, a 6-bit operand is only for fp6 by fp6, with blocks of 32.

    CK has a WMMA for no other 6-bit case, and the TDM pipelines assert it.
    """
    if isa(c.target) != Isa.gfx1250 or not has_six_bit_operand(c):
        return None
    if c.dtype.a != DataType.FP6 or c.dtype.b != DataType.FP6:
        return Fault(
            "dtype",
            f"{c.pipeline} cannot multiply {c.dtype.a} by {c.dtype.b}; its only 6-bit pair is fp6 by fp6",
        )
    if c.scales.block == 32:
        return None
    return Fault("scale_block dtype", f"{c.pipeline} scales fp6 only in blocks of 32, not {c.scales.block}")


@RULES.rule(
    Kind.COMPILE,
    code="warp-tile",
    example={**GFX1250_ROW, "warp_tile": "32x16x128"},
    repair={"warp_tile": "32x32x128"},
    evidence=compiled("2025.11", "MfmaSelector in xdlops_gemm.hpp, for compv3")
    + read("2026.11", "ops/gemm/warp/warp_gemm_dispatcher.hpp and the WMMA traits"),
    after=("async-six-bit", "mfma-scales", "tdm-six-bit"),
)
def warp_tile_known(c: GemmMxConfig) -> Fault | None:
    """The warp tile must be a scaled one that CK has for the target, the operands and the scale block.

    gfx950 has 16x16x128, and 32x32x64, which compv3 takes only with a B of fp8 or fp4. gfx1250 has 32x32x128
    for all but fp6: two 32x16x128 instructions for fp4 by fp4, else four 16x16x128 ones. Its 16x16x128 takes
    two 8-bit operands with blocks of 16, and with blocks of 32 fp8 by fp8 or any pair with a narrower type.
    """
    if is_dispatched(c, c.warp_tile):
        return None
    what = f"{c.dtype.a} x {c.dtype.b} in blocks of {c.scales.block} with {c.pipeline} on {isa(c.target)}"
    note = " (CK scales that instruction only in pairs)" if c.warp_tile == SCALED_FP4_SHAPE else ""
    tiles = legal_warp_tiles(c)
    advice = f"use {listing(tiles)}" if tiles else "CK has none for these"
    return Fault("warp_tile", f"{c.warp_tile} is no warp tile for {what}{note}; {advice}")


@RULES.rule(
    Kind.UNSUPPORTED,
    example={**GFX1250_ROW, "warp_tile": "16x16x128", "scale_type": "e4m3"},
    repair={"warp_tile": "32x32x128"},
    evidence=read("2026.11", "the 16x16x128 WMMA traits pass the constant 0 as both formats"),
    after=("scale-formats", "warp-tile"),
)
def fixed_scale_format(c: GemmMxConfig) -> Fault | None:
    """The 16x16x128 warp tile needs e8m0 scales with blocks of 32.

    CK ignores the scale formats there, so the instruction would read e5m3 or e4m3 bytes as e8m0.
    """
    if c.warp_tile != SCALED_SHAPE or c.scales.block != 32 or c.scales == PLAIN_SCALES:
        return None
    return Fault("warp_tile scale_type", "with 16x16x128 CK reads every scale as e8m0; use 32x32x128")
