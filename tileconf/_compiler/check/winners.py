"""What follows from which rows can win: the fallbacks that are needed, and the warnings that matter."""

from collections.abc import Hashable, Iterator
from typing import Any

from tileconf._base.boxes import Box, BoxIndex, intersection, overlap
from tileconf._compiler.check import judge
from tileconf._compiler.check.dispatch import can_win, entries_by_key, identity, reach, reaches
from tileconf._compiler.check.kernel import Kernel
from tileconf._compiler.check.losers import find_losers
from tileconf._ops.op import Op


class _Winners:
    def __init__(self) -> None:
        self._index: BoxIndex[None] = BoxIndex()

    def add(self, box: Box) -> None:
        self._index.add(None, box)

    def leave_some_of(self, box: Box) -> bool:
        return can_win(box, (other for _, other in self._index.overlapping(box)))


def needed_fallbacks(op: Op[Any], kernels: list[Kernel], *, is_pool: bool) -> list[Kernel]:
    """Those that are legal, and take a problem that no written row and no better fallback does.

    In a pool no row stands before another, so each is held only against its own fallbacks.
    """
    if not any(any(op.fallbacks(kernel._config, kernel._row.values)) for kernel in kernels):
        return []
    needed = []
    for entries in entries_by_key(kernels).values():
        legal = [entry for entry in entries if entry.legal]
        known: set[Hashable] = set(map(identity, entries))
        for rivals in [[entry] for entry in legal] if is_pool else [legal]:
            for fallback in _winning_fallbacks(op, rivals):
                if identity(fallback) not in known:
                    known.add(identity(fallback))
                    needed.append(fallback)
    return needed


def _winning_fallbacks(op: Op[Any], entries: list[Kernel]) -> Iterator[Kernel]:
    winners = _Winners()
    offers = []
    for entry in entries:
        winners.add(reach(entry))
        offers += [(rank, entry, config) for rank, config in op.fallbacks(entry._config, entry._row.values)]
    for _, parent, config in sorted(offers, key=lambda offer: offer[0]):
        fallback = Kernel(op, parent._row, config, parent._ck, parent._waived)
        fallback._is_fallback = True
        if winners.leave_some_of(box := reach(fallback)):
            fallback._findings = judge.findings(op, fallback._revisions, parent._waived)
            # Nobody wrote this kernel, so it must not break a rule, or draw a warning, that its row does not.
            if _codes(fallback) <= _codes(parent):
                winners.add(box)
                yield fallback


def _codes(kernel: Kernel) -> set[str]:
    return {finding.rule.code for finding in kernel._findings}


def drop_idle_warnings(op: Op[Any], kernels: list[Kernel], *, is_pool: bool) -> None:
    """Takes back each warning about problems of which the kernel can win none."""
    if not any(kernel._findings and _codes(kernel) & op.warned_problems.keys() for kernel in kernels):
        return
    for entries in entries_by_key(kernels).values():
        for code, problems in op.warned_problems.items():
            if any(entry._findings and code in _codes(entry) for entry in entries):
                for entry in _idle(entries, code, problems, is_pool=is_pool):
                    entry._findings = [finding for finding in entry._findings if finding.rule.code != code]


def _idle(entries: list[Kernel], code: str, problems: Box, *, is_pool: bool) -> list[Kernel]:
    """A refused row takes no problem from another, and is itself held only against its own bounds."""
    rivals = [] if is_pool else [entry for entry in entries if entry.legal]
    alone = [entry for entry in entries if (is_pool or not entry.legal) and code in _codes(entry)]
    boxes = list(reaches(rivals))
    parts = {
        at: intersection(boxes[at], problems) for at, entry in enumerate(rivals) if code in _codes(entry)
    }
    idle = [rivals[at] for at in find_losers(boxes, parts)]
    return idle + [entry for entry in alone if not overlap(reach(entry), problems)]
