"""An op's problems in the words of its users. Only `diff` and `report` import it."""

from collections.abc import Mapping
from importlib import import_module
from importlib.util import find_spec
from typing import Any, ClassVar, Generic

from tileconf._input.fields import Bounds
from tileconf._ops.op import Extent, Op
from tileconf._rules.rule import Config

Case = Mapping[str, int]  # fields of a problem that are no axis, and do not have their default


class Space(Generic[Config]):
    """Every point of these boxes is a problem, where an axis of `Op.reach` may only stand for some.

    As it is, it suits an op whose problems are told apart by the keys of `when` alone. Any other has a
    subclass, SPACE in its space.py.
    """

    cases: ClassVar[tuple[Case, ...]] = ({},)

    key_field: ClassVar[str] = "layout"  # of a row and a config: what most tells keys apart, after the dtype

    # Sizes that end the dispatch key. The first key that is large enough decides, and no later one is tried.
    rounded_up: ClassVar[tuple[str, ...]] = ()

    def __init__(self, op: Op[Config]) -> None:
        self.op = op

    def axes(self, config: Config) -> dict[str, Extent]:
        """All the values of each."""
        pairs = zip(self.op.conditions, self.op.must_cover(config), strict=False)
        return {name: extent._replace(step=1) for name, extent in pairs}

    def runs(self, config: Config, case: Case) -> dict[str, Extent] | None:
        """What the kernel can run, along each axis."""
        return dict(zip(self.op.conditions, self.op.reach(config, {}), strict=False))

    def is_too_large(self, config: Config, problem: Mapping[str, int]) -> bool:
        """For a point of `runs`: a limit on the product of sizes is no box. It binds a key's rows alike."""
        exactly = {name: Bounds(problem[name], problem[name]) for name in self.op.conditions}
        return any(extent.first > extent.high for extent in self.op.reach(config, exactly))


def find_space(op: Op[Any]) -> Space[Any]:
    module = f"tileconf._ops.{op.name}.space"
    kind: type[Space[Any]] = import_module(module).SPACE if find_spec(module) else Space
    return kind(op)
