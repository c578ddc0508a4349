"""Finds the problems that a change to a table sends to another kernel, or to none."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from math import prod
from typing import Any, NamedTuple

from tileconf._base.boxes import Box, Cell, Extent, Sizes, overlap
from tileconf._compiler.check.dispatch import entries_by_key
from tileconf._compiler.check.kernel import Kernel
from tileconf._compiler.check.variants import Variants, taken
from tileconf._ops.op import Op
from tileconf._ops.space import Case, LaunchKind, Problem
from tileconf._views.diff.regions import Choice, Region, differences

Axes = Mapping[str, Extent]

_SWITCH = Extent(0, 1)


class Problems(NamedTuple):
    """Those of `case` and `bounds` that meet none of `exceptions`. An axis that adds nothing is left out."""

    case: Case
    bounds: Axes
    exceptions: list[Axes]
    example: Problem
    by_variants: bool = False  # Only `launch` treats them differently, and not `select`.


class Move(NamedTuple):
    target: str
    dtype: str
    key: str
    axes: Axes
    old: Kernel | None
    new: Kernel | None
    regions: list[Problems]  # at most one for each case, unless a side is None


class _Step(NamedTuple):
    """Of a selection. With no entry, it ends the search."""

    entry: Kernel | None
    box: Box


_Pair = tuple[Kernel | None, Kernel | None]
_Keys = dict[tuple[Any, ...], list[Kernel]]  # entries, by the sizes that their key holds


def moves(op: Op[Any], old: Sequence[Kernel], new: Sequence[Kernel]) -> Iterator[Move]:
    """A refused row takes no problem."""
    finder = _Finder(op, Variants(op, [*old, *new]))
    before, after = finder.selections(old), finder.selections(new)
    for selection in before | after:
        yield from finder.moves(before.get(selection, {}), after.get(selection, {}))


class _Finder:
    def __init__(self, op: Op[Any], variants: Variants) -> None:
        self._op = op
        self._variants = variants
        self._space = op.space
        self._regions: dict[Hashable, list[Region]] = {}  # Most targets and dtypes ask the same question.

    def selections(self, kernels: Sequence[Kernel]) -> dict[Hashable, _Keys]:
        """The keys between which one call of `select` chooses."""
        found: dict[Hashable, _Keys] = {}
        for entries in entries_by_key(kernels).values():
            if legal := [entry for entry in entries if entry.legal]:
                key = self._op.key(legal[0]._config)
                named = len(key) - len(self._space.rounded_up)
                found.setdefault((legal[0].target, key[:named]), {})[key[named:]] = legal
        return found

    def moves(self, old: _Keys, new: _Keys) -> Iterator[Move]:
        if self._written(old) == self._written(new):
            return
        sample = next(iter((old or new).values()))[0]
        axes = self._space.axes(sample._config)
        found: dict[_Pair, list[Problems]] = {}
        for case in self._space.cases:
            before, after = (list(self._steps(keys, axes, case)) for keys in (old, new))
            for pair, problems in self._changes(before, after, axes, case, sample):
                found.setdefault(pair, []).append(problems)
        if self._op.has_variants:
            for pair, problems in self._changes_of_launches(old, new, axes, sample, set(found)):
                found.setdefault(pair, []).append(problems)
        key = sample.dtype if self._space.rounded_up else self._op.describe_key(sample._config)
        for pair, regions in found.items():
            yield Move(sample.target, sample.dtype, key, axes, *pair, regions)

    def _written(self, keys: _Keys) -> dict[Hashable, list[object]]:
        return {
            sizes: [(e._config, e._ck, e._when, self._variants.features(e)) for e in entries]
            for sizes, entries in keys.items()
        }

    def _changes(
        self, before: list[_Step], after: list[_Step], axes: Axes, case: Case, sample: Kernel
    ) -> Iterator[tuple[_Pair, Problems]]:
        for region in self._differences(axes, before, after, case):
            pair = before[region.old].entry, after[region.new].entry
            example = self._example(region, axes, pair[0] or pair[1] or sample)
            if example is not None:
                exceptions = [_narrower(axes, box, region.box) for box in region.exceptions]
                bounds = _narrower(axes, region.box, tuple(axes.values()))
                yield pair, Problems(case, bounds, exceptions, {**example, **case})

    def _changes_of_launches(
        self, old: _Keys, new: _Keys, axes: Axes, sample: Kernel, by_shape: set[_Pair]
    ) -> Iterator[tuple[_Pair, Problems]]:
        """What the variants change besides. Of the kinds of launch that go one way, only the plainest."""
        variants = self._variants
        sides = [[entry for sizes in sorted(keys) for entry in keys[sizes]] for keys in (old, new)]
        rows = [[(variants.shape(entry, {}), variants.offer(entry)) for entry in side] for side in sides]
        selected = list(self._steps(new, axes, {}))
        told: dict[_Pair, list[LaunchKind]] = {}
        for kind in variants.kinds(sides[0] + sides[1]):
            before, after = (
                [*(_Step(side[place], box) for place, box in taken(offers, kind)), selected[-1]]
                for side, offers in zip(sides, rows, strict=True)
            )
            for pair, problems in self._changes(before, after, axes, dict(kind), sample):
                is_told = any(set(plainer) < set(kind) for plainer in told.get(pair, ()))
                is_news = pair not in by_shape or (
                    pair[1] is None and _has_row(selected, axes, problems.example)
                )
                if is_news and not is_told:
                    told.setdefault(pair, []).append(kind)
                    yield pair, problems._replace(by_variants=True)

    def _steps(self, keys: _Keys, axes: Axes, case: Case) -> Iterator[_Step]:
        for sizes in sorted(keys):
            for entry in keys[sizes]:
                if box := self._variants.shape(entry, case):
                    yield _Step(entry, box)
            if sizes:
                held = zip(self._space.rounded_up, sizes, strict=True)
                yield _Step(None, tuple({**axes, **{name: Extent(1, size) for name, size in held}}.values()))
        yield _Step(None, tuple(axes.values()))

    def _differences(self, axes: Axes, old: list[_Step], new: list[_Step], case: Case) -> list[Region]:
        numbers: dict[Hashable, int] = {}
        overridden = {name: case[name] for name in self._op.launch_fields if name in case}

        def choice(step: _Step) -> Choice:
            outcome = step.entry and self._op.lookup_entry(self._op.canonical(step.entry._config))
            if outcome and overridden:
                outcome = outcome._replace(**overridden)
            return Choice(numbers.setdefault(outcome, len(numbers)), step.box)

        question = tuple(map(choice, old)), tuple(map(choice, new))
        if (regions := self._regions.get(question)) is None:
            space = tuple(Sizes(*extent) for extent in axes.values())
            regions = self._regions[question] = list(differences(space, *question))
        return regions

    def _example(self, region: Region, axes: Axes, winner: Kernel) -> Problem | None:
        def rank(cell: Cell) -> tuple[int, int, Cell]:
            held = (own.high for name, own in zip(axes, cell, strict=True) if name in self._space.rounded_up)
            return -sum(held), prod([each.low + 1 for each in cell]), cell

        kernel = self._op.compiled(winner._config)
        for cell in sorted(region.cells, key=rank) if len(region.cells) > 1 else region.cells:
            if example := self._space.example(kernel, dict(zip(axes, cell, strict=True))):
                return example
        return None


def _has_row(steps: list[_Step], axes: Axes, problem: Mapping[str, Any]) -> bool:
    point = tuple(Extent(problem[name], problem[name]) for name in axes)
    return next(step for step in steps if overlap(step.box, point)).entry is not None


def _narrower(axes: Axes, box: Box, around: Box) -> Axes:
    return {name: own for name, own, other in zip(axes, box, around, strict=True) if own != other}


def is_switch(axis: Extent | None) -> bool:
    """Its values are false and true."""
    return axis == _SWITCH
