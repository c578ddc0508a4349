"""Assembles the report as one HTML file, which may load nothing and run only its own script."""

import json
from base64 import b64encode
from collections import Counter
from collections.abc import Sequence
from hashlib import sha256
from string import Template
from typing import Any, NamedTuple

from tileconf._base.diagnostics import counted, listing
from tileconf._base.package import PACKAGE
from tileconf._ck.hardware import FAMILIES, GpuTarget
from tileconf._ck.revisions import DEFAULT_REVISIONS
from tileconf._compiler.check.tables import Report, Table
from tileconf._ops.registry import OP_NAMES, find_op
from tileconf._version import __version__
from tileconf._views.report import kernels
from tileconf._views.report.coverage import coverage
from tileconf._views.report.faults import explanations, fault_list, waiver_list
from tileconf._views.report.sweeps import sweep_maps
from tileconf._views.report.verified import Results, by_id

_PAGE = PACKAGE / "_views" / "report" / "page"
_SCRIPTS = ("common", "view", "grid", "faults", "coverage", "sweeps", "verified", "kernels", "start")


class Origin(NamedTuple):
    """How the report was asked for, which the page says at its top."""

    source: str
    command: str
    ck: str | None
    targets: Sequence[str] | None


class Document(NamedTuple):
    html: str
    notes: list[str]  # what the page leaves out; it says so too


def document(report: Report, results: Sequence[Results], origin: Origin, *, summary: str) -> Document:
    verified, titles = by_id(results), _titles(report)
    listed = kernels.kernel_list(report, titles, verified)
    notes = []
    if len(listed) < len(report.kernels):
        notes.append(
            f"only {len(listed)} of the {len(report.kernels)} kernels are listed; --targets narrows them"
        )
    if verified and (strangers := len(verified.keys() - {kernel.id for kernel in report.kernels})):
        notes.append(f"the tables do not have {counted(strangers, 'kernel')} of the verify results")
    faults, waivers = fault_list(report, titles), waiver_list(titles)
    codes = {each["code"] for each in faults + waivers}
    codes.update(code for each in listed for _, code, _ in each[kernels.COLUMNS.index("findings")])
    data = {
        "version": __version__,
        "origin": origin._asdict() | {"ck": origin.ck or _default_ck(report)},
        "summary": summary,
        "notes": notes,
        "targets": list(GpuTarget),
        "families": FAMILIES,
        "keyTitle": listing(dict.fromkeys(find_op(name).space.key_title for name in OP_NAMES)).capitalize(),
        "toolchains": sorted({f"CK {each.ck.revision}, {each.compiler.version}" for each in results}),
        "faults": faults,
        "waivers": waivers,
        "explanations": explanations(dict.fromkeys(table.op for table in titles), codes),
        "unreadFiles": _unread_files(report),
        "tables": [coverage(table, title, origin.targets) for table, title in titles.items()],
        "sweeps": list(sweep_maps(titles)),
        "columns": kernels.COLUMNS,
        "kernels": listed,
    }
    return Document(_html(data), notes)


def _titles(report: Report) -> dict[Table, str]:
    """Files that conflict give two tables of one name, which the page must keep apart."""
    uses = Counter(table.name for table in report._tables)
    return {
        table: table.name if uses[table.name] == 1 else f"{table.name} ({table.files[0].path})"
        for table in report._tables
    }


def _default_ck(report: Report) -> str:
    usual = listing(DEFAULT_REVISIONS, "and")
    pins = {file.header.ck for file in report._files if file.op}
    if len(pins) > 1:
        return f"each file's own `ck`, or else {usual}"
    return str(next(iter(pins), None) or usual)


def _unread_files(report: Report) -> list[str]:
    """Those that did not get as far as their op, or that a limit cut short."""
    cut_short = {each.file for each in report.diagnostics if each.code == "limit"}
    return [file.path for file in report._files if file.op is None or file.path in cut_short]


def _html(data: dict[str, Any]) -> str:
    style = _read("page.css")
    script = "\n".join(['"use strict";', *(_read(f"{name}.js") for name in _SCRIPTS)])
    return Template(_read("page.html")).substitute(
        policy=f"default-src 'none'; img-src data:; style-src {_digest(style)}; script-src {_digest(script)}",
        style=style,
        script=script,
        # Users' text stands nowhere else. Without `<`, it cannot end the element.
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
    )


def _read(name: str) -> str:
    return (_PAGE / name).read_text(encoding="utf-8")


def _digest(text: str) -> str:
    return f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'"
