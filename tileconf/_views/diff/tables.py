"""Pairs the tables before and after a change, and compares each pair."""

from collections.abc import Iterator
from typing import NamedTuple

from tileconf._compiler.check.tables import Report, Table
from tileconf._views.diff.kernels import KernelChange, kernel_changes
from tileconf._views.diff.moves import Move, moves

_SETTINGS = ("name", "usage", "namespace")


class TableChange(NamedTuple):
    name: str
    op: str
    kind: str  # added, removed or changed
    settings: dict[str, tuple[str, str]]  # before and after
    kernels: list[KernelChange]
    moves: list[Move]


def compare(old: Report, new: Report) -> list[TableChange]:
    """Only the tables that differ."""
    changes = (_compare(*pair) for pair in _pairs(old._tables, new._tables))
    return [change for change in changes if change.settings or change.kernels or change.moves]


def _pairs(old: list[Table], new: list[Table]) -> Iterator[tuple[Table | None, Table | None]]:
    """By name. If that leaves one table of an op on each side, it was renamed."""
    before, after = ({(table.name, table.op.name): table for table in side} for side in (old, new))
    gone = [table for key, table in before.items() if key not in after]
    come = [table for key, table in after.items() if key not in before]
    for key, table in after.items():
        earlier = before.get(key)
        if earlier is None:
            removed, added = ([each for each in side if each.op is table.op] for side in (gone, come))
            if len(removed) == len(added) == 1:
                earlier = removed[0]
                gone.remove(earlier)
        yield earlier, table
    yield from ((table, None) for table in gone)


def _compare(old: Table | None, new: Table | None) -> TableChange:
    sides = [table for table in (old, new) if table]
    before, after = (table.kernels if table else [] for table in (old, new))
    settings = {name: (getattr(sides[0], name), getattr(sides[-1], name)) for name in _SETTINGS}
    op = sides[-1].op
    dispatches = not all(table.is_pool for table in sides)
    return TableChange(
        sides[-1].name,
        op.name,
        "added" if old is None else "removed" if new is None else "changed",
        {name: values for name, values in settings.items() if values[0] != values[1]},
        kernel_changes(before, after),
        list(moves(op, before, after)) if dispatches else [],
    )
