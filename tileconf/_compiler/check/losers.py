"""Which of a key's boxes win no point, when each point goes to the first box that holds it.

Nearly every box that wins anything wins one of its own corners. Corners are looked up for all boxes at once,
and only the boxes that are left are held against their rivals one by one.
"""

from collections.abc import Mapping, Sequence
from itertools import compress, product
from operator import and_, not_

from tileconf._base.boxes import Box, BoxIndex, Extent, clipped, contains, uncovered_point

Point = tuple[int, ...]
Ends = dict[Extent, int]

_FEW = 8  # boxes, for which the exact test is the quicker
_MOST_POINTS = 16384  # in one look-up by masks
_MOST_SLICES = 16
_MASK_BITS = 4096


def find_losers(boxes: Sequence[Box], parts: Mapping[int, Box] | None = None) -> dict[int, list[int]]:
    """For each loser, the earlier boxes to blame: the first that holds it all, else all that it meets.

    With `parts`, only of the boxes with these numbers, and a box loses if it wins nothing of its part.
    """
    asked = dict(enumerate(boxes)) if parts is None else parts
    extents = [set(column) for column in zip(*asked.values(), strict=True)]
    firsts = {extent: extent.first for extent in set().union(*extents)}
    lasts = {extent: extent.high - extent.high % extent.step for extent in firsts}
    empty = {extent for extent, first in firsts.items() if first > extent.high}
    losers: dict[int, list[int]] = {
        at: [] for at, box in asked.items() if empty and not empty.isdisjoint(box)
    }
    undecided = [at for at in asked if at not in losers]
    for ends in _corners(extents, firsts, lasts) if len(undecided) > _FEW else ():
        columns = zip(*map(asked.__getitem__, undecided), strict=True)
        points = zip(
            *(map(end.__getitem__, column) for end, column in zip(ends, columns, strict=True)), strict=True
        )
        holders = _first_holders(list(points), dict(enumerate(boxes[: undecided[-1] + 1])))
        taken = {at: holder for at, holder in zip(undecided, holders, strict=True) if holder != at}
        losers |= {at: [holder] for at, holder in taken.items() if contains(boxes[holder], asked[at])}
        if len(undecided := [at for at in taken if at not in losers]) <= _FEW:
            break
    winners: BoxIndex[int] = BoxIndex()
    doubtful = set(undecided)
    for at, box in enumerate(boxes[: undecided[-1] + 1] if undecided else ()):
        if at in doubtful and (rivals := _covering(asked[at], winners)):
            losers[at] = rivals
        if parts is not None or at not in losers:
            winners.add(at, box)
    return dict(sorted(losers.items()))


def _covering(box: Box, winners: BoxIndex[int]) -> list[int]:
    rivals = winners.overlapping(box)
    if not rivals or uncovered_point(box, *(other for _, other in rivals)) is not None:
        return []
    alone = [at for at, other in rivals if contains(other, box)]
    return alone[:1] or [at for at, _ in rivals]


def _corners(axes: list[set[Extent]], firsts: Ends, lasts: Ends) -> list[tuple[Ends, ...]]:
    """Which end to take on each axis. Growing bounds win their last point, and shrinking ones their first."""
    sides = [
        (lasts, firsts)
        if len({firsts[each] for each in extents}) > 1
        and any(firsts[each] != lasts[each] for each in extents)
        else (lasts,)
        for extents in axes
    ]
    corners = list(product(*sides))
    return corners[:1] + corners[:0:-1]


def _first_holders(points: list[Point], boxes: dict[int, Box]) -> list[int]:
    """The number of the first box that holds each point. One must."""
    if len(points) <= _MOST_POINTS:
        return _first_holders_by_masks(points, boxes)
    columns = list(zip(*points, strict=True))
    axis = max(range(len(columns)), key=lambda at: len(set(columns[at])))
    values = sorted(set(columns[axis]))
    if len(values) == 1:
        return _first_holders_by_masks(points[:1], boxes) * len(points)
    width = -(-len(values) // min(_MOST_SLICES, 2 * len(points) // _MOST_POINTS))
    extents = [box[axis] for box in boxes.values()]
    holders = [0] * len(points)
    for start in range(0, len(values), width):
        low, high = values[start], values[min(start + width, len(values)) - 1]
        near: dict[Box, int] = {}
        meets = {extent: extent.low <= high and low <= extent.high for extent in set(extents)}
        for at, box in compress(boxes.items(), map(meets.__getitem__, extents)):
            near.setdefault(clipped(box, axis, low, high), at)
        places = [place for place, value in enumerate(columns[axis]) if low <= value <= high]
        found = _first_holders([points[place] for place in places], {at: box for box, at in near.items()})
        for place, holder in zip(places, found, strict=True):
            holders[place] = holder
    return holders


def _first_holders_by_masks(points: list[Point], boxes: dict[int, Box]) -> list[int]:
    numbers, all_boxes = list(boxes), list(boxes.values())
    holders = [0] * len(points)
    waiting = list(range(len(points)))
    for start in range(0, len(boxes), _MASK_BITS):
        masks = [-1] * len(waiting)
        block = zip(*all_boxes[start : start + _MASK_BITS], strict=True)
        for extents, values in zip(block, zip(*map(points.__getitem__, waiting), strict=True), strict=False):
            distinct, (low, high, step) = set(values), extents[0]
            if len(set(extents)) > 1 or not all(
                low <= each <= high and each % step == 0 for each in distinct
            ):
                masks = list(map(and_, masks, map(_admitting(extents, distinct).__getitem__, values)))
        for place, mask in compress(zip(waiting, masks, strict=True), masks):
            holders[place] = numbers[start + (mask ^ mask - 1).bit_length() - 1]
        waiting = list(compress(waiting, map(not_, masks)))
    return holders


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
