"""Which of a key's boxes win no point, when each point goes to the first box that holds it.

Nearly every box that wins anything wins one of its own corners. Corners are looked up for all boxes at once,
and only the boxes that are left are held against their rivals one by one.
"""

from collections.abc import Iterator, Sequence
from itertools import product
from operator import and_

from tileconf._check import coverage
from tileconf._check.coverage import Box, BoxIndex
from tileconf._ops.op import Extent

Point = tuple[int, ...]

_FEW = 8  # boxes, for which the exact test is the quicker
_MOST_POINTS = 16384  # in one look-up by masks
_MASK_BITS = 4096


def find_losers(boxes: Sequence[Box]) -> dict[int, list[int]]:
    """For each loser, the earlier boxes to blame: the first that holds it all, else all that it meets."""
    columns = list(zip(*boxes, strict=True))
    ends = {
        extent: (extent.high - extent.high % extent.step, extent.first) for extent in set().union(*columns)
    }
    empty = {extent for extent, (last, first) in ends.items() if first > last}
    losers: dict[int, list[int]] = {at: [] for at, box in enumerate(boxes) if not empty.isdisjoint(box)}
    undecided = [at for at in range(len(boxes)) if at not in losers]
    for sides in _corners(columns, ends):
        if len(undecided) <= _FEW:
            break
        coordinates = (
            [ends[column[at]][side] for at in undecided] for column, side in zip(columns, sides, strict=True)
        )
        holders = _first_holders(
            list(zip(*coordinates, strict=True)), dict(enumerate(boxes[: undecided[-1] + 1]))
        )
        taken = {at: holder for at, holder in zip(undecided, holders, strict=True) if holder != at}
        losers |= {
            at: [holder] for at, holder in taken.items() if coverage.contains(boxes[holder], boxes[at])
        }
        undecided = [at for at in taken if at not in losers]
    winners: BoxIndex[int] = BoxIndex()
    doubtful = set(undecided)
    for at, box in enumerate(boxes[: undecided[-1] + 1] if undecided else ()):
        if at in doubtful and (rivals := _covering(box, winners)):
            losers[at] = rivals
        elif at not in losers:
            winners.add(at, box)
    return dict(sorted(losers.items()))


def _covering(box: Box, winners: BoxIndex[int]) -> list[int]:
    rivals = winners.overlapping(box)
    if not rivals or coverage.uncovered_point(box, *(other for _, other in rivals)) is not None:
        return []
    alone = [at for at, other in rivals if coverage.contains(other, box)]
    return alone[:1] or [at for at, _ in rivals]


def _corners(
    columns: list[tuple[Extent, ...]], ends: dict[Extent, tuple[int, int]]
) -> Iterator[tuple[int, ...]]:
    """Which end to take on each axis. Growing bounds win their last point, and shrinking ones their first."""
    sides = []
    for column in columns:
        lasts, firsts = zip(*map(ends.__getitem__, set(column)), strict=True)
        sides.append((0, 1) if len(set(firsts)) > 1 and lasts != firsts else (0,))
    yield from sorted(product(*sides), key=lambda corner: corner != tuple(map(max, sides)) and any(corner))


def _first_holders(points: list[Point], boxes: dict[int, Box]) -> list[int]:
    """The number of the first box that holds each point. One must."""
    if len(points) <= _MOST_POINTS:
        return _first_holders_by_masks(points, boxes)
    spreads = [sorted(set(column)) for column in zip(*points, strict=True)]
    values = max(spreads, key=len)
    if len(values) == 1:
        return _first_holders_by_masks(points[:1], boxes) * len(points)
    axis, middle = spreads.index(values), len(values) // 2
    holders: dict[Point, int] = {}
    for low, high in ((values[0], values[middle - 1]), (values[middle], values[-1])):
        near: dict[Box, int] = {}
        for at, box in boxes.items():
            if box[axis].low <= high and low <= box[axis].high:
                near.setdefault(coverage.clipped(box, axis, low, high), at)
        half = [point for point in points if low <= point[axis] <= high]
        holders.update(zip(half, _first_holders(half, {at: box for box, at in near.items()}), strict=True))
    return list(map(holders.__getitem__, points))


def _first_holders_by_masks(points: list[Point], boxes: dict[int, Box]) -> list[int]:
    numbers, all_boxes = list(boxes), list(boxes.values())
    holders: dict[Point, int] = {}
    waiting = points
    for start in range(0, len(boxes), _MASK_BITS):
        masks = [-1] * len(waiting)
        block = zip(*all_boxes[start : start + _MASK_BITS], strict=True)
        for extents, values in zip(block, zip(*waiting, strict=True), strict=False):
            masks = list(map(and_, masks, map(_admitting(extents, set(values)).__getitem__, values)))
        for point, mask in zip(waiting, masks, strict=True):
            if mask:
                holders[point] = numbers[start + (mask ^ mask - 1).bit_length() - 1]
        waiting = [point for point, mask in zip(waiting, masks, strict=True) if not mask]
    return list(map(holders.__getitem__, points))


def _admitting(extents: Sequence[Extent], values: set[int]) -> dict[int, int]:
    """For each value, a mask of the extents that have it."""
    members = dict.fromkeys(extents, 0)
    for index, extent in enumerate(extents):
        members[extent] |= 1 << index
    toggles = dict.fromkeys(values, 0)
    by_step: dict[int, int] = {}
    for (low, high, step), mask in members.items():
        if low <= high:
            for edge in (low, high + 1):
                toggles[edge] = toggles.get(edge, 0) ^ mask
            by_step[step] = by_step.get(step, 0) | mask
    admitting = {}
    in_range = 0
    for value in sorted(toggles):
        in_range ^= toggles[value]
        if value in values:
            admitting[value] = in_range and in_range & sum(
                mask for step, mask in by_step.items() if value % step == 0
            )
    return admitting
