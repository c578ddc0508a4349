"""The rules' verdict on one entry, in the words of the ledger."""

from collections.abc import Iterable
from functools import reduce
from typing import Any, NamedTuple

from pydantic import ValidationError

from tileconf._base.boxes import Box, intersection
from tileconf._ck.hardware import GpuTarget
from tileconf._ck.revisions import CkRevision
from tileconf._compiler.check import judge
from tileconf._exchange.importing.entry import Spelled, as_loaded
from tileconf._ops.fields import When
from tileconf._ops.op import Op, Values


class Verdict(NamedTuple):
    fault: str  # empty if the kernel is legal
    revisions: list[Any]  # its config, in each CK revision that it is held to
    kernel: Any = None  # equal for two spellings of one legal kernel


def read_fields(op: Op[Any], fields: Spelled) -> Values:
    return op.expand_shorthands(op.fields.read(as_loaded(fields)).written())


def shortened(op: Op[Any], fields: Spelled, target: GpuTarget, optional: Iterable[str]) -> Spelled:
    """The same kernel, less those `optional` fields that the table would work out alike."""

    def meant(some: Spelled) -> list[Any]:
        return list(map(op.canonical, op.configs(read_fields(op, some), target)))

    try:
        whole = meant(fields)
    except ValidationError:  # The verdict says why.
        return fields
    for name in optional:
        shorter = {key: value for key, value in fields.items() if key != name}
        if meant(shorter) == whole:
            fields = shorter
    return fields


class Judge:
    def __init__(self, op: Op[Any], ck: CkRevision | None) -> None:
        self.op = op
        self.ck = ck
        self._verdicts: dict[tuple[str, GpuTarget], Verdict] = {}

    def verdict(self, fields: Spelled, target: GpuTarget) -> Verdict:
        key = repr(fields), target
        if key not in self._verdicts:
            self._verdicts[key] = self._judge(fields, target)
        return self._verdicts[key]

    def reach(self, verdict: Verdict, when: When) -> Box:
        """The problems that a legal kernel takes under these bounds."""
        return reduce(intersection, (self.op.reach(config, when) for config in verdict.revisions))

    def _judge(self, fields: Spelled, target: GpuTarget) -> Verdict:
        try:
            (config,) = self.op.configs(read_fields(self.op, fields), target)
        except ValidationError as error:
            detail = error.errors()[0]
            return Verdict(f"{detail['loc'][0]}: {detail.get('ctx', {}).get('error', detail['msg'])}", [])
        revisions = judge.revisions_of(self.op, config, self.ck)
        errors = [each for each in judge.findings(self.op, revisions, frozenset()) if not each.rule.warning]
        if not errors:
            return Verdict("", revisions, self.op.canonical(revisions[0]))
        fault = f"on {target} it breaks {errors[0].rule.code}: {errors[0].fault.message}"
        if others := {each.ck for each in revisions} - {each.revision for each in errors}:
            fault += f" (in CK {errors[0].revision} only; --ck {others.pop()} keeps it)"
        return Verdict(fault, revisions)
