"""Applies fixes in rounds, and keeps an edit only if the table, checked again, has no new error.

Each row's fix is found with the other refused rows as they are written, so two fixes may collide. The later
one is then held back, and the next round looks for another with the first in place.
"""

import codecs
import json
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from tileconf._base.diagnostics import Diagnostic, Kind
from tileconf._base.spelling import flow
from tileconf._compiler.check.tables import Report
from tileconf._compiler.fix.edits import Fix, TableText
from tileconf._compiler.load import document
from tileconf._compiler.load.table_file import TableFile

RowId = tuple[str, int]  # a file, and a row's number in it
Check = Callable[[Sequence[TableFile]], Report]

_MOST_TRIALS = 64  # in one round; each reads the tables again
_UNSAFE = "the row is written in a form that cannot be edited safely; apply the fix by hand"


class Applied(NamedTuple):
    codes: list[str]  # of the errors that it mends
    fix: Fix


_Batch = dict[RowId, Applied]


class Fixing(NamedTuple):
    before: Report
    after: Report
    applied: dict[RowId, Applied]
    left: dict[RowId, str]  # why a fix that was found was not applied

    def changed_files(self) -> list[tuple[TableFile, TableFile]]:
        pairs = zip(self.before._files, self.after._files, strict=True)
        return [(old, new) for old, new in pairs if old is not new]


def fix_tables(report: Report, check: Check, check_whole: Check | None, editable: Collection[str]) -> Fixing:
    """`check` made `report`. If it leaves targets out, `check_whole` does not: a fix must not harm those."""
    fixer = _Fixer(report, check, check_whole, editable)
    fixer.apply_all()
    # A row that lost a collision may have had only that fix, and the winner several.
    if losers := fixer.collided - fixer.applied.keys():
        other = _Fixer(report, check, check_whole, editable)
        other.apply_some(only=losers)
        other.apply_all()
        fixer = max(fixer, other, key=lambda each: len(each.applied))
    # The reason may be that of an earlier round, if no other fix was found since.
    left = {row: reason for row, reason in sorted(fixer.left.items()) if row not in fixer.applied}
    return Fixing(report, fixer.report, dict(sorted(fixer.applied.items())), left)


class _Fixer:
    def __init__(
        self, report: Report, check: Check, check_whole: Check | None, editable: Collection[str]
    ) -> None:
        self.report = report
        self.applied: dict[RowId, Applied] = {}
        self.left: dict[RowId, str] = {}
        self.collided: set[RowId] = set()
        self._check = check
        self._check_whole = check_whole
        self._editable = editable
        self._errors = _errors(check_whole(report._files) if check_whole else report)
        self._editor = cache(_Editor)

    def apply_all(self) -> None:
        while self.apply_some():
            pass

    def apply_some(self, only: Collection[RowId] = ()) -> bool:
        """One round: it tries all the fixes together, then ever fewer, and keeps the first set that holds."""
        offers = {row: each for row, each in self._offers().items() if not only or row in only}
        batches = [offers] if offers else []
        for _ in range(_MOST_TRIALS):
            if not batches:
                break
            batch = batches.pop()
            files = self._edited(batch)
            harm = self._keep_if_harmless(files, batch) if files else []
            if files and not harm:
                return True
            batches += self._retries(batch, harm)
        self.left = dict.fromkeys(offers, _UNSAFE) | self.left
        return False

    def _edited(self, batch: _Batch) -> list[TableFile] | None:
        fixes: dict[str, dict[int, Fix]] = {}
        for (path, number), offer in batch.items():
            fixes.setdefault(path, {})[number] = offer.fix
        files = []
        for file in self.report._files:
            if not (edited := self._editor(file).edited(fixes[file.path]) if file.path in fixes else file):
                return None
            files.append(edited)
        return files

    def _keep_if_harmless(self, files: list[TableFile], batch: _Batch) -> list[Diagnostic]:
        """Returns the harm: errors that are new, and refusals of the rows that were to be fixed."""
        report = self._check(files)
        errors = _errors(self._check_whole(files) if self._check_whole else report)
        harm = [each for key, each in errors.items() if key not in self._errors]
        harm += (
            each for each in _errors(report).values() if _is_refusal(each) and (each.file, each.row) in batch
        )
        if not harm:
            self.report, self._errors = report, errors
            self.applied |= batch
        return harm

    def _offers(self) -> _Batch:
        errors = [each for each in self.report.diagnostics if each.severity == "error"]
        # A misspelt waiver may stand in `defaults`, and is reported for only one of its rows.
        unread = {
            (each.file, None if each.code == "unknown-rule" else each.row)
            for each in errors
            if each.kind == Kind.INPUT
        }
        offers: _Batch = {}
        for each in errors:
            if each.row is None or not each.fix:
                continue
            row = each.file, each.row
            if each.file not in self._editable:
                self.left[row] = "the file was read only as part of a table; name it to have it fixed"
            elif row in unread or (each.file, None) in unread:
                self.left[row] = (
                    "the file has an input error that may change what this row means; mend that first"
                )
            else:
                offers.setdefault(row, Applied([], each.fix)).codes.append(each.code)
        return offers

    def _retries(self, batch: _Batch, harm: list[Diagnostic]) -> list[_Batch]:
        """Notes why rows failed, and gives the smaller batches to try instead. The last goes first."""
        rows = list(batch)
        blamed = {rows[0] if len(rows) == 1 else (each.file, each.row): each for each in harm}
        harmed = [row for row in rows if row in blamed]
        for row in harmed:
            error = blamed[row]
            outcome = f"{error.code} at {error.file}:{error.line}: {error.message}"
            self.left[row] = f"{flow(batch[row].fix)} would give {outcome}"
        self.collided.update(harmed)
        if 0 < len(harmed) < len(rows):
            parts = [harmed, [row for row in rows if row not in blamed]]
        else:
            parts = [rows[len(rows) // 2 :], rows[: len(rows) // 2]] if len(rows) > 1 else []
        return [{row: batch[row] for row in part} for part in parts]


def _errors(report: Report) -> dict[tuple[str, int | None, str], Diagnostic]:
    return {(each.file, each.row, each.code): each for each in report.diagnostics if each.severity == "error"}


def _is_refusal(error: Diagnostic) -> bool:
    return error.kind not in (Kind.TABLE, Kind.INPUT)


class _Editor:
    """Edits one file, and proves that the result differs in the fixed fields and in nothing else."""

    def __init__(self, file: TableFile) -> None:
        self._file = file
        self._codec = _codec(file.data)
        self._text = TableText(saved_text(file))

    def edited(self, fixes: Mapping[int, Fix]) -> TableFile | None:
        file = TableFile(self._file.path, self._text.with_fixes(fixes).encode(self._codec))
        if file.op is None or _without(file, fixes) != _without(self._file, fixes):
            return None
        rows = {row.number: row.values for row in file.rows}
        for number, fix in fixes.items():
            meant = file.op.fields.read(document.parse(json.dumps(fix))[0].plain).written()
            if any(rows.get(number, {}).get(name) != value for name, value in meant.items()):
                return None
        return file


def _without(file: TableFile, fixes: Mapping[int, Fix]) -> object:
    """The document, with aliases and merges resolved, less the fields that these fixes set."""
    top = dict(file.root.plain)
    rows = top.pop("rows", None)
    rows = list(rows) if isinstance(rows, list) else [rows]
    for number, row in enumerate(rows):
        if number in fixes and isinstance(row, dict):
            rows[number] = {name: value for name, value in row.items() if name not in fixes[number]}
    return [top, rows]


def saved_text(file: TableFile) -> str:
    """With its byte order mark and its line ends."""
    return file.data.decode(_codec(file.data))


def _codec(data: bytes) -> str:
    """One that takes a byte order mark for a character, and so writes back the bytes that it read."""
    codec = json.detect_encoding(data).removesuffix("-sig")
    if codec in ("utf-16", "utf-32"):
        return codec + ("-be" if data.startswith((codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)) else "-le")
    return codec
