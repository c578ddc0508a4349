"""The fields of a quantised GEMM row, and their expansion into kernel configs."""

from collections.abc import Iterator
from typing import Annotated

from pydantic import Field

from tileconf._base import readers
from tileconf._base.readers import BOOLEAN
from tileconf._ck.classic import GemmGroupedLdsPad, GemmGroupedMn
from tileconf._ck.hardware import GpuTarget
from tileconf._ck.layouts import Layout
from tileconf._ops.classic_fields import (
    LDS_PAD,
    MN_OR_AUTO,
    ClusterAField,
    ClusterBField,
    ClusterCField,
    K1Field,
    VectorField,
)
from tileconf._ops.gemm_fields import PadField, SchedulerField, SplitKField, TiledFields, WhenField
from tileconf._ops.op import Values
from tileconf._ops.quant_gemm.config import GemmQuantConfig, GemmQuantPipeline, GemmQuantScale

SCALE = readers.member(
    "scale",
    GemmQuantScale,
    dict.fromkeys(("row-wise", "row_wise", "per_token"), GemmQuantScale.rowwise)
    | dict.fromkeys(("block", "blockscale", "1\u00d7128\u00d7128"), GemmQuantScale.block),
)
_PIPELINE = readers.member("pipeline", GemmQuantPipeline)
RCR = (Layout.rcr,)


class QuantGemmFields(TiledFields):
    scale: Annotated[GemmQuantScale | None, SCALE.about("rowwise, or blocks of 1x128x128.")] = None
    preshuffle: Annotated[
        bool, BOOLEAN.about("B is in the order that the waves load it. Default: false.")
    ] = False
    pipeline: Annotated[GemmQuantPipeline | None, _PIPELINE.about("v1 to v5. Default: v1.")] = None
    scheduler: SchedulerField = None
    pad: PadField = None
    vector: VectorField = None
    k1: K1Field = None
    lds_pad: Annotated[
        GemmGroupedLdsPad | None, LDS_PAD.about("Pad LDS, for both or {a, b}. Default: false.")
    ] = None
    cluster_a: ClusterAField = None
    cluster_b: ClusterBField = None
    cluster_c: ClusterCField = None
    shuffle: Annotated[
        GemmGroupedMn | None, MN_OR_AUTO.about("Warp tiles of a wave that pass through LDS at once.")
    ] = None
    split_k: SplitKField = 1
    when: WhenField = Field({})


GIVEN = tuple(name for name in GemmQuantConfig._fields[3:] if name != "ck")


def configs(values: Values, target: GpuTarget) -> Iterator[GemmQuantConfig]:
    given = {name: values[name] for name in GIVEN if name in values}
    for dtype in values["dtype"]:
        for layout in values.get("layout", RCR):
            yield GemmQuantConfig(target, dtype, layout, **given)
