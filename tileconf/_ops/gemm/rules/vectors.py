"""Rules for vector widths that are fixed below the native ones."""

from tileconf._base.diagnostics import Kind
from tileconf._base.vocabulary import is_power_of_two
from tileconf._ck.copies import (
    Operand,
    load_width,
    native_load_width,
    native_store_width,
    operand_a,
    operand_b,
    vector_a,
    vector_b,
    vector_c,
)
from tileconf._ck.gemm_types import NATIVE
from tileconf._ck.lds import has_transposed_reads
from tileconf._ck.pipelines import Epilogue, Pipeline, is_tdm_epilogue, needs_tdm
from tileconf._ck.revisions import facts
from tileconf._ops.gemm.config import GemmConfig
from tileconf._ops.gemm.resources import has_fixed_widths
from tileconf._ops.gemm.rules.pipelines import GFX1250_ROW
from tileconf._rules.rule import Fault, RuleSet, compiled, read, reported

RULES: RuleSet[GemmConfig] = RuleSet()


def is_narrowed_across_k(c: GemmConfig, operand: Operand) -> bool:
    return not operand.k_contiguous and load_width(c, operand) < native_load_width(c, operand)


def width_problem(name: str, width: int) -> str:
    return f"{name}'s vector width {width} is no power of two; use {1 << (width.bit_length() - 1)}"


@RULES.rule(
    Kind.COMPILE,
    example={"vector": [6, 4, 0]},
    repair={"vector": [4, 4, 0]},
    evidence=compiled("2025.11", "core/algorithm/static_encoding_pattern.hpp"),
    after=("ck-revision",),
)
def vector_width(c: GemmConfig) -> Fault | None:
    """A fixed vector width must be a power of two.

    CK has loads and stores of no other size.
    """
    if c.vector == NATIVE:
        return None
    if not is_power_of_two(vector_a(c)):
        return Fault("vector", width_problem("A", vector_a(c)))
    if not is_power_of_two(vector_b(c)):
        return Fault("vector", width_problem("B", vector_b(c)))
    if c.vector.c != vector_c(c) or is_power_of_two(vector_c(c)):
        return None
    return Fault("vector", width_problem("C", vector_c(c)))


@RULES.rule(
    Kind.COMPILE,
    example={"ck": "2025.11", "layout": "rrr", "vector": [4, 4, 0]},
    repair={"vector": [4, 0, 0]},
    evidence=compiled("2025.11", "MakeShuffledARegTileDistribution and its twin for B")
    + read("2025.11", "ops/gemm/pipeline/gemm_universal_pipeline_ag_bg_cr_policy.hpp"),
    after=("vector-width",),
)
def vector_transpose(c: GemmConfig) -> Fault | None:
    """In CK 2025.11, a column-major A or a row-major B must keep its native vector width, except on gfx950.

    CK loads such an operand at the fixed width, but transposes it in registers at the native one, and the
    two layouts do not match. gfx950 transposes in the LDS read instead.
    """
    if c.vector == NATIVE or not facts(c.ck).transposes_natively or has_transposed_reads(c):
        return None
    if is_narrowed_across_k(c, operand_a(c)):
        return Fault("vector layout", f"a column-major A cannot narrow to {vector_a(c)}; use 0 for A")
    if is_narrowed_across_k(c, operand_b(c)):
        return Fault("vector layout", f"a row-major B cannot narrow to {vector_b(c)}; use 0 for B")
    return None


@RULES.rule(
    Kind.UNSUPPORTED,
    example={**GFX1250_ROW, "pipeline": "comp_tdm_pc", "vector": [0, 0, 4]},
    repair={"vector": "native"},
    evidence=reported("the dispatcher refuses it (dispatcher/codegen/codegen_common.py)"),
    after=("vector-width", "tdm-target"),
)
def vector_pipeline(c: GemmConfig) -> Fault | None:
    """A TDM pipeline other than comp_tdm_v3 must keep its native vector widths.

    The TDM copies A and B at any alignment. Only comp_tdm_v3 is exempt from the kernel's demand for whole
    tiles of C, so only it has a use for a narrower C.
    """
    if not needs_tdm(c.pipeline) or c.pipeline == Pipeline.comp_tdm_v3 or not has_fixed_widths(c):
        return None
    if is_tdm_epilogue(c.epilogue):
        return Fault(
            "vector pipeline", f"{c.pipeline} takes no fixed widths; use native, which runs any alignment"
        )
    return Fault(
        "vector pipeline",
        f"{c.pipeline} takes no fixed widths; use native. "
        "For a C of any alignment, use comp_tdm with the tdm epilogue",
    )


@RULES.rule(
    Kind.UNSUPPORTED,
    example={"layout": "rcc", "epilogue": "default", "vector": [4, 4, 2]},
    repair={"vector": [4, 4, 0]},
    evidence=read("2025.11", "DefaultGemm2DEpilogueProblem in default_2d_epilogue.hpp has no width")
    + reported("#13610"),
    after=("vector-pipeline",),
)
def vector_epilogue(c: GemmConfig) -> Fault | None:
    """With the default epilogue, C must keep its native vector width.

    That epilogue stores what each lane holds, and cannot be told a width. A and B may be narrower.
    """
    if c.vector.c == 0 or c.epilogue != Epilogue.default_ or vector_c(c) == native_store_width(c):
        return None
    return Fault(
        "vector epilogue",
        f"the default epilogue stores this C {native_store_width(c)} at a time, and cannot narrow to "
        f"{c.vector.c}; use 0 for C",
    )
