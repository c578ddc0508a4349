"""Lists the kernels for the report, each with its verdict, its LDS and what `verify` found."""

from collections.abc import Iterator, Mapping
from itertools import chain, islice
from operator import attrgetter
from typing import Any

from tileconf._base.boxes import UNBOUNDED, Bounds
from tileconf._ck.hardware import HARDWARE
from tileconf._compiler.check.kernel import Kernel, Survivor
from tileconf._compiler.check.tables import Report, Table
from tileconf._views.report.verified import Entry

MOST_LISTED = 100_000

COLUMNS = (
    *("table", "target", "dtype", "shape", "file", "line", "name", "id", "verdict", "lds", "capacity"),
    *("threads", "tile", "when", "fallback", "findings", "verified"),
)


def kernel_list(report: Report, verified: Mapping[str, Entry]) -> list[list[Any]]:
    """In the order of COLUMNS. If there are too many, it is survivors of sweeps that are left out."""
    written = [kernel for kernel in report.kernels if not isinstance(kernel, Survivor)]
    survivors = (kernel for kernel in report.kernels if isinstance(kernel, Survivor))
    listed = set(islice(chain(written, survivors), MOST_LISTED))
    return [entry for table in report._tables for entry in _entries(table, listed, verified)]


def _entries(table: Table, listed: set[Kernel], verified: Mapping[str, Entry]) -> Iterator[list[Any]]:
    key_field = table.op.space.key_field
    tile = attrgetter(*table.op.space.tile_axes) if table.sweeps else None
    # Running every rule on every survivor would take longer than all the rest.
    flawed = {
        kernel._config
        for sweep in table.sweeps
        for points in sweep.tolerated.values()
        for kernel in sweep.kernels_in(points)
    }
    for kernel in filter(listed.__contains__, table.kernels):
        config, identifier = kernel._config, kernel.id
        findings = _findings(kernel) if not isinstance(kernel, Survivor) or config in flawed else []
        result = verified.get(identifier)
        yield [
            *(table.name, kernel.target, kernel.dtype, str(getattr(config, key_field))),
            *(kernel.file, kernel._row.span.line, kernel.name, identifier, _verdict(kernel, findings)),
            *(kernel.lds_bytes, HARDWARE[config.target].lds_bytes, kernel.block_size),
            "x".join(map(str, tile(config))) if tile else "",
            ", ".join(filter(None, (_condition(*pair) for pair in kernel._when.items()))),
            kernel._is_fallback,
            findings,
            result and result.model_dump(exclude={"id"}, exclude_none=True),
        ]


def _findings(kernel: Kernel) -> list[tuple[str, str, str]]:
    found: dict[str, tuple[str, str, str]] = {}
    for rule, fault, _ in kernel._findings:
        weight = "waived" if rule.code in kernel._waived else "warning" if rule.warning else "refused"
        found.setdefault(rule.code, (weight, rule.code, fault.message))
    return list(found.values())


def _verdict(kernel: Kernel, findings: list[tuple[str, str, str]]) -> str:
    weights = ["legal" if kernel.legal else "refused", *(weight for weight, _, _ in findings)]
    return min(weights, key=("refused", "waived", "warning", "legal").index)


def _condition(name: str, bounds: Bounds) -> str:
    if bounds.min == bounds.max:
        return f"{name} = {bounds.min}"
    if bounds.max == UNBOUNDED:
        return f"{name} ≥ {bounds.min}" if bounds.min else ""
    return f"{bounds.min} ≤ {name} ≤ {bounds.max}" if bounds.min > 1 else f"{name} ≤ {bounds.max}"
