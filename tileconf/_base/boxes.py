"""Sets of problem sizes, and their intersection and difference.

A box is the problems that a row takes: a range and a divisibility step on each axis. A cell is a piece that
is left when boxes are cut out of a box, so it may also leave out the multiples of some steps.
"""

from collections.abc import Iterable, Iterator
from math import lcm
from typing import NamedTuple

from tileconf._base.vocabulary import LARGEST_EXTENT

UNBOUNDED = 2**63 - 1


class Bounds(NamedTuple):
    """Inclusive."""

    min: int = 0
    max: int = UNBOUNDED


class Extent(NamedTuple):
    """The values of one problem dimension that a row takes: the multiples of `step` from `low` to `high`."""

    low: int
    high: int
    step: int = 1

    @property
    def first(self) -> int:
        return self.low + -self.low % self.step

    @property
    def last(self) -> int:
        return self.high - self.high % self.step

    def within(self, bounds: Bounds | None) -> "Extent":
        if bounds is None:
            return self
        (low, high, step), (least, most) = self, bounds
        return Extent(low if low > least else least, high if high < most else most, step)


ANY_SIZE = Extent(1, LARGEST_EXTENT)


class Sizes(NamedTuple):
    """The multiples of `step` from `low` to `high` that none of `skipped` divides. `low` is one of them."""

    low: int
    high: int
    step: int = 1
    skipped: tuple[int, ...] = ()


def sizes(low: int, high: int, step: int, skipped: tuple[int, ...] = ()) -> Sizes | None:
    """With both bounds drawn in, but for an open end; or None if there are none."""
    low += -low % step
    if skipped:
        if any(step % each == 0 for each in skipped):
            return None
        while any(low % each == 0 for each in skipped):
            low += step
    if low > high:
        return None
    if high < LARGEST_EXTENT:
        high -= high % step
        while skipped and any(high % each == 0 for each in skipped):
            high -= step
    return Sizes(low, high, step, skipped)


Box = tuple[Extent, ...]
Cell = tuple[Sizes, ...]
Point = tuple[int, ...]


def is_empty(box: Box) -> bool:
    return any(extent.first > extent.high for extent in box)


def intersection(one: Box, other: Box) -> Box:
    pairs = zip(one, other, strict=True)
    return tuple(Extent(max(a.low, b.low), min(a.high, b.high), lcm(a.step, b.step)) for a, b in pairs)


def overlap(one: Box, other: Box) -> bool:
    for (low, high, step), (start, end, stride) in zip(one, other, strict=True):
        last = high if high < end else end
        last -= last % lcm(step, stride)
        if last < low or last < start:
            return False
    return True


def contains(outer: Box, inner: Box) -> bool:
    """`inner` must not be empty."""
    for (low, high, step), own in zip(outer, inner, strict=True):
        first, last = own.first, own.last
        if first < low or last > high or (own.step if first < last else first) % step:
            return False
    return True


def maximal(boxes: Iterable[Box]) -> tuple[Box, ...]:
    """Leaves out those that another holds."""
    kept: list[Box] = []
    for box in boxes:
        if not any(contains(other, box) for other in kept):
            kept = [*(other for other in kept if not contains(box, other)), box]
    return tuple(kept)


def inside(cell: Cell, box: Box) -> Cell | None:
    """The part of the cell that lies in the box, if any."""
    common = []
    for own, (low, high, step) in zip(cell, box, strict=True):
        if low <= own.low and own.high <= high and own.step % step == 0:
            common.append(own)
        elif part := sizes(max(own.low, low), min(own.high, high), lcm(own.step, step), own.skipped):
            common.append(part)
        else:
            return None
    return tuple(common)


def outside(cell: Cell, common: Cell) -> Iterator[Cell]:
    """The rest of `cell`, in parts that do not overlap. `common` is what `inside` gave."""
    for axis, (own, kept) in enumerate(zip(cell, common, strict=True)):
        if own is not kept:
            # Sizes just past the kept ones are no multiples of their step, so they need no part of their own.
            low = own.low if kept.low - kept.step < own.low else kept.low
            high = own.high if kept.high + kept.step > own.high else kept.high
            for part in (
                own.low < low and sizes(own.low, low - 1, own.step, own.skipped),
                own.high > high and sizes(high + 1, own.high, own.step, own.skipped),
                own.step != kept.step and sizes(low, high, own.step, (*own.skipped, kept.step)),
            ):
                if part:
                    yield (*common[:axis], part, *cell[axis + 1 :])
