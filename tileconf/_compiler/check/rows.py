"""Applies the rules to a row's kernels, and reports each mistake once, however many kernels it breaks."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from itertools import chain, repeat
from typing import Any, NamedTuple

from tileconf._base.diagnostics import Diagnostic, Kind, Span, listing, nearest, quoted
from tileconf._ck.hardware import GpuTarget
from tileconf._ck.revisions import CkRevision
from tileconf._compiler.check import judge
from tileconf._compiler.check.judge import STAND_INS, Finding
from tileconf._compiler.check.kernel import Kernel
from tileconf._compiler.load.table_file import Row, TableFile
from tileconf._ops.op import Op, Values


class _Case(NamedTuple):
    kernel: Kernel
    finding: Finding


_Breach = list[_Case]  # of one rule, by one row


class RowJudge:
    def __init__(self, ck: CkRevision | None, targets: Collection[GpuTarget] | None) -> None:
        self.ck = ck
        self.targets = targets
        self._clean: set[tuple[Any, CkRevision | None]] = set()

    def ck_for(self, file: TableFile) -> CkRevision | None:
        """`--ck` holds over the file's own."""
        return self.ck or file.header.ck

    def targets_of(self, values: Values) -> list[GpuTarget]:
        return [target for target in values["targets"] if self.targets is None or target in self.targets]

    def prepare(self, op: Op[Any], rows: Sequence[Row]) -> None:
        """Finds at one go those of many rows' configs that break nothing."""
        if len(rows) < judge.MANY:
            return
        ck = self.ck_for(rows[0].file)
        spellings = {row.tuning: row for row in rows}
        if len(spellings) >= judge.MANY:
            configs = {
                config: None
                for row in spellings.values()
                for target in self.targets_of(row.values)
                for config in op.configs(row.values, target)
            }
            self._clean.update(zip(judge.screened(op, list(configs), ck) or (), repeat(ck)))

    def kernels(self, op: Op[Any], row: Row) -> Iterator[Kernel]:
        ck = self.ck_for(row.file)
        waived = op.rules.waivable(row.values.get("allow", ()))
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
    for span, breaches in _mistakes(row, kernels):
        (first, *others) = breaches
        rule = first[0].finding.rule
        parts = [_message(first, kernels)]
        for breach in others:
            targets = listing(dict.fromkeys(case.kernel.target for case in breach), "and")
            parts.append(f"On {targets} it breaks {breach[0].finding.rule.code}: {_message(breach, kernels)}")
        yield row.diagnostic(
            rule.code,
            rule.kind,
            ". ".join(parts),
            span,
            targets=dict.fromkeys(case.kernel.target for breach in breaches for case in breach),
            warning=rule.warning,
            find_fix=None if rule.warning else find_fix,
        )


def _mistakes(row: Row, kernels: list[Kernel]) -> list[tuple[Span, list[_Breach]]]:
    """One value that breaks one rule in some kernels, and another rule in the others, is one mistake."""
    by_code: dict[str, _Breach] = {}
    for kernel in kernels:
        for finding in kernel._findings:
            if finding.rule.code not in kernel._waived:
                by_code.setdefault(finding.rule.code, []).append(_Case(kernel, finding))
    mistakes: list[tuple[Span, list[_Breach]]] = []
    for breach in by_code.values():
        span = row.locate(breach[0].finding.fault.fields.split())
        for known_span, breaches in mistakes:
            if known_span == span and all(_are_alternatives(breach, other) for other in breaches):
                breaches.append(breach)
                break
        else:
            mistakes.append((span, [breach]))
    return mistakes


def _are_alternatives(one: _Breach, other: _Breach) -> bool:
    judged = {(case.kernel, case.finding.revision) for case in one}
    same_severity = one[0].finding.rule.warning == other[0].finding.rule.warning
    return same_severity and judged.isdisjoint((case.kernel, case.finding.revision) for case in other)


def _message(breach: _Breach, kernels: list[Kernel]) -> str:
    return breach[0].finding.fault.message + _scope(breach, kernels)


def _scope(cases: _Breach, kernels: list[Kernel]) -> str:
    """Says which of a row's kernels are meant, where it is not all of them."""
    parts = []
    broken = dict.fromkeys(kernel._op.describe_key(kernel._config) for kernel, _ in cases)
    if len(broken) < len({kernel._op.describe_key(kernel._config) for kernel in kernels}):
        parts.append(f"for {listing(broken, 'and')}")
    revisions = {finding.revision for _, finding in cases}
    if len(revisions) == 1 and any(len(kernel._revisions) > 1 for kernel, _ in cases):
        parts.append(f"in CK {revisions.pop()} only; `ck` picks one revision")
    return f" ({', '.join(parts)})" if parts else ""


def waiver_diagnostics(op: Op[Any], kernels_by_row: list[tuple[Row, list[Kernel]]]) -> Iterator[Diagnostic]:
    """A waiver in `defaults` is used if any row needs it, be it for a kernel that the options leave out."""
    as_written = RowJudge(None, None)
    users: dict[tuple[int, int, str], list[tuple[Row, bool]]] = {}
    for row, kernels in kernels_by_row:
        for code in row.values.get("allow", ()):
            span = row.locate(["allow"], code)
            covered = chain(kernels, as_written.kernels(op, row))
            used = any(code in kernel._codes for kernel in covered)
            users.setdefault((span.line, span.column, code), []).append((row, used))
    for (_, _, code), uses in users.items():
        row = uses[0][0]
        span = row.locate(["allow"], code)
        if code not in op.rules.rules:
            hint = "only an op's rules can be waived, not faults of the table"
            if guess := nearest(code, op.rules.rules, cutoff=0.75):
                hint = f"did you mean '{guess}'?"
            message = f"{op.name} has no rule {quoted(code)}; {hint}"
            yield row.diagnostic("unknown-rule", Kind.INPUT, message, span)
        elif not row.file.diagnostics and not any(used for _, used in uses):
            message = f"{code} is waived here but not broken; remove the waiver"
            yield row.diagnostic("unused-waiver", Kind.TABLE, message, span, warning=True)
