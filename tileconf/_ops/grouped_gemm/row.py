"""The fields of a grouped GEMM row, and their expansion into kernel configs."""

from collections.abc import Iterator
from typing import Annotated

from pydantic import Field

from tileconf._base import readers
from tileconf._base.readers import SIZE
from tileconf._ck.classic import GemmGroupedLdsPad, GemmGroupedMn
from tileconf._ck.hardware import GpuTarget
from tileconf._ops.classic_fields import (
    LDS_PAD,
    MN,
    ClusterAField,
    ClusterBField,
    ClusterCField,
    K1Field,
    VectorField,
    or_auto,
)
from tileconf._ops.fields import BOUNDS, When
from tileconf._ops.gemm_fields import PadField, SchedulerField, SplitKField, TiledFields
from tileconf._ops.grouped_gemm.config import GemmGroupedConfig, GemmGroupedOp, GemmGroupedPipeline
from tileconf._ops.op import Values

_PIPELINE = readers.member(
    "pipeline", GemmGroupedPipeline, dict.fromkeys(("compv3", "comp_v3"), GemmGroupedPipeline.v3)
)
CONDITIONS = dict.fromkeys(("m", "n", "k", "groups", "cu_count"), BOUNDS)


class GroupedGemmFields(TiledFields):
    device_op: Annotated[
        GemmGroupedOp | None,
        readers.member("device op", GemmGroupedOp).about("Default: xdl on CDNA, wmma on RDNA."),
    ] = None
    pipeline: Annotated[
        GemmGroupedPipeline | None, _PIPELINE.about("v1, v2 (XDL only) or v3 (WMMA only). Default: v1.")
    ] = None
    scheduler: SchedulerField = None
    pad: PadField = None
    vector: VectorField = None
    k1: K1Field = None
    lds_pad: Annotated[
        GemmGroupedLdsPad | None,
        LDS_PAD.about("Pad LDS, for both or {a, b}. Default: true."),
    ] = None
    cluster_a: ClusterAField = None
    cluster_b: ClusterBField = None
    cluster_c: ClusterCField = None
    shuffle: Annotated[
        GemmGroupedMn | None, MN.about("Warp tiles of a wave that pass through LDS at once. Default: 1x1.")
    ] = None
    prefetch: Annotated[int, or_auto(SIZE, 0).about("XDL only: K tiles in flight, 1 or 2. Default: 1.")] = 0
    split_k: SplitKField = 1
    when: Annotated[
        When, readers.mapping(CONDITIONS).about("Inclusive bounds on the problem. m is the groups' sum.")
    ] = Field({})


TUNED = tuple(name for name in GemmGroupedConfig._fields[3:] if name != "ck")


def configs(values: Values, target: GpuTarget) -> Iterator[GemmGroupedConfig]:
    tuning = {name: values[name] for name in TUNED if name in values}
    for dtype in values["dtype"]:
        for layout in values["layout"]:
            yield GemmGroupedConfig(target, dtype, layout, **tuning)
