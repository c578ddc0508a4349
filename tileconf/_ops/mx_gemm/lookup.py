"""A block-scaled GEMM problem on the command line."""

from collections.abc import Hashable, Mapping, Sequence
from typing import ClassVar

from tileconf._base.readers import SIZE, Reader
from tileconf._base.vocabulary import GemmMxScale
from tileconf._ops.gemm.config import GemmTypes
from tileconf._ops.gemm.lookup import LOOKUP as GEMM
from tileconf._ops.gemm.lookup import SHAPE_OPTIONS
from tileconf._ops.gemm.shapes import GemmProblem
from tileconf._ops.lookup import Lookup, Option
from tileconf._ops.mx_gemm.config import GemmMxConfig
from tileconf._ops.mx_gemm.row import ELEMENT, SCALE, scales_of, types_of
from tileconf._ops.mx_gemm.shapes import obstacle
from tileconf._ops.op import Values
from tileconf._rules.rule import Fault


def _read_types(value: str) -> GemmTypes:
    return types_of(*map(ELEMENT.read, value.split(",", 2)))


def _read_scale_types(value: str) -> tuple[GemmMxScale, GemmMxScale]:
    scales = [SCALE.read(word) for word in value.split(",", 1)]
    return scales[0], scales[-1]


class MxGemmLookup(Lookup[GemmMxConfig]):
    options: ClassVar = {
        "dtype": GEMM.options["dtype"]._replace(reader=Reader(_read_types, dict)),
        **SHAPE_OPTIONS,
        "scale_block": Option(SIZE, "the elements that share a scale (default: 32)"),
        "scale_type": Option(Reader(_read_scale_types, dict), "one format, or A,B (default: e8m0)"),
    }

    def key(self, asked: Values, keys: Sequence[Hashable]) -> Hashable:
        return asked["dtype"], asked["layout"], scales_of(asked)

    def conditions(self, asked: Values) -> Mapping[str, int]:
        return GEMM.conditions(asked)

    def obstacle(self, config: GemmMxConfig, asked: Values) -> Fault | None:
        given = asked.keys() & GemmProblem._fields
        return obstacle(config, GemmProblem(**{name: asked[name] for name in given}))


LOOKUP = MxGemmLookup()
