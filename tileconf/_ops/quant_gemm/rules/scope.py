"""Rules for the targets, types and settings that each device op takes."""

from tileconf._base.diagnostics import Kind
from tileconf._base.vocabulary import LARGEST_SIZE, DataType, is_size
from tileconf._ck.classic import DERIVED_MN, GemmGroupedMn, is_cluster
from tileconf._ck.hardware import Isa, isa
from tileconf._ck.instructions import FLOAT16_TYPES
from tileconf._ck.layouts import Layout
from tileconf._ck.pipelines import Scheduler
from tileconf._ck.tiling import is_shape
from tileconf._ops.quant_gemm.config import (
    BLOCK_SCALED,
    GemmQuantConfig,
    GemmQuantPipeline,
    family,
    has_block_scales,
    is_multi_d,
)
from tileconf._rules.rule import Fault, RuleSet, read

RULES: RuleSet[GemmQuantConfig] = RuleSet()

_V1, _V2, _V3, _V4, _V5 = GemmQuantPipeline


def _is_mn(counts: GemmGroupedMn) -> bool:
    return counts == DERIVED_MN or (is_size(counts.m) and is_size(counts.n))


@RULES.rule(
    Kind.COMPILE,
    example={"tile": "64x64x131072"},
    evidence=read("2025.11", "tensor_operation/gpu/grid/ divides by these sizes"),
)
def size_range(c: GemmQuantConfig) -> Fault | None:
    """Every size and count must lie between 1 and 65536.

    CK divides by them, and a tile near the upper bound is far past any GPU's LDS. In C++, 0 leaves a width,
    `k1`, a whole cluster or `shuffle` to be derived.
    """
    needs = f"needs values from 1 to {LARGEST_SIZE}"
    if not (is_shape(c.tile) and is_shape(c.warps) and is_shape(c.warp_tile)):
        return Fault("tile warps warp_tile", f"each of tile, warps and warp_tile {needs}")
    if not (is_cluster(c.cluster_a) and is_cluster(c.cluster_b) and _is_mn(c.cluster_c)):
        return Fault("cluster_a cluster_b cluster_c", f"a cluster {needs}")
    if not (_is_mn(c.shuffle) and is_size(c.split_k)):
        return Fault("shuffle split_k", f"each of shuffle and split_k {needs}")
    for value in (c.vector.a, c.vector.b, c.vector.c, c.k1.a, c.k1.b):
        if not 0 <= value <= LARGEST_SIZE:
            return Fault("vector k1", f"each of vector and k1 {needs}")
    return None


@RULES.rule(
    Kind.UNSUPPORTED,
    example={"targets": "gfx90a"},
    evidence=read("2025.11", "MfmaSelector in warp/xdlops_gemm.hpp"),
)
def quant_target(c: GemmQuantConfig) -> Fault | None:
    """The target must be gfx942 or gfx950.

    Earlier CDNA has no instruction for fp8, and shorter ones for int8. On other GPUs CK rebuilds these ops
    for waves of 32 lanes. tileconf has no rules for either.
    """
    if isa(c.target) in (Isa.gfx942, Isa.gfx950):
        return None
    return Fault("targets", f"tileconf has no quantised GEMM for {c.target}, only for gfx942 and gfx950")


@RULES.rule(
    Kind.UNSUPPORTED,
    example={**BLOCK_SCALED, "dtype": {"a": "int8", "b": "int8", "c": "bf16"}},
    repair={"scale": "rowwise"},
    evidence=read("2025.11", "the block-scale pipelines keep their scales in the accumulator's type"),
)
def operand_types(c: GemmQuantConfig) -> Fault | None:
    """A and B must both be fp8, or with row-wise scales both int8, and C must be fp16 or bf16.

    Block scales are applied to the accumulators, which for int8 are integers. The other types are those of
    AITER's kernels; tileconf has no rules for more.
    """
    if c.dtype.a not in (DataType.FP8, DataType.I8) or c.dtype.b != c.dtype.a:
        return Fault("dtype", f"A is {c.dtype.a} and B is {c.dtype.b}; both must be fp8, or both int8")
    if c.dtype.a == DataType.I8 and has_block_scales(c):
        return Fault("dtype scale", "block scales need fp8 operands; int8 takes `scale: rowwise`")
    if c.dtype.c not in FLOAT16_TYPES:
        types = f"{{a: {c.dtype.a}, b: {c.dtype.b}, c: bf16}}"
        return Fault("dtype", f"C is {c.dtype.c}, and a scaled result is fp16 or bf16; write {types}")
    return None


@RULES.rule(
    Kind.UNSUPPORTED,
    code="layout",
    example={"layout": "rrr"},
    evidence=read("2025.11", "the descriptors of the scales, and of a preshuffled B"),
)
def layout_is_rcr(c: GemmQuantConfig) -> Fault | None:
    """The layout must be rcr.

    Both operands are then contiguous along K, as activations and weights are. The order of the scales
    depends on the layout, and differs between CK revisions for the others.
    """
    if c.layout == Layout.rcr:
        return None
    return Fault("layout", f"tileconf has quantised GEMM only for rcr, not {c.layout}; leave layout out")


@RULES.rule(
    Kind.UNSUPPORTED,
    code="pipeline",
    example={**BLOCK_SCALED, "pipeline": "v2"},
    repair={"pipeline": "v3"},
    evidence=read("2025.11", "each op's pipeline selector, and the kernels that its Invoker starts"),
)
def pipeline_exists(c: GemmQuantConfig) -> Fault | None:
    """The device op must have the pipeline, with this scheduler.

    The plain row-wise op has v1 to v5, and interwave forms of v1 and v2. The preshuffled row-wise op has v1
    to v3. The block-scale ops have v1 and v3; for v2, CK's launch code starts no kernel and reports success.
    """
    if not is_multi_d(c) and (c.pipeline in (_V4, _V5) or (c.pipeline == _V2 and has_block_scales(c))):
        others = "v1 or v3" if has_block_scales(c) else "v1, v2 or v3"
        return Fault("pipeline", f"the {family(c)} has no pipeline {c.pipeline}; use {others}")
    if c.scheduler == Scheduler.interwave and not (is_multi_d(c) and c.pipeline in (_V1, _V2)):
        return Fault(
            "scheduler pipeline", f"{c.pipeline} of the {family(c)} has no interwave form; use intrawave"
        )
    return None


@RULES.rule(
    Kind.UNSUPPORTED,
    example={**BLOCK_SCALED, "lds_pad": True},
    repair={"lds_pad": False},
    evidence=read("2025.11", "GetABlockDescriptor_AK0PerBlock_MPerBlock_AK1 of the four gridwise GEMMs"),
)
def lds_pad(c: GemmQuantConfig) -> Fault | None:
    """Only the plain row-wise op can pad its tiles in LDS.

    The others would add one element to each row, so that the vectors of later rows are misaligned.
    """
    if is_multi_d(c) or not (c.lds_pad.a or (c.lds_pad.b and not c.preshuffle)):
        return None
    return Fault("lds_pad", f"the {family(c)} would misalign its vectors in LDS; leave lds_pad out")
