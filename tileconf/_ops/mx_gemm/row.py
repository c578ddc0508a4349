"""A block-scaled GEMM row as people write it, and the kernels that it stands for."""

from collections.abc import Iterator
from typing import Annotated, NamedTuple

from pydantic import Field

from tileconf._base import readers
from tileconf._base.readers import SIZE
from tileconf._base.vocabulary import DataType, GemmMxScale, Mnk, usual_c_type
from tileconf._ck.hardware import GpuTarget
from tileconf._ops.fields import Fields, When, dtype_reader
from tileconf._ops.gemm.config import Epilogue, GemmTypes, Layout, Pad, Pipeline, Scheduler
from tileconf._ops.gemm.row import GemmFields
from tileconf._ops.mx_gemm.config import GemmMxConfig, GemmMxScales, usual_epilogue, usual_pipeline
from tileconf._ops.op import Values

_GEMM = GemmFields.readers()
ELEMENT = dtype_reader(list(DataType), {"mxfp8": DataType.FP8, "mxbf8": DataType.BF8})
SCALE = readers.member(
    "scale type",
    GemmMxScale,
    {spelling.format(scale): scale for scale in GemmMxScale for spelling in ("u{}", "{}_t")},
)


def types_of(a: DataType, b: DataType | None = None, c: DataType | None = None) -> GemmTypes:
    return GemmTypes(a, b or a, c or usual_c_type(a))


_TYPES = readers.either(
    ELEMENT,
    dict,
    readers.mapping(dict.fromkeys("abc", ELEMENT), ("a", "b")),
    lambda value: types_of(**value) if isinstance(value, dict) else types_of(value),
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
        readers.one_or_more(_TYPES).about(
            "fp8, bf8, fp6, bf6 or fp4, or {a, b, c} where they differ. A list makes one kernel each."
        ),
    ] = ()
    layout: Annotated[tuple[Layout, ...], _GEMM["layout"]] = ()
    scale_block: Annotated[
        int, SIZE.about("The elements along K that share a scale: 32, or on gfx1250 16. Default: 32.")
    ] = 32
    scale_type: Annotated[
        _ScaleTypes | None,
        _SCALE_TYPES.about("The format of the scales, or {a, b} where they differ. Default: e8m0."),
    ] = None
    tile: Annotated[Mnk | None, _GEMM["tile"]] = None
    warps: Annotated[Mnk | None, _GEMM["warps"]] = None
    warp_tile: Annotated[Mnk | None, _GEMM["warp_tile"]] = None
    pipeline: Annotated[
        Pipeline | None,
        readers.member("pipeline", Pipeline, {"comp_v3": Pipeline.compv3}).about(
            "Default: comp_tdm on gfx1250; on gfx950 compv3, or comp_async for operands of two widths."
        ),
    ] = None
    scheduler: Annotated[Scheduler | None, _GEMM["scheduler"]] = None
    epilogue: Annotated[
        Epilogue | None,
        readers.member("epilogue", Epilogue).about("Default: tdm for a TDM pipeline, else cshuffle."),
    ] = None
    pad: Annotated[Pad | None, _GEMM["pad"]] = None
    blocks_per_cu: Annotated[int, _GEMM["blocks_per_cu"]] = 1
    when: Annotated[When, _GEMM["when"]] = Field({})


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
