"""Rules for Stream-K, which deals the K tiles of the whole problem out evenly among the workgroups."""

from tileconf._base.diagnostics import Kind
from tileconf._base.vocabulary import ELEMENT_BYTES, DataType
from tileconf._ck.copies import vector_c
from tileconf._ck.layouts import c_is_row_major
from tileconf._ck.pipelines import Epilogue, Pipeline, is_tdm_epilogue, is_tdm_pipeline
from tileconf._ck.revisions import facts
from tileconf._ops.gemm.config import GemmConfig, GemmStreamK, is_stream_k
from tileconf._ops.gemm.rules.pipelines import TDM_ROW
from tileconf._rules.rule import Fault, RuleSet, compiled, read, reported

RULES: RuleSet[GemmConfig] = RuleSet()

STREAM_K_PIPELINES = (
    *(Pipeline.mem, Pipeline.compv3, Pipeline.compv4),
    *(Pipeline.comp_tdm, Pipeline.comp_tdm_v2, Pipeline.comp_tdm_pc),
)
ATOMIC_BYTES = 4
VERY_LARGE_K = 131072  # a third of the K at which upstream's bf16 results left their tolerance

_ADDING = {"stream_k": "atomic", "epilogue": "default"}
_ASSERTED = read("2026.11", "an assertion in ops/gemm/kernel/streamk_gemm/streamk_gemm_kernel.hpp")


@RULES.rule(
    Kind.COMPILE,
    example={"stream_k": "linear", "pipeline": "compv6"},
    repair={"pipeline": "compv3"},
    evidence=compiled("2025.11", "RunGemm in the Stream-K kernel, and the pipelines' call operators")
    + reported("for comp_tdm_v3, an assertion since #15083"),
    after=("pipeline-epilogue", "async-target"),
)
def stream_k_pipeline(c: GemmConfig) -> Fault | None:
    """Stream-K needs mem, compv3, compv4, comp_tdm, comp_tdm_v2 or comp_tdm_pc.

    Each workgroup has a K range of its own, so the pipeline must pick its loop and tail at run time. The
    others cannot, or are refused by an assertion.
    """
    if not is_stream_k(c) or c.pipeline in STREAM_K_PIPELINES:
        return None
    instead = "comp_tdm or comp_tdm_v2" if is_tdm_pipeline(c.pipeline) else "compv3 or mem"
    return Fault("pipeline stream_k", f"{c.pipeline} has no Stream-K form; use {instead}")


@RULES.rule(
    Kind.COMPILE,
    example={**TDM_ROW, "stream_k": "tree", "layout": "rcc"},
    repair={"layout": "rcr"},
    evidence=_ASSERTED + reported("the generator's own gate missed it in #15083"),
    after=("stream-k-pipeline",),
)
def stream_k_c_layout(c: GemmConfig) -> Fault | None:
    """In CK 2026.11, Stream-K needs a row-major C.

    Neither of its epilogues stores any other, and the kernel asserts it.
    """
    if not is_stream_k(c) or c_is_row_major(c.layout) or not facts(c.ck).stream_k_needs_cshuffle:
        return None
    return Fault(
        "layout stream_k", f"Stream-K cannot store the column-major C of {c.layout}; use {c.layout[:2]}r"
    )


@RULES.rule(
    Kind.COMPILE,
    example={**TDM_ROW, "stream_k": "atomic"},
    repair={"epilogue": "cshuffle"},
    evidence=compiled("2025.11", "atomic_add in buffer_view.hpp, for narrow stores") + _ASSERTED,
    after=("stream-k-c-layout",),
)
def stream_k_atomic(c: GemmConfig) -> Fault | None:
    """Atomic Stream-K needs an epilogue that can add to C, at least 4 bytes at a time.

    A TDM store overwrites C, and no GPU has a narrower atomic add. The default epilogue stores single
    elements, in either layout. CK has no such add for int8 at all.
    """
    if c.stream_k != GemmStreamK.atomic:
        return None
    if is_tdm_epilogue(c.epilogue):
        return Fault(
            "epilogue stream_k",
            f"atomic adds each part to C, and {c.epilogue} overwrites C; use cshuffle, or linear or tree",
        )
    if c.dtype.c == DataType.I8:
        return Fault("stream_k dtype", "CK has no atomic add for an int8 C; use linear")
    least = ATOMIC_BYTES // ELEMENT_BYTES[c.dtype.c]
    if (1 if c.epilogue == Epilogue.default_ else vector_c(c)) >= least:
        return None
    if c.epilogue == Epilogue.default_:
        return Fault(
            "epilogue stream_k", f"the default epilogue cannot add {c.dtype.c} atomically; use cshuffle"
        )
    return Fault(
        "vector stream_k",
        f"atomic adds take {c.dtype.c} {least} at a time, and C's width is {vector_c(c)}; "
        f"use {least} or more, or linear",
    )


@RULES.rule(
    Kind.WRONG_RESULT,
    example={"ck": "2026.11", "dtype": "fp32", "warp_tile": "16x16x16", "tile": "64x64x16", **_ADDING},
    repair={"epilogue": "cshuffle"},
    evidence=read("2026.11", "Default2DEpilogue in ops/epilogue/default_2d_epilogue.hpp only stores"),
    after=("stream-k-atomic",),
)
def stream_k_overwrite(c: GemmConfig) -> Fault | None:
    """In CK 2026.11, atomic Stream-K must not use the default epilogue.

    That epilogue has lost its atomic add. Each workgroup overwrites the parts that the others have stored.
    """
    adds = c.stream_k == GemmStreamK.atomic and c.epilogue == Epilogue.default_
    if not adds or not facts(c.ck).default_epilogue_overwrites:
        return None
    return Fault("epilogue stream_k", f"the default epilogue in CK {c.ck} cannot add to C; use cshuffle")


@RULES.rule(
    Kind.UNSUPPORTED,
    example={**TDM_ROW, "stream_k": "tree", "epilogue": "tdmstaged"},
    repair={"epilogue": "tdm"},
    evidence=reported("dispatcher/codegen/codegen_common.py refuses the others; CK 2025.11 builds default"),
    after=("stream-k-overwrite",),
)
def stream_k_epilogue(c: GemmConfig) -> Fault | None:
    """In CK 2026.11, Stream-K needs cshuffle, or tdm on a TDM pipeline.

    Upstream builds and tests no other. Only these two wait for a TDM pipeline's last prefetch before they
    reuse its LDS.
    """
    is_restricted = is_stream_k(c) and facts(c.ck).stream_k_needs_cshuffle
    if not is_restricted or c.epilogue in (Epilogue.cshuffle, Epilogue.tdm):
        return None
    takes_tdm = is_tdm_pipeline(c.pipeline) and c.stream_k != GemmStreamK.atomic
    return Fault(
        "epilogue stream_k",
        f"{c.stream_k} Stream-K takes {'tdm or ' if takes_tdm else ''}cshuffle, not {c.epilogue}",
    )


@RULES.rule(
    Kind.WRONG_RESULT,
    example={**TDM_ROW, "stream_k": "tree", "warps": "1x2x2"},
    repair={"warps": "2x2x1"},
    evidence=reported("found in the review of #15083, and refused by the dispatcher since"),
    after=("stream-k-epilogue",),
)
def stream_k_waves(c: GemmConfig) -> Fault | None:
    """Stream-K on a TDM pipeline needs one wave along K.

    Nothing sums across those waves, and all of them store to the workgroup's one partial tile. On the other
    pipelines `k-waves` says the same.
    """
    if c.warps.k == 1 or not is_stream_k(c) or not is_tdm_pipeline(c.pipeline):
        return None
    return Fault("warps stream_k", f"Stream-K does not sum across {c.warps.k} waves along K; use 1")


@RULES.rule(
    Kind.WRONG_RESULT,
    example={"stream_k": "atomic", "dtype": "bf16"},
    repair={"stream_k": "linear"},
    evidence=reported("#15083 measured an error of 0.0212, against a tolerance of 0.02, at K = 393216"),
    after=("stream-k-epilogue",),
    warning=True,
)
def stream_k_precision(c: GemmConfig) -> Fault | None:
    """Atomic Stream-K should not sum a very large K into a bf16 C.

    Each workgroup's part is rounded to bf16's 8 bits as it is added, and a long K has many parts. Linear and
    tree sum in fp32. In a table, only a row that can win a problem with K above 131072 is warned of.
    """
    if c.stream_k != GemmStreamK.atomic or c.dtype.c != DataType.BF16:
        return None
    return Fault(
        "stream_k",
        f"atomic rounds every partial sum to bf16, and loses accuracy at a K above {VERY_LARGE_K}; "
        "use linear or tree, or bound k in `when`",
    )
