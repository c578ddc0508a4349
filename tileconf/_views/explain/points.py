"""Says which rule dropped each of some points of a sweep, or that it is legal."""

from collections.abc import Iterator, Sequence
from typing import Any

from tileconf._base.diagnostics import UsageError, counted, listing
from tileconf._base.limits import MAX_POINTS
from tileconf._ck.revisions import CkRevision
from tileconf._compiler.check.kernel import Kernel
from tileconf._compiler.check.sweeps import WORK_PER_FILE, Sweep
from tileconf._compiler.load.table_file import TableFile
from tileconf._compiler.sweep.space import most_points
from tileconf._rules.diagram import Budget, OverBudgetError
from tileconf._views.explain.question import Narrowed, narrowed

_MOST_TOLD_APART = 16


def explain_points(
    files: Sequence[TableFile], fields: dict[str, Any], name: str | None, ck: CkRevision | None
) -> Iterator[str]:
    """For each sweep that has the points; or if none has, for the one that comes nearest."""
    answers: list[Narrowed] = []
    refusals: list[UsageError] = []
    for file in files:
        for sweep in file.sweeps:
            assert file.op is not None
            try:
                answers.append(narrowed(file.op, sweep, fields, name))
            except UsageError as error:  # The fields may be another op's.
                refusals.append(error)
    if not answers:
        raise refusals[0]
    inside = [answer for answer in answers if not answer.outside]
    for row, outside in inside or [min(answers, key=lambda answer: len(answer.outside))]:
        assert row.file.op is not None
        if outside:
            keys = listing((f"`{field}`" for field in outside), "and")
            yield f"{row.place}: not a point of this sweep, which has other values for {keys}. If it were:"
        try:
            if (size := most_points(row.file.op, row.values)) > MAX_POINTS:
                raise OverBudgetError
            pruned = Sweep(row.file.op, row, ck or row.file.header.ck, Budget(WORK_PER_FILE))
        except OverBudgetError:
            raise UsageError(
                f"{row.place}: {size} points are too many to explain; give more fields"
            ) from None
        if pruned.size > _MOST_TOLD_APART:
            yield from _by_rule(pruned)
            continue
        kernels = list(pruned.kernels_in(pruned.everything))
        for kernel in [each for each in kernels if each.name == name] or kernels:
            yield from _one_point(kernel)


def _one_point(kernel: Kernel) -> Iterator[str]:
    order = list(kernel._op.rules.rules)
    found = sorted(kernel._findings, key=lambda finding: order.index(finding.rule.code))
    refusing = [rule.code for rule, _, _ in found if not rule.warning and rule.code not in kernel._waived]
    verdict = f"dropped by {refusing[0]}" if refusing else "legal"
    yield f"{kernel._row.place}: {kernel.name} on {kernel.target}: {verdict}"
    revisions: dict[str, list[CkRevision]] = {}
    for rule, fault, revision in found:
        severity = "waived" if rule.code in kernel._waived else "warning" if rule.warning else "error"
        revisions.setdefault(f"{severity}[{rule.code}]: {fault.message}", []).append(revision)
    for line, where in revisions.items():
        yield f"  {line}" if len(where) == len(kernel._revisions) else f"  {line} (in CK {where[0]})"


def _by_rule(sweep: Sweep) -> Iterator[str]:
    width = len(str(sweep.size))
    yield f"{sweep.row.place}: {counted(sweep.size, 'point')}"
    for code, count in sweep.dropped.items():
        example, _ = sweep.example(code, sweep.refused[code])
        yield f"  {count:>{width}} dropped by {code}, such as {example}"
    yield f"  {sweep.survivors:>{width}} legal"
