"""Gathers the report's faults, each once with the fix for each of its rows, and the waivers."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from tileconf._base.diagnostics import Diagnostic, Kind, blanked, mistakes, targets_of
from tileconf._base.spelling import pair
from tileconf._compiler.check.tables import Report, Table
from tileconf._compiler.load.document import split_lines
from tileconf._compiler.load.table_file import TableFile
from tileconf._ops.op import Op
from tileconf._views.explain.table_codes import TABLE_CODES

_CONTEXT = 100  # characters of the source on each side of a fault

_CONSEQUENCES = {
    Kind.COMPILE: "The kernel would not compile.",
    Kind.WRONG_RESULT: "The kernel would compile, and compute wrong results.",
}


def fault_list(report: Report, titles: Mapping[Table, str]) -> list[dict[str, Any]]:
    """Errors first. A value in `defaults` that breaks many rows in one way is one fault, as in `check`."""
    tables = {file.path: title for table, title in titles.items() for file in table.files}
    at_fault = {each.file for each in report.diagnostics}
    files = {file.path: file for file in report._files if file.path in at_fault}
    sources = {path: split_lines(file.text) for path, file in files.items()}
    row_lines = report._row_lines
    faults = []
    for group in sorted(mistakes(report.diagnostics), key=lambda group: group[0].severity):
        first = group[0]
        op, source = files[first.file].op, sources[first.file]
        faults.append(
            {
                "table": tables.get(first.file),
                **{key: getattr(first, key) for key in ("severity", "code", "message")},
                **{key: getattr(first, key) for key in ("file", "line", "column")},
                "op": op and op.name,
                "targets": targets_of(group),
                "source": _excerpt(source[first.line - 1], first) if first.line <= len(source) else None,
                "rows": [
                    {"number": each.row, "line": row_lines[each.file, each.row], "fix": _fix(each)}
                    for each in group
                    if (each.file, each.row) in row_lines
                ],
            }
        )
    return faults


def _excerpt(line: str, fault: Diagnostic) -> list[str]:
    """The text before the value at fault, the value, and the text after it."""
    start = fault.column - 1
    end = start + min(fault._width, 2 * _CONTEXT)
    before = line[:start].lstrip() if start <= _CONTEXT else f"…{line[start - _CONTEXT : start]}"
    after = line[end:].rstrip() if len(line) <= end + _CONTEXT else f"{line[end : end + _CONTEXT]}…"
    return [blanked(part) for part in (before, line[start:end], after)]


def _fix(fault: Diagnostic) -> list[str]:
    return [pair(field, value) for field, value in (fault.fix or {}).items()]


def waiver_list(titles: Mapping[Table, str]) -> list[dict[str, Any]]:
    return [
        {"table": title, "op": table.op.name, **waiver}
        for table, title in titles.items()
        for file in table.files
        for waiver in _waivers(file)
    ]


def _waivers(file: TableFile) -> Iterator[dict[str, Any]]:
    """Each once, with the numbers of the rows and sweeps that it applies to."""
    assert file.op is not None
    users: dict[tuple[int, str, str], list[int]] = {}
    for row in file.rows + file.sweeps:
        for code, reason in row.values.get("allow", {}).items():
            if code in file.op.rules.rules:
                users.setdefault((row.locate(["allow"], code).line, code, reason), []).append(row.number)
    for (line, code, reason), numbers in users.items():
        yield {"file": file.path, "line": line, "code": code, "reason": reason, "rows": numbers}


def explanations(ops: Iterable[Op[Any]], codes: Iterable[str]) -> dict[str, list[str]]:
    """The paragraphs that say why each code is a fault. A rule's go by `op code`, the others by `code`."""
    wanted = sorted(set(codes))
    paragraphs = {code: [TABLE_CODES[code].text] for code in wanted if code in TABLE_CODES}
    for op in ops:
        for rule in filter(None, map(op.rules.rules.get, wanted)):
            consequence = (
                [_CONSEQUENCES[rule.kind]] if rule.kind in _CONSEQUENCES and not rule.warning else []
            )
            paragraphs[f"{op.name} {rule.code}"] = [*rule.reason.split("\n\n"), *consequence]
    return paragraphs
