"""Finds the points of a sweep that break a rule, in any CK revision that the sweep is checked for."""

import operator
from functools import reduce
from typing import Any

from tileconf._ck.revisions import DEFAULT_REVISIONS, CkRevision
from tileconf._ops.op import Op
from tileconf._rules.diagram import Diagram, Diagrams
from tileconf._rules.evaluate import Evaluator
from tileconf._rules.rule import Rule

REVISION = 0  # The top level is the CK revision, and no set of points depends on it.

Points = Diagram  # a set: its lowest axes are packed into bits


def revision_count(ck: CkRevision | None) -> int:
    return 1 if ck else len(DEFAULT_REVISIONS)


class Verdicts:
    def __init__(
        self, op: Op[Any], ck: CkRevision | None, diagrams: Diagrams, first_bit: int, config: Any
    ) -> None:
        self.diagrams = diagrams
        self.pack = diagrams.packer(first_bit)
        self.config = config._replace(ck=ck or diagrams.fork(REVISION, DEFAULT_REVISIONS))
        self._evaluator = Evaluator(diagrams)
        self._held = bool(ck) or self._evaluator.call(op.revision_has, self.config)

    def breaking(self, rule: Rule) -> Points:
        broken = self._evaluator.both(self._held, self._evaluator.call(rule.test, self.config))
        by_revision = map(self.pack, self.diagrams.children(broken, REVISION))
        return reduce(lambda one, other: self.diagrams.apply(operator.or_, one, other), by_revision)
