"""The toy's rows, names and dispatch keys."""

import re
from typing import Annotated, ClassVar

from pydantic import Field

from tileconf._base import readers
from tileconf._base.boxes import ANY_SIZE
from tileconf._base.vocabulary import DataType
from tileconf._ops.fields import BOUNDS, DTYPE, Fields, When
from tileconf._ops.op import CppNames, Op

from ops.toy import config as types
from ops.toy.config import ToyConfig, ToyProblem, ToyReduction

REDUCTION = readers.member("reduction", ToyReduction)
NAME = r"toy_(?P<dtype>\w+)_(?P<reduction>\w+)_(?P<height>\d+)x(?P<width>\d+)_w(?P<waves>\d+)(?P<pad>_pad)?"


class ToyFields(Fields):
    dtype: Annotated[tuple[DataType, ...], readers.one_or_more(DTYPE)] = ()
    reduction: Annotated[ToyReduction | None, REDUCTION] = None
    height: Annotated[int, readers.SIZE] = 0
    width: Annotated[int, readers.SIZE] = 0
    waves: Annotated[int, readers.SIZE] = 1
    pad: Annotated[bool, readers.BOOLEAN] = False
    when: Annotated[When, readers.mapping(dict.fromkeys(ToyProblem._fields, BOUNDS))] = Field({})


class Toy(Op[ToyConfig]):
    name = "toy"
    fields = ToyFields
    required = ("targets", "dtype", "reduction", "height", "width")
    derived = ("waves", "pad")
    conditions = axes = ToyProblem._fields
    example_row: ClassVar = {
        "targets": "gfx942",
        "dtype": "fp16",
        "reduction": "sum",
        "height": 4,
        "width": 64,
    }
    cpp = CppNames(
        config="ToyConfig",
        problem="ToyProblem",
        when="ToyWhen",
        args="ToyArgs",
        main_kernel="toy_kernel",
        unknown_dtype="no toy takes this dtype",
        types=(ToyReduction, ToyConfig, ToyProblem),
    )
    rules = types.RULES
    revision_has = staticmethod(types.revision_has)
    lds_bytes = staticmethod(types.lds_bytes)
    obstacle = staticmethod(types.obstacle)
    block_size = staticmethod(types.block_size)

    def configs(self, values, target):
        tuning = {name: values[name] for name in ("height", "width", "waves", "pad") if name in values}
        for dtype in values["dtype"]:
            yield ToyConfig(target, dtype, values["reduction"], **tuning)

    def most_configs(self, values):
        return len(values["dtype"])

    def kernel_name(self, c, when):
        return f"toy_{c.dtype}_{c.reduction}_{c.height}x{c.width}_w{c.waves}{'_pad' if c.pad else ''}"

    def read_name(self, name):
        found = re.fullmatch(NAME, name)
        return found and found.groupdict() | {"pad": bool(found["pad"])}

    def identity(self, config):
        return self.kernel_name(config, {})

    def key(self, config):
        return config.dtype, config.reduction

    def describe_key(self, config):
        return f"{config.dtype} {config.reduction}"

    def reach(self, config, when):
        lengths = ANY_SIZE._replace(step=types.length_step(config))
        return ANY_SIZE.within(when.get("lines")), lengths.within(when.get("length"))

    def must_cover(self, config):
        return ANY_SIZE, ANY_SIZE

    def describe_hole(self, problem):
        return "lines={}, length={}; end with a padded row".format(*problem)


OP = Toy()
