"""Rules for a B of packed int4, which CK unpacks to A's type eight values at a time."""

from tileconf._base.diagnostics import Kind
from tileconf._base.vocabulary import ELEMENT_BYTES, DataType
from tileconf._ck.copies import INT4_GROUP, vector_b
from tileconf._ck.layouts import a_is_row_major, b_is_row_major
from tileconf._ck.lds import has_transposed_reads
from tileconf._ck.pipelines import Pipeline
from tileconf._ck.revisions import facts
from tileconf._ops.gemm.config import GemmConfig, is_stream_k
from tileconf._ops.gemm.warp_tiles import TRANSPOSED_READ_BYTES, k_per_lane
from tileconf._rules.rule import Fault, RuleSet, read, run

RULES: RuleSet[GemmConfig] = RuleSet()

INT4_ROW = {"dtype": {"a": "fp16", "b": "int4"}, "tile": "32x32x32", "warps": "1x1x1"}
_UNPACKING = "PassThroughPack8 in unary_element_wise_operation.hpp"


@RULES.rule(
    Kind.UNSUPPORTED,
    example={**INT4_ROW, "pipeline": "mem"},
    repair={"pipeline": "compv3"},
    evidence=read("2025.11", "the other pipelines assert against pk_int4_t, or have no warp tile for it")
    + read("2026.11", "the same, but for compv4"),
    after=("operand-types",),
)
def int4_pipeline(c: GemmConfig) -> Fault | None:
    """An int4 B needs compv3, or in CK 2026.11 compv3 or compv4, and no Stream-K.

    Only these pipelines unpack it. To start in the middle of K, CK 2025.11 steps through B by a byte for
    each value, which is twice too far.
    """
    if c.dtype.b != DataType.I4:
        return None
    if is_stream_k(c):
        return Fault("stream_k dtype", "Stream-K cannot step through an int4 B; use none")
    if c.pipeline == Pipeline.compv3 or (c.pipeline == Pipeline.compv4 and facts(c.ck).unpacks_int4_on_load):
        return None
    return Fault("pipeline dtype", f"{c.pipeline} in CK {c.ck} cannot unpack an int4 B; use compv3")


@RULES.rule(
    Kind.WRONG_RESULT,
    example={**INT4_ROW, "ck": "2025.07", "dtype": {"a": "bf16", "b": "int4"}},
    repair={"ck": "2025.11"},
    evidence=read("2025.07", _UNPACKING),
    after=("int4-pipeline",),
)
def int4_revision(c: GemmConfig) -> Fault | None:
    """In CK 2025.07, an int4 B needs an A of fp16.

    For bf16 it takes the eight values of a word in another order, and for 8-bit floats as signed sixteenths.
    """
    if c.dtype.b != DataType.I4 or c.dtype.a == DataType.FP16 or not facts(c.ck).int4_suits_only_fp16:
        return None
    return Fault("dtype ck", f"CK {c.ck} unpacks int4 wrongly to {c.dtype.a}; use fp16, or CK 2025.11")


@RULES.rule(
    Kind.UNSUPPORTED,
    example={**INT4_ROW, "ck": "2025.11", "layout": "rrr"},
    repair={"layout": "rcr"},
    evidence=read("2025.11", "transpose_tile.hpp knows no packed type; example/ck_tile/03_gemm refuses it"),
    after=("int4-revision",),
)
def int4_layout(c: GemmConfig) -> Fault | None:
    """In CK 2025.11, an int4 B must be column-major.

    It stays packed in LDS, where its values must run along K, and CK cannot transpose halves of bytes. CK
    2026.11 unpacks it first.
    """
    if c.dtype.b != DataType.I4 or not b_is_row_major(c.layout) or facts(c.ck).unpacks_int4_on_load:
        return None
    return Fault("layout dtype", f"CK {c.ck} cannot transpose the row-major int4 B of {c.layout}; use rcr")


@RULES.rule(
    Kind.WRONG_RESULT,
    example={**INT4_ROW, "ck": "2025.11", "warp_tile": "32x32x8"},
    repair={"warp_tile": "32x32x16"},
    evidence=run("2025.11", _UNPACKING) + read("2026.11", "the policy keeps B in LDS as A's type"),
    after=("int4-layout", "warp-tile-target", "tile-divisibility", "vector-width"),
)
def int4_groups(c: GemmConfig) -> Fault | None:
    """A thread must hold whole words of an int4 B when it unpacks them.

    The eight values of a word are interleaved. CK 2025.11 unpacks what a lane reads from LDS for the warp
    tile, and CK 2026.11 what a thread loads from memory. Parts of two words come out in the wrong order.
    """
    if c.dtype.b != DataType.I4:
        return None
    if facts(c.ck).unpacks_int4_on_load:
        if vector_b(c) >= INT4_GROUP:
            return None
        return Fault(
            "tile warps vector",
            f"each thread loads {vector_b(c)} values of the int4 B at a time, and unpacks {INT4_GROUP}; "
            "use a larger tile, fewer waves or a wider vector",
        )
    if k_per_lane(c) % INT4_GROUP != 0:
        return Fault(
            "warp_tile dtype",
            f"{c.warp_tile} gives a lane {k_per_lane(c)} values of the int4 B, and CK {c.ck} unpacks "
            f"{INT4_GROUP}; use a warp tile that is deeper along K",
        )
    read_together = TRANSPOSED_READ_BYTES // ELEMENT_BYTES[c.dtype.a]
    if not a_is_row_major(c.layout) and has_transposed_reads(c) and read_together < INT4_GROUP:
        return Fault(
            "layout dtype",
            f"transposed reads of A give a lane runs of {read_together} along K, and CK {c.ck} unpacks "
            f"{INT4_GROUP} values of the int4 B; use rcr",
        )
    if vector_b(c) == 1:
        return Fault("vector", "a load of the int4 B moves at least two values; use 2 or more for B")
    return None
