"""Rules for the targets, types and settings that each device op takes."""

from tileconf._base.diagnostics import Kind
from tileconf._base.vocabulary import LARGEST_SIZE, DataType, is_size
from tileconf._ck.classic import DERIVED_MN, is_cluster
from tileconf._ck.hardware import Isa, has_mfma, isa
from tileconf._ck.instructions import FLOAT8_TYPES, FLOAT16_TYPES, can_multiply
from tileconf._ck.pipelines import Scheduler
from tileconf._ck.revisions import facts, knows_target, unknown_target_text
from tileconf._ck.tiling import is_shape
from tileconf._ops.grouped_gemm.config import (
    ON_RDNA4,
    GemmGroupedConfig,
    GemmGroupedPipeline,
    is_wmma,
    revision_has,
)
from tileconf._rules.rule import Fault, RuleSet, compiled, read

RULES: RuleSet[GemmGroupedConfig] = RuleSet()

_FLOAT_OUTPUTS = (*FLOAT16_TYPES, DataType.FP32)


@RULES.rule(
    Kind.COMPILE,
    example={"tile": "128x128x131072"},
    evidence=read("2025.11", "tensor_operation/gpu/grid/ divides by these sizes"),
)
def size_range(c: GemmGroupedConfig) -> Fault | None:
    """Every size and count must lie between 1 and 65536.

    CK divides by them, and a tile near the upper bound is far past any GPU's LDS. In C++, 0 leaves a width,
    `k1`, `prefetch` or a whole cluster to be derived.
    """
    needs = f"needs values from 1 to {LARGEST_SIZE}"
    if not (is_shape(c.tile) and is_shape(c.warps) and is_shape(c.warp_tile)):
        return Fault("tile warps warp_tile", f"each of tile, warps and warp_tile {needs}")
    if not (is_cluster(c.cluster_a) and is_cluster(c.cluster_b)):
        return Fault("cluster_a cluster_b", f"a cluster {needs}")
    if c.cluster_c != DERIVED_MN and not (is_size(c.cluster_c.m) and is_size(c.cluster_c.n)):
        return Fault("cluster_c", f"cluster_c {needs}")
    if not (is_size(c.shuffle.m) and is_size(c.shuffle.n)):
        return Fault("shuffle", f"shuffle {needs}")
    if not is_size(c.split_k):
        return Fault("split_k", f"split_k {needs}")
    for value in (c.vector.a, c.vector.b, c.vector.c, c.k1.a, c.k1.b, c.prefetch):
        if not 0 <= value <= LARGEST_SIZE:
            return Fault("vector k1 prefetch", f"each of vector, k1 and prefetch {needs}")
    return None


@RULES.rule(
    Kind.UNSUPPORTED,
    example={"device_op": "wmma"},
    repair={"device_op": "xdl"},
    evidence=read("2026.11", "kernel_grouped_gemm_wmma_fixed_nk, and its op's IsSupportedArgument"),
)
def grouped_target(c: GemmGroupedConfig) -> Fault | None:
    """The WMMA op needs RDNA3 or RDNA4, and neither op is known on gfx1250.

    On CDNA the WMMA op's kernel is empty. gfx1250 has other matrix instructions, and tileconf has no rules
    for classic CK's use of them.
    """
    if isa(c.target) == Isa.gfx1250:
        return Fault("targets", f"tileconf has no grouped GEMM for {c.target}, only for CDNA and RDNA")
    if is_wmma(c) and has_mfma(c.target):
        return Fault("device_op targets", f"the WMMA op has no kernel for {c.target}; use the XDL op")
    return None


@RULES.rule(
    Kind.UNSUPPORTED,
    example={**ON_RDNA4, "ck": "2025.11"},
    repair={"device_op": "xdl"},
    evidence=read("2025.11", "ck.hpp and the list of headers in tensor_operation/gpu/device/impl/"),
    after=("grouped-target",),
)
def ck_revision(c: GemmGroupedConfig) -> Fault | None:
    """The CK revision must have the target and the device op.

    CK 2025.11 does not know gfx1153, and has no WMMA op. Its XDL op also runs on RDNA; CK 2025.07's does not.
    """
    if revision_has(c):
        return None
    if not knows_target(c.ck, c.target):
        return Fault("targets ck", unknown_target_text(c.ck, c.target))
    if not facts(c.ck).has_xdl_on_rdna:
        return Fault("targets ck", f"CK {c.ck} has no grouped GEMM for {c.target}; CK 2025.11 has the XDL op")
    return Fault(
        "device_op targets ck", f"CK {c.ck} has no WMMA grouped GEMM; use CK 2026.11, or `device_op: xdl`"
    )


def _converts_b(c: GemmGroupedConfig) -> bool:
    if c.dtype.b == DataType.I8:
        return c.dtype.a in FLOAT16_TYPES
    return c.dtype.b in FLOAT8_TYPES and c.dtype.a == DataType.FP16


@RULES.rule(
    Kind.UNSUPPORTED,
    example={"dtype": {"a": "bf16", "b": "fp8"}},
    repair={"dtype": {"a": "fp16", "b": "fp8"}},
    evidence=read("2025.11", "PassThrough in unary_element_wise_operation.hpp defines no other pair"),
)
def operand_types(c: GemmGroupedConfig) -> Fault | None:
    """B must have A's type or one that CK widens to it, and C must hold the accumulator.

    Both ops multiply in A's type. CK widens int8 to fp16 and bf16, and fp8 and bf8 to fp16. int8 gives an
    int32 C, and the others fp16, bf16 or fp32.
    """
    if c.dtype.a not in _FLOAT_OUTPUTS and c.dtype.a not in FLOAT8_TYPES and c.dtype.a != DataType.I8:
        return Fault("dtype", f"A cannot be {c.dtype.a}; use fp16, bf16, fp32, fp8, bf8 or int8")
    if c.dtype.b != c.dtype.a and not _converts_b(c):
        pairs = "fp16 takes fp8, bf8 and int8, and bf16 takes int8"
        return Fault("dtype", f"B is {c.dtype.b}, which CK does not widen to A's {c.dtype.a}; {pairs}")
    if c.dtype.c != DataType.I32 if c.dtype.a == DataType.I8 else c.dtype.c not in _FLOAT_OUTPUTS:
        wanted = "int32" if c.dtype.a == DataType.I8 else "fp16, bf16 or fp32"
        return Fault("dtype", f"C is {c.dtype.c}; {c.dtype.a} operands give {wanted}")
    return None


@RULES.rule(
    Kind.UNSUPPORTED,
    example={"targets": "gfx90a", "dtype": "fp8"},
    repair={"targets": "gfx942"},
    evidence=compiled("2025.11", "MfmaSelector and WmmaSelector in warp/, for fp32 on gfx1201")
    + read("2026.11", "the WMMA op's IsSupportedArgument"),
    after=("grouped-target", "operand-types"),
)
def matrix_type(c: GemmGroupedConfig) -> Fault | None:
    """The target must have a matrix instruction for A's type.

    RDNA has none for fp32, and 8-bit floats need gfx942, gfx950 or RDNA4. An 8-bit B beside an fp16 A is
    widened first, and runs anywhere.
    """
    if c.dtype.a in FLOAT8_TYPES and not can_multiply(isa(c.target), c.dtype.a):
        return Fault("dtype targets", f"{c.target} cannot multiply {c.dtype.a}")
    if c.dtype.a == DataType.FP32 and not has_mfma(c.target):
        return Fault("dtype targets", f"{c.target} has no matrix instruction for fp32; use fp16 or bf16")
    return None


@RULES.rule(
    Kind.UNSUPPORTED,
    example={**ON_RDNA4, "prefetch": 1},
    repair={"prefetch": None},
    evidence=read("2026.11", "the template parameters of DeviceGroupedGemm_Wmma_Fixed_Nk"),
    after=("grouped-target",),
)
def xdl_only(c: GemmGroupedConfig) -> Fault | None:
    """A WMMA row takes no parameter of the XDL op.

    NumPrefetch, pipeline v2 and the `default` loop scheduler belong to the XDL op. A WMMA pipeline sets its
    own prefetch depth.
    """
    if not is_wmma(c):
        return None
    cause = f"is for the XDL op only, and on {c.target} this row means the WMMA op"
    if c.prefetch != 0:
        return Fault("prefetch device_op", f"prefetch {cause}; remove it, or write `device_op: xdl`")
    if c.pipeline == GemmGroupedPipeline.v2:
        return Fault("pipeline device_op", f"pipeline v2 {cause}; use v1 or v3")
    if c.scheduler == Scheduler.default_:
        return Fault("scheduler device_op", f"the default scheduler {cause}; use intrawave or interwave")
    return None


@RULES.rule(
    Kind.COMPILE,
    code="pipeline",
    example={**ON_RDNA4, "pipeline": "v3", "scheduler": "interwave"},
    repair={"scheduler": "intrawave"},
    evidence=compiled("2025.11", "gridwise_gemm_pipeline_selector.hpp")
    + read("2025.11", "block/blockwise_gemm_pipeline_wmmaops_v3.hpp"),
    after=("grouped-target", "xdl-only"),
)
def pipeline_exists(c: GemmGroupedConfig) -> Fault | None:
    """The device op must have the pipeline, with this scheduler and prefetch depth.

    The WMMA op has v1 with either scheduler, and v3 with intrawave. The XDL op has v1, one or two tiles deep,
    and v2.
    """
    if c.pipeline == GemmGroupedPipeline.v3:
        if not is_wmma(c):
            return Fault("pipeline", "pipeline v3 is for the WMMA op only; the XDL op has v1 and v2")
        if c.scheduler == Scheduler.interwave:
            return Fault("scheduler pipeline", "pipeline v3 has no interwave form; use intrawave, or v1")
    if c.pipeline == GemmGroupedPipeline.v1 and c.prefetch > 2:
        return Fault("prefetch", f"prefetch is {c.prefetch}; pipeline v1 keeps 1 or 2 tiles in flight")
    return None


@RULES.rule(
    Kind.UNSUPPORTED,
    example={"pipeline": "v2", "prefetch": 2},
    repair={"prefetch": None},
    evidence=read("2025.11", "GridwiseGemmPipeline_v2 takes no NumPrefetch"),
    after=("xdl-only",),
)
def prefetch_ignored(c: GemmGroupedConfig) -> Fault | None:
    """Pipeline v2 takes no prefetch depth.

    It always has two tiles in flight, and CK would ignore the setting.
    """
    if c.pipeline == GemmGroupedPipeline.v2 and c.prefetch > 1:
        return Fault("prefetch pipeline", f"pipeline v2 ignores prefetch {c.prefetch}; remove it, or use v1")
    return None
