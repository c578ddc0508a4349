"""`Op.space`: the axes along which `diff` and `report` show problem sizes, and what a kernel runs on each."""

from collections.abc import Hashable, Iterator, Mapping
from typing import ClassVar, Generic

from tileconf._base.boxes import Bounds, Extent, Sizes
from tileconf._ops.op import Op
from tileconf._rules.rule import Config

Problem = Mapping[str, int | str | list[int]]
Case = Mapping[str, int | str]  # fields of a problem that are no axis, and do not have their default
LaunchKind = tuple[tuple[str, bool | str], ...]  # the features that a launch asks for, as flags of `lookup`


class Space(Generic[Config]):
    """Describes problems by real sizes, whereas an axis of `Op.reach` may be a flag that stands for many.

    This class suits an op whose problems differ only in the keys of `when`. Any other op subclasses it.
    """

    cases: ClassVar[tuple[Case, ...]] = ({},)

    # The field by which the report groups dispatch keys, after the dtype, and what the page calls it.
    key_field: ClassVar[str] = "layout"
    key_title: ClassVar[str] = "layout"
    # The fields along the two sides of the report's map of a sweep.
    tile_axes: ClassVar[tuple[str, str]] = ("tile.m", "tile.n")

    # Sizes that end the dispatch key. For `select` the first key that is large enough decides. `launch` goes
    # on to larger ones, until a row has a variant for it.
    rounded_up: ClassVar[tuple[str, ...]] = ()

    def __init__(self, op: Op[Config]) -> None:
        self.op = op

    def axes(self, config: Config) -> dict[str, Extent]:
        """All the values of each."""
        pairs = zip(self.op.conditions, self.op.must_cover(config), strict=False)
        return {name: Extent(min(extent.low, 1), extent.high) for name, extent in pairs}

    def runs(self, config: Config, case: Case) -> dict[str, Extent] | None:
        """What the kernel can run, along each axis."""
        return dict(zip(self.op.conditions, self.op.reach(config, {}), strict=False))

    def launches(self, config: Config) -> Iterator[tuple[LaunchKind, dict[str, Extent]]]:
        """For an op with variants, each kind of launch that this one serves, and its limits along some axes.

        They may depend only on the variant's key, features and `launch_basis`.
        """
        return iter(())

    def launch_basis(self, config: Config) -> Hashable:
        """Whatever else of the tile `launches` depends on."""
        return ()

    def example(self, config: Config, cell: Mapping[str, Sizes]) -> Problem | None:
        """A small problem of a part of `runs`, but with the sizes for which the key was written if it can.

        None if all are too large to address. That limit, on a product of sizes, is no box.
        """
        problem = {name: each.high if name in self.rounded_up else each.low for name, each in cell.items()}
        exactly = {name: Bounds(problem[name], problem[name]) for name in self.op.conditions}
        return None if any(each.first > each.high for each in self.op.reach(config, exactly)) else problem
