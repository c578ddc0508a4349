"""Prints the results of `verify` as a table and as JSON."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from tileconf._base.diagnostics import counted
from tileconf._base.grouping import grouped
from tileconf._base.vocabulary import Word
from tileconf._verify.comparison import Evidence, Result, Status

_HEADINGS = (
    *("status", "row", "target", "predicted LDS", "LDS", "VGPR", "AGPR", "SGPR", "spills", "occupancy"),
    *("matrix instructions", "kernel"),
)
_NUMBER_COLUMNS = range(3, 10)
_MOST_PLACES = 3


def json_fields(result: Result) -> dict[str, Any]:
    """What `verify` adds to a kernel's entry."""
    evidence = {
        each.kind: {"status": str(each.status), "reason": each.reason or None, **each.details}
        for each in result.evidence
    }
    return {
        "status": str(result.status),
        "reason": result.reason or None,
        **compile_fields(result),
        **evidence,
    }


def compile_fields(result: Result) -> dict[str, Any]:
    failure = result.failure
    return {
        "cached": result.cached,
        "compiled": result.resources and result.resources._asdict(),
        "error": failure and {"where": failure.where or None, "message": failure.message},
    }


def counts(results: Sequence[Result | Evidence], statuses: type[Word] = Status) -> dict[str, int]:
    found = Counter(result.status for result in results)
    return {str(status): found[status] for status in statuses}


def evidence_counts(results: Sequence[Result]) -> dict[str, dict[str, int]]:
    """A count of each status, under `probe_summary` and the like, for each kind of evidence that there is."""
    kinds = grouped((each for result in results for each in result.evidence), lambda each: each.kind)
    return {f"{kind}_summary": counts(found, type(found[0].status)) for kind, found in kinds.items()}


def text_lines(results: Sequence[Result]) -> Iterator[str]:
    yield from _table([result for result in results if result.status != Status.SKIPPED])
    yield from _skips([result for result in results if result.status == Status.SKIPPED])
    for key, found in evidence_counts(results).items():
        parts = ", ".join(f"{count} {status}" for status, count in found.items() if count)
        yield f"{counted(sum(found.values()), _spoken(key.removesuffix('_summary')))}: {parts}"
    yield _summary(results)


def _table(results: Sequence[Result]) -> Iterator[str]:
    if not results:
        return
    rows = [_cells(result) for result in results]
    widths = [max(map(len, column)) for column in zip(_HEADINGS, *rows, strict=True)]

    def line(cells: Sequence[str]) -> str:
        padded = (
            cell.rjust(width) if column in _NUMBER_COLUMNS else cell.ljust(width)
            for column, (cell, width) in enumerate(zip(cells, widths, strict=True))
        )
        return "  ".join(padded).rstrip()

    yield line(_HEADINGS)
    for result, cells in zip(results, rows, strict=True):
        yield line(cells)
        yield from (f"    {detail}" for detail in (result.reason, result.failure) if detail)
        yield from (f"    {_evidence_line(each)}" for each in result.evidence)


def _cells(result: Result) -> list[str]:
    kernel, used = result.kernel, result.resources
    measured: list[object] = [result.failure and result.failure.lds_bytes, *[None] * 6]
    if used is not None:
        instructions = " ".join(used.matrix_instructions) or "none"
        measured = [used.lds_bytes, used.vgprs, used.agprs, used.sgprs, used.vgpr_spills, used.occupancy]
        measured.append(instructions)
    cells = [result.status, kernel._row.place, kernel.target, kernel.lds_bytes, *measured, kernel.name]
    return ["-" if cell is None else str(cell) for cell in cells]


def _skips(results: Sequence[Result]) -> Iterator[str]:
    for reason, group in grouped(results, lambda result: result.reason).items():
        yield f"skipped {counted(len(group), 'kernel')}: {reason}"
        yield f"    {_places(group)}"
        by_evidence: dict[str, list[Result]] = {}
        for result in group:
            for each in result.evidence:
                by_evidence.setdefault(_evidence_line(each), []).append(result)
        for line, shown in by_evidence.items():
            yield f"    {line}"
            yield f"        {_places(shown)}"


def _places(results: Sequence[Result]) -> str:
    rows = list(dict.fromkeys(result.kernel._row.place for result in results))
    more = f" and {counted(len(rows) - _MOST_PLACES, 'more row')}" if len(rows) > _MOST_PLACES else ""
    return f"{', '.join(rows[:_MOST_PLACES])}{more}"


def _evidence_line(evidence: Evidence) -> str:
    return f"{_spoken(evidence.kind)} {evidence.status}: {evidence.reason}".removesuffix(": ")


def _spoken(kind: str) -> str:
    return kind.replace("_", "-")


def _summary(results: Sequence[Result]) -> str:
    parts = [f"{count} {status}" for status, count in counts(results).items() if count]
    summary = f"{counted(len(results), 'kernel')}: {', '.join(parts) or 'nothing to compile'}"
    cached = sum(result.cached for result in results)
    return f"{summary} ({cached} from the cache)" if cached else summary
