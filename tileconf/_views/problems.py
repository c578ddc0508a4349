"""Answers many problems from the same tables, each without trying every row."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any, Literal

from tileconf._base.box_masks import BoxMasks
from tileconf._base.boxes import Bounds, Extent
from tileconf._base.diagnostics import listing
from tileconf._base.readers import Invalid
from tileconf._ck.hardware import GpuTarget
from tileconf._compiler.check.kernel import Kernel
from tileconf._compiler.check.tables import Table
from tileconf._ops.op import Op, Values
from tileconf._views.lookup import Answer, Dispatch, NoProblemError, nearest_refusal, read_problem

Status = Literal["tuned", "general", "none"]

_ANY = Bounds()


class _IndexedDispatch(Dispatch):
    """Passes over the rows whose `when` turns the problem away, so its answers do not list them as losers."""

    def __init__(self, table: Table, target: GpuTarget) -> None:
        super().__init__(table, target)
        self._indexes: dict[Hashable, BoxMasks] = {}

    def tried(self, key: Hashable, asked: Values) -> Iterable[Kernel]:
        op, entries = self.table.op, self.by_key.get(key, [])
        if not entries:
            return
        if key not in self._indexes:
            boxes = [tuple(Extent(*each._when.get(name, _ANY)) for name in op.conditions) for each in entries]
            self._indexes[key] = BoxMasks(boxes)
        values = op.lookup.conditions(asked)
        point = tuple(values[name] for name in op.conditions)
        left = self._indexes[key].holding_point(point, (1 << len(entries)) - 1)
        while left:  # The first mostly wins, so the others are not worked out ahead.
            yield entries[(left & -left).bit_length() - 1]
            left &= left - 1

    def why_not(self, entry: Kernel, asked: Values) -> str | None:
        op, values = self.table.op, self.table.op.lookup.conditions(asked)
        is_admitted = all(low <= values[name] <= high for name, (low, high) in entry._when.items())
        if is_admitted and all(op.surely_runs(config, asked) for config in entry._revisions):
            return None
        return super().why_not(entry, asked)


class Answerer:
    def __init__(self, tables: Sequence[Table], flags: Mapping[str, str]) -> None:
        """`flags` give what a problem's own columns do not."""
        self._tables = tables
        self._flags = flags
        self._firsts: dict[Hashable, Values] = {}
        self._dispatches: dict[tuple[int, GpuTarget], _IndexedDispatch] = {}

    def answer(self, target: GpuTarget, columns: Mapping[str, str]) -> Answer:
        """From the first table that takes the problem, of those nearest to being meant."""
        problems: dict[Op[Any], Values] = {}
        refusals = []
        for op in dict.fromkeys(table.op for table in self._tables):
            try:
                problems[op] = self._read(op, columns)
            except NoProblemError as refusal:
                refusals.append(refusal)
        if not problems:
            raise nearest_refusal(refusals)
        answers = []
        for number, table in enumerate(self._tables):
            if table.op in problems:
                if (number, target) not in self._dispatches:
                    self._dispatches[number, target] = _IndexedDispatch(table, target)
                dispatch, asked = self._dispatches[number, target], problems[table.op]
                lacks_key = dispatch.key(asked) not in dispatch.by_key
                found = dispatch.answer(asked)
                if lacks_key and found.keys:
                    found = found._replace(lack=f"{table.name} has only {listing(found.keys, 'and')}")
                unread = len(columns.keys() - table.op.lookup.options.keys())
                is_left = not found.winner or bool(found.lack)
                answers.append(((unread, lacks_key, table.is_pool, is_left), found))
        return min(answers, key=lambda each: each[0])[1]

    def _read(self, op: Op[Any], columns: Mapping[str, str]) -> Values:
        """Problems with the same columns differ only in those, so the flags are read for the first alone."""
        if first := self._firsts.get((op, *columns)):
            options = op.lookup.options
            with suppress(Invalid):  # `read_problem` says why.
                own = {
                    name: options[name].reader.read(text) for name, text in columns.items() if name in options
                }
                return {**first, **op.expand_shorthands(own)}
        return self._firsts.setdefault((op, *columns), read_problem(op, self._texts(op, columns)))

    def _texts(self, op: Op[Any], columns: Mapping[str, str]) -> dict[str, str]:
        """A column holds over a flag, also where it is a shorthand for that flag."""
        own = {name: text for name, text in columns.items() if name in op.lookup.options}
        meant = {each for name in own for each in op.shorthands.get(name, ())}
        return {**{name: text for name, text in self._flags.items() if name not in meant}, **own}


def status(found: Answer) -> Status:
    """A general row has no bounds, so nobody chose it for this shape."""
    if not found.winner or found.lack:
        return "none"
    is_bounded = any(bounds != _ANY for name, bounds in found.winner._when.items() if name != "cu_count")
    return "tuned" if is_bounded and not found.winner._is_fallback else "general"
