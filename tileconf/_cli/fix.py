"""`tileconf check --fix`: saves the fixed tables, or prints them as a patch, and says what changed."""

import errno
import os
import re
import sys
from argparse import Namespace
from collections.abc import Iterator, Sequence
from difflib import unified_diff
from functools import partial
from pathlib import Path

from tileconf._api import Tables
from tileconf._base.diagnostics import UsageError, counted, listing, printable
from tileconf._base.spelling import flow
from tileconf._cli import common, formats
from tileconf._cli.saving import save
from tileconf._compiler.check.tables import Report
from tileconf._compiler.fix.fixer import RowId, fix_tables, saved_text
from tileconf._compiler.load.discover import STANDARD_INPUT
from tileconf._compiler.load.table_file import Row, TableFile


class FixRun:
    """`report` is of the files as they now stand. It goes to `stream`, as a patch may take stdout."""

    def __init__(self, report: Report, arguments: Namespace) -> None:
        self._format = arguments.format
        self._is_preview = arguments.diff
        self._verb = "would fix" if self._is_preview else "fixed"

        def judge(files: Sequence[TableFile], targets: list[str] | None = arguments.targets) -> Report:
            return common.check_for(arguments, Tables(files), targets)

        on_all_targets = partial(judge, targets=None) if arguments.targets else None
        with common.lasting_objects():
            self._fixing = fix_tables(report, judge, on_all_targets, _named_files(report, arguments))
        self.report = report if self._is_preview else self._fixing.after
        self._old_rows, self._rows = _rows(report), _rows(self.report)
        self.stream = sys.stdout
        if not self._is_preview:
            self._save()
        elif self._format == "text":
            sys.stdout.buffer.write(self._patch().encode(errors="surrogateescape"))
            self.stream = sys.stderr
        sys.stdout.flush()

    def _save(self) -> None:
        changed = [(old, new) for old, new in self._fixing.changed_files() if old.path != STANDARD_INPUT]
        for old, _ in changed:
            if not os.path.isfile(old.path):
                raise UsageError(
                    f"{old.path} is not a regular file; pipe it to `check --fix -`, or add --diff"
                )
            if not os.access(old.path, os.W_OK):  # A rename would replace it all the same.
                raise UsageError(f"cannot write {old.path}: {os.strerror(errno.EACCES)}")
            if Path(old.path).read_bytes() != old.data:
                raise UsageError(f"{old.path} changed while it was being checked, so nothing was written")
        save({Path(new.path): new.data for _, new in changed})
        for file in self.report._files:
            if file.path == STANDARD_INPUT:
                sys.stdout.buffer.write(file.data)
                self.stream = sys.stderr

    def _patch(self) -> str:
        lines: list[str] = []
        for old, new in self._fixing.changed_files():
            name = printable(old.path)
            name += "\t" * (" " in name)  # `patch` would end the name at its first space.
            before, after = (re.findall(r".*\n|.+", saved_text(file)) for file in (old, new))
            lines += unified_diff(before, after, name, name)
        return "".join(
            line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines
        )

    def lines(self) -> Iterator[str]:
        for row, (codes, fix) in self._fixing.applied.items():
            changes = (
                f"{name}: {_written(self._old_rows[row], name)} -> {flow(fix[name], name)}" for name in fix
            )
            yield self._line(row, f"{self._verb} {listing(codes, 'and')}", ", ".join(changes))
        for row, reason in self._fixing.left.items():
            yield self._line(row, "not fixed", reason)

    def _line(self, row: RowId, title: str, message: str) -> str:
        file, line = row[0], self._rows[row].span.line
        if self._format == "github":
            return formats.annotation("notice", message, file=file, line=line, title=f"tileconf {title}")
        return formats.inert(f"{file}:{line}: {title}: {message}")

    def summary(self) -> Iterator[str]:
        if applied := self._fixing.applied:
            done = f"{counted(len(applied), 'row')} in {counted(len({file for file, _ in applied}), 'file')}"
            yield f"{self._verb} {done}; a fix is legal, and may not be fast, so benchmark it"
        kernels = (kernel for table in self._fixing.after._tables for kernel in table.listed)
        refused = {(kernel.file, kernel.row) for kernel in kernels if not kernel.legal}
        if hopeless := refused - self._fixing.left.keys():
            yield f"no fix was found for {counted(len(hopeless), 'row')}"

    def json_fields(self) -> dict[str, object]:
        def place(row: RowId) -> dict[str, object]:
            return {"file": row[0], "row": row[1], "line": self._rows[row].span.line}

        return {
            "fixed": [place(row) | each._asdict() for row, each in self._fixing.applied.items()],
            "not_fixed": [place(row) | {"reason": reason} for row, reason in self._fixing.left.items()],
            **({"diff": self._patch()} if self._is_preview else {}),
        }


def _named_files(report: Report, arguments: Namespace) -> set[str]:
    """Not those that --whole-tables adds: a hook may edit only the files that are staged."""
    paths = {file.path for file in report._files}
    if not arguments.whole_tables or not arguments.paths:
        return paths
    named = {Path(os.path.abspath(path)) for path in arguments.paths}
    places = {path: Path(os.path.abspath(path)) for path in paths}
    return {STANDARD_INPUT, *(path for path, place in places.items() if named & {place, *place.parents})}


def _rows(report: Report) -> dict[RowId, Row]:
    return {(file.path, row.number): row for file in report._files for row in file.rows}


def _written(row: Row, name: str) -> str:
    values = (layer.node.plain[name] for layer in row.layers if name in layer.node.plain)
    return flow(next(values, "(default)"))
