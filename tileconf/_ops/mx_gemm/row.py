"""The fields of a block-scaled GEMM row, and their expansion into kernel configs."""

from collections.abc import Iterator
from typing import Annotated, NamedTuple

from pydantic import Field

from tileconf._base import readers
from tileconf._base.readers import SIZE
from tileconf._base.vocabulary import GemmMxScale
from tileconf._ck.families import lacks_pipeline
from tileconf._ck.gemm_types import GemmTypes
from tileconf._ck.hardware import GpuTarget
from tileconf._ck.pipelines import Epilogue, Pipeline
from tileconf._ops.fields import SCALED_DTYPE, Fields
from tileconf._ops.gemm_fields import (
    BlocksPerCuField,
    LayoutField,
    PadField,
    SchedulerField,
    TileField,
    WarpsField,
    WarpTileField,
    WhenField,
    types_reader,
)
from tileconf._ops.mx_gemm.config import GemmMxConfig, GemmMxScales, usual_epilogue, usual_pipeline
from tileconf._ops.op import Values

SCALE = readers.member(
    "scale type",
    GemmMxScale,
    {spelling.format(scale): scale for scale in GemmMxScale for spelling in ("u{}", "{}_t")},
)


class _ScaleTypes(NamedTuple):
    a: GemmMxScale = GemmMxScale.e8m0
    b: GemmMxScale = GemmMxScale.e8m0


_SCALE_TYPES = readers.either(
    SCALE,
    dict,
    readers.mapping({"a": SCALE, "b": SCALE}),
    lambda value: _ScaleTypes(**value) if isinstance(value, dict) else _ScaleTypes(value, value),
)


class MxGemmFields(Fields):
    dtype: Annotated[
        tuple[GemmTypes, ...],
        types_reader(SCALED_DTYPE).about(
            "fp8, bf8, fp6, bf6 or fp4, or {a, b, c} where they differ. A list makes one kernel each."
        ),
    ] = ()
    layout: LayoutField = ()
    scale_block: Annotated[
        int, SIZE.about("The elements along K that share a scale: 32, or on gfx1250 16. Default: 32.")
    ] = 32
    scale_type: Annotated[
        _ScaleTypes | None,
        _SCALE_TYPES.about("The format of the scales, or {a, b} where they differ. Default: e8m0."),
    ] = None
    tile: TileField = None
    warps: WarpsField = None
    warp_tile: WarpTileField = None
    pipeline: Annotated[
        Pipeline | None,
        readers.member("pipeline", Pipeline, {"comp_v3": Pipeline.compv3}, lacks_pipeline).about(
            "Default: comp_tdm on gfx1250; on gfx950 compv3, or comp_async for operands of two widths."
        ),
    ] = None
    scheduler: SchedulerField = None
    epilogue: Annotated[
        Epilogue | None,
        readers.member("epilogue", Epilogue).about("Default: tdm for a TDM pipeline, else cshuffle."),
    ] = None
    pad: PadField = None
    blocks_per_cu: BlocksPerCuField = 1
    when: WhenField = Field({})


def scales_of(values: Values) -> GemmMxScales:
    """Of a row, or of a problem on the command line."""
    return GemmMxScales(values.get("scale_block", 32), *values.get("scale_type", ()))


def configs(values: Values, target: GpuTarget) -> Iterator[GemmMxConfig]:
    copied = ("tile", "warps", "warp_tile", "scheduler", "pad", "blocks_per_cu")
    tuning = {name: values[name] for name in copied if name in values}
    scales = scales_of(values)
    for dtype in values["dtype"]:
        pipeline = values["pipeline"] if "pipeline" in values else usual_pipeline(target, dtype)
        epilogue = values["epilogue"] if "epilogue" in values else usual_epilogue(pipeline)
        for layout in values["layout"]:
            yield GemmMxConfig(target, dtype, layout, scales, pipeline=pipeline, epilogue=epilogue, **tuning)
