"""One target's rows, as the arrays of a lookup header.

A compiler takes a fifth of a millisecond over each config that is written out, so in a long array a row is a
call that picks its fields from short ones. Naming constants instead would take clang quadratic time.
"""

from itertools import groupby
from typing import Any, NamedTuple

from tileconf._compiler.check.kernel import Kernel
from tileconf._compiler.emit.literals import config_fields, when_fields
from tileconf._ops.op import Op

_MOST_WRITTEN_OUT = 256
_ROWS_PER_SHARED_CONFIG = 8  # With fewer, sharing whole configs does not pay.


class Picker(NamedTuple):
    """The function that makes a row of a long array."""

    lists: list[tuple[str, str, list[str]]]  # type, name and values
    parameters: str
    returns: str
    result: str


class RowArrays(NamedTuple):
    configs: list[str]
    conditions: list[str]  # none if no row has any
    key_sizes: list[int]
    picker: Picker | None = None
    steps: tuple[str, ...] = ()  # what m, n and k must be multiples of
    step_of_row: tuple[int, ...] = ()


def row_arrays(op: Op[Any], entries: list[Kernel]) -> RowArrays:
    kinds: dict[tuple[Any, ...], Kernel] = {}
    firsts = [kinds.setdefault((entry._config, entry._ck, entry._waived), entry) for entry in entries]
    fields = {
        entry: config_fields(op, op.lookup_entry(entry._config), ck=entry._ck, waived=entry._waived)
        for entry in kinds.values()
    }
    conditions = [_condition(op, entry) for entry in entries]
    conditions = conditions if set(conditions) != {"{}"} else []
    key_sizes = [len(list(key)) for _, key in groupby(op.key(entry._config) for entry in entries)]
    if len(entries) <= _MOST_WRITTEN_OUT:
        return RowArrays([_braced(fields[first]) for first in firsts], conditions, key_sizes)

    pick = _by_whole_configs if _ROWS_PER_SHARED_CONFIG * len(kinds) <= len(entries) else _by_fields
    picker, arguments = pick(op, entries[0].target, fields)
    calls = [f"{entries[0].target}_row({arguments[first]})" for first in firsts]
    if op.axes[:3] != ("m", "n", "k"):
        return RowArrays(calls, conditions, key_sizes, picker)
    steps: dict[tuple[int, ...], int] = {}
    step_of = {entry: steps.setdefault(_steps(op, entry), len(steps)) for entry in fields}
    spelt = tuple(_braced(list(map(str, each))) for each in steps)
    return RowArrays(calls, conditions, key_sizes, picker, spelt, tuple(map(step_of.__getitem__, firsts)))


def _braced(fields: list[str]) -> str:
    return f"{{{', '.join(fields)}}}"


def _condition(op: Op[Any], entry: Kernel) -> str:
    bounds = when_fields(op, entry._when) if entry._when else []
    return _braced(bounds + [".fallback = true"] * entry._is_fallback)


def _steps(op: Op[Any], entry: Kernel) -> tuple[int, ...]:
    """A problem must suit each revision, so any one of them gives steps that it cannot do without."""
    m, n, k, *_ = op.reach(entry._revisions[0], {})
    return m.step, n.step, k.step


def _by_whole_configs(
    op: Op[Any], target: str, fields: dict[Kernel, list[str]]
) -> tuple[Picker, dict[Kernel, str]]:
    name = f"{target}_configs"
    lists = [(op.cpp.config, name, list(map(_braced, fields.values())))]
    picker = Picker(lists, "int index", f"const {op.cpp.config}&", f"{name}[index]")
    return picker, {entry: str(index) for index, entry in enumerate(fields)}


def _by_fields(op: Op[Any], target: str, fields: dict[Kernel, list[str]]) -> tuple[Picker, dict[Kernel, str]]:
    config = op.cpp.config
    names = list(next(iter(fields))._config._fields)
    names.insert(names.index("ck") + 1, "allow")
    parts = {text: text[1:].split(" = ", 1) for text in set().union(*fields.values())}
    rows = [dict(map(parts.__getitem__, each)) for each in fields.values()]
    lists = []
    members = []
    arguments: dict[tuple[str, ...], str] = {}  # Fields that change together share one.
    for name in names:
        column = [row.get(name) for row in rows]
        indexes = {value: str(index) for index, value in enumerate(dict.fromkeys(column))}
        if len(indexes) > 1:
            argument = arguments.setdefault(tuple(map(indexes.__getitem__, column)), f"{name}_at")
            values = [value or f"{config}{{}}.{name}" for value in indexes]
            lists.append((f"decltype({config}::{name})", f"{target}_{name}_values", values))
            members.append(f".{name} = {target}_{name}_values[{argument}]")
        elif column[0]:
            members.append(f".{name} = {column[0]}")
    picker = Picker(lists, ", ".join(f"int {name}" for name in arguments.values()), config, _braced(members))
    calls = map(", ".join, zip(*arguments, strict=True)) if arguments else [""] * len(rows)
    return picker, dict(zip(fields, calls, strict=True))
