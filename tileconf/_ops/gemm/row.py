"""A GEMM row as people write it, and the kernels that it stands for."""

import re
from collections.abc import Iterator
from typing import Annotated

from pydantic import Field

from tileconf._base import readers
from tileconf._base.readers import BOOLEAN, MNK, SIZE, Reader
from tileconf._base.vocabulary import LARGEST_SIZE, DataType, Mnk, usual_c_type
from tileconf._ck.hardware import GpuTarget
from tileconf._ops.fields import BOUNDS, DTYPE, Fields, When
from tileconf._ops.gemm.config import (
    NATIVE,
    Epilogue,
    GemmConfig,
    GemmStreamK,
    GemmTypes,
    GemmVectors,
    Layout,
    Pad,
    Pipeline,
    Ring,
    Scheduler,
)
from tileconf._ops.op import Values

_RING = r"comp_tdm_pc_s([0-9]{1,3})l([0-9]{1,3})"
_PLAIN_PIPELINE = readers.member(
    "pipeline", Pipeline, {f"comp_v{n}": Pipeline(f"compv{n}") for n in range(3, 7)}
)


def _make_types(value: DataType | dict[str, DataType]) -> GemmTypes:
    if isinstance(value, dict):
        return GemmTypes(value["a"], value["b"], value.get("c", usual_c_type(value["a"])))
    return GemmTypes(value, value, usual_c_type(value))


def _read_pipeline(value: object) -> tuple[Pipeline, Ring]:
    if isinstance(value, str) and (ring := re.fullmatch(_RING, value.strip().lower())):
        return Pipeline.comp_tdm_pc, Ring(int(ring[1]), int(ring[2]))
    return _PLAIN_PIPELINE.read(value), Ring()


def _read_vector(value: object) -> GemmVectors:
    if isinstance(value, dict):
        return GemmVectors(**_NAMED_WIDTHS.read(value))
    if isinstance(value, str) and value.strip().lower() == "native":
        return NATIVE
    if isinstance(value, str) and len(parts := re.split(r"\s*[xX,]\s*", value.strip())) == 3:
        value = parts
    return GemmVectors(*_THREE_WIDTHS.read(value))


def _read_stream_k(value: object) -> GemmStreamK:
    if str(value).strip().lower() in ("true", "yes", "on"):
        raise readers.Invalid("Stream-K needs a reduction; use atomic, linear or tree")
    return _REDUCTION.read(value)


def _read_width(value: object) -> int:
    return 0 if isinstance(value, str) and value.strip().lower() == "native" else _WIDTH_NUMBER.read(value)


_WIDTH_NUMBER = readers.integer(0, LARGEST_SIZE, "a width in elements, or 0 for the native one")
_WIDTH = Reader(_read_width, lambda: {"anyOf": [_WIDTH_NUMBER.schema(), {"const": "native"}]})
_THREE_WIDTHS = readers.three(_WIDTH, "native, or the widths of A, B and C, as [4, 4, 0]")
_NAMED_WIDTHS = readers.mapping(dict.fromkeys("abc", _WIDTH))
_VECTOR = Reader(
    _read_vector,
    lambda: {
        "anyOf": [
            {"const": "native"},
            {"type": "string", "pattern": "^[0-9]+( *[xX,] *[0-9]+){2}$"},
            _THREE_WIDTHS.schema(),
            _NAMED_WIDTHS.schema(),
        ]
    },
)
_REDUCTION = readers.member(
    "Stream-K reduction", GemmStreamK, {"false": GemmStreamK.none, "reduction": GemmStreamK.linear}
)
_STREAM_K = Reader(_read_stream_k, _REDUCTION.schema)
_TYPES = readers.either(DTYPE, dict, readers.mapping(dict.fromkeys("abc", DTYPE), ("a", "b")), _make_types)
_PIPELINE = Reader(
    _read_pipeline, lambda: {"anyOf": [_PLAIN_PIPELINE.schema(), {"type": "string", "pattern": f"^{_RING}$"}]}
)
_PAD = readers.either(
    BOOLEAN,
    list,
    readers.three(BOOLEAN, "one boolean, or three for M, N and K"),
    lambda value: Pad(*value) if isinstance(value, list) else Pad(value, value, value),
)
CONDITIONS = dict.fromkeys(("m", "n", "k", "cu_count"), BOUNDS)
_WHEN = readers.mapping(CONDITIONS)


class GemmFields(Fields):
    dtype: Annotated[
        tuple[GemmTypes, ...],
        readers.one_or_more(_TYPES).about(
            "Operand type, or {a, b, c} where they differ. A list makes one kernel each."
        ),
    ] = ()
    layout: Annotated[
        tuple[Layout, ...],
        readers.one_or_more(readers.member("layout", Layout)).about(
            "Row- or column-major A, B and C, as rcr."
        ),
    ] = ()
    tile: Annotated[Mnk | None, MNK.about("The block tile, MxNxK elements.")] = None
    warps: Annotated[Mnk | None, MNK.about("Waves per block along M, N and K.")] = None
    warp_tile: Annotated[Mnk | None, MNK.about("What one wave multiplies at a time, MxNxK.")] = None
    pipeline: Annotated[tuple[Pipeline, Ring] | None, _PIPELINE.about("The main loop. Default: compv3.")] = (
        None
    )
    scheduler: Annotated[
        Scheduler | None, readers.member("scheduler", Scheduler).about("Default: intrawave.")
    ] = None
    epilogue: Annotated[
        Epilogue | None, readers.member("epilogue", Epilogue).about("How C is stored. Default: cshuffle.")
    ] = None
    pad: Annotated[
        Pad | None, _PAD.about("Run sizes that are no tile multiple: one boolean, or M, N, K.")
    ] = None
    persistent: Annotated[bool, BOOLEAN.about("One workgroup loops over many tiles. Default: false.")] = False
    stream_k: Annotated[
        GemmStreamK | None, _STREAM_K.about("Deal K out evenly among workgroups, and sum so. Default: none.")
    ] = None
    vector: Annotated[
        GemmVectors | None, _VECTOR.about("The most elements in one access to A, B and C. Default: native.")
    ] = None
    vector_fallback: Annotated[
        bool, BOOLEAN.about("Add padded, narrower kernels for what no row takes. Default: false.")
    ] = False
    blocks_per_cu: Annotated[int, SIZE.about("The occupancy hint. Default: 1.")] = 1
    when: Annotated[When, _WHEN.about("Inclusive bounds on the problems that this row takes.")] = Field({})


_COPIED = (
    *("tile", "warps", "warp_tile", "scheduler", "epilogue"),
    *("pad", "persistent", "blocks_per_cu", "stream_k", "vector"),
)


def configs(values: Values, target: GpuTarget) -> Iterator[GemmConfig]:
    tuning = {name: values[name] for name in _COPIED if name in values}
    if "pipeline" in values:
        tuning["pipeline"], tuning["ring"] = values["pipeline"]
    for dtype in values["dtype"]:
        for layout in values["layout"]:
            yield GemmConfig(target, dtype, layout, **tuning)
