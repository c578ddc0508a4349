"""Counts the legal points of a sweep that no row and no earlier sweep has, without listing any points."""

import operator
from collections.abc import Iterable, Iterator
from functools import cache, reduce
from math import prod
from typing import Any

from tileconf._compiler.sweep.pruned import PrunedSweep
from tileconf._compiler.sweep.verdicts import Points
from tileconf._rules.diagram import UNLIMITED, Budget, Diagram, Fork, level_of

Fields = tuple[tuple[int, Diagram], ...]  # some of a config's innermost fields, each with its number


def count_new(sweep: PrunedSweep, configs: Iterable[Any], earlier: Iterable[PrunedSweep]) -> int:
    """Two points are one kernel only if their configs are equal; see `Space.has_distinct_kernels`."""
    diagrams = sweep.diagrams
    diagrams.budget = Budget(UNLIMITED)
    pack, own = diagrams.packer(sweep.space.first_bit), list(_innermost(sweep.config))

    @cache
    def having(field: int, value: Any) -> Points:
        return pack(diagrams.apply(operator.eq, own[field], value))

    def narrowed(points: Points, fields: Iterable[tuple[int, Diagram]]) -> Points:
        """The points that agree with those of the fields that have one value."""
        for field, value in fields:
            if points and type(value) is not Fork:
                points = diagrams.apply(operator.and_, points, having(field, value))
        return points

    def union(sets: Iterable[Points]) -> Points:
        return reduce(lambda one, other: diagrams.apply(operator.or_, one, other), filter(None, sets), 0)

    def shared_with(other: PrunedSweep) -> Points:
        """Walks down the other sweep's axes, and holds each field against ours once it has one value."""
        sizes, first_bit = other.diagrams.sizes, other.space.first_bit

        @cache
        def walk(level: int, theirs: Points, fields: Fields) -> Points:
            if not theirs or not (points := narrowed(everything, fields)):
                return 0
            if not (fields := tuple(pair for pair in fields if type(pair[1]) is Fork)):
                return points
            width = prod(sizes[level + 1 :])
            below = []
            for at in range(sizes[level]):
                part = (
                    _child(theirs, level, at)
                    if level < first_bit
                    else theirs >> at * width & (1 << width) - 1
                )
                below.append(walk(level + 1, part, tuple((n, _child(each, level, at)) for n, each in fields)))
            return diagrams.apply(operator.and_, points, union(below))

        # Under the same rules our legal points are legal there too, and all points are a smaller diagram.
        theirs = other.everything if (other.ck, other.waived) == (sweep.ck, sweep.waived) else other.alive
        return walk(0, theirs, tuple(enumerate(_innermost(other.config))))

    everything = pack(True)
    # Fields that the sweep does not vary go first, as most rows differ in one of those.
    order = sorted(range(len(own)), key=lambda field: -level_of(own[field]))
    rows = (list(_innermost(config)) for config in configs)
    repeated = union(narrowed(everything, ((field, row[field]) for field in order)) for row in rows)
    repeated = union([repeated, *map(shared_with, earlier)])
    return sweep.survivors - sweep.count(diagrams.apply(operator.and_, sweep.alive, repeated))


def _innermost(record: Any) -> Iterator[Any]:
    for value in record:
        yield from _innermost(value) if isinstance(value, tuple) else [value]


def _child(diagram: Diagram, level: int, at: int) -> Diagram:
    return diagram.children[at] if level_of(diagram) == level else diagram
