"""Prints what `check` found as text, as JSON and as GitHub annotations."""

import os
import re
from collections.abc import Iterator, Mapping
from typing import Any, TextIO

from tileconf._base.diagnostics import Diagnostic, blanked, counted, listing, mistakes, printable, targets_of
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


def json_fields(report: Report) -> dict[str, Any]:
    return {
        "kernels": [{key: getattr(kernel, key) for key in _KERNEL_KEYS} for kernel in report.kernels],
        "diagnostics": [{key: getattr(each, key) for key in _DIAGNOSTIC_KEYS} for each in report.diagnostics],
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


def summary(report: Report) -> str:
    severities = [group[0].severity for group in mistakes(report.diagnostics)]
    faults = [counted(count, name) for name in ("error", "warning") if (count := severities.count(name))]
    kernels = sum(table.kernel_count for table in report._tables)
    checked = f"{counted(kernels, 'kernel')} in {counted(len(report._files), 'file')}"
    return f"{checked}: {', '.join(faults) or 'no faults'}"


def print_sweeps(report: Report, stream: TextIO) -> None:
    for sweep in report._sweeps:
        width = len(str(sweep.size))
        lines = [
            f"{inert(sweep.row.file.path)}:{sweep.row.span.line}: sweep of {counted(sweep.size, 'point')}"
        ]
        lines += [f"  {count:>{width}} dropped by {code}" for code, count in sweep.dropped.items()]
        print(*lines, f"  {sweep.survivors:>{width}} legal", sep="\n", file=stream)


def print_diagnostics(report: Report, stream: TextIO) -> None:
    if not report.diagnostics:
        return
    colour = stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    sources = {file.path: split_lines(file.text) for file in report._files if file.text}
    for group in mistakes(report.diagnostics):
        first = group[0]
        label = _paint(f"{first.severity}[{first.code}]", first, colour)
        lines = [f"{inert(first.file)}:{first.line}:{first.column}: {label}: {printable(first.message)}"]
        source = sources.get(first.file, ())
        if first.line <= len(source):
            text, underline = _excerpt(source[first.line - 1], first)
            lines += [f"{first.line:>5} | {text}", f"      | {_paint(underline, first, colour)}"]
        if targets := targets_of(group):
            lines.append(f"      = on {', '.join(targets)}")
        lines += (f"      = {note}" for note in _row_notes(group, report._row_lines))
        print("\n".join(lines), file=stream)


def annotations(report: Report) -> Iterator[str]:
    """GitHub's workflow commands, one for each mistake."""
    for group in mistakes(report.diagnostics):
        first = group[0]
        notes = [first.message]
        if targets := targets_of(group):
            notes.append(f"On {listing(targets, 'and')}.")
        notes += (note[0].upper() + note[1:] for note in _row_notes(group, report._row_lines))
        place = {"file": first.file, "line": first.line, "col": first.column}
        yield annotation(first.severity, "\n".join(notes), **place, title=f"tileconf {first.code}")


def annotation(level: str, message: str, **properties: object) -> str:
    place = ",".join(
        f"{key}={_escaped(str(value)).replace(':', '%3A').replace(',', '%2C')}"
        for key, value in properties.items()
    )
    return f"::{level} {place}::{_escaped(message)}"


def inert(text: str) -> str:
    """Users' text for the start of a line, where GitHub's runner would take `::` or `##[` for a command."""
    return re.sub(r"^( *):(?=:)", r"\1\\:", printable(text)).replace("##[", r"##\[")


def _row_notes(group: list[Diagnostic], row_lines: Mapping[tuple[str, int | None], int]) -> Iterator[str]:
    """Each row's fix; and where the row is, if the mistake stands in a value that it inherits."""
    for each in group:
        row_line = row_lines.get((each.file, each.row))
        elsewhere = row_line is not None and (len(group) > 1 or row_line > each.line)
        if each.fix:
            yield f"fix{f' for the row on line {row_line}' if elsewhere else ''}: {_fix(each.fix)}"
        elif elsewhere:
            yield f"in the row on line {row_line}"


def _excerpt(line: str, diagnostic: Diagnostic) -> tuple[str, str]:
    from unicodedata import east_asian_width

    column = diagnostic.column - 1
    start = max(0, column - _WIDEST_SOURCE // 2) if len(line) > _WIDEST_SOURCE else 0
    shown = blanked(line[start : start + _WIDEST_SOURCE]).rstrip()
    indent = sum(2 if east_asian_width(c) in "WF" else 1 for c in line[start:column])
    return shown, " " * indent + "^" * max(1, min(diagnostic._width, len(shown) - (column - start)))


def _fix(fix: Mapping[str, object]) -> str:
    return ", ".join(pair(key, value) for key, value in fix.items())


def _paint(text: str, diagnostic: Diagnostic, colour: bool) -> str:
    return f"\x1b[{_COLOURS[diagnostic.severity]}m{text}\x1b[0m" if colour else text


def _escaped(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")
