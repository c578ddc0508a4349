"""Finds the row of a table that takes a problem, and why each earlier row does not."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from operator import attrgetter
from typing import Any, NamedTuple

from tileconf._base.diagnostics import UsageError, listing
from tileconf._base.readers import Invalid
from tileconf._ck.hardware import GpuTarget
from tileconf._compiler.check.dispatch import entries_by_key
from tileconf._compiler.check.kernel import Kernel
from tileconf._compiler.check.tables import Table
from tileconf._compiler.check.variants import Variants
from tileconf._ops.lookup import Lookup
from tileconf._ops.op import Op, Values


class Answer(NamedTuple):
    table: Table
    winner: Kernel | None
    losers: list[tuple[Kernel, str]]  # each with its reason, in the order tried
    keys: list[str]  # those that the table has on the target
    settings: Mapping[str, int] = {}  # what `launch` passes to the winner, such as its split of K
    # Why `launch` fails, if no row has a variant that serves. The winner is then the row of `select`.
    lack: str | None = None


class NoProblemError(UsageError):
    """The flags are no problem for one op. The counts say how far they are from being one."""

    def __init__(self, message: str, *, foreign: int = 0, unreadable: int = 0) -> None:
        super().__init__(message)
        self.distance = foreign, unreadable


def flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def read_problem(op: Op[Any], texts: Mapping[str, str]) -> Values:
    """From the text of each flag that was given. Raises NoProblemError."""
    missing = listing(map(flag, names), "and") if (names := _missing(op, texts)) else ""
    if foreign := [flag(name) for name in texts if name not in op.lookup.options]:
        instead = f"; it needs {missing}" if missing else ""
        raise NoProblemError(f"{op.name} takes no {listing(foreign)}{instead}", foreign=len(foreign))
    asked = {}
    for name in sorted(texts, key=lambda name: name not in op.shorthands):
        try:
            asked[name] = op.lookup.options[name].reader.read(texts[name])
        except Invalid as error:
            raise NoProblemError(f"{flag(name)}: {error}", unreadable=1) from None
    if missing:
        raise NoProblemError(f"{op.name} also needs {missing}")
    return op.expand_shorthands(asked)


def _missing(op: Op[Any], texts: Mapping[str, str]) -> Sequence[str]:
    given = op.expand_shorthands(texts)
    missing = [name for name, option in op.lookup.options.items() if option.required and name not in given]
    return op.with_shorthands(missing)


def nearest_refusal(refusals: Sequence[NoProblemError]) -> UsageError:
    """Of the op that was most likely meant; or of each op for which only flags are missing."""
    incomplete = dict.fromkeys(str(each) for each in refusals if not any(each.distance))
    return UsageError("; or ".join(incomplete)) if incomplete else min(refusals, key=attrgetter("distance"))


class Dispatch:
    """A table's rows on one target, by key."""

    def __init__(self, table: Table, target: GpuTarget) -> None:
        op, self.table = table.op, table
        on_target = entries_by_key(kernel for kernel in table.kernels if kernel._config.target == target)
        self.by_key: dict[Any, list[Kernel]] = {op.key(each[0]._config): each for each in on_target.values()}
        self.keys = sorted(self.by_key)
        self._described = [op.describe_key(self.by_key[key][0]._config) for key in self.keys]
        self._variants = Variants(op, table.kernels)

    def key(self, asked: Values) -> Hashable:
        try:
            return self.table.op.lookup.key(asked, self.keys)
        except Invalid as error:
            raise NoProblemError(str(error)) from None

    def tried(self, key: Hashable, asked: Values) -> Iterable[Kernel]:
        return self.by_key.get(key, ())

    def why_not(self, entry: Kernel, asked: Values) -> str | None:
        return _why_not(self.table.op.lookup, entry, asked)

    def answer(self, asked: Values) -> Answer:
        table, lookup = self.table, self.table.op.lookup
        first_key = self.key(asked)
        losers: list[tuple[Kernel, str]] = []
        by_shape = None
        for key in (first_key, *lookup.later_keys(asked, self.keys)):
            for entry in self.tried(key, asked):
                if (reason := self.why_not(entry, asked)) is None:
                    lacks = {
                        kernel: lookup.lack(kernel._config, asked) for kernel in self._variants.of(entry)
                    }
                    if winner := next((kernel for kernel, lack in lacks.items() if lack is None), None):
                        return Answer(
                            table, winner, losers, self._described, lookup.settings(winner._config, asked)
                        )
                    reason = _describe_lacks(list(lacks.values()))
                    if by_shape is None and key == first_key:
                        by_shape = entry, reason
                losers.append((entry, reason))
        if by_shape is None:
            return Answer(table, None, losers, self._described)
        losers.remove(by_shape)
        return Answer(table, by_shape[0], losers, self._described, lack=by_shape[1])


def answer(table: Table, target: GpuTarget, asked: Values) -> Answer:
    return Dispatch(table, target).answer(asked)


def _describe_lacks(lacks: list[str | None]) -> str:
    """Each variant names the first thing that it lacks."""
    distinct = list(filter(None, dict.fromkeys(lacks)))
    return f"it has no variant for {listing(distinct, 'and')}{' at once' * (len(distinct) > 1)}"


def _why_not(lookup: Lookup[Any], entry: Kernel, asked: Values) -> str | None:
    values = lookup.conditions(asked)
    for name, bounds in entry._when.items():
        if not bounds.min <= values[name] <= bounds.max:
            return lookup.describe_condition(name, values[name], *bounds)
    faults = [(config.ck, fault) for config in entry._revisions if (fault := lookup.obstacle(config, asked))]
    if not faults:
        return None
    ck, fault = faults[0]
    return fault.message if len(faults) == len(entry._revisions) else f"{fault.message} (in CK {ck} only)"
