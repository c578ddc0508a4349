"""Applies an op's rules to a sweep, in order. A point is dropped by the first rule that it breaks."""

import operator
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial, reduce
from itertools import compress, product
from math import prod
from typing import Any

from tileconf._ck.hardware import GpuTarget
from tileconf._ck.revisions import CkRevision
from tileconf._compiler.load.table_file import Row
from tileconf._compiler.sweep.space import Space
from tileconf._compiler.sweep.verdicts import REVISION, Points, Verdicts, revision_count
from tileconf._ops.op import Op
from tileconf._rules.diagram import UNLIMITED, Budget, Diagram, Fork, by_field
from tileconf._rules.rule import Rule

_FIRST_ALLOWANCE = 4_000_000
_SELECTORS = bytes.maketrans(b"01", b"\0\1")


class PrunedSweep:
    def __init__(self, op: Op[Any], row: Row, ck: CkRevision | None, budget: Budget) -> None:
        self.op = op
        self.row = row
        self.ck = ck
        self.waived = op.rules.waivable(row.values.get("allow", ()))
        self.space = Space(op, row.values, revision_count(ck), budget)
        self.diagrams = self.space.diagrams
        self.refused: dict[str, Points] = {}
        self.tolerated: dict[str, Points] = {}  # the survivors that break a warning or a waived rule
        self.alive = self._prune()
        self.survivors = self.count(self.alive)
        counts = {code: self.count(points) for code, points in self.refused.items()}
        self.dropped = dict(sorted(counts.items(), key=lambda pair: -pair[1]))

    def _prune(self) -> Points:
        diagrams, op = self.diagrams, self.op
        self.config, exists = self.space.configs()
        verdicts = Verdicts(op, self.ck, diagrams, self.space.first_bit, self.config)
        alive = self.everything = verdicts.pack(exists)
        self.size = self.count(alive)
        narrower = _Narrower(self)
        rules = list(op.rules.rules.values())
        tolerated = {rule.code: rule for rule in rules if rule.warning or rule.code in self.waived}
        for rule, breaking in _affordable_first(
            verdicts, [rule for rule in rules if rule.code not in tolerated]
        ):
            if breaking and (breaking := diagrams.apply(operator.and_, alive, breaking)):
                self.refused[rule.code] = breaking
                if not (alive := diagrams.apply(operator.xor, alive, breaking)):
                    return alive
                verdicts.config = narrower.narrowed(verdicts.config, alive)
        for rule in tolerated.values():
            if breaking := diagrams.apply(operator.and_, alive, verdicts.breaking(rule)):
                self.tolerated[rule.code] = breaking
        return alive

    def count(self, points: Points) -> int:
        tally = self.diagrams.tally(points, self.space.first_bit)
        total: int = sum(mask.bit_count() * paths for mask, paths in tally.items())
        return total // self.diagrams.sizes[REVISION]

    def runs(self, points: Points) -> Iterator[tuple[list[tuple[int, Any]], int]]:
        """The values of the upper axes, each time with the mask of the points that have them."""
        axes = self.space.axes
        for indexes, mask in self.diagrams.paths(points, self.space.first_bit, REVISION + 1):
            yield [(level, axes[level].values[index]) for level, index in enumerate(indexes, 1)], mask

    def configs_in(self, points: Points) -> Iterator[tuple[Row, Any]]:
        """Each with a row of its own, which the variants of one point share."""
        space, row = self.space, self.row
        levels = [level for level in space.axes if level >= space.first_bit]
        bits = list(product(product(*(space.axes[level].values for level in levels)), range(space.variants)))
        for upper, mask in self.runs(points):
            previous = None
            for lower, variant in compress(bits, selectors(mask)):
                if lower is not previous:
                    values = space.point([*upper, *zip(levels, lower, strict=True)])
                    point = Row(row.file, row.number, values, row.layers, row.well_formed)
                    configs, previous = space.configs_of(values), lower
                yield point, configs[variant]

    def targets_in(self, points: Points) -> list[GpuTarget]:
        diagrams, target = self.diagrams, self.space.variable("targets")
        pack = diagrams.packer(self.space.first_bit)
        return [
            each
            for each in (target.children if type(target) is Fork else [target])
            if diagrams.apply(operator.and_, points, pack(diagrams.apply(operator.eq, target, each)))
        ]

    def cells_of(
        self, names: Sequence[str]
    ) -> tuple[Callable[[Points], Diagram], Callable[[Any], list[Any]]]:
        """Two functions that sort points into cells, one for each combination of these fields' values.

        The first gives a diagram whose leaves are pairs of a key and a mask of points. The second gives, for
        such a key, the cell of each bit of the mask.
        """
        diagrams, first_bit = self.diagrams, self.space.first_bit
        diagrams.budget = Budget(UNLIMITED)
        cells: Diagram = ()
        for name in names:
            cells = diagrams.apply(_appended, cells, self.space.variable(name))
        # The lower axes are kept whole, as one value, since a set of points has them packed into bits.
        upper = diagrams.folder(first_bit, lambda lower: (lower,))(cells)
        return partial(diagrams.apply, _appended, upper), cache(
            lambda lower: diagrams.table(lower, first_bit)
        )

    def counts_by(self, *names: str) -> dict[tuple[Any, ...], Counter[str | None]]:
        """For each combination of these fields' values, the points by the rule that drops them, or None."""
        paired, table = self.cells_of(names)
        counts: dict[tuple[Any, ...], Counter[str | None]] = defaultdict(Counter)
        sets: dict[str | None, Points] = {None: self.alive, **self.refused}  # type: ignore[dict-item]
        for code, points in sets.items():
            for (lower, mask), paths in self.diagrams.tally(paired(points), self.space.first_bit).items():
                for cell, number in Counter(compress(table(lower), selectors(mask))).items():
                    counts[cell][code] += number * paths // self.diagrams.sizes[REVISION]
        return dict(counts)


def _affordable_first(verdicts: Verdicts, rules: list[Rule]) -> Iterator[tuple[Rule, Points]]:
    """In order, except that a very costly rule waits, with those `after` it, until others have pruned."""
    precondition, *rules = rules
    yield precondition, verdicts.breaking(precondition)
    allowance = _FIRST_ALLOWANCE
    while rules:
        waiting: dict[str, Rule] = {}
        for rule in rules:
            breaking = None
            if waiting.keys().isdisjoint(rule.after):
                with verdicts.diagrams.budget.given_up_after(allowance):
                    breaking = verdicts.breaking(rule)
            if breaking is None:
                waiting[rule.code] = rule
            else:
                yield rule, breaking
        rules, allowance = list(waiting.values()), 3 * allowance


def _appended(cell: tuple[Any, ...], value: Any) -> tuple[Any, ...]:
    return (*cell, value)


def selectors(mask: int) -> bytes:
    """The bits of a mask, lowest first, for `itertools.compress`."""
    return f"{mask:b}"[::-1].encode().translate(_SELECTORS)


class _Narrower:
    """Where no live point has some value of an axis, a live value takes its place, and so costs nothing."""

    def __init__(self, sweep: PrunedSweep) -> None:
        self.diagrams = sweep.diagrams
        self.first_bit = sweep.space.first_bit
        self.left = list(self.diagrams.sizes)

    def narrowed(self, config: Any, alive: Points) -> Any:
        sources = {}
        for level, live in self._live_indexes(alive).items():
            # What was worked out for the old values is lost, so a small gain is not worth it.
            if 2 * len(live) <= self.left[level]:
                self.left[level] = len(live)
                spare = min(live)
                sources[level] = [at if at in live else spare for at in range(self.diagrams.sizes[level])]
        return by_field(lambda each: self.diagrams.copying(each[0], sources), [config]) if sources else config

    def _live_indexes(self, alive: Points) -> dict[int, set[int]]:
        sizes = self.diagrams.sizes
        live: dict[int, set[int]] = {}
        reached = {alive}
        for level in range(REVISION + 1, self.first_bit):
            branches = [self.diagrams.children(each, level) for each in reached]
            live[level] = {at for children in branches for at in compress(range(sizes[level]), children)}
            reached = set(filter(None, set().union(*branches)))
        for level in range(self.first_bit, len(sizes)):
            mask, width = reduce(operator.or_, reached), prod(sizes[level + 1 :])
            blocks = [mask >> at * width & (1 << width) - 1 for at in range(sizes[level])]
            live[level], reached = set(compress(range(sizes[level]), blocks)), set(blocks)
        return live
