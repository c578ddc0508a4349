"""Rules that the types and the warp tile name a matrix instruction that CK can use on the target."""

from tileconf._base.diagnostics import Kind, listing
from tileconf._base.vocabulary import DataType
from tileconf._ck.hardware import Isa, isa
from tileconf._ck.pipelines import Pipeline
from tileconf._ck.revisions import facts
from tileconf._ck.warp_gemms import multiplies
from tileconf._ops.gemm.config import GemmConfig, multiplied_b
from tileconf._ops.gemm.warp_tiles import (
    has_operand_pair,
    is_dispatched,
    legal_warp_tiles,
    suits_transposed_reads,
    sums_int8_as_float,
)
from tileconf._rules.rule import Fault, RuleSet, compiled, read, reported, run

RULES: RuleSet[GemmConfig] = RuleSet()


def operand_names(c: GemmConfig) -> str:
    return f"{c.dtype.a}" if c.dtype.a == c.dtype.b else f"{c.dtype.a} x {c.dtype.b}"


def warp_tile_fields(c: GemmConfig) -> str:
    return "warp_tile dtype" if legal_warp_tiles(c) else "dtype targets warp_tile"


def warp_tile_advice(c: GemmConfig) -> str:
    tiles = legal_warp_tiles(c)
    if not tiles:
        return f"no {operand_names(c)} warp tile works on {isa(c.target)} with layout {c.layout}"
    return f"use {listing(tiles)}"


@RULES.rule(
    Kind.COMPILE,
    example={"dtype": {"a": "fp16", "b": "bf16", "c": "fp16"}},
    evidence=compiled("2025.11", "ops/gemm/warp/warp_gemm_dispatcher.hpp"),
    after=("ck-revision",),
)
def operand_types(c: GemmConfig) -> Fault | None:
    """A and B must have one type that CK multiplies, or be fp8 and bf8.

    The matrix instructions take two operands of fp32, fp16, bf16 or int8, or any pair of 8-bit floats. CK
    unpacks an int4 B to the type of A, if that is a float of 8 or 16 bits.
    """
    if has_operand_pair(c):
        return None
    if c.dtype.b == DataType.I4:
        return Fault("dtype", f"CK cannot unpack an int4 B to {c.dtype.a}; A must be fp16, bf16, fp8 or bf8")
    return Fault(
        "dtype",
        f"CK cannot multiply {c.dtype.a} by {c.dtype.b}; "
        "A and B must both be fp32, fp16, bf16 or int8, or each be fp8 or bf8",
    )


@RULES.rule(
    Kind.WRONG_RESULT,
    example={"dtype": {"a": "fp8", "b": "bf8", "c": "fp16"}, "ck": "2025.11"},
    repair={"pipeline": "compv4"},
    evidence=run("2025.11", "gemm_universal_pipeline_ag_bg_cr_policy.hpp picks the fp8_fp8 instruction"),
    after=("operand-types",),
)
def mixed_operands(c: GemmConfig) -> Fault | None:
    """In CK 2025.11, mem and compv3 need A and B of one type.

    They pick the instruction by A's type alone and hand it B's bytes unconverted, so bf8 is read as fp8 or
    the reverse. CK 2026.11 has a compute type for each operand.
    """
    if c.dtype.a == multiplied_b(c) or c.pipeline not in (Pipeline.mem, Pipeline.compv3):
        return None
    if facts(c.ck).has_two_compute_types:
        return None
    return Fault(
        "pipeline dtype",
        f"{c.pipeline} in CK {c.ck} reads the {c.dtype.b} B as {c.dtype.a}; use compv4, or CK 2026.11",
    )


@RULES.rule(
    Kind.WRONG_RESULT,
    example={"dtype": {"a": "int8", "b": "int8", "c": "fp8"}},
    repair={"dtype": "int8"},
    evidence=run("2025.11", "core/numeric/type_convert.hpp has no conversion from int32"),
    after=("operand-types",),
)
def c_type(c: GemmConfig) -> Fault | None:
    """An int8 GEMM must not have a C of fp8 or bf8.

    CK holds these types as plain integers and converts to them from fp32 alone. The int32 accumulator is
    cast instead, so its low bits become the float's bit pattern.
    """
    if c.dtype.a != DataType.I8 or c.dtype.c not in (DataType.FP8, DataType.BF8):
        return None
    return Fault(
        "dtype", f"CK does not convert int32 sums to {c.dtype.c}; use a C of int32, int8, fp32, fp16 or bf16"
    )


@RULES.rule(
    Kind.WRONG_RESULT,
    example={"ck": "2025.11", "dtype": {"a": "bf8", "b": "bf8", "c": "bf8"}},
    repair={"dtype": {"a": "bf8", "b": "bf8", "c": "fp8"}},
    evidence=run("2025.11", "cast_tile in tile_elementwise.hpp; CK 2026.11 was not examined"),
    after=("c-type",),
)
def bf8_c(c: GemmConfig) -> Fault | None:
    """In CK 2025.11, C must not be bf8 on a GPU that converts to 8-bit floats in hardware.

    On gfx942, gfx950 and gfx12 the epilogues convert the sums with the fp8 instruction, whichever type is
    asked for. C then holds fp8 bit patterns.
    """
    in_hardware = isa(c.target) in (Isa.gfx942, Isa.gfx950, Isa.gfx12)
    if c.dtype.c != DataType.BF8 or not in_hardware or not facts(c.ck).casts_bf8_as_fp8:
        return None
    return Fault("dtype", f"on {isa(c.target)} CK {c.ck} writes fp8 into a bf8 C; use a C of fp8 or fp16")


@RULES.rule(
    Kind.COMPILE,
    code="warp-tile",
    example={"warp_tile": "16x16x8"},
    repair={"warp_tile": "16x16x16"},
    evidence=compiled("2025.11", "ops/gemm/warp/warp_gemm_dispatcher.hpp")
    + read("2026.11", "the same header, and the generators' tables")
    + reported("#5213")
    + compiled("2025.07"),
    after=("operand-types",),
)
def warp_tile_known(c: GemmConfig) -> Fault | None:
    """The warp tile must be one that CK has for the operand types.

    A warp tile is one matrix instruction, or a short chain of them along K, and CK has a fixed list. The
    fp32 tiles 16x16x8, 32x32x4 and 32x32x8 are not in CK 2025.11. CK 2025.07 also lacks 16x16x32 and
    32x32x32 for fp8 by bf8, and the bf16 tiles 4x64x16 and 64x4x16 on gfx908.
    """
    if is_dispatched(c):
        return None
    return Fault(
        warp_tile_fields(c), f"{c.warp_tile} is no warp tile for {operand_names(c)}; {warp_tile_advice(c)}"
    )


@RULES.rule(
    Kind.WRONG_RESULT,
    example={"dtype": "fp8", "warp_tile": "32x32x64"},
    repair={"warp_tile": "32x32x32"},
    evidence=compiled("2025.11", "warp_gemm_attribute_mfma_impl.hpp and its WMMA siblings")
    + run("2025.11")
    + reported("#9978 and #11278"),
    after=("warp-tile",),
)
def warp_tile_target(c: GemmConfig) -> Fault | None:
    """The target must have the warp tile's matrix instruction.

    CK accepts another GPU's warp tile and leaves its body empty. The kernel builds, runs and writes zeros.
    """
    if multiplies(c.target, c.dtype.a, c.warp_tile):
        return None
    return Fault(
        warp_tile_fields(c),
        f"{isa(c.target)} has no {operand_names(c)} {c.warp_tile} instruction, so C would be all zeros; "
        f"{warp_tile_advice(c)}",
    )


@RULES.rule(
    Kind.WRONG_RESULT,
    example={"targets": "gfx90a", "dtype": "int8"},
    repair={"targets": "gfx942"},
    evidence=run("2025.11", "warp_gemm_attribute_mfma_impl.hpp; every sum but zero comes out wrong"),
    after=("warp-tile-target",),
)
def int8_target(c: GemmConfig) -> Fault | None:
    """int8 must not be used on gfx908 or gfx90a.

    There CK multiplies int8 with fp32 instructions, and takes their result for int32 without converting
    it. C holds the bit patterns of floats.
    """
    if not sums_int8_as_float(c):
        return None
    return Fault(
        "dtype targets",
        f"on {isa(c.target)} CK sums int8 in fp32 and stores the floats' bits as integers; "
        "use another dtype, or gfx942 and later",
    )


@RULES.rule(
    Kind.COMPILE,
    example={"targets": "gfx950", "layout": "crr", "warp_tile": "64x4x16"},
    repair={"warp_tile": "32x32x16"},
    evidence=compiled("2025.11", "GetBlockGemm in gemm_universal_pipeline_ag_bg_cr_policy.hpp")
    + read("2025.11", "ops/gemm/warp/warp_gemm_dispatcher.hpp")
    + compiled("2025.07"),
    after=("int8-target",),
)
def transposed_read(c: GemmConfig) -> Fault | None:
    """On gfx950, a column-major A or a row-major B needs a warp tile that suits transposed LDS reads.

    Each such read brings a lane 8 bytes, and CK needs a variant of the warp GEMM for the number of reads
    that fill a lane. It has none for 4x64x16 and 64x4x16. CK 2025.11 also has none for fp32, for the 8-bit
    tiles 16x16x64 and 32x32x32, or in compv5. CK 2025.07 has none for 16x16x128, or for 32x32x64 in compv4.
    """
    if suits_transposed_reads(c):
        return None
    return Fault(
        "warp_tile layout" if legal_warp_tiles(c) else "layout dtype",
        f"layout {c.layout} on gfx950 needs transposed LDS reads, which {c.pipeline} lacks for "
        f"{operand_names(c)} {c.warp_tile}; {warp_tile_advice(c) if legal_warp_tiles(c) else 'use rcr'}",
    )
