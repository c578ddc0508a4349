"""An index of boxes that answers with bit masks: which of them hold a point or a cell, or overlap one."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate
from math import inf, lcm
from operator import or_
from typing import NamedTuple

from tileconf._base.boxes import UNBOUNDED, Box, Cell, Extent, Point, Sizes, sizes

# Of more boxes than this an answer may name some too many, so that memory does not grow with the square.
MOST_EXACT = 4096

_NO_SIZES = Sizes(UNBOUNDED, -1)


class _Axis(NamedTuple):
    holding: Callable[[int, int, int], int]
    meeting: Callable[[Sizes], int]
    exceeding: Callable[[Sizes, Sizes], int]
    cost: float


class BoxMasks:
    """Bit i of a mask stands for box i. Each method narrows the mask that it is given."""

    def __init__(self, boxes: Sequence[Box]) -> None:
        # Only short columns are cached: a long one seldom recurs, and its index is large.
        index = _short_axis_index if len(boxes) <= MOST_EXACT // 512 else _axis_index
        axes = sorted(enumerate(map(index, zip(*boxes, strict=True))), key=lambda each: each[1].cost)
        self._axes = [(axis, each.holding, each.meeting, each.exceeding) for axis, each in axes]

    def holding_point(self, point: Point, mask: int) -> int:
        for axis, holding, _, _ in self._axes:
            value = point[axis]
            if not (mask := mask & holding(value, value, value)):
                break
        return mask

    def holding_along(self, cell: Cell) -> list[int]:
        """For each axis, the boxes that hold all of the cell's values on it."""
        return [holding(*cell[axis][:3]) for axis, holding, _, _ in self._axes]

    def meeting(self, cell: Cell, mask: int) -> int:
        """May name a box whose steps fall between the cell's."""
        for axis, _, meeting, _ in self._axes:
            if not (mask := mask & meeting(cell[axis])):
                break
        return mask

    def exceeding(self, part: Cell, cell: Cell, mask: int) -> int:
        """The boxes that may have more of the cell than this part of it. Neither may skip any step."""
        beyond = 0
        for axis, _, _, exceeding in self._axes:
            if part[axis] != cell[axis]:
                beyond |= exceeding(part[axis], cell[axis])
        return mask & beyond


def _cost(distinct: set[Extent]) -> float:
    """An axis with few distinct extents has its answers cached. With one and no step, it seldom rules out."""
    return inf if len(distinct) == 1 and min(distinct).step == 1 else len(distinct)


def _axis_index(extents: tuple[Extent, ...]) -> _Axis:
    distinct = set(extents)
    # Bounds are drawn in to values that the extent has, or boxes would seem to meet cells that they miss.
    drawn_in = {extent: sizes(*extent) or _NO_SIZES for extent in distinct}
    lows, highs, steps, _ = zip(
        *map(drawn_in.__getitem__, extents[:1] if len(distinct) == 1 else extents), strict=True
    )
    by_step = masks_by(steps)
    starting_by, ending_from = _at_most(lows), _at_most([-high for high in highs])

    @lru_cache(MOST_EXACT // 4)
    def holding(low: int, high: int, step: int) -> int:
        in_step, stride = 0, step if low < high else low
        for each, mask in by_step.items():
            if stride % each == 0:
                in_step |= mask
        return in_step & starting_by(low) & ending_from(-high)

    @lru_cache(MOST_EXACT // 4)
    def meeting(own: Sizes) -> int:
        low, high, step, skipped = own
        in_step = 0
        for each, mask in by_step.items():
            if step % each == 0 or sizes(low, high, lcm(step, each), skipped):
                in_step |= mask
        return in_step & starting_by(high) & ending_from(-low)

    def exceeding(part: Sizes, own: Sizes) -> int:
        beyond = sum(mask for each, mask in by_step.items() if lcm(own.step, each) % part.step)
        if own.low <= part.low - part.step:
            beyond |= starting_by(part.low - part.step)
        if own.high >= part.high + part.step:
            beyond |= ending_from(-part.high - part.step)
        return beyond

    return _Axis(holding, meeting, exceeding, _cost(distinct))


# The keys of a hand-written table have a few rows each, and most of their columns are the same.
_short_axis_index = lru_cache(128)(_axis_index)


def masks_by(values: Sequence[int]) -> dict[int, int]:
    """For each value, the mask of the places that have it. A value that all have gets every bit."""
    masks = dict.fromkeys(values, 0)
    if len(masks) == 1:
        return {values[0]: -1}
    for place, value in enumerate(values):
        masks[value] |= 1 << place
    return masks


def _at_most(bounds: Sequence[int]) -> Callable[[int], int]:
    """A function that gives the mask of the bounds that are at most some limit."""
    distinct = sorted(set(bounds))
    starts = distinct[:: 1 + len(distinct) // (MOST_EXACT + 1)]
    if len(starts) < len(distinct):
        bounds = [starts[bisect_right(starts, bound) - 1] for bound in bounds]
    masks = list(accumulate(map(masks_by(bounds).__getitem__, starts), or_, initial=0))
    return lambda limit: masks[bisect_right(starts, limit)]


def bits(mask: int) -> Iterator[int]:
    """The places of the set bits, lowest first."""
    digits = f"{mask:b}"[::-1]
    place = -1
    while (place := digits.find("1", place + 1)) >= 0:
        yield place
