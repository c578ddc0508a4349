"""The toy's flags of `tileconf lookup`."""

from typing import ClassVar

from tileconf._ops.fields import DTYPE
from tileconf._ops.lookup import EXTENT, Lookup, Option

from ops.toy.config import ToyConfig, ToyProblem, obstacle
from ops.toy.op import REDUCTION


class ToyLookup(Lookup[ToyConfig]):
    options: ClassVar = {
        "dtype": Option(DTYPE, "of the matrix", required=True),
        "reduction": Option(REDUCTION, "sum or max", required=True),
        "lines": Option(EXTENT, "the lines to reduce", required=True),
        "length": Option(EXTENT, "the elements of each", required=True),
    }

    def key(self, asked, keys):
        return asked["dtype"], asked["reduction"]

    def conditions(self, asked):
        return asked

    def obstacle(self, config, asked):
        return obstacle(config, ToyProblem(asked["lines"], asked["length"]))


LOOKUP = ToyLookup()
