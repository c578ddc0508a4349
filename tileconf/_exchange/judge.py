"""Runs an op's rules on imported kernels, once for each distinct one."""

from collections.abc import Iterable, Iterator, Mapping
from functools import reduce
from typing import Any, NamedTuple

from pydantic import ValidationError

from tileconf._base.boxes import Box, intersection
from tileconf._base.importing.ledger import Fate, Ledger
from tileconf._base.spelling import Spelled
from tileconf._ck.hardware import GpuTarget
from tileconf._ck.revisions import CkRevision
from tileconf._compiler.check import judge
from tileconf._ops.fields import When
from tileconf._ops.importer import Entry
from tileconf._ops.op import Op


class Verdict(NamedTuple):
    fault: str  # empty if the kernel is legal
    revisions: list[Any]  # its config, in each CK revision that it is held to
    kernel: Any = None  # equal for two spellings of one legal kernel
    compiled: Any = None  # and this also for two splits of K


class Judge:
    def __init__(self, op: Op[Any], ck: CkRevision | None) -> None:
        self.op = op
        self.importer = op.importer
        self.ck = ck
        self._verdicts: dict[tuple[str, GpuTarget], Verdict] = {}
        self._rows: dict[tuple[str, GpuTarget], tuple[Spelled, Verdict]] = {}

    def legal(self, entries: Iterable[Entry], ledger: Ledger) -> Iterator[tuple[Entry, GpuTarget, Verdict]]:
        """Each entry on each of its targets where it is legal. The others go in the ledger."""
        for entry in entries:
            for target in entry.targets:
                if (key := (repr(entry.fields), target)) not in self._rows:
                    fields = self.importer.on_target(entry.fields, target)
                    self._rows[key] = fields, self.verdict(fields, target)
                fields, verdict = self._rows[key]
                if verdict.fault:
                    ledger.record(entry.place, Fate.ILLEGAL, verdict.fault)
                else:
                    yield entry._replace(fields=fields), target, verdict

    def verdict(self, fields: Spelled, target: GpuTarget) -> Verdict:
        key = repr(fields), target
        if key not in self._verdicts:
            self._verdicts[key] = self._judge(fields, target)
        return self._verdicts[key]

    def reach(self, verdict: Verdict, when: When) -> Box:
        """The problems that a legal kernel takes under these bounds."""
        return reduce(intersection, (self.op.reach(config, when) for config in verdict.revisions))

    def obstacle(self, verdict: Verdict, shape: Mapping[str, int]) -> str:
        """Why a legal kernel cannot run the shape, if it cannot."""
        problem = self.importer.problem(shape)
        faults = (self.op.lookup.obstacle(config, problem) for config in verdict.revisions)
        return next((fault.message for fault in faults if fault), "")

    def m_step(self, verdict: Verdict) -> int:
        """What M must be a multiple of."""
        return self.reach(verdict, {})[self.op.axes.index("m")].step

    def _judge(self, fields: Spelled, target: GpuTarget) -> Verdict:
        try:
            (config,) = self.op.configs(self.importer.read(fields), target)
        except ValidationError as error:
            detail = error.errors()[0]
            return Verdict(f"{detail['loc'][0]}: {detail.get('ctx', {}).get('error', detail['msg'])}", [])
        revisions = judge.revisions_of(self.op, config, self.ck)
        errors = [each for each in judge.findings(self.op, revisions, frozenset()) if not each.rule.warning]
        if not errors:
            kernel = self.op.canonical(revisions[0])
            return Verdict("", revisions, kernel, self.op.compiled(kernel))
        fault = f"on {target} it breaks {errors[0].rule.code}: {errors[0].fault.message}"
        if others := {each.ck for each in revisions} - {each.revision for each in errors}:
            fault += f" (in CK {errors[0].revision} only; --ck {others.pop()} keeps it)"
        return Verdict(fault, revisions)
