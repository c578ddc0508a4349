"""Warns of legal kernels that a fact, which the CK's headers leave unknown, could make illegal."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

from tileconf._base.diagnostics import Diagnostic, Kind, listing
from tileconf._ck.revisions import CkRevision, meaning, supposing, unknown_facts
from tileconf._compiler.check.judge import Finding, findings
from tileconf._compiler.check.kernel import Kernel
from tileconf._compiler.load.table_file import Row
from tileconf._ops.op import Op


@cache
def at_worst(ck: CkRevision, *facts: str) -> CkRevision:
    """The revision with these unknown facts true, or all of them. A fact is true where a fault is present."""
    return supposing(ck, dict.fromkeys(facts or unknown_facts(ck), True))


class Doubts:
    """Tables repeat their configs, so each is judged once."""

    def __init__(self, op: Op[Any], ck: CkRevision) -> None:
        self.op = op
        self.ck = ck
        self._of_config = cache(self._doubts)

    def diagnostics(self, row: Row, kernels: Iterable[Kernel]) -> Iterator[Diagnostic]:
        by_fact: dict[str, tuple[Finding, dict[str, None]]] = {}
        for kernel in kernels:
            for fact, finding in self._of_config(kernel._config, kernel._waived) if kernel.legal else ():
                by_fact.setdefault(fact, (finding, {}))[1][kernel.target] = None
        for fact, ((rule, fault, _), targets) in by_fact.items():
            message = (
                f"CK's headers do not tell whether {meaning(fact)} ({fact}), and `tileconf calibrate` "
                f"does. If so, on {listing(targets, 'and')} this breaks {rule.code}: {fault.message}"
            )
            span = row.locate(fault.fields.split())
            yield row.diagnostic(
                "unknown-fact", Kind.UNSUPPORTED, message, span, targets=targets, warning=True
            )

    def _doubts(self, config: Any, waived: frozenset[str]) -> list[tuple[str, Finding]]:
        if not self._faults(config, waived, at_worst(self.ck)):
            return []
        known = [each.rule for each in self._faults(config, waived, self.ck)]
        doubts = []
        for fact in unknown_facts(self.ck):
            faults = self._faults(config, waived, at_worst(self.ck, fact))
            if new := [each for each in faults if each.rule not in known]:
                doubts.append((fact, new[0]))
        return doubts

    def _faults(self, config: Any, waived: frozenset[str], ck: CkRevision) -> list[Finding]:
        found = findings(self.op, [config._replace(ck=ck)], waived)
        serious = (each for each in found if not each.rule.warning or each.rule.kind == Kind.WRONG_RESULT)
        return [each for each in serious if each.rule.code not in waived]
