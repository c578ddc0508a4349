"""Picks one dropped point for each tile of a sweep's map, and gives the rule's message with its figures."""

from collections.abc import Iterator, Sequence
from itertools import compress
from typing import Any

from tileconf._base.readers import ALTERNATIVES
from tileconf._base.spelling import pair
from tileconf._compiler.check.judge import revisions_of
from tileconf._compiler.sweep.pruned import PrunedSweep, selectors
from tileconf._compiler.sweep.verdicts import Points
from tileconf._ops.op import Op
from tileconf._rules.diagram import Diagram, Fork

_Indexes = tuple[int, ...]  # a point: its place along each level of the sweep's diagrams


def examples(sweep: PrunedSweep, code: str, names: Sequence[str]) -> dict[str, tuple[str, str]]:
    """For each combination of the named fields' values, the first point that the rule drops, and why."""
    space, rule = sweep.space, sweep.op.rules.rules[code]
    swept = dict.fromkeys(["targets", *(axis.fields[0] for axis in space.axes.values())])
    found = {}
    for cell, indexes in _first_points(sweep, names, sweep.refused[code]).items():
        values = space.point((level, axis.values[indexes[level]]) for level, axis in space.axes.items())
        config = space.configs_of(values)[indexes[-1]]
        if fault := next(filter(None, map(rule.test, revisions_of(sweep.op, config, sweep.ck))), None):
            point = ", ".join(_spelt(sweep.op, field, values[field]) for field in swept)
            found[" ".join(map(str, cell))] = point, fault.message
    return found


def _spelt(op: Op[Any], field: str, value: Any) -> str:
    return str(value[0]) if field in ALTERNATIVES else pair(field, op.tuner.spelling(field, value))


def _first_points(sweep: PrunedSweep, names: Sequence[str], points: Points) -> dict[Any, _Indexes]:
    """This visits each part of the diagram once, and so never enumerates the points."""
    paired, table = sweep.cells_of(names)
    first_bit = sweep.space.first_bit
    first: dict[Any, _Indexes] = {}
    for path, (lower, mask) in _distinct_leaves(paired(points), first_bit, (), set()):
        held = list(compress(zip(table(lower), range(mask.bit_length()), strict=False), selectors(mask)))
        for cell, bit in dict(reversed(held)).items():
            if cell not in first:
                first[cell] = (*path, *_digits(bit, sweep.diagrams.sizes[first_bit:]))
    return first


def _distinct_leaves(
    diagram: Diagram, depth: int, path: _Indexes, seen: set[Diagram]
) -> Iterator[tuple[_Indexes, Any]]:
    """Each with the first path to it. A level that makes no difference counts as 0."""
    if diagram in seen:
        return
    seen.add(diagram)
    if type(diagram) is not Fork:
        yield path + (0,) * (depth - len(path)), diagram
        return
    path += (0,) * (diagram.level - len(path))
    for index, child in enumerate(diagram.children):
        yield from _distinct_leaves(child, depth, (*path, index), seen)


def _digits(number: int, bases: Sequence[int]) -> list[int]:
    digits: list[int] = []
    for base in reversed(bases):
        number, digit = divmod(number, base)
        digits.insert(0, digit)
    return digits
