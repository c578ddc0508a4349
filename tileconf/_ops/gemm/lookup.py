"""A GEMM problem on the command line."""

from collections.abc import Hashable, Mapping, Sequence
from typing import ClassVar

from tileconf._base import readers
from tileconf._base.readers import Reader
from tileconf._base.vocabulary import usual_c_type
from tileconf._ops.fields import DTYPE
from tileconf._ops.gemm.config import GemmConfig, GemmTypes, Layout
from tileconf._ops.gemm.row import CONDITIONS
from tileconf._ops.gemm.shapes import GemmProblem, obstacle
from tileconf._ops.lookup import EXTENT, Lookup, Option
from tileconf._ops.op import Values
from tileconf._rules.rule import Fault


def _read_types(value: str) -> GemmTypes:
    a, *others = [DTYPE.read(word) for word in value.split(",", 2)]
    return GemmTypes(a, others[0] if others else a, others[1] if len(others) == 2 else usual_c_type(a))


SHAPE_OPTIONS = {
    "layout": Option(readers.member("layout", Layout), "of A, B and C, such as rcr", required=True),
    "m": Option(EXTENT, "the rows of C", required=True),
    "n": Option(EXTENT, "the columns of C", required=True),
    "k": Option(EXTENT, "the length of each sum", required=True),
    **{f"stride_{name}": Option(EXTENT, "in elements (default: packed)") for name in "abc"},
    "split_k": Option(EXTENT, "the parts to split K into (default: 1)"),
    "cu_count": Option(EXTENT, "the device's compute units (default: unknown)"),
}


class GemmLookup(Lookup[GemmConfig]):
    options: ClassVar = {
        "dtype": Option(Reader(_read_types, dict), "one type, or A,B or A,B,C", required=True),
        **SHAPE_OPTIONS,
    }

    def key(self, asked: Values, keys: Sequence[Hashable]) -> Hashable:
        return asked["dtype"], asked["layout"]

    def conditions(self, asked: Values) -> Mapping[str, int]:
        return {name: asked.get(name, 0) for name in CONDITIONS}

    def obstacle(self, config: GemmConfig, asked: Values) -> Fault | None:
        return obstacle(
            config, GemmProblem(**{name: asked[name] for name in asked.keys() & GemmProblem._fields})
        )


LOOKUP = GemmLookup()
