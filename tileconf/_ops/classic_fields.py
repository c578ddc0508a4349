"""The row fields that set classic CK's tile copies: `k1`, LDS pads and thread clusters."""

import re
from collections.abc import Callable
from typing import Annotated, Any, TypeVar

from tileconf._base import readers
from tileconf._base.readers import BOOLEAN, SIZE, Invalid, Reader
from tileconf._ck.classic import (
    DERIVED_CLUSTER,
    DERIVED_MN,
    GemmGroupedCluster,
    GemmGroupedK1,
    GemmGroupedLdsPad,
    GemmGroupedMn,
)
from tileconf._ck.gemm_types import GemmVectors
from tileconf._ops.gemm_fields import VECTOR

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


def or_auto(reader: Reader[T], derived: T) -> Reader[T]:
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


_K1 = _per_operand(or_auto(SIZE, 0), GemmGroupedK1, "length")
LDS_PAD = _per_operand(BOOLEAN, GemmGroupedLdsPad, "boolean")
_CLUSTER = or_auto(
    _made(_several(SIZE, range(2, 5), "threads along K / k1, M or N, and k1, as 8x32x1"), _make_cluster),
    DERIVED_CLUSTER,
)
MN = _made(_several(SIZE, range(2, 3), "two counts, as MxN or [M, N]"), lambda sizes: GemmGroupedMn(*sizes))
MN_OR_AUTO = or_auto(MN, DERIVED_MN)

VectorField = Annotated[GemmVectors | None, VECTOR.about("The exact widths of A, B and C.")]
K1Field = Annotated[
    GemmGroupedK1 | None, _K1.about("Elements along K that lie together in LDS, for both or {a, b}.")
]
ClusterAField = Annotated[GemmGroupedCluster | None, _CLUSTER.about("The threads that load A: K0xMxK1.")]
ClusterBField = Annotated[GemmGroupedCluster | None, _CLUSTER.about("The threads that load B: K0xNxK1.")]
ClusterCField = Annotated[GemmGroupedMn | None, MN_OR_AUTO.about("The threads that store C: MxN.")]
