"""Writes one target's rows as the arrays of a lookup header.

A compiler takes a fifth of a millisecond over each config that is written out, so in a long array a row is a
call that picks its fields from short ones. Naming constants instead would take clang quadratic time.
"""

from itertools import groupby
from typing import Any, NamedTuple

from tileconf._compiler.check.kernel import Kernel
from tileconf._compiler.check.variants import Variants
from tileconf._compiler.emit.literals import row_fields, when_fields
from tileconf._compiler.emit.row_index import RowIndex, row_index
from tileconf._ops.fields import When
from tileconf._ops.op import Op
from tileconf._rules import cpp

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
    hashed: RowIndex | None
    picker: Picker | None = None


class VariantLists:
    """The features of each row's variants, in the order tried. Rows with the same ones share an array."""

    def __init__(self, variants: Variants) -> None:
        self._variants = variants
        self._names: dict[tuple[Any, ...], str] = {}

    def name_for(self, entry: Kernel) -> str | None:
        """None if the row has only the plainest variant."""
        features = self._variants.features(entry)
        if not features or features == (type(features[0])(),):
            return None
        return self._names.setdefault(features, f"variants_{len(self._names)}")

    def arrays(self) -> list[tuple[str, str, list[str]]]:
        return [
            (type(each[0]).__name__, name, list(map(cpp.literal, each))) for each, name in self._names.items()
        ]


def row_arrays(op: Op[Any], entries: list[Kernel], variants: VariantLists) -> RowArrays:
    kinds: dict[tuple[Any, ...], Kernel] = {}
    firsts = [kinds.setdefault((entry._config, entry._ck, entry._waived), entry) for entry in entries]
    fields = {
        entry: row_fields(op, op.lookup_entry(entry._config), ck=entry._ck, waived=entry._waived)
        for entry in kinds.values()
    }
    key_sizes = [len(list(key)) for _, key in groupby(op.key(entry._config) for entry in entries)]
    index = row_index(op, entries, firsts, key_sizes)
    described = index.described if index else ()
    conditions = [
        _condition(op, entry, {} if row in described else entry._when, variants)
        for row, entry in enumerate(entries)
    ]
    conditions = conditions if set(conditions) != {"{}"} else []
    if len(entries) <= _MOST_WRITTEN_OUT:
        return RowArrays([_braced(fields[first]) for first in firsts], conditions, key_sizes, index)

    pick = _by_whole_configs if _ROWS_PER_SHARED_CONFIG * len(kinds) <= len(entries) else _by_fields
    picker, arguments = pick(op, entries[0].target, fields)
    calls = [f"{entries[0].target}_row({arguments[first]})" for first in firsts]
    return RowArrays(calls, conditions, key_sizes, index, picker)


def _braced(fields: list[str]) -> str:
    return f"{{{', '.join(fields)}}}"


def _condition(op: Op[Any], entry: Kernel, when: When, variants: VariantLists) -> str:
    members = when_fields(op, when) if when else []
    if name := variants.name_for(entry):
        members.append(f".variants = {name}")
    return _braced(members + [".fallback = true"] * entry._is_fallback)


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
