"""Whether some boxes of problems cover another. Exact, for any bounds and divisibility steps."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache, reduce
from itertools import chain, pairwise
from math import gcd, lcm
from operator import and_
from typing import Generic, NamedTuple, TypeVar

from tileconf._base.vocabulary import LARGEST_EXTENT, round_up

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
        return round_up(self.low, self.step)

    def within(self, bounds: Bounds | None) -> "Extent":
        return Extent(max(self.low, bounds.min), min(self.high, bounds.max), self.step) if bounds else self


ANY_SIZE = Extent(1, LARGEST_EXTENT)


T = TypeVar("T")
Box = tuple[Extent, ...]

_FEW = 1024


def is_empty(box: Box) -> bool:
    return any(extent.first > extent.high for extent in box)


def intersection(one: Box, other: Box) -> Box:
    pairs = zip(one, other, strict=True)
    return tuple(Extent(max(a.low, b.low), min(a.high, b.high), lcm(a.step, b.step)) for a, b in pairs)


def overlap(one: Box, other: Box) -> bool:
    for a, b in zip(one, other, strict=True):
        if a.low > b.high or b.low > a.high:
            return False
    return not is_empty(intersection(one, other))


def contains(outer: Box, inner: Box) -> bool:
    """`inner` must not be empty."""
    for a, b in zip(outer, inner, strict=True):
        first, last = b.first, b.high - b.high % b.step
        if first < a.low or last > a.high or first % a.step or (first != last and b.step % a.step):
            return False
    return True


def clipped(box: Box, axis: int, low: int, high: int) -> Box:
    extent = box[axis]
    if low <= extent.low and extent.high <= high:
        return box
    return (*box[:axis], Extent(max(extent.low, low), min(extent.high, high), extent.step), *box[axis + 1 :])


class BoxIndex(Generic[T]):
    """Finds overlaps without trying every box, as a tuner's table has thousands for one size each."""

    def __init__(self) -> None:
        self.entries: list[tuple[T, Box]] = []
        self._by_value: defaultdict[tuple[int, int | None], list[int]] = defaultdict(list)

    def add(self, owner: T, box: Box) -> None:
        for axis, extent in enumerate(box):
            self._by_value[axis, extent.low if extent.low == extent.high else None].append(len(self.entries))
        self.entries.append((owner, box))

    def overlapping(self, box: Box) -> list[tuple[T, Box]]:
        """In the order added."""
        places: set[int] | None = None
        for axis, extent in enumerate(box):
            if extent.low == extent.high:
                admitting = chain(self._by_value[axis, extent.low], self._by_value[axis, None])
                places = set(admitting) if places is None else places.intersection(admitting)
        near = self.entries if places is None else [self.entries[place] for place in sorted(places)]
        return [entry for entry in near if overlap(box, entry[1])]


@lru_cache(maxsize=64)  # A row's dtypes and targets mostly ask the same question.
def uncovered_point(box: Box, *covers: Box) -> tuple[int, ...] | None:
    """A point of `box` that is in none of `covers`."""
    if is_empty(box):
        return None
    if len(covers) > _FEW:
        return _uncovered_by_halves(box, covers)
    return _uncovered_among_few(box, covers)


def _uncovered_by_halves(box: Box, covers: Sequence[Box]) -> tuple[int, ...] | None:
    """Masks as long as many covers would take quadratic time, so the box is cut until few touch each part."""
    if is_empty(box) or any(contains(cover, box) for cover in reversed(covers)):
        return None
    edges = [
        sorted(
            {edge for low, high, _ in set(extents) for edge in (low, high + 1) if own.low < edge <= own.high}
        )
        for own, *extents in zip(box, *covers, strict=True)
    ]
    cuts = max(edges, key=len)
    if len(covers) <= _FEW or not cuts:
        return _uncovered_among_few(box, covers)
    axis, cut = edges.index(cuts), cuts[len(cuts) // 2]
    for low, high in ((box[axis].low, cut - 1), (cut, box[axis].high)):
        near = (cover for cover in covers if cover[axis].low <= high and low <= cover[axis].high)
        distinct = dict.fromkeys(clipped(cover, axis, low, high) for cover in near)
        if (point := _uncovered_by_halves(clipped(box, axis, low, high), list(distinct))) is not None:
            return point
    return None


def _uncovered_among_few(box: Box, covers: Sequence[Box]) -> tuple[int, ...] | None:
    # Along an axis, all that matters is which covers admit a value: a bit mask, with one value to show it.
    axes = [_classes(extent, [cover[axis] for cover in covers]) for axis, extent in enumerate(box)]
    # For each axis, the covers that admit every value of it and of the axes after it.
    total = [reduce(and_, chain(*axes[axis:]), -1) for axis in range(len(axes) + 1)]
    visited: set[tuple[int, int]] = set()

    def search(axis: int, remaining: int) -> tuple[int, ...] | None:
        if remaining & total[axis]:
            return None
        if axis == len(axes):
            return ()
        if (axis, remaining) not in visited:
            visited.add((axis, remaining))
            for admitting, value in axes[axis].items():
                if (rest := search(axis + 1, remaining & admitting)) is not None:
                    return (value, *rest)
        return None

    return search(0, (1 << len(covers)) - 1)


def _classes(extent: Extent, covers: Sequence[Extent]) -> dict[int, int]:
    toggles = {extent.low: 0, extent.high + 1: 0}
    by_step: dict[int, int] = {}
    for index, cover in enumerate(covers):
        low, high = max(cover.low, extent.low), min(cover.high, extent.high)
        if low <= high:
            for edge in (low, high + 1):
                toggles[edge] = toggles.get(edge, 0) ^ 1 << index
            by_step[cover.step] = by_step.get(cover.step, 0) | 1 << index
    period = lcm(*by_step)
    classes: dict[int, int] = {}
    in_range = 0
    for start, end in pairwise(sorted(toggles)):
        in_range ^= toggles[start]
        for value in range(round_up(start, extent.step), end, extent.step):
            dividing = sum(members for step, members in by_step.items() if value % step == 0)
            classes.setdefault(in_range & dividing, value)
            if gcd(value // extent.step, period) == 1:
                break  # Every cover that admits this value admits the rest of the stretch.
    return classes
