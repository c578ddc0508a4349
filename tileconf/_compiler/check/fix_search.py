"""Finds the nearest legal tunings of one refused row.

The search is best-first, by the number of changed fields and then by distance, and only changes a field
that a fault blames. Out of trials, it starts from a plain tuning and walks back towards the row.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from heapq import heappop, heappush
from itertools import chain, count, islice
from typing import Any, NamedTuple

from tileconf._ck.hardware import GpuTarget
from tileconf._compiler.check import judge
from tileconf._compiler.check.kernel import Kernel
from tileconf._ops.tuner import Option
from tileconf._rules.rule import Rule

Changes = dict[str, Any]

_TRIALS = 160
_STEPS_BACK = 12


class _Failure(NamedTuple):
    blamed: list[str]
    config: Any


@dataclass
class _Branch:
    """The untried values of one field, on top of some changes."""

    parent: "_Node"
    field: str
    options: Iterator[Option]
    hopeless: bool = False


class _Node(NamedTuple):
    changes: Changes
    distance: float
    config: Any
    expanded: set[str]


class FixSearch:
    def __init__(self, kernels: list[Kernel], *, may_add_warnings: bool) -> None:
        """`kernels` are those of one row. A fix never has to remove a warning."""
        first = kernels[0]
        self.op = first._op
        self.tuner = first._op.tuner
        self.values = first._row.values
        self.ck = first._ck
        self.targets = list(dict.fromkeys(judge.STAND_INS[target] for target in self._all_targets(kernels)))
        found = [(kernel, finding) for kernel in kernels for finding in kernel._findings]
        rules = self.op.rules.rules.values()
        excusable = rules if may_add_warnings else [finding.rule for _, finding in found]
        tolerated = first._waived | {rule.code for rule in excusable if rule.warning}
        self.rules = [rule for rule in rules if rule.code not in tolerated]
        kernel, finding = next((k, f) for k, f in found if f.rule.code not in tolerated)
        self.original = kernel._config._replace(ck=finding.revision)
        self.tuning = self.tuner.tuning(self.original)
        self.blamed = finding.fault.fields.split()
        self.suspect_rules: list[Rule] = [finding.rule]
        self.targets.sort(key=lambda target: target != judge.STAND_INS[self.original.target])

    def _all_targets(self, kernels: list[Kernel]) -> Iterator[GpuTarget]:
        """Those that `--targets` left out too, unless the CK revision lacks them."""
        judged = {kernel._config.target for kernel in kernels}
        for target in self.values["targets"]:
            revisions = judge.revisions_of(self.op, next(self.op.configs(self.values, target)), self.ck)
            if target in judged or self.op.revision_has(revisions[0]):
                yield target

    def legal_changes(self) -> Iterator[Changes]:
        trimmed = (each for each in self.tuner.trimmings(self.values) if self._first_failure(each) is None)
        return chain(trimmed, self._nearest_first(), self._from_plain_tunings())

    def _nearest_first(self) -> Iterator[Changes]:
        heap: list[tuple[int, float, int, Any, _Branch]] = []
        ticket = count()
        seen: set[frozenset[tuple[str, Any]]] = set()

        def advance(branch: _Branch) -> None:
            for distance, value in branch.options:
                if value != self.tuning[branch.field]:
                    parent = branch.parent
                    heappush(
                        heap, (len(parent.changes), parent.distance + distance, next(ticket), value, branch)
                    )
                    return

        def expand(node: _Node, blamed: Iterable[str]) -> None:
            for field in blamed:
                if field in self.tuning and field not in node.expanded:
                    node.expanded.add(field)
                    advance(_Branch(node, field, iter(self.tuner.options(field, node.config, self.original))))

        expand(_Node({}, 0, self.original, set()), self.blamed)
        while heap and len(seen) < _TRIALS:
            _, distance, _, value, branch = heappop(heap)
            if branch.hopeless:
                continue
            advance(branch)
            changes = {**branch.parent.changes, branch.field: value}
            if (key := frozenset(changes.items())) in seen:
                continue
            seen.add(key)
            failure = self._first_failure(changes)
            if failure is None:
                yield changes
            elif branch.field == self.tuner.dependent:
                expand(branch.parent, failure.blamed)
                if branch.field not in failure.blamed:
                    branch.hopeless = True
            else:
                expand(_Node(changes, distance, failure.config, set(changes)), failure.blamed)

    def _from_plain_tunings(self) -> Iterator[Changes]:
        for changes in self.tuner.plain_tunings(self.values, self.original):
            if self._first_failure(changes) is None:
                yield self._walk_back(changes)

    def _walk_back(self, changes: Changes) -> Changes:
        """Gives up each change that is not needed, then brings the others nearer to what was written."""
        for name in [name for name in changes if self.values.get(name, object()) == changes[name]]:
            del changes[name]
        while True:
            before = len(changes)
            for names in (*self.tuner.groups, *((name,) for name in changes)):
                fewer = {name: value for name, value in changes.items() if name not in names}
                if len(fewer) < len(changes) and self._first_failure(fewer) is None:
                    changes = fewer
            if len(changes) == before:
                break
        for name in changes:
            config = next(self.op.configs({**self.values, **changes}, self.original.target))
            for _, value in islice(self.tuner.options(name, config, self.original), _STEPS_BACK):
                if value == changes[name]:
                    break
                if value != self.tuning[name] and self._first_failure({**changes, name: value}) is None:
                    changes = {**changes, name: value}
                    break
        return changes

    def _first_failure(self, changes: Changes) -> _Failure | None:
        values = {**self.values, **changes}
        configs = []
        # Most trials fail for a reason that has come up before, so those rules go first.
        for target in self.targets:
            for unrevised in self.op.configs(values, target):
                for config in judge.revisions_of(self.op, unrevised, self.ck):
                    for rule in self.suspect_rules:
                        if fault := rule.test(config):
                            return _Failure(fault.fields.split(), config)
                    configs.append(config)
        for config in configs:
            for rule in self.rules:
                if fault := rule.test(config):
                    self.suspect_rules.append(rule)
                    self.suspect_rules.sort(key=self.rules.index)
                    return _Failure(fault.fields.split(), config)
        return None
