"""Adds the kernels that rows ask for with `vector_fallback`, where they win some problem."""

from collections.abc import Hashable, Iterator
from operator import itemgetter
from typing import Any

from tileconf._base.first_match import BoxList, winning_point
from tileconf._compiler.check import judge
from tileconf._compiler.check.dispatch import entries_by_key, identity, reach
from tileconf._compiler.check.kernel import Kernel
from tileconf._ops.op import Op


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
    winners = BoxList(list(map(reach, entries)))
    offers = [
        (*offer, entry) for entry in entries for offer in op.fallbacks(entry._config, entry._row.values)
    ]
    for _, config, parent in sorted(offers, key=itemgetter(0)):
        fallback = Kernel(op, parent._row, config, parent._ck, parent._waived)
        fallback._is_fallback = True
        if winning_point(box := reach(fallback), winners.whole()):
            fallback._findings = judge.findings(op, fallback._revisions, parent._waived)
            # Nobody wrote this kernel, so it must not break a rule, or draw a warning, that its row does not.
            if fallback._codes <= parent._codes:
                winners.append(box)
                yield fallback
