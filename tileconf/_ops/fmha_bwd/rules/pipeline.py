"""Rules for the flags that choose a pipeline, and for the targets that have each pipeline."""

from tileconf._base.diagnostics import Kind
from tileconf._base.vocabulary import DataType
from tileconf._ck.hardware import Isa, isa
from tileconf._ops.fmha_bwd.config import FmhaConfig, uses_tdm
from tileconf._ops.fmha_bwd.resources import is_empty_kernel
from tileconf._rules.rule import Fault, RuleSet, compiled, read, reported, run

RULES: RuleSet[FmhaConfig] = RuleSet()

TRLOAD_ROW = {"targets": "gfx950", "trload": True}
DECODE_ROW = {**TRLOAD_ROW, "bn0": 16, "bk4": 16, "max_seq_q": 32}
TDM_ROW = {"targets": "gfx1250", "ck": "2026.11", "warps2": "2x2x1", "tdm_kr_ktr": True}


@RULES.rule(
    Kind.COMPILE,
    code="max-seq-q",
    example={**DECODE_ROW, "max_seq_q": 16},
    repair={"max_seq_q": 32},
    evidence=compiled("2025.11", "a static_assert in tile_fmha_shape.hpp")
    + reported("#7823 put an occupancy of -1 in this place"),
    after=("ck-revision",),
)
def max_seq_q_value(c: FmhaConfig) -> Fault | None:
    """max_seq_q must be 0 or equal to bm0.

    A nonzero value marks a decode kernel, which holds all queries in one tile of bm0 rows.
    """
    if c.max_seq_q in (0, c.bm0):
        return None
    return Fault("max_seq_q bm0", f"max_seq_q is {c.max_seq_q}; write 0 for no limit, or bm0 ({c.bm0})")


@RULES.rule(
    Kind.COMPILE,
    example={**DECODE_ROW, "trload": False},
    repair={"trload": True},
    evidence=compiled("2025.11", "a static_assert in fmha_bwd_kernel.hpp"),
    after=("max-seq-q",),
)
def decode_needs_trload(c: FmhaConfig) -> Fault | None:
    """A nonzero max_seq_q requires trload.

    CK's only decode pipeline is built on transposing LDS loads.
    """
    if c.max_seq_q == 0 or c.trload:
        return None
    return Fault(
        "max_seq_q trload",
        f"max_seq_q {c.max_seq_q} asks for the decode pipeline, which needs trload; "
        "to limit only the dispatch, bound seqlen_q under `when`",
    )


@RULES.rule(
    Kind.UNSUPPORTED,
    example={**TDM_ROW, "targets": "gfx942"},
    repair={"targets": "gfx1250"},
    evidence=read("2026.11", "block_fmha_bwd_pipeline_tdm_policy.hpp uses builtins that only gfx1250 has"),
    after=("ck-revision",),
)
def tdm_target(c: FmhaConfig) -> Fault | None:
    """The TDM pipelines are only available on gfx1250.

    They move tiles into LDS with the tensor DMA engine, which no other target has.
    """
    if not uses_tdm(c) or isa(c.target) == Isa.gfx1250:
        return None
    flag = "tdm_kr_ktr" if c.tdm_kr_ktr else "tdm_decode"
    return Fault(f"{flag} targets", f"{flag} needs gfx1250; {c.target} has no tensor DMA")


@RULES.rule(
    Kind.UNSUPPORTED,
    example={**TDM_ROW, "tdm_decode": True},
    repair={"tdm_decode": False},
    evidence=read("2026.11", "block_fmha_bwd_dq_dk_dv_pipeline_selector.hpp"),
    after=("tdm-target", "decode-needs-trload"),
)
def tdm_pipeline(c: FmhaConfig) -> Fault | None:
    """tdm_decode is for decode rows, and tdm_kr_ktr for rows without trload.

    CK chooses the pipeline by trload and max_seq_q first, and ignores a TDM flag that belongs to another.
    """
    if c.tdm_kr_ktr and c.trload:
        return Fault("tdm_kr_ktr trload", "CK ignores tdm_kr_ktr on a trload row; remove one of the two")
    if c.tdm_decode and c.max_seq_q == 0:
        return Fault(
            "tdm_decode max_seq_q trload",
            f"CK ignores tdm_decode unless trload is set and max_seq_q is bm0 ({c.bm0})",
        )
    return None


@RULES.rule(
    Kind.UNSUPPORTED,
    code="qdo-slots",
    example={**TDM_ROW, "qdo_slots": -1},
    repair={"qdo_slots": 2},
    evidence=read("2026.11", "GetQDOSlots in block_fmha_bwd_pipeline_tdm_policy.hpp"),
    after=("tdm-target",),
)
def qdo_slots_value(c: FmhaConfig) -> Fault | None:
    """qdo_slots must be 0, or a positive count on a tdm_kr_ktr row.

    It is the number of Q and dO buffers that the TDM pipeline rotates through. No other pipeline reads it.
    """
    if c.qdo_slots < 0:
        return Fault("qdo_slots", f"qdo_slots is {c.qdo_slots}; write a count, or 0 for the default of 3")
    if c.qdo_slots > 0 and not c.tdm_kr_ktr:
        return Fault("qdo_slots tdm_kr_ktr", f"CK ignores qdo_slots {c.qdo_slots} without tdm_kr_ktr")
    return None


@RULES.rule(
    Kind.WRONG_RESULT,
    example={"trload": True},
    repair={"targets": "gfx950"},
    evidence=compiled("2025.11", "kIsAvailable in fmha_bwd_kernel.hpp, on gfx942 and gfx1201")
    + run("2025.11")
    + read("2026.11", "the same, for gfx1250"),
    after=("tdm-pipeline",),
)
def trload_target(c: FmhaConfig) -> Fault | None:
    """trload is only available on gfx950, and on gfx1250 with tdm_decode.

    Anywhere else CK leaves out the kernel's body without a word, so it launches and writes nothing.
    """
    if not is_empty_kernel(c):
        return None
    return Fault(
        "trload targets",
        f"trload gives an empty kernel on {c.target}; it needs gfx950, or gfx1250 with tdm_decode",
    )


@RULES.rule(
    Kind.COMPILE,
    example={**TRLOAD_ROW, "dtype": "fp32", "bm0": 16, "bn0": 64},
    repair={"trload": False},
    evidence=compiled("2025.11", "a static_assert in load_tile_transpose.hpp"),
    after=("dtype-target", "trload-target"),
)
def trload_dtype(c: FmhaConfig) -> Fault | None:
    """trload requires fp16 or bf16.

    CK has no transposing load for 32-bit elements.
    """
    if c.trload and c.dtype == DataType.FP32:
        return Fault("trload dtype", "trload cannot transpose fp32; use fp16 or bf16, or remove trload")
    return None
