"""Rules for the comp_async pipeline, which copies A and B straight from global memory into LDS."""

from tileconf._base.diagnostics import Kind
from tileconf._ck.copies import (
    Operand,
    can_copy,
    copy_bytes,
    load_width,
    native_load_width,
    operand_a,
    operand_b,
)
from tileconf._ck.gemm_rules import GENERATORS
from tileconf._ck.gemm_types import Pad
from tileconf._ck.hardware import Isa, isa
from tileconf._ck.instructions import FLOAT8_TYPES
from tileconf._ck.layouts import K_CONTIGUOUS_LAYOUTS
from tileconf._ck.pipelines import Pipeline
from tileconf._ops.gemm.config import GemmConfig
from tileconf._ops.gemm.rules.pipelines import GFX1250_ROW
from tileconf._rules.rule import Fault, RuleSet, compiled

RULES: RuleSet[GemmConfig] = RuleSet()

ASYNC_ROW = {**GFX1250_ROW, "pipeline": "comp_async", "pad": True}
ASYNC_FP8_ROW = {**ASYNC_ROW, "dtype": "fp8", "tile": "128x128x128"}


def is_gfx1250_async(c: GemmConfig) -> bool:
    return c.pipeline == Pipeline.comp_async and isa(c.target) == Isa.gfx1250


def copy_problem(c: GemmConfig, operand: Operand, name: str) -> str:
    start = f"each thread would copy {name} {copy_bytes(c, operand)} bytes at a time"
    if load_width(c, operand) < native_load_width(c, operand):
        sizes = {Isa.gfx1250: "1, 4, 8 or 16", Isa.gfx950: "4 or 16"}.get(isa(c.target), "only 4")
        return f"{start}, and {isa(c.target)} copies {sizes} straight into LDS; use another width, or compv4"
    if isa(c.target) in (Isa.gfx950, Isa.gfx1250):
        return f"{start}, which {isa(c.target)} cannot; give each thread a multiple of 16 bytes of the tile"
    return f"{start}, and {isa(c.target)} copies only 4 straight into LDS; use compv4"


@RULES.rule(
    Kind.COMPILE,
    example={"pipeline": "comp_async"},
    repair={"pipeline": "compv4"},
    evidence=compiled("2025.11", "amd_async_buffer_load in amd_buffer_addressing_builtins.hpp"),
    after=("load-distribution",),
)
def async_width(c: GemmConfig) -> Fault | None:
    """comp_async needs loads of a width that the target can copy straight into LDS.

    That is 4 bytes before gfx950, which nearly every tile must ask for with `vector`, and 4 or 16 bytes on
    gfx950. gfx1250 copies 1, 4, 8 or 16.
    """
    if c.pipeline != Pipeline.comp_async:
        return None
    if not can_copy(c, operand_a(c)):
        return Fault("vector pipeline tile", copy_problem(c, operand_a(c), "A"))
    if not can_copy(c, operand_b(c)):
        return Fault("vector pipeline tile", copy_problem(c, operand_b(c), "B"))
    return None


@RULES.rule(
    Kind.UNSUPPORTED,
    example={**ASYNC_ROW, "layout": "rrr"},
    repair={"pipeline": "compv4"},
    evidence=GENERATORS,
    after=("ck-revision",),
)
def async_layout(c: GemmConfig) -> Fault | None:
    """On gfx1250, comp_async needs a row-major A and a column-major B.

    Its copies keep the order of memory, and upstream supports them there only for K-contiguous operands.
    """
    if not is_gfx1250_async(c) or c.layout in K_CONTIGUOUS_LAYOUTS:
        return None
    return Fault("layout pipeline", f"comp_async on gfx1250 takes rcr, not {c.layout}; use compv4")


@RULES.rule(
    Kind.WRONG_RESULT,
    example={**ASYNC_ROW, "pad": False},
    repair={"pad": True},
    evidence=GENERATORS,
    after=("ck-revision",),
)
def async_pad(c: GemmConfig) -> Fault | None:
    """On gfx1250, comp_async must pad M, N and K.

    Unpadded, it reads past the ends of A and B and misses a fence on LDS.
    """
    if not is_gfx1250_async(c) or c.pad == Pad(True, True, True):
        return None
    return Fault("pad pipeline", "unpadded comp_async reads past A and B on gfx1250; set pad to true")


@RULES.rule(
    Kind.WRONG_RESULT,
    example={**ASYNC_FP8_ROW, "warp_tile": "16x16x64"},
    repair={"warp_tile": "16x16x128"},
    evidence=GENERATORS,
    after=("transposed-read",),
)
def async_fp8_depth(c: GemmConfig) -> Fault | None:
    """On gfx1250, comp_async with 8-bit floats needs a warp tile K of 128.

    Upstream gets wrong results from the shallower instruction in this pipeline.
    """
    if not is_gfx1250_async(c) or c.dtype.a not in FLOAT8_TYPES or c.warp_tile.k >= 128:
        return None
    return Fault("warp_tile", f"comp_async computes {c.dtype.a} wrongly with {c.warp_tile}; use 16x16x128")


@RULES.rule(
    Kind.COMPILE,
    example={**ASYNC_FP8_ROW, "warp_tile": "32x32x128"},
    repair={"warp_tile": "16x16x128"},
    evidence=GENERATORS,
    after=("async-fp8-depth",),
)
def async_fp8_width(c: GemmConfig) -> Fault | None:
    """On gfx1250, comp_async with 8-bit floats needs a 16x16 warp tile.

    The pipeline's LDS layout for these types does not build with 32x32x128.
    """
    if not is_gfx1250_async(c) or c.dtype.a not in FLOAT8_TYPES or c.warp_tile.m == c.warp_tile.n == 16:
        return None
    return Fault("warp_tile", f"comp_async does not build {c.dtype.a} with {c.warp_tile}; use 16x16x128")
