"""Finds the rows that could not be read, and as much of each one's dispatch key as can still be told."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from tileconf._base.nodes import Node
from tileconf._base.readers import ALTERNATIVES, Invalid
from tileconf._compiler.check.tables import Table
from tileconf._compiler.load.table_file import TableFile
from tileconf._ops.op import Op


class UnreadRow(NamedTuple):
    """A part of the key is None if it is itself missing or unreadable."""

    place: str
    targets: list[str] | None
    dtypes: list[str] | None
    shapes: list[str] | None


def unread_rows(table: Table) -> Iterator[UnreadRow]:
    for file in table.files:
        if not file.diagnostics:
            continue
        read = {row.number for row in file.rows + file.sweeps if row.well_formed}
        defaults = file.root.plain.get("defaults")
        inherited = {"targets": list(file.header.targets or ())} | _key_fields(table.op, defaults)
        for number, node in enumerate(_entries(file)):
            if number not in read:
                fields = inherited | _key_fields(table.op, node.plain)
                parts = (fields.get(name) for name in ("targets", "dtype", table.op.space.key_field))
                texts = (list(map(str, part)) if part else None for part in parts)
                yield UnreadRow(f"{file.path}:{node.span.line}", *texts)


def _entries(file: TableFile) -> Iterator[Node]:
    for node in filter(None, map(file.root.value.get, ("rows", "sweeps"))):
        if isinstance(node.plain, list):
            yield from node.value
        elif isinstance(node.plain, dict):
            yield node


def _key_fields(op: Op[Any], written: object) -> dict[str, Any]:
    """The values of each field that a mapping sets, or None where they cannot be read."""
    fields: dict[str, Any] = {}
    readers = op.fields.readers()
    for name, text in written.items() if isinstance(written, dict) else ():
        if name in readers:
            fields[name] = None
            with suppress(Invalid):
                value = readers[name].read(text)
                fields[name] = value if name in ALTERNATIVES else [value]
    return op.expand_shorthands(fields)
