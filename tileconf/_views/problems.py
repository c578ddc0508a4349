"""Answers many problems from the same tables, each without trying every row."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any, Literal

from tileconf._base.box_masks import BoxMasks, bits
from tileconf._base.boxes import Bounds, Extent
from tileconf._ck.hardware import GpuTarget
from tileconf._compiler.check.kernel import Kernel
from tileconf._compiler.check.tables import Table
from tileconf._ops.op import Op, Values
from tileconf._views.lookup import Answer, Dispatch, NoProblemError, nearest_refusal, read_problem

Status = Literal["tuned", "general", "none"]


class _IndexedDispatch(Dispatch):
    """Passes over the rows whose `when` turns the problem away, so its answers do not list them as losers."""

    def __init__(self, table: Table, target: GpuTarget) -> None:
        super().__init__(table, target)
        self._indexes: dict[Hashable, BoxMasks] = {}

    def tried(self, key: Hashable, asked: Values) -> Iterable[Kernel]:
        op, entries = self.table.op, self.by_key.get(key, [])
        if not entries:
            return ()
        if key not in self._indexes:
            boxes = [
                tuple(Extent(*each._when.get(name, Bounds())) for name in op.conditions) for each in entries
            ]
            self._indexes[key] = BoxMasks(boxes)
        values = op.lookup.conditions(asked)
        point, everything = tuple(values[name] for name in op.conditions), (1 << len(entries)) - 1
        return map(entries.__getitem__, bits(self._indexes[key].holding_point(point, everything)))


class Answerer:
    def __init__(self, tables: Sequence[Table], flags: Mapping[str, str]) -> None:
        """`flags` give what a problem's own columns do not."""
        self._tables = tables
        self._flags = flags
        self._dispatches: dict[tuple[int, GpuTarget], _IndexedDispatch] = {}

    def answer(self, target: GpuTarget, columns: Mapping[str, str]) -> Answer:
        """From the first table that takes the problem, of those nearest to being meant."""
        problems: dict[Op[Any], Values] = {}
        refusals = []
        for op in dict.fromkeys(table.op for table in self._tables):
            try:
                problems[op] = read_problem(op, self._texts(op, columns))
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
                lacks_key = table.op.lookup.key(asked, dispatch.keys) not in dispatch.by_key
                found = dispatch.answer(asked)
                answers.append(((lacks_key, table.usage != "dispatch", status(found) == "none"), found))
        return min(answers, key=lambda each: each[0])[1]

    def _texts(self, op: Op[Any], columns: Mapping[str, str]) -> dict[str, str]:
        """A column holds over a flag, also where it is a shorthand for that flag."""
        own = {name: text for name, text in columns.items() if name in op.lookup.options}
        meant = {each for name in own for each in op.shorthands.get(name, ())}
        return {**{name: text for name, text in self._flags.items() if name not in meant}, **own}


def status(found: Answer) -> Status:
    """A general row has no bounds, so nobody chose it for this shape."""
    if not found.winner or found.lack:
        return "none"
    is_bounded = any(bounds != Bounds() for name, bounds in found.winner._when.items() if name != "cu_count")
    return "tuned" if is_bounded and not found.winner._is_fallback else "general"
