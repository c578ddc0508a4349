"""Lists the kernels for the report, each with its verdict, its LDS and what `verify` found."""

from collections.abc import Hashable, Iterator, Mapping
from itertools import chain, islice
from operator import attrgetter
from typing import Any

from tileconf._base.boxes import UNBOUNDED, Bounds
from tileconf._base.spelling import pair
from tileconf._ck.hardware import HARDWARE
from tileconf._compiler.check.dispatch import identity
from tileconf._compiler.check.kernel import Kernel, Survivor
from tileconf._compiler.check.tables import Report, Table
from tileconf._views.report.coverage import Finding, dispatch_fault, key_text
from tileconf._views.report.verified import Entry

MOST_LISTED = 100_000

COLUMNS = (
    *("table", "target", "dtype", "shape", "key", "file", "line", "row", "name", "id", "verdict", "lds"),
    *("capacity", "threads", "tiles", "notes", "findings", "verified"),
)

# A kernel takes the verdict of its finding with the lowest rank.
_RANKS = {"refused": 0, "waived": 2, "warning": 3}
_RANK_OF_DISPATCH_FAULT = 1


def kernel_list(
    report: Report, titles: Mapping[Table, str], verified: Mapping[str, Entry]
) -> list[list[Any]]:
    """In the order of COLUMNS. If there are too many, it is survivors of sweeps that are left out."""
    written = [kernel for kernel in report.kernels if not isinstance(kernel, Survivor)]
    survivors = (kernel for kernel in report.kernels if isinstance(kernel, Survivor))
    listed = set(islice(chain(written, survivors), MOST_LISTED))
    entries: list[list[Any]] = []
    sweeps = 0
    for table, title in titles.items():
        entries += _entries(table, title, listed, _tiles(table, listed, sweeps), verified)
        sweeps += len(table.sweeps)
    return entries


def _entries(
    table: Table,
    title: str,
    listed: set[Kernel],
    tiles: Mapping[Kernel, list[str]],
    verified: Mapping[str, Entry],
) -> Iterator[list[Any]]:
    op = table.op
    # Running every rule on every survivor would take longer than all the rest.
    flawed = {
        kernel._config
        for sweep in table.sweeps
        for points in sweep.tolerated.values()
        for kernel in sweep.kernels_in(points)
    }
    # Dispatch marks one kernel of a row and key, which stands for all its variants.
    clashes = {
        _entry_of(each): fault for each in table.listed if each._clashes and (fault := dispatch_fault(each))
    }
    for kernel in filter(listed.__contains__, table.kernels):
        config, identifier = kernel._config, kernel.id
        findings = _findings(kernel) if not isinstance(kernel, Survivor) or config in flawed else []
        if clashes and (clash := clashes.get(_entry_of(kernel))):
            findings.append(clash)
        findings.sort(key=lambda each: _RANKS.get(each.verdict, _RANK_OF_DISPATCH_FAULT))
        result = verified.get(identifier)
        yield [
            *(title, kernel.target, kernel.dtype, str(getattr(config, op.space.key_field))),
            *(key_text(op, config), kernel.file, kernel._row.span.line, kernel.row, kernel.name, identifier),
            findings[0].verdict if findings else "legal",
            *(kernel.lds_bytes, HARDWARE[config.target].lds_bytes, kernel.block_size),
            tiles.get(kernel, ()),
            list(_notes(kernel)),
            findings,
            result and result.model_dump(exclude={"id"}, exclude_none=True),
        ]


def _entry_of(kernel: Kernel) -> Hashable:
    config = kernel._config
    return kernel if kernel._is_fallback else (id(kernel._row), config.target, kernel._op.key(config))


def _tiles(table: Table, listed: set[Kernel], first_sweep: int) -> dict[Kernel, list[str]]:
    """The tiles that give each kernel, as `SWEEP/MxN`. Several sweeps, or a row too, may give the same."""
    if not table.sweeps:
        return {}
    size = attrgetter(*table.op.space.tile_axes)
    twins = {identity(kernel): kernel for kernel in reversed(table.kernels) if kernel in listed}
    tiles: dict[Kernel, list[str]] = {}
    for number, sweep in enumerate(table.sweeps, first_sweep):
        for survivor in sweep.kernels:
            if kernel := survivor if survivor in listed else twins.get(identity(survivor)):
                tiles.setdefault(kernel, []).append("{}/{}x{}".format(number, *size(survivor._config)))
    return tiles


def _findings(kernel: Kernel) -> list[Finding]:
    found: dict[str, Finding] = {}
    for rule, fault, _ in kernel._findings:
        verdict = "waived" if rule.code in kernel._waived else "warning" if rule.warning else "refused"
        found.setdefault(rule.code, Finding(verdict, rule.code, fault.message))
    return list(found.values())


def _notes(kernel: Kernel) -> Iterator[str]:
    """What the row says of a kernel beyond its name."""
    config = kernel._config
    if conditions := ", ".join(filter(None, (_condition(*each) for each in kernel._when.items()))):
        yield f"when {conditions}"
    for field in kernel._op.launch_fields:
        if (value := getattr(config, field)) != config._field_defaults[field]:
            yield pair(field, value)
    if kernel._is_fallback:
        yield "fallback"


def _condition(name: str, bounds: Bounds) -> str:
    if bounds.min == bounds.max:
        return f"{name} = {bounds.min}"
    if bounds.max == UNBOUNDED:
        return f"{name} ≥ {bounds.min}" if bounds.min else ""
    return f"{bounds.min} ≤ {name} ≤ {bounds.max}" if bounds.min > 1 else f"{name} ≤ {bounds.max}"
