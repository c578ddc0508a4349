"""Assembles the report as one HTML file, which may load nothing and run only its own script."""

import json
from base64 import b64encode
from collections.abc import Sequence
from hashlib import sha256
from string import Template
from typing import Any, NamedTuple

from tileconf._base.diagnostics import counted, listing
from tileconf._base.package import PACKAGE
from tileconf._ck.hardware import FAMILIES, GpuTarget
from tileconf._compiler.check.tables import Report
from tileconf._ops.registry import OP_NAMES, find_op
from tileconf._version import __version__
from tileconf._views.report import kernels
from tileconf._views.report.coverage import coverage
from tileconf._views.report.sweeps import sweep_map
from tileconf._views.report.verified import Results, by_id

_PAGE = PACKAGE / "_views" / "report" / "page"
_SCRIPTS = ("common", "filters", "faults", "coverage", "sweeps", "kernels", "start")


class Document(NamedTuple):
    html: str
    notes: list[str]  # what the page leaves out; it says so too


def document(report: Report, results: Sequence[Results], *, source: str, summary: str) -> Document:
    verified = by_id(results)
    listed = kernels.kernel_list(report, verified)
    notes = []
    if len(listed) < len(report.kernels):
        notes.append(
            f"only {len(listed)} of the {len(report.kernels)} kernels are listed; --targets narrows them"
        )
    if verified and (strangers := len(verified.keys() - {kernel.id for kernel in report.kernels})):
        notes.append(f"the tables do not have {counted(strangers, 'kernel')} of the verify results")
    faulty = {each.file for each in report.diagnostics}
    tables = {file.path: table.name for table in report._tables for file in table.files}
    data = {
        "version": __version__,
        "source": source,
        "summary": summary,
        "notes": notes,
        "targets": list(GpuTarget),
        "families": FAMILIES,
        "keyTitle": listing(dict.fromkeys(find_op(name).space.key_title for name in OP_NAMES)).capitalize(),
        "toolchains": sorted({f"CK {each.ck.revision}, {each.compiler.version}" for each in results}),
        "faults": [
            {
                "table": tables.get(each.file),
                "place": f"{each.file}:{each.line}:{each.column}",
                **{key: getattr(each, key) for key in ("severity", "code", "message", "targets")},
            }
            for each in report.diagnostics
        ],
        "tables": [
            coverage(table, is_faultless=faulty.isdisjoint(file.path for file in table.files))
            for table in report._tables
        ],
        "sweeps": [sweep_map(table.name, sweep) for table in report._tables for sweep in table.sweeps],
        "columns": kernels.COLUMNS,
        "kernels": listed,
    }
    return Document(_html(data), notes)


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
