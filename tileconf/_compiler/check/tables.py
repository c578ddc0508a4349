"""The driver of `check`: runs every check on each table, and makes the report."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from operator import attrgetter
from typing import TYPE_CHECKING, Any

from tileconf._base.diagnostics import Diagnostic, Kind
from tileconf._ck.hardware import GpuTarget
from tileconf._ck.revisions import CkRevision, unknown_facts
from tileconf._compiler.check.dispatch import bounds_of, dispatch_diagnostics, identity
from tileconf._compiler.check.fallbacks import Fallbacks
from tileconf._compiler.check.file_groups import FileGroup, group_files
from tileconf._compiler.check.idle_warnings import drop_idle_warnings
from tileconf._compiler.check.kernel import Kernel
from tileconf._compiler.check.limits import fixes_cut_short, too_many_kernels
from tileconf._compiler.check.rows import RowJudge, rule_diagnostics, waiver_diagnostics
from tileconf._compiler.load.table_file import Row, TableFile
from tileconf._ops.op import Op

if TYPE_CHECKING:
    from tileconf._compiler.check.sweeps import Sweep

_FINDINGS = attrgetter("_findings")
_Judged = list[tuple[Row, list[Kernel]]]


class Table(FileGroup):
    """A group of files, with the kernels that they stand for."""

    def __init__(self, op: Op[Any], files: list[TableFile]) -> None:
        super().__init__(op, files)
        self.sweeps: list[Sweep] = []
        self.listed: list[Kernel] = []
        self.unlisted: list[Sweep] = []  # A pool's survivors are made only if they are asked for.

    @cached_property
    def kernels(self) -> list[Kernel]:
        return _with_survivors(self.listed, self.unlisted)

    @property
    def kernel_count(self) -> int:
        if not self.unlisted or not all(sweep.space.has_distinct_kernels for sweep in self.unlisted):
            return len(self.kernels)
        if _is_one_plain_sweep(self.listed, self.unlisted):
            return self.unlisted[0].survivors
        from tileconf._compiler.sweep.overlap import count_new

        # Kernels repeat each other only under the same `when`.
        rows: dict[Hashable, set[Any]] = defaultdict(set)
        for config, bounds in map(identity, self.listed):
            rows[bounds].add(config)
        sweeps: dict[Hashable, list[Sweep]] = defaultdict(list)
        total = len(self.listed)
        for sweep in self.unlisted:
            bounds = bounds_of(sweep.row.values.get("when", {}))
            total += count_new(sweep, rows[bounds], sweeps[bounds])
            sweeps[bounds].append(sweep)
        return total

    def fix_for(self, row: Row) -> Mapping[str, object] | None:
        return self._fixes.get((row.file.path, row.number))

    @cached_property
    def _fixes(self) -> dict[tuple[str, int], dict[str, object]]:
        from tileconf._compiler.check.fixes import find_fixes

        return find_fixes(self.listed, is_pool=self.is_pool)


def _is_one_plain_sweep(kernels: list[Kernel], sweeps: "list[Sweep]") -> bool:
    return not kernels and len(sweeps) == 1 and sweeps[0].space.has_distinct_kernels


def _with_survivors(kernels: list[Kernel], sweeps: "list[Sweep]") -> list[Kernel]:
    """Sweeps may overlap each other and the rows, and two points may be one kernel. The first one stays."""
    if not sweeps:
        return kernels
    if _is_one_plain_sweep(kernels, sweeps):
        return list(sweeps[0].kernels)
    seen = {identity(kernel): kernel for kernel in kernels}
    survivors = (kernel for sweep in sweeps for kernel in sweep.kernels)
    return kernels + [kernel for kernel in survivors if seen.setdefault(identity(kernel), kernel) is kernel]


class Report:
    """What `check` found."""

    def __init__(
        self, files: Sequence[TableFile], tables: list[Table], diagnostics: list[Diagnostic]
    ) -> None:
        self._files = files
        self._tables = tables
        self._sweeps = [sweep for table in tables for sweep in table.sweeps]
        self.diagnostics: tuple[Diagnostic, ...] = tuple(diagnostics)

    @cached_property
    def kernels(self) -> tuple[Kernel, ...]:
        return tuple(kernel for table in self._tables for kernel in table.kernels)

    @cached_property
    def _row_lines(self) -> dict[tuple[str, int | None], int]:
        """By file and row number, in the files that have a diagnostic."""
        at_fault = {each.file for each in self.diagnostics}
        files = (file for file in self._files if file.path in at_fault)
        return {(file.path, row.number): row.span.line for file in files for row in file.rows + file.sweeps}

    @property
    def ok(self) -> bool:
        """No errors. There may be warnings."""
        return all(diagnostic.severity != "error" for diagnostic in self.diagnostics)


def check_files(
    files: Sequence[TableFile], ck: CkRevision | None, targets: Collection[GpuTarget] | None
) -> Report:
    groups, conflicts = group_files(files)
    tables = [Table(group.op, group.files) for group in groups]
    diagnostics = [diagnostic for file in files for diagnostic in file.diagnostics] + conflicts
    judge = RowJudge(ck, targets)
    for table in tables:
        diagnostics += _check_table(table, judge)
    unique: dict[object, Diagnostic] = {}
    for each in diagnostics:
        # A value that cannot be read is one fault, however many rows take it through an alias.
        row = None if each.kind == Kind.INPUT else each.row
        unique.setdefault((each.file, each.line, each.column, each.message, row), each)
    order = {file.path: index for index, file in enumerate(files)}
    return Report(files, tables, sorted(unique.values(), key=lambda d: (order[d.file], d.line, d.column)))


def _check_table(table: Table, judge: RowJudge) -> Iterator[Diagnostic]:
    op, is_pool = table.op, table.is_pool
    fallbacks = Fallbacks(op)
    files: list[tuple[_Judged, _Judged]] = []
    for file in table.files:
        if excess := too_many_kernels(op, file, judge, fallbacks):
            yield excess
            continue
        judge.prepare(op, file.rows)
        judged = [(row, list(judge.kernels(op, row))) for row in file.rows]
        table.listed += (kernel for row, kernels in judged if row.well_formed for kernel in kernels)
        swept: _Judged = []
        if file.sweeps:
            from tileconf._compiler.check.sweeps import FileSweeps

            sweeps = FileSweeps(op, file, judge)
            table.sweeps += sweeps.pruned
            swept = sweeps.waiver_users
            yield from sweeps.diagnostics
        files.append((judged, swept))
    if is_pool:
        table.unlisted = table.sweeps
    else:
        table.listed = _with_survivors(table.listed, table.sweeps)
    table.listed += fallbacks.needed(table.listed, is_pool=is_pool)
    drop_idle_warnings(op, table.listed, is_pool=is_pool)
    if judge.ck and unknown_facts(judge.ck):
        from tileconf._compiler.check.unknown_facts import Doubts

        doubts = Doubts(op, judge.ck)
        rows = [pair for judged, _ in files for pair in judged]
        for row, kernels in rows + [(sweep.row, sweep.kernels) for sweep in table.sweeps]:
            yield from doubts.diagnostics(row, kernels)
    for judged, swept in files:
        for row, kernels in judged:
            if any(map(_FINDINGS, kernels)):
                yield from rule_diagnostics(row, kernels, partial(table.fix_for, row))
        yield from waiver_diagnostics(op, judged + swept)
    yield from fixes_cut_short(table.listed)
    yield from dispatch_diagnostics(op, table.listed, is_pool=is_pool)
