"""Groups files into tables by name, and reports files that disagree and namespaces that clash."""

from collections.abc import Collection, Iterable, Iterator
from typing import Any

from tileconf._base.diagnostics import Diagnostic, Kind
from tileconf._compiler.load.cpp_names import is_table_member
from tileconf._compiler.load.table_file import TableFile
from tileconf._ops.op import Op


class FileGroup:
    """The files with one name. The first says what the others must agree with."""

    def __init__(self, op: Op[Any], files: list[TableFile]) -> None:
        self.op = op
        self.files = files
        self.name = files[0].name
        self.usage = files[0].usage

    @property
    def is_pool(self) -> bool:
        """A tuner's candidates, of which none is tried before another."""
        return self.usage == "candidates"

    @property
    def namespace(self) -> str:
        named = (file.header.namespace for file in self.files)
        return next(filter(None, named), f"tileconf::{self.name}")


def group_files(files: Iterable[TableFile]) -> tuple[list[FileGroup], list[Diagnostic]]:
    """A file that disagrees with its table gets a group of its own, so that its rows are still checked."""
    groups: list[FileGroup] = []
    conflicts: list[Diagnostic] = []
    by_name: dict[str, FileGroup] = {}
    for file in files:
        if file.op is None:
            continue
        own = FileGroup(file.op, [file])
        # Header files are named after tables, and some file systems ignore case.
        table = by_name.setdefault(file.name.lower(), own)
        if table is own:
            groups.append(own)
        elif disagreement := _disagreement(table, own):
            key, expected = disagreement
            message = (
                f"{table.files[0].path} gives table {table.name} `{key}: {expected}`; agree, or rename one"
            )
            conflicts.append(_conflict(file, key, message))
            groups.append(own)
        else:
            table.files.append(file)
    return groups, [*conflicts, *_namespace_clashes(by_name.values())]


def _disagreement(table: FileGroup, newcomer: FileGroup) -> tuple[str, str] | None:
    both_named = newcomer.files[0].header.namespace and any(file.header.namespace for file in table.files)
    for key, expected, found in (
        ("name", table.name, newcomer.name),
        ("op", table.op.name, newcomer.op.name),
        ("usage", table.usage, newcomer.usage),
        ("namespace", table.namespace, newcomer.namespace if both_named else table.namespace),
    ):
        if found != expected:
            return key, expected
    return None


def _namespace_clashes(tables: Collection[FileGroup]) -> Iterator[Diagnostic]:
    by_namespace: dict[str, FileGroup] = {}
    for table in tables:
        if (other := by_namespace.setdefault(table.namespace, table)) is not table:
            message = (
                f"table {other.name} in {other.files[0].path} already has the namespace {table.namespace}"
            )
            yield _conflict(table.files[0], "namespace", message)
    for table in tables:
        parts = table.namespace.split("::")
        for depth, member in enumerate(parts):
            if (outer := by_namespace.get("::".join(parts[:depth]))) and is_table_member(member):
                message = f"{outer.namespace}::{member} is part of table {outer.name}"
                yield _conflict(table.files[0], "namespace", message)


def _conflict(file: TableFile, key: str, message: str) -> Diagnostic:
    return Diagnostic("table-conflict", Kind.TABLE, message, file.path, file.locate(key))
