"""Whether some boxes of problems cover another. Exact, for any bounds and divisibility steps."""

from collections.abc import Sequence
from itertools import pairwise
from math import gcd, lcm

from tileconf._ops.op import Extent

Box = tuple[Extent, ...]


def is_empty(box: Box) -> bool:
    return any(_first_multiple(extent.low, extent.step) > extent.high for extent in box)


def intersection(one: Box, other: Box) -> Box:
    pairs = zip(one, other, strict=True)
    return tuple(Extent(max(a.low, b.low), min(a.high, b.high), lcm(a.step, b.step)) for a, b in pairs)


def overlap(one: Box, other: Box) -> bool:
    for a, b in zip(one, other, strict=True):
        if a.low > b.high or b.low > a.high:
            return False
    return not is_empty(intersection(one, other))


def uncovered_point(box: Box, covers: Sequence[Box]) -> tuple[int, ...] | None:
    """A point of `box` that is in none of `covers`."""
    if is_empty(box):
        return None
    # Along an axis, all that matters is which covers admit a value: a bit mask, with one value to show it.
    axes = [_classes(extent, [cover[axis] for cover in covers]) for axis, extent in enumerate(box)]
    visited: set[tuple[int, int]] = set()

    def search(axis: int, remaining: int) -> tuple[int, ...] | None:
        if axis == len(axes):
            return None if remaining else ()
        if (axis, remaining) not in visited:
            visited.add((axis, remaining))
            for admitting, value in axes[axis].items():
                if (rest := search(axis + 1, remaining & admitting)) is not None:
                    return (value, *rest)
        return None

    return search(0, (1 << len(covers)) - 1)


def _first_multiple(low: int, step: int) -> int:
    return -(-low // step) * step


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
        for value in range(_first_multiple(start, extent.step), end, extent.step):
            dividing = sum(members for step, members in by_step.items() if value % step == 0)
            classes.setdefault(in_range & dividing, value)
            if gcd(value // extent.step, period) == 1:
                break  # Every cover that admits this value admits the rest of the stretch.
    return classes
