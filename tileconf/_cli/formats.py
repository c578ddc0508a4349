"""A report as text, as JSON and as GitHub annotations."""

import json
import os
from collections.abc import Mapping
from typing import TextIO

from tileconf._base.diagnostics import Diagnostic, counted, listing
from tileconf._base.spelling import pair
from tileconf._compiler.check.tables import Report
from tileconf._compiler.load.document import split_lines

_KERNEL_KEYS = (
    "file",
    "row",
    "table",
    "op",
    "target",
    "dtype",
    "name",
    "id",
    "legal",
    "lds_bytes",
    "block_size",
)
_DIAGNOSTIC_KEYS = ("code", "severity", "kind", "file", "row", "line", "column", "targets", "message", "fix")
_COLOURS = {"error": "1;31", "warning": "1;33"}
_WIDEST_SOURCE = 160


def as_json(report: Report) -> str:
    return json.dumps(
        {
            "kernels": [{key: getattr(kernel, key) for key in _KERNEL_KEYS} for kernel in report.kernels],
            "diagnostics": [
                {key: getattr(each, key) for key in _DIAGNOSTIC_KEYS} for each in report.diagnostics
            ],
            "sweeps": [
                {
                    "file": sweep.row.file.path,
                    "row": sweep.row.number,
                    "line": sweep.row.span.line,
                    "points": sweep.size,
                    "survivors": sweep.survivors,
                    "dropped": sweep.dropped,
                }
                for sweep in report._sweeps
            ],
        }
    )


def summary(report: Report) -> str:
    severities = [group[0].severity for group in _mistakes(report)]
    faults = [counted(count, name) for name in ("error", "warning") if (count := severities.count(name))]
    kernels = sum(table.kernel_count for table in report._tables)
    checked = f"{counted(kernels, 'kernel')} in {counted(len(report._files), 'file')}"
    return f"{checked}: {', '.join(faults) or 'no faults'}"


def print_sweeps(report: Report, stream: TextIO) -> None:
    for sweep in report._sweeps:
        width = len(str(sweep.size))
        lines = [f"{sweep.row.file.path}:{sweep.row.span.line}: sweep of {counted(sweep.size, 'point')}"]
        lines += [f"  {count:>{width}} dropped by {code}" for code, count in sweep.dropped.items()]
        print(*lines, f"  {sweep.survivors:>{width}} legal", sep="\n", file=stream)


def print_diagnostics(report: Report, stream: TextIO) -> None:
    if not report.diagnostics:
        return
    colour = stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    sources = {file.path: split_lines(file.text) for file in report._files if file.text}
    rows = {file.path: {row.number: row for row in file.rows + file.sweeps} for file in report._files}
    for group in _mistakes(report):
        first = group[0]
        label = f"{first.severity}[{first.code}]"
        lines = [f"{first.file}:{first.line}:{first.column}: {_paint(label, first, colour)}: {first.message}"]
        source = sources.get(first.file, ())
        if first.line <= len(source):
            text, underline = _excerpt(source[first.line - 1], first)
            lines += [f"{first.line:>5} | {text}", f"      | {_paint(underline, first, colour)}"]
        if targets := dict.fromkeys(target for each in group for target in each.targets):
            lines.append(f"      = on {', '.join(targets)}")
        for each in group:
            row = rows[each.file].get(each.row) if each.row is not None else None
            row_line = row.span.line if row else None
            elsewhere = row_line is not None and (len(group) > 1 or row_line > each.line)
            if each.fix:
                lines.append(
                    f"      = fix{f' for the row on line {row_line}' if elsewhere else ''}: {_fix(each.fix)}"
                )
            elif elsewhere:
                lines.append(f"      = in the row on line {row_line}")
        print("\n".join(lines), file=stream)


def print_annotations(report: Report) -> None:
    for each in report.diagnostics:
        properties = {
            "file": each.file,
            "line": each.line,
            "col": each.column,
            "title": f"tileconf {each.code}",
        }
        place = ",".join(
            f"{key}={_escaped(str(value)).replace(':', '%3A').replace(',', '%2C')}"
            for key, value in properties.items()
        )
        notes = [each.message]
        if each.targets:
            notes.append(f"On {listing(each.targets, 'and')}.")
        if each.fix:
            notes.append(f"Fix: {_fix(each.fix)}")
        message = _escaped("\n".join(notes))
        print(f"::{each.severity} {place}::{message}")


def _mistakes(report: Report) -> list[list[Diagnostic]]:
    """One value in `defaults` may break several rows in the same way."""
    groups: dict[object, list[Diagnostic]] = {}
    for each in report.diagnostics:
        groups.setdefault((each.file, each.line, each.column, each.code, each.message), []).append(each)
    return list(groups.values())


def _excerpt(line: str, diagnostic: Diagnostic) -> tuple[str, str]:
    from unicodedata import east_asian_width

    column = diagnostic.column - 1
    start = max(0, column - _WIDEST_SOURCE // 2) if len(line) > _WIDEST_SOURCE else 0
    shown = "".join(c if c.isprintable() else " " for c in line[start : start + _WIDEST_SOURCE]).rstrip()
    indent = sum(2 if east_asian_width(c) in "WF" else 1 for c in line[start:column])
    return shown, " " * indent + "^" * max(1, min(diagnostic._width, len(shown) - (column - start)))


def _fix(fix: Mapping[str, object]) -> str:
    return ", ".join(pair(key, value) for key, value in fix.items())


def _paint(text: str, diagnostic: Diagnostic, colour: bool) -> str:
    return f"\x1b[{_COLOURS[diagnostic.severity]}m{text}\x1b[0m" if colour else text


def _escaped(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")
