"""The row fields that the GEMM ops share, as annotations for an op's `Fields`."""

import re
from typing import Annotated

from tileconf._base import readers
from tileconf._base.readers import BOOLEAN, MNK, SIZE, Reader
from tileconf._base.vocabulary import LARGEST_SIZE, DataType, Mnk, usual_c_type
from tileconf._ck.gemm_types import NATIVE, GemmTypes, GemmVectors, Pad
from tileconf._ck.layouts import Layout
from tileconf._ck.pipelines import Scheduler
from tileconf._ops.fields import BOUNDS, DTYPE, Fields, When


def types_of(a: DataType, b: DataType | None = None, c: DataType | None = None) -> GemmTypes:
    return GemmTypes(a, b or a, c or usual_c_type(a))


def types_reader(
    element: Reader[DataType], of_b: Reader[DataType] | None = None
) -> Reader[tuple[GemmTypes, ...]]:
    """One type or {a, b, c}, or a list of those."""
    named = readers.mapping({"a": element, "b": of_b or element, "c": element}, ("a", "b"))
    return readers.one_or_more(
        readers.either(
            element,
            dict,
            named,
            lambda value: types_of(**value) if isinstance(value, dict) else types_of(value),
        )
    )


def _read_vector(value: object) -> GemmVectors:
    if isinstance(value, dict):
        return GemmVectors(**_NAMED_WIDTHS.read(value))
    if isinstance(value, str) and value.strip().lower() == "native":
        return NATIVE
    if isinstance(value, str) and len(parts := re.split(r"\s*[xX,]\s*", value.strip())) == 3:
        value = parts
    return GemmVectors(*_THREE_WIDTHS.read(value))


def _read_width(value: object) -> int:
    return 0 if isinstance(value, str) and value.strip().lower() == "native" else _WIDTH_NUMBER.read(value)


_WIDTH_NUMBER = readers.integer(0, LARGEST_SIZE, "a width in elements, or 0 for the native one")
_WIDTH = Reader(_read_width, lambda: {"anyOf": [_WIDTH_NUMBER.schema(), {"const": "native"}]})
_THREE_WIDTHS = readers.three(_WIDTH, "native, or the widths of A, B and C, as [4, 4, 0]")
_NAMED_WIDTHS = readers.mapping(dict.fromkeys("abc", _WIDTH))
VECTOR = Reader(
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
_PAD = readers.either(
    BOOLEAN,
    list,
    readers.three(BOOLEAN, "one boolean, or three for M, N and K"),
    lambda value: Pad(*value) if isinstance(value, list) else Pad(value, value, value),
)
LAYOUT = readers.member("layout", Layout)
ABOUT_TYPES = "Operand type, or {a, b, c} where they differ. A list makes one kernel each."
CONDITIONS = dict.fromkeys(("m", "n", "k", "cu_count"), BOUNDS)

LayoutField = Annotated[
    tuple[Layout, ...], readers.one_or_more(LAYOUT).about("Row- or column-major A, B and C, as rcr.")
]
TileField = Annotated[Mnk | None, MNK.about("The block tile, MxNxK elements.")]
WarpsField = Annotated[Mnk | None, MNK.about("Waves per block along M, N and K.")]
WarpTileField = Annotated[Mnk | None, MNK.about("What one wave multiplies at a time, MxNxK.")]
SchedulerField = Annotated[
    Scheduler | None, readers.member("scheduler", Scheduler).about("Default: intrawave.")
]
PadField = Annotated[Pad | None, _PAD.about("Run sizes that are no tile multiple: one boolean, or M, N, K.")]
BlocksPerCuField = Annotated[int, SIZE.about("The occupancy hint. Default: 1.")]
SplitKField = Annotated[
    int, SIZE.about("The parts that `launch` splits K into, unless its caller asks for a split. Default: 1.")
]
WhenField = Annotated[
    When, readers.mapping(CONDITIONS).about("Inclusive bounds on the problems that this row takes.")
]


class TiledFields(Fields):
    """The fields that a GEMM row must have."""

    dtype: Annotated[tuple[GemmTypes, ...], types_reader(DTYPE).about(ABOUT_TYPES)] = ()
    layout: LayoutField = ()
    tile: TileField = None
    warps: WarpsField = None
    warp_tile: WarpTileField = None
