"""A grouped GEMM row as people write it, and the kernels that it stands for."""

import re
from collections.abc import Callable, Iterator
from typing import Annotated, Any, TypeVar

from pydantic import Field

from tileconf._base import readers
from tileconf._base.readers import BOOLEAN, SIZE, Invalid, Reader
from tileconf._ck.gemm_types import GemmVectors
from tileconf._ck.hardware import GpuTarget
from tileconf._ops.fields import BOUNDS, Fields, When
from tileconf._ops.gemm_fields import (
    VECTOR,
    DtypeField,
    LayoutField,
    PadField,
    SchedulerField,
    TileField,
    WarpsField,
    WarpTileField,
)
from tileconf._ops.grouped_gemm.config import (
    DERIVED_CLUSTER,
    DERIVED_MN,
    GemmGroupedCluster,
    GemmGroupedConfig,
    GemmGroupedK1,
    GemmGroupedLdsPad,
    GemmGroupedMn,
    GemmGroupedOp,
    GemmGroupedPipeline,
)
from tileconf._ops.op import Values

T = TypeVar("T")


def _several(item: Reader[T], counts: range, expected: str) -> Reader[list[T]]:
    """A list, or text such as 8x32."""

    def read(value: object) -> list[T]:
        parts = re.split(r"\s*[xX\u00d7*,]\s*", value.strip()) if isinstance(value, str) else value
        parts = [parts] if isinstance(parts, int) else parts
        if not isinstance(parts, list) or len(parts) not in counts:
            raise readers.unexpected(value, expected)
        return readers.read_all((index, item.read, part) for index, part in enumerate(parts))

    def schema() -> readers.Schema:
        forms = [
            {"type": "array", "items": item.schema(), "minItems": counts[0], "maxItems": counts[-1]},
            {"type": "string", "pattern": rf"^\w+( *[xX\u00d7*,] *\w+){{{counts[0] - 1},{counts[-1] - 1}}}$"},
        ]
        return {"anyOf": [item.schema(), *forms] if 1 in counts else forms}

    return Reader(read, schema)


def _made(parts: Reader[list[int]], make: Callable[[list[int]], T]) -> Reader[T]:
    return Reader(lambda value: make(parts.read(value)), parts.schema)


def _or_auto(reader: Reader[T], derived: T) -> Reader[T]:
    """`auto` undoes a value from `defaults`."""
    return Reader(
        lambda value: derived if str(value).strip().lower() == "auto" else reader.read(value),
        lambda: {"anyOf": [{"const": "auto"}, reader.schema()]},
    )


def _make_cluster(sizes: list[int]) -> GemmGroupedCluster:
    if len(sizes) == 4:
        raise Invalid("expected three counts, as 8x32x1; the XDL op's leading 1 is added for you")
    return GemmGroupedCluster(*[*sizes, 1][:3])


def _per_operand(item: Reader[Any], record: Callable[..., T], noun: str) -> Reader[T]:
    """One value for both, `[A, B]`, or `{a: A, b: B}`, where one that is left out has its default."""
    return readers.either(
        _several(item, range(1, 3), f"one {noun}, or two for A and B"),
        dict,
        readers.mapping(dict.fromkeys("ab", item)),
        lambda value: record(**value) if isinstance(value, dict) else record(value[0], value[-1]),
    )


_PIPELINE = readers.member(
    "pipeline", GemmGroupedPipeline, dict.fromkeys(("compv3", "comp_v3"), GemmGroupedPipeline.v3)
)
_K1 = _per_operand(_or_auto(SIZE, 0), GemmGroupedK1, "length")
_LDS_PAD = _per_operand(BOOLEAN, GemmGroupedLdsPad, "boolean")
_CLUSTER = _or_auto(
    _made(_several(SIZE, range(2, 5), "threads along K / k1, M or N, and k1, as 8x32x1"), _make_cluster),
    DERIVED_CLUSTER,
)
_MN = _made(_several(SIZE, range(2, 3), "two counts, as MxN or [M, N]"), lambda sizes: GemmGroupedMn(*sizes))
CONDITIONS = dict.fromkeys(("m", "n", "k", "groups", "cu_count"), BOUNDS)


class GroupedGemmFields(Fields):
    dtype: DtypeField = ()
    layout: LayoutField = ()
    tile: TileField = None
    warps: WarpsField = None
    warp_tile: WarpTileField = None
    device_op: Annotated[
        GemmGroupedOp | None,
        readers.member("device op", GemmGroupedOp).about("Default: xdl on CDNA, wmma on RDNA."),
    ] = None
    pipeline: Annotated[
        GemmGroupedPipeline | None, _PIPELINE.about("v1, v2 (XDL only) or v3 (WMMA only). Default: v1.")
    ] = None
    scheduler: SchedulerField = None
    pad: PadField = None
    vector: Annotated[GemmVectors | None, VECTOR.about("The exact widths of A, B and C.")] = None
    k1: Annotated[
        GemmGroupedK1 | None, _K1.about("Elements along K that lie together in LDS, for both or {a, b}.")
    ] = None
    lds_pad: Annotated[
        GemmGroupedLdsPad | None,
        _LDS_PAD.about("Pad LDS, for both or {a, b}. Default: true."),
    ] = None
    cluster_a: Annotated[GemmGroupedCluster | None, _CLUSTER.about("The threads that load A: K0xMxK1.")] = (
        None
    )
    cluster_b: Annotated[GemmGroupedCluster | None, _CLUSTER.about("The threads that load B: K0xNxK1.")] = (
        None
    )
    cluster_c: Annotated[
        GemmGroupedMn | None, _or_auto(_MN, DERIVED_MN).about("The threads that store C: MxN.")
    ] = None
    shuffle: Annotated[
        GemmGroupedMn | None, _MN.about("Warp tiles of a wave that pass through LDS at once. Default: 1x1.")
    ] = None
    prefetch: Annotated[int, _or_auto(SIZE, 0).about("XDL only: K tiles in flight, 1 or 2. Default: 1.")] = 0
    when: Annotated[
        When, readers.mapping(CONDITIONS).about("Inclusive bounds on the problem. m is the groups' sum.")
    ] = Field({})


TUNED = GemmGroupedConfig._fields[3:-1]


def configs(values: Values, target: GpuTarget) -> Iterator[GemmGroupedConfig]:
    tuning = {name: values[name] for name in TUNED if name in values}
    for dtype in values["dtype"]:
        for layout in values["layout"]:
            yield GemmGroupedConfig(target, dtype, layout, **tuning)
