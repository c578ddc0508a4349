"""The fields of a GEMM row, and their expansion into kernel configs."""

import re
from collections.abc import Iterator
from typing import Annotated

from pydantic import Field

from tileconf._base import readers
from tileconf._base.readers import BOOLEAN, Reader
from tileconf._ck.families import lacks_pipeline
from tileconf._ck.gemm_types import GemmTypes, GemmVectors
from tileconf._ck.hardware import GpuTarget
from tileconf._ck.pipelines import Epilogue, Pipeline
from tileconf._ops.fields import DTYPE, DTYPE_OR_INT4
from tileconf._ops.gemm.config import GemmConfig, GemmStreamK, Ring
from tileconf._ops.gemm_fields import (
    ABOUT_TYPES,
    VECTOR,
    BlocksPerCuField,
    PadField,
    SchedulerField,
    SplitKField,
    TiledFields,
    WhenField,
    types_reader,
)
from tileconf._ops.op import Values

_RING = r"comp_tdm_pc_s([0-9]{1,3})l([0-9]{1,3})"
_PLAIN_PIPELINE = readers.member(
    "pipeline", Pipeline, {f"comp_v{n}": Pipeline(f"compv{n}") for n in range(3, 7)}, lacks_pipeline
)


def _read_pipeline(value: object) -> tuple[Pipeline, Ring]:
    if isinstance(value, str) and (ring := re.fullmatch(_RING, value.strip().lower())):
        return Pipeline.comp_tdm_pc, Ring(int(ring[1]), int(ring[2]))
    return _PLAIN_PIPELINE.read(value), Ring()


def _read_stream_k(value: object) -> GemmStreamK:
    if str(value).strip().lower() in ("true", "yes", "on"):
        raise readers.Invalid("Stream-K needs a reduction; use atomic, linear or tree")
    return _REDUCTION.read(value)


_REDUCTION = readers.member(
    "Stream-K reduction", GemmStreamK, {"false": GemmStreamK.none, "reduction": GemmStreamK.linear}
)
_STREAM_K = Reader(_read_stream_k, _REDUCTION.schema)
_PIPELINE = Reader(
    _read_pipeline, lambda: {"anyOf": [_PLAIN_PIPELINE.schema(), {"type": "string", "pattern": f"^{_RING}$"}]}
)


class GemmFields(TiledFields):
    dtype: Annotated[tuple[GemmTypes, ...], types_reader(DTYPE, DTYPE_OR_INT4).about(ABOUT_TYPES)] = ()
    pipeline: Annotated[tuple[Pipeline, Ring] | None, _PIPELINE.about("The main loop. Default: compv3.")] = (
        None
    )
    scheduler: SchedulerField = None
    epilogue: Annotated[
        Epilogue | None, readers.member("epilogue", Epilogue).about("How C is stored. Default: cshuffle.")
    ] = None
    pad: PadField = None
    persistent: Annotated[bool, BOOLEAN.about("One workgroup loops over many tiles. Default: false.")] = False
    stream_k: Annotated[
        GemmStreamK | None, _STREAM_K.about("Deal K out evenly among workgroups, and sum so. Default: none.")
    ] = None
    vector: Annotated[
        GemmVectors | None, VECTOR.about("The most elements in one access to A, B and C. Default: native.")
    ] = None
    vector_fallback: Annotated[
        bool, BOOLEAN.about("Add padded, narrower kernels for what no row takes. Default: false.")
    ] = False
    blocks_per_cu: BlocksPerCuField = 1
    split_k: SplitKField = 1
    when: WhenField = Field({})


_COPIED = (
    *("tile", "warps", "warp_tile", "scheduler", "epilogue"),
    *("pad", "persistent", "blocks_per_cu", "stream_k", "vector", "split_k"),
)


def configs(values: Values, target: GpuTarget) -> Iterator[GemmConfig]:
    tuning = {name: values[name] for name in _COPIED if name in values}
    if "pipeline" in values:
        tuning["pipeline"], tuning["ring"] = values["pipeline"]
    for dtype in values["dtype"]:
        for layout in values["layout"]:
            yield GemmConfig(target, dtype, layout, **tuning)
