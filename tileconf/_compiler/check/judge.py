"""Runs an op's rules on configs, for the CK revisions that apply."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from tileconf._ck.hardware import HARDWARE
from tileconf._ck.revisions import DEFAULT_REVISIONS, CkRevision
from tileconf._ops.op import Op
from tileconf._rules.rule import Fault, Rule

# Targets with equal hardware get equal verdicts, so the first of each stands in for the rest.
STAND_INS = {
    target: next(first for first, other in HARDWARE.items() if other == hardware)
    for target, hardware in HARDWARE.items()
}

MANY = 1000  # configs, from which on it pays to judge them together


class Finding(NamedTuple):
    rule: Rule
    fault: Fault
    revision: CkRevision


def revisions_of(op: Op[Any], config: Any, ck: CkRevision | None) -> list[Any]:
    """The config once for each revision that it is held to."""
    if ck is not None:
        return [_for_revision(config, ck)]
    return [
        each for revision in DEFAULT_REVISIONS if op.revision_has(each := _for_revision(config, revision))
    ]


def _for_revision(config: Any, ck: CkRevision) -> Any:
    return config if config.ck is ck else config._replace(ck=ck)


def findings(op: Op[Any], revisions: list[Any], waived: frozenset[str]) -> list[Finding]:
    return [
        Finding(rule, fault, config.ck)
        for config in revisions
        for rule, fault in op.rules.faults(config, waived)
    ]


def screened(op: Op[Any], configs: list[Any], ck: CkRevision | None) -> set[Any] | None:
    """Those that break no rule, not even a warning; or None if it is quicker to judge each alone."""
    if len(configs) < MANY:
        return None
    from tileconf._compiler.sweep.screen import clean_configs

    return clean_configs(op, configs, ck)


def is_legal(found: Iterable[Finding], waived: frozenset[str]) -> bool:
    return all(finding.rule.warning or finding.rule.code in waived for finding in found)
