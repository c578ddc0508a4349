"""Judges a row's kernels, and words what they break as one diagnostic per mistake."""

from collections.abc import Callable, Collection, Iterator, Mapping
from typing import Any

from tileconf._check import judge
from tileconf._check.judge import STAND_INS, Finding
from tileconf._check.kernel import Kernel
from tileconf._diagnostics import Diagnostic, listing
from tileconf._hardware import GpuTarget
from tileconf._input import readers
from tileconf._input.table_file import Row
from tileconf._ops.op import Op, Values
from tileconf._rules.rule import Kind
from tileconf._vocabulary import CkRevision


class RowJudge:
    def __init__(self, ck: CkRevision | None, targets: Collection[GpuTarget] | None) -> None:
        self.ck = ck
        self.targets = targets
        self._clean: set[tuple[Any, CkRevision | None]] = set()

    def targets_of(self, values: Values) -> list[GpuTarget]:
        return [target for target in values["targets"] if self.targets is None or target in self.targets]

    def kernels(self, op: Op[Any], row: Row) -> Iterator[Kernel]:
        ck = self.ck or row.file.header.ck
        waived = frozenset(row.values.get("allow", ())) - {op.rules.precondition.code}
        clean_by_stand_in: set[GpuTarget] = set()
        for target in self.targets_of(row.values):
            known_clean = STAND_INS[target] in clean_by_stand_in
            all_clean = True
            for config in op.configs(row.values, target):
                kernel = Kernel(op, row, config, ck, waived)
                if not known_clean and (config, ck) not in self._clean:
                    kernel._findings = judge.findings(op, kernel._revisions, waived)
                    if kernel._findings:
                        kernel.legal = judge.is_legal(kernel._findings, waived)
                        all_clean = False
                    else:
                        self._clean.add((config, ck))
                yield kernel
            if all_clean:
                clean_by_stand_in.add(STAND_INS[target])


def rule_diagnostics(
    row: Row, kernels: list[Kernel], find_fix: Callable[[], Mapping[str, object] | None]
) -> Iterator[Diagnostic]:
    by_code: dict[str, list[tuple[Kernel, Finding]]] = {}
    for kernel in kernels:
        for finding in kernel._findings:
            if finding.rule.code not in kernel._waived:
                by_code.setdefault(finding.rule.code, []).append((kernel, finding))
    for code, cases in by_code.items():
        first = cases[0][1]
        yield Diagnostic(
            code,
            first.rule.kind,
            first.fault.message + _scope(cases, kernels),
            row.file.path,
            row.locate(first.fault.fields.split()),
            row=row.number,
            targets=dict.fromkeys(kernel.target for kernel, _ in cases),
            warning=first.rule.warning,
            find_fix=None if first.rule.warning else find_fix,
        )


def _scope(cases: list[tuple[Kernel, Finding]], kernels: list[Kernel]) -> str:
    """Says which of a row's kernels are meant, where it is not all of them."""
    parts = []
    broken = dict.fromkeys(kernel._op.describe_key(kernel._config) for kernel, _ in cases)
    if len(broken) < len({kernel._op.describe_key(kernel._config) for kernel in kernels}):
        parts.append(f"for {listing(broken, 'and')}")
    revisions = {finding.revision for _, finding in cases}
    if len(revisions) == 1 and any(len(kernel._revisions) > 1 for kernel, _ in cases):
        parts.append(f"in CK {revisions.pop()} only; `ck` picks one revision")
    return f" ({', '.join(parts)})" if parts else ""


def waiver_diagnostics(
    op: Op[Any], kernels_by_row: list[tuple[Row, list[Kernel]]], whole: bool
) -> Iterator[Diagnostic]:
    """A waiver in `defaults` is used if any row needs it. Unless `whole`, a kernel left out may need it."""
    users: dict[tuple[int, int, str], list[tuple[Row, bool]]] = {}
    for row, kernels in kernels_by_row:
        for code in row.values.get("allow", ()):
            span = row.locate(["allow"], code)
            used = any(finding.rule.code == code for kernel in kernels for finding in kernel._findings)
            users.setdefault((span.line, span.column, code), []).append((row, used))
    for (_, _, code), uses in users.items():
        row = uses[0][0]
        where = (row.file.path, row.locate(["allow"], code))
        if code not in op.rules.rules:
            message = readers.unknown("rule", code, op.rules.rules)
            yield Diagnostic("unknown-rule", Kind.INPUT, message, *where, row=row.number)
        elif whole and not any(used for _, used in uses):
            message = f"{code} is waived here but not broken; remove the waiver"
            yield Diagnostic("unused-waiver", Kind.TABLE, message, *where, row=row.number, warning=True)
