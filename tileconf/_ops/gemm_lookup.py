"""`Op.lookup` for the GEMM ops: the flags that describe a GEMM problem."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any, ClassVar

from tileconf._base.readers import Reader
from tileconf._base.vocabulary import DataType
from tileconf._ck.gemm_problems import GemmProblem, parts_of_k
from tileconf._ops.fields import DTYPE
from tileconf._ops.gemm_fields import CONDITIONS, LAYOUT, types_of
from tileconf._ops.lookup import EXTENT, Lookup, Option
from tileconf._ops.op import Values
from tileconf._rules.rule import Config, Fault


def dtype_option(element: Reader[DataType]) -> Option:
    reader = Reader(lambda text: types_of(*map(element.read, text.split(",", 2))), dict)
    return Option(reader, "one type, or A,B or A,B,C", required=True)


class GemmLookup(Lookup[Config]):
    options: ClassVar[Mapping[str, Option]] = {
        "dtype": dtype_option(DTYPE),
        "layout": Option(LAYOUT, "of A, B and C, such as rcr", required=True),
        "m": Option(EXTENT, "the rows of C", required=True),
        "n": Option(EXTENT, "the columns of C", required=True),
        "k": Option(EXTENT, "the length of each sum", required=True),
        **{f"stride_{name}": Option(EXTENT, "in elements (default: packed)") for name in "abc"},
        "split_k": Option(EXTENT, "the parts to split K into (default: 1, which leaves it to the row)"),
        "cu_count": Option(EXTENT, "the device's compute units (default: unknown)"),
    }
    setting_names = ("split_k",)

    def __init__(self, obstacle: Callable[[Config, Any], Fault | None]) -> None:
        self._obstacle = obstacle

    def problem(self, asked: Values) -> Any:
        return GemmProblem(**{name: asked[name] for name in asked.keys() & GemmProblem._fields})

    def key(self, asked: Values, keys: Sequence[Hashable]) -> Hashable:
        return asked["dtype"], asked["layout"]

    def conditions(self, asked: Values) -> Mapping[str, int]:
        return {name: asked.get(name, 0) for name in CONDITIONS}

    def settings(self, config: Config, asked: Values) -> Mapping[str, int]:
        return {"split_k": parts_of_k(getattr(config, "split_k", 1), asked.get("split_k", 1))}

    def obstacle(self, config: Config, asked: Values) -> Fault | None:
        return self._obstacle(config, self.problem(asked))
