"""Checks a file's sweeps: prunes them within the limits, and reports warnings and empty sweeps."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

from tileconf._base.boxes import overlap
from tileconf._base.diagnostics import Diagnostic, Kind, counted
from tileconf._base.limits import MAX_POINTS, MAX_SURVIVORS
from tileconf._compiler.check.dispatch import reach
from tileconf._compiler.check.kernel import Kernel, Survivor
from tileconf._compiler.check.rows import RowJudge
from tileconf._compiler.load.choices import Choices
from tileconf._compiler.load.table_file import Row, TableFile
from tileconf._compiler.sweep.pruned import PrunedSweep
from tileconf._compiler.sweep.space import choices_of, first_point, most_points
from tileconf._compiler.sweep.verdicts import Points
from tileconf._ops.op import Op
from tileconf._rules.diagram import Budget, OverBudgetError

WORK_PER_FILE = 150_000_000  # about ten seconds


class Sweep(PrunedSweep):
    """A pruned sweep that gives its points as kernels."""

    def kernels_in(self, points: Points) -> Iterator[Kernel]:
        return (
            Survivor(self.op, row, config, self.ck, self.waived) for row, config in self.configs_in(points)
        )

    @cached_property
    def kernels(self) -> list[Kernel]:
        return list(self.kernels_in(self.alive))

    def example(self, code: str, points: Points) -> tuple[str, list[str]]:
        """The rule's message for the first of these points, and the fields that it blames."""
        kernel = next(self.kernels_in(points))
        fault = next(finding.fault for finding in kernel._findings if finding.rule.code == code)
        return f"{kernel.name} on {kernel.target}: {fault.message}", fault.fields.split()


class FileSweeps:
    """`waiver_users` pairs each sweep with a survivor for each waiver that it needs."""

    def __init__(self, op: Op[Any], file: TableFile, judge: RowJudge) -> None:
        self.op = op
        self.judge = judge
        self.ck = judge.ck_for(file)
        self.budget = Budget(WORK_PER_FILE)
        self.pruned: list[Sweep] = []
        self.waiver_users: list[tuple[Row, list[Kernel]]] = []
        self.diagnostics = list(self._check(file))

    def _check(self, file: TableFile) -> Iterator[Diagnostic]:
        points = survivors = 0
        for row in file.sweeps:
            points += (size := most_points(self.op, row.values))
            if points > MAX_POINTS:
                yield _past_limit(row, size, points, "points", MAX_POINTS)
                return
        for row in file.sweeps:
            try:
                sweep = self._prune(row)
            except OverBudgetError:
                message = (
                    f"the sweep has {most_points(self.op, row.values)} points, and too many distinct sizes "
                    "to judge within the limit on a file's work; give its ranges a larger `step`, or split it"
                )
                yield row.diagnostic("limit", Kind.INPUT, message)
                return
            if sweep is not None:
                survivors += sweep.survivors
                if survivors > MAX_SURVIVORS:
                    yield _past_limit(row, sweep.survivors, survivors, "legal kernels", MAX_SURVIVORS)
                    return
                if row.well_formed:
                    self.pruned.append(sweep)
                yield from _warnings(sweep)
                if not sweep.survivors and not self._as_written(row, sweep).survivors:
                    yield _no_survivor(sweep)

    def _prune(self, row: Row) -> Sweep | None:
        wanted = self.judge.targets
        written = choices_of(row.values)["targets"].parts[0]
        targets = [each for each in written if wanted is None or each[0] in wanted]
        narrowed = row._replace(values={**row.values, "targets": Choices((targets,))})
        sweep = Sweep(self.op, narrowed, self.ck, self.budget) if targets else None
        if "allow" in row.values:
            self.waiver_users.append(self._with_waiver_users(row, sweep))
        return sweep

    def _with_waiver_users(self, row: Row, sweep: Sweep | None) -> tuple[Row, list[Kernel]]:
        """The row that it gives has no targets, so that no kernel is judged but those beside it."""
        # As in a row, a waiver is used even by a kernel that the options leave out.
        whole = self._as_written(row, sweep)
        if not whole.survivors:  # Then no waiver can be called unused, but one can be misspelt.
            unknown = {code: "" for code in row.values["allow"] if code not in self.op.rules.rules}
            return row._replace(values={"allow": unknown, "targets": ()}), []
        sweeps = [whole] if sweep is None else [whole, sweep]
        users = [next(each.kernels_in(points)) for each in sweeps for points in each.tolerated.values()]
        return row._replace(values={**first_point(row.values), "targets": ()}), users

    def _as_written(self, row: Row, sweep: Sweep | None) -> Sweep:
        if sweep is not None and self.judge.targets is None:
            return sweep
        return Sweep(self.op, row, self.ck, self.budget)


def _past_limit(row: Row, own: int, total: int, what: str, limit: int) -> Diagnostic:
    others = f", which brings the file to {total}" if total > own else ""
    message = (
        f"the sweep has {own} {what}{others}, and the limit is {limit}; narrow it, or split it into files"
    )
    return row.diagnostic("limit", Kind.INPUT, message)


def _warnings(sweep: Sweep) -> Iterator[Diagnostic]:
    row = sweep.row
    for code, points in sweep.tolerated.items():
        warned = sweep.op.warned_problems.get(code)
        # The points share their `when`, so one tells whether the warning's problems are kept from them.
        if code not in sweep.waived and (
            not warned or overlap(reach(next(sweep.kernels_in(points))), warned)
        ):
            example, fields = sweep.example(code, points)
            message = f"in {sweep.count(points)} of {counted(sweep.survivors, 'kernel')}, such as {example}"
            kind, targets = sweep.op.rules.rules[code].kind, sweep.targets_in(points)
            yield row.diagnostic(code, kind, message, row.locate(fields), targets=targets, warning=True)


def _no_survivor(sweep: Sweep) -> Diagnostic:
    code, most = next(iter(sweep.dropped.items()))
    example, fields = sweep.example(code, sweep.refused[code])
    message = (
        f"no point of the sweep is legal; {code} removed the most, {most} of {sweep.size}, such as {example}"
    )
    span, targets = sweep.row.locate(fields), sweep.targets_in(sweep.refused[code])
    return sweep.row.diagnostic("empty-sweep", Kind.TABLE, message, span, targets=targets)
