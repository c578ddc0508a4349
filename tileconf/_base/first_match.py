"""Finds a problem that a row wins, when each problem goes to the first row whose box holds it. Exact.

The search takes the least point of the row's box, cuts out the widest earlier box that holds that point, and
goes on with what is left. A point that no earlier box holds is won. If nothing is left, the row is shadowed.
"""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from heapq import heappop, heappush
from itertools import repeat
from math import gcd, prod
from operator import and_, itemgetter, le

from tileconf._base import box_masks
from tileconf._base.box_masks import BoxMasks, bits
from tileconf._base.boxes import Box, Cell, Point, Sizes, inside, outside, overlap

_MOST_COMPARED = 2  # of the boxes that hold a point, to find a wide one
_LOW = itemgetter(0)


class _Block(BoxMasks):
    """Consecutive boxes, few enough for short masks."""

    def __init__(self, boxes: Sequence[Box], start: int) -> None:
        super().__init__(boxes)
        self.boxes = boxes
        self.start = start
        self.steps = [gcd(*{extent.step for extent in column}) for column in zip(*boxes, strict=True)]
        self.everything = self.winners = (1 << len(boxes)) - 1


Rivals = list[tuple[_Block, int]]  # a set of boxes, as a mask for each block; `+` joins two sets


class BoxList:
    """Boxes in the order in which they are tried."""

    def __init__(self, boxes: Sequence[Box] = ()) -> None:
        size = box_masks.MOST_EXACT
        blocks = [_Block(boxes[start : start + size], start) for start in range(0, len(boxes), size)]
        self._whole = [(block, block.everything) for block in blocks]
        self._starts = [block.start for block in blocks]

    def append(self, box: Box) -> None:
        """Joins blocks as a binary counter carries, so that each box is indexed only a few times."""
        boxes, start = [box], self._starts[-1] + len(self._whole[-1][0].boxes) if self._whole else 0
        while self._whole and len(self._whole[-1][0].boxes) <= len(boxes) <= box_masks.MOST_EXACT // 2:
            boxes[:0] = self._whole.pop()[0].boxes
            start = self._starts.pop()
        block = _Block(boxes, start)
        self._whole.append((block, block.everything))
        self._starts.append(start)

    def before(self, place: int) -> Rivals:
        if rivals := self._whole[: bisect_left(self._starts, place)]:
            block, mask = rivals[-1]
            rivals[-1] = block, mask & (1 << place - block.start) - 1
        return rivals

    def whole(self) -> Rivals:
        return self._whole[:]


def uncovered_point(box: Box, *covers: Box) -> Point | None:
    """The least point of `box` that is in none of `covers`."""
    return _least_free_point(box, BoxList(covers).whole())


def winning_point(box: Box, rivals: Rivals) -> Point | None:
    """Some point of `box` that is in none of `rivals`."""
    # Most rows that win anything win their largest problem, which takes one look-up.
    last = tuple([high - high % step for _, high, step in box])
    for block, mask in rivals:
        if block.holding_point(last, mask):
            return _least_free_point(box, rivals)
    return last if all(map(le, map(_LOW, box), last)) else None


def find_losers(boxes: Sequence[Box]) -> dict[int, list[int]]:
    """The boxes that win no point. Each blames the first winner that holds it, or else all that it meets."""
    listed, losers = BoxList(boxes), {}
    for block, _ in listed.whole():
        for place, box in enumerate(block.boxes, block.start):
            if winning_point(box, listed.before(place)) is None:
                block.winners ^= 1 << place - block.start
                winners = [(each, mask & each.winners) for each, mask in listed.before(place)]
                losers[place] = _blamed(box, winners)
    return losers


def _blamed(box: Box, winners: Rivals) -> list[int]:
    cell = _cell(box)
    for block, mask in winners:
        if cell and (holders := reduce(and_, block.holding_along(cell), mask)):
            return [block.start + next(bits(holders))]
    return list(meeting(box, winners))


def meeting(box: Box, rivals: Rivals) -> Iterator[int]:
    """The places of those that share a point with the box, in order."""
    if cell := _cell(box):
        for block, mask in rivals:
            # The masks are exact, unless a box has values between the cell's.
            is_exact = all(step % own.step == 0 for step, own in zip(block.steps, cell, strict=True))
            places = bits(block.meeting(cell, mask))
            yield from (block.start + at for at in places if is_exact or overlap(box, block.boxes[at]))


def _cell(box: Box) -> Cell | None:
    cell = tuple([Sizes(extent.first, extent.last, extent.step) for extent in box])
    return cell if all(own.low <= own.high for own in cell) else None


def _least_free_point(box: Box, rivals: Rivals) -> Point | None:
    if (cell := _cell(box)) is None:
        return None
    rivals = [(block, near) for block, mask in rivals if (near := block.meeting(cell, mask))]
    pending = [(_least(cell), cell)]
    while pending:
        point, cell = heappop(pending)
        parts = list(filter(None, map(inside, repeat(cell), _wide_holders(point, cell, rivals))))
        if not parts:
            return point
        if cell not in parts:
            for rest in outside(cell, max(parts, key=_volume) if len(parts) > 1 else parts[0]):
                heappush(pending, (_least(rest), rest))
    return None


def _wide_holders(point: Point, cell: Cell, rivals: Rivals) -> Iterable[Box]:
    """Of the boxes that hold the point, some that span the cell along as many axes as may be.

    Late ones are taken, as rows go from the special to the general.
    """
    for block, mask in rivals:
        if mask := block.holding_point(point, mask):
            for spanning in block.holding_along(cell):
                mask = mask & spanning or mask
            for _ in range(_MOST_COMPARED):
                yield block.boxes[at := mask.bit_length() - 1]
                if not (mask := mask ^ 1 << at):
                    break


def _least(cell: Cell) -> Point:
    return tuple([own.low for own in cell])


def _volume(cell: Cell) -> int:
    return prod([(high - low) // step + 1 for low, high, step, _ in cell])
