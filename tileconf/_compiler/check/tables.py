"""The driver of `check`: groups files into tables, runs every check on each, and makes the report."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from itertools import islice
from operator import attrgetter
from typing import TYPE_CHECKING, Any

from tileconf._base.diagnostics import Diagnostic, Kind, counted
from tileconf._base.limits import FREE_KERNELS, KERNELS_PER_ROW, MAX_FIX_SEARCHES, MAX_KERNELS
from tileconf._ck.hardware import GpuTarget
from tileconf._ck.revisions import CkRevision, unknown_facts
from tileconf._compiler.check.dispatch import bounds_of, dispatch_diagnostics, identity
from tileconf._compiler.check.fallbacks import Fallbacks
from tileconf._compiler.check.idle_warnings import drop_idle_warnings
from tileconf._compiler.check.kernel import Kernel
from tileconf._compiler.check.rows import RowJudge, rule_diagnostics, waiver_diagnostics
from tileconf._compiler.load.cpp_names import is_table_member
from tileconf._compiler.load.table_file import Row, TableFile
from tileconf._ops.op import Op

if TYPE_CHECKING:
    from tileconf._compiler.check.sweeps import Sweep

_FINDINGS = attrgetter("_findings")
_Judged = list[tuple[Row, list[Kernel]]]


class Table:
    """The files with one name. The first says what the others must agree with."""

    def __init__(self, op: Op[Any], first: TableFile) -> None:
        self.op = op
        self.name = first.name
        self.files = [first]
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

    @property
    def usage(self) -> str:
        return self.files[0].usage

    @property
    def namespace(self) -> str:
        named = (file.header.namespace for file in self.files)
        return next(filter(None, named), f"tileconf::{self.name}")

    def fix_for(self, row: Row) -> Mapping[str, object] | None:
        return self._fixes.get((row.file.path, row.number))

    @cached_property
    def _fixes(self) -> dict[tuple[str, int], dict[str, object]]:
        from tileconf._compiler.check.fixes import find_fixes

        return find_fixes(self.listed, is_pool=self.usage == "candidates")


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
    diagnostics = [diagnostic for file in files for diagnostic in file.diagnostics]
    tables = _group(files, diagnostics)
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
    op, is_pool = table.op, table.usage == "candidates"
    fallbacks = Fallbacks(op)
    files: list[tuple[_Judged, _Judged]] = []
    for file in table.files:
        if excess := _too_many_kernels(op, file, judge, fallbacks):
            yield excess
            continue
        judge.prepare(op, file.rows)
        judged = [(row, list(judge.kernels(op, row))) for row in file.rows]
        table.listed += (kernel for row, kernels in judged if row.well_formed for kernel in kernels)
        files.append((judged, []))
        if file.sweeps:
            from tileconf._compiler.check.sweeps import FileSweeps

            sweeps = FileSweeps(op, file, judge)
            table.sweeps += sweeps.pruned
            files[-1] = judged, sweeps.waiver_users
            yield from sweeps.diagnostics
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
    yield from _fixes_cut_short(table.listed)
    yield from dispatch_diagnostics(op, table.listed, is_pool=is_pool)


def _too_many_kernels(
    op: Op[Any], file: TableFile, judge: RowJudge, fallbacks: Fallbacks
) -> Diagnostic | None:
    """All the fallbacks that a kernel is tried with count once. In later rows, only those that can win do."""
    limit = min(FREE_KERNELS + KERNELS_PER_ROW * len(file.rows), MAX_KERNELS)
    sizes = [len(row.values["targets"]) * op.most_configs(row.values) for row in file.rows]
    if sum(sizes) <= limit:
        return None
    total = 0
    known: dict[Hashable, int] = {}
    for row, size in zip(file.rows, sizes, strict=True):
        if (tuning := row.tuning) in known:
            size = known[tuning] = known[tuning] or sum(
                1 + fallbacks.most(each) for each in judge.kernels(op, row)
            )
        known.setdefault(tuning, 0)
        if (total := total + size) > limit:
            message = f"the file stands for more than the limit of {limit} kernels; split it"
            return row.diagnostic("limit", Kind.INPUT, message)
    return None


def _fixes_cut_short(kernels: list[Kernel]) -> Iterator[Diagnostic]:
    rows = {id(kernel._row): kernel._row for kernel in kernels if not kernel.legal}.values()
    searched = set(islice(dict.fromkeys(row.tuning for row in rows), MAX_FIX_SEARCHES))
    if left := [row for row in rows if row.tuning not in searched]:
        message = (
            f"the search for fixes stops here, after {MAX_FIX_SEARCHES} different refused rows, and leaves "
            f"{counted(len(left), 'row')} without one; apply the fixes so far, and check again"
        )
        yield left[0].diagnostic("fix-limit", Kind.TABLE, message, warning=True)


def _group(files: Sequence[TableFile], diagnostics: list[Diagnostic]) -> list[Table]:
    def conflict(file: TableFile, key: str, message: str) -> None:
        diagnostics.append(Diagnostic("table-conflict", Kind.TABLE, message, file.path, file.locate(key)))

    tables: list[Table] = []
    by_name: dict[str, Table] = {}
    for file in files:
        if file.op is None:
            continue
        own = Table(file.op, file)
        # Header files are named after tables, and some file systems ignore case.
        table = by_name.setdefault(file.name.lower(), own)
        if table is own:
            tables.append(own)
        elif disagreement := _disagreement(table, own):
            key, expected = disagreement
            message = (
                f"{table.files[0].path} gives table {table.name} `{key}: {expected}`; agree, or rename one"
            )
            conflict(file, key, message)
            tables.append(own)
        else:
            table.files.append(file)
    by_namespace: dict[str, Table] = {}
    for table in by_name.values():
        if (other := by_namespace.setdefault(table.namespace, table)) is not table:
            message = (
                f"table {other.name} in {other.files[0].path} already has the namespace {table.namespace}"
            )
            conflict(table.files[0], "namespace", message)
    for table in by_name.values():
        parts = table.namespace.split("::")
        for depth, member in enumerate(parts):
            if (outer := by_namespace.get("::".join(parts[:depth]))) and is_table_member(member):
                conflict(
                    table.files[0], "namespace", f"{outer.namespace}::{member} is part of table {outer.name}"
                )
    return tables


def _disagreement(table: Table, newcomer: Table) -> tuple[str, str] | None:
    both_named = newcomer.files[0].header.namespace and any(file.header.namespace for file in table.files)
    for key, expected, found in (
        ("name", table.name, newcomer.name),
        ("op", table.op.name, newcomer.op.name),
        ("usage", table.usage, newcomer.usage),
        ("namespace", table.namespace, newcomer.namespace if both_named else table.namespace),
    ):
        if found != expected:
            return key, expected
    return None
