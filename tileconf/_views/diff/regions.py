"""Finds exactly where two first-match lists of boxes choose differently."""

from bisect import bisect_left
from collections.abc import Hashable, Iterator, Sequence
from functools import lru_cache
from math import gcd, prod
from typing import NamedTuple

from tileconf._base.box_masks import BoxMasks, masks_by
from tileconf._base.boxes import Box, Cell, Extent, Sizes, contains, inside, outside

_MOST_COMPARED = 16  # Exceptions are held against this many of the largest, to drop those that add nothing.

_Chain = tuple[int, int, "_Chain"] | None


class Choice(NamedTuple):
    outcome: Hashable
    box: Box


class Region(NamedTuple):
    """The points of `box` that are in none of `exceptions`. They are also the points of `cells`."""

    old: int  # the winner's place in its list
    new: int
    box: Box
    exceptions: list[Box]  # each within `box`, the largest first
    cells: list[Cell]


def differences(space: Cell, old: Sequence[Choice], new: Sequence[Choice]) -> Iterator[Region]:
    """Each list must end with a box that holds all of `space`."""
    choices = [*old, *new]
    index = BoxMasks([choice.box for choice in choices])
    found: dict[tuple[int, int], list[Cell]] = {}
    for before, after, cell in _search(space, choices, len(old), _unmatched(old, new), index):
        found.setdefault((before, after), []).append(cell)
    for (before, after), cells in sorted(found.items()):
        hull = _hull(cells)
        rivals, exceptions = index.meeting(hull, _earlier(before, after, len(old))), set()
        while rivals:  # Late boxes are the general ones, and many earlier ones add nothing to them.
            rivals ^= 1 << (place := rivals.bit_length() - 1)
            if part := inside(hull, choices[place].box):
                exceptions.add(_box(part))
                rivals = rivals and index.exceeding(part, hull, rivals)
        yield Region(before, after - len(old), _box(hull), _largest(exceptions), cells)


def _search(
    space: Cell, choices: list[Choice], first_new: int, unmatched: int, index: BoxMasks
) -> Iterator[tuple[int, int, Cell]]:
    """Cuts the space by the boxes, until each piece has one winner in each list."""
    tiers = _tiers(choices)
    last_old, last_new = first_new - 1, len(choices) - 1
    # A cell; each list's first box that is known to hold all of it; and the boxes that may yet beat those.
    rivals = _earlier(last_old, last_new, first_new)
    pending = [(cell, last_old, last_new, rivals) for cell in _first_cut(space, choices)]
    while pending:
        cell, before, after, mask = pending.pop()
        mask = mask and index.meeting(cell, mask)
        # Of the boxes that both lists have in the same order, each list would choose the same.
        if mask and not (mask & unmatched or (1 << before | 1 << after) & unmatched):
            continue
        common = None
        while mask and common is None:
            tier = next(filter(None, map(mask.__and__, tiers)))
            place = (tier ^ tier - 1).bit_length() - 1
            mask ^= 1 << place
            common = inside(cell, choices[place].box)
        if common is not None:
            pending += [(part, before, after, mask) for part in outside(cell, common)]
            before, after = (place, after) if place < first_new else (before, place)
            pending.append((common, before, after, mask and mask & _earlier(before, after, first_new)))
        elif choices[before].outcome != choices[after].outcome:
            yield before, after, cell


def _first_cut(space: Cell, choices: list[Choice]) -> list[Cell]:
    """Sets aside at once the sizes that no row takes, such as odd ones, or each row would cut them off."""
    boxes = {choice.box for choice in choices} - {tuple(Extent(*own[:3]) for own in space)}
    axes = (zip(*set(column), strict=True) for column in zip(*boxes, strict=True))
    hull = tuple(Extent(min(lows), max(highs), gcd(*steps)) for lows, highs, steps in axes)
    common = inside(space, hull) if boxes else None
    return [common, *outside(space, common)] if common else [space]


def _earlier(before: int, after: int, first_new: int) -> int:
    return ((1 << before) - 1) | ((1 << after) - (1 << first_new))


def _tiers(choices: list[Choice]) -> list[int]:
    """Rows for single sizes come last, or each general row would cut the splinters that they leave."""
    tiers = masks_by([sum(extent.low == extent.high for extent in choice.box) for choice in choices])
    return [tiers[exact] for exact in sorted(tiers)]


def _unmatched(old: Sequence[Choice], new: Sequence[Choice]) -> int:
    """A bit for each choice of either list that is not in a long subsequence of both."""
    places = {choice: place for place, choice in enumerate(new, len(old))}
    ends: list[int] = []  # for each length, the earliest place at which a subsequence that long ends
    chains: list[_Chain] = [None]
    for before, choice in enumerate(old):
        if (after := places.pop(choice, None)) is not None:
            length = bisect_left(ends, after)
            ends[length : length + 1] = [after]
            chains[length + 1 : length + 2] = [(before, after, chains[length])]
    matched, chain = 0, chains[-1]
    while chain:
        before, after, chain = chain
        matched |= 1 << before | 1 << after
    return matched ^ ((1 << len(old) + len(new)) - 1)


def _hull(cells: list[Cell]) -> Cell:
    if len(cells) == 1 and not any(own.skipped for own in cells[0]):
        return cells[0]
    columns = (zip(*axis, strict=True) for axis in zip(*cells, strict=True))
    return tuple(Sizes(min(lows), max(highs), gcd(*steps)) for lows, highs, steps, _ in columns)


def _box(cell: Cell) -> Box:
    return tuple(map(_extent, cell))


@lru_cache(maxsize=1024)
def _extent(own: Sizes) -> Extent:
    return Extent(own.low, own.high, own.step if own.low < own.high else 1)


def _largest(boxes: set[Box]) -> list[Box]:
    kept: list[Box] = []
    for box in sorted(boxes, key=lambda box: (-prod((e.high - e.low) // e.step + 1 for e in box), box)):
        if not any(contains(larger, box) for larger in kept[:_MOST_COMPARED]):
            kept.append(box)
    return kept
