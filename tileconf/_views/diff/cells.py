"""Sets of problems that boxes cut out of one another, and an index of the boxes that may touch one."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate
from math import lcm
from operator import or_

from tileconf._base.boxes import Box, Extent
from tileconf._ops.space import Sizes, sizes

_MOST_MASKS = 2048  # in one list or cache, as each has a bit for every box

Cell = tuple[Sizes, ...]


def inside(cell: Cell, box: Box) -> Cell | None:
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
            for part in (
                own.low < kept.low and sizes(own.low, kept.low - 1, own.step, own.skipped),
                own.high > kept.high and sizes(kept.high + 1, own.high, own.step, own.skipped),
                own.step != kept.step and sizes(kept.low, kept.high, own.step, (*own.skipped, kept.step)),
            ):
                if part:
                    yield (*common[:axis], part, *cell[axis + 1 :])


class MaskIndex:
    """Answers with a bit for each box, and may name a box too many."""

    def __init__(self, boxes: Sequence[Box]) -> None:
        self._axes = [
            (axis, lru_cache(_MOST_MASKS)(_AxisIndex(extents).near))
            for axis, extents in enumerate(zip(*boxes, strict=True))
            if len(set(extents)) > 1
        ]

    def near(self, cell: Cell, mask: int) -> int:
        """Those of `mask` that may overlap the cell."""
        for axis, near in self._axes:
            mask = mask and mask & near(cell[axis])
        return mask


class _AxisIndex:
    def __init__(self, extents: Sequence[Extent]) -> None:
        self._lows = _Thresholds([extent.low for extent in extents])
        self._highs = _Thresholds([-extent.high for extent in extents])
        self._by_step: dict[int, int] = {}
        for place, extent in enumerate(extents):
            self._by_step[extent.step] = self._by_step.get(extent.step, 0) | 1 << place

    def near(self, own: Sizes) -> int:
        in_step = 0
        for step, members in self._by_step.items():
            if own.step % step == 0 or sizes(own.low, own.high, lcm(own.step, step), own.skipped):
                in_step |= members
        return in_step & self._lows.up_to(own.high) & self._highs.up_to(-own.low)


class _Thresholds:
    def __init__(self, bounds: list[int]) -> None:
        distinct = sorted(set(bounds))
        self._starts = distinct[:: 1 + len(distinct) // _MOST_MASKS]
        masks = [0] * (len(self._starts) + 1)
        for index, bound in enumerate(bounds):
            masks[bisect_left(self._starts, bound + 1)] |= 1 << index
        self._masks: list[int] = list(accumulate(masks, or_))

    def up_to(self, limit: int) -> int:
        return self._masks[bisect_right(self._starts, limit)]


def bits(mask: int) -> Iterator[int]:
    digits = f"{mask:b}"[::-1]
    place = -1
    while (place := digits.find("1", place + 1)) >= 0:
        yield place
