"""Finds a problem that a row wins, when each problem goes to the first row whose box holds it. Exact.

The search takes the least point of the row's box, cuts out the widest earlier box that holds that point, and
goes on with what is left. A point that no earlier box holds is won. If nothing is left, the row is shadowed.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from heapq import heappop, heappush
from math import prod
from operator import and_, itemgetter, le

from tileconf._base import box_masks
from tileconf._base.box_masks import BoxMasks, bits
from tileconf._base.boxes import Box, Cell, Point, Sizes, inside, outside, overlap

_MOST_COMPARED = 4  # of the boxes that hold a point, to find a wide one
_LOW = itemgetter(0)


class _Block(BoxMasks):
    """Consecutive boxes, few enough for short masks."""

    def __init__(self, boxes: Sequence[Box], start: int) -> None:
        super().__init__(boxes)
        self.boxes = boxes
        self.start = start
        self.everything = self.winners = (1 << len(boxes)) - 1


Rivals = list[tuple[_Block, int]]  # a set of boxes, as a mask for each block; `+` joins two sets


class BoxList:
    """Boxes in the order in which they are tried."""

    def __init__(self, boxes: Sequence[Box] = ()) -> None:
        size = box_masks.MOST_EXACT
        self._blocks = [_Block(boxes[start : start + size], start) for start in range(0, len(boxes), size)]

    def append(self, box: Box) -> None:
        """Joins blocks as a binary counter carries, so that each box is indexed only a few times."""
        blocks, boxes = self._blocks, [box]
        end = blocks[-1].start + len(blocks[-1].boxes) if blocks else 0
        while blocks and len(blocks[-1].boxes) <= len(boxes) <= box_masks.MOST_EXACT // 2:
            boxes[:0] = blocks.pop().boxes
        blocks.append(_Block(boxes, end + 1 - len(boxes)))

    def before(self, place: int) -> Rivals:
        return [
            (block, block.everything if ahead >= len(block.boxes) else (1 << ahead) - 1)
            for block in self._blocks
            if (ahead := place - block.start) > 0
        ]

    def whole(self) -> Rivals:
        return [(block, block.everything) for block in self._blocks]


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
            yield from (
                block.start + at for at in bits(block.meeting(cell, mask)) if overlap(box, block.boxes[at])
            )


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
        parts = [inside(cell, holder) for holder in _wide_holders(point, cell, rivals)]
        if not parts:
            return point
        for rest in outside(cell, max(filter(None, parts), key=_volume)):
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
