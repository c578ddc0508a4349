"""Adds the kernels that rows ask for with `vector_fallback`, where they win some problem."""

from collections.abc import Hashable, Iterable, Iterator
from functools import cached_property
from operator import itemgetter
from typing import Any

from tileconf._base.boxes import Box, is_empty, maximal
from tileconf._base.first_match import BoxList, winning_point
from tileconf._base.grouping import grouped
from tileconf._compiler.check.dispatch import entries_by_key, identity, kernel_reach, reach
from tileconf._compiler.check.judge import Finding, revisions_of, screened
from tileconf._compiler.check.kernel import Kernel
from tileconf._ops.op import Op


class _Offers:
    """The fallbacks of one kernel, whatever the `when` of the rows that have it."""

    def __init__(self, parent: Kernel) -> None:
        self.parent = parent
        self.ranked = sorted(parent._op.fallbacks(parent._config, parent._row.values), key=itemgetter(0))
        self.is_screened = False  # If so, `ranked` has only those that break no rule.

    @cached_property
    def alike(self) -> dict[Box, list[int]]:
        """Their places, by the problems that they run. Of each group only the best legal one can win."""
        op, ck = self.parent._op, self.parent._ck
        own = kernel_reach(op, self.parent._config, ck, {})
        groups: dict[Box, list[int]] = {}
        for place, (_, config) in enumerate(self.ranked):
            if (box := kernel_reach(op, config, ck, {})) != own and not is_empty(box):
                groups.setdefault(box, []).append(place)
        return groups

    @cached_property
    def most_general(self) -> list[Any]:
        """Configs that between them run every problem that any of the fallbacks does."""
        return [self.ranked[self.alike[box][0]][1] for box in maximal(reversed(self.alike))]

    @cached_property
    def legal(self) -> list[tuple[int, Any, list[Finding]]]:
        """The rank, config and findings of each that can win, in the op's order."""
        chosen = {}
        for places in self.alike.values():
            for place in places:
                rank, config = self.ranked[place]
                if (found := [] if self.is_screened else self._findings(config)) is not None:
                    chosen[place] = rank, config, found
                    break
        return [chosen[place] for place in sorted(chosen)]

    def _findings(self, config: Any) -> list[Finding] | None:
        """Nobody wrote this kernel, so it must not break a rule, or draw a warning, that its row does not."""
        parent, found = self.parent, []
        for each in revisions_of(parent._op, config, parent._ck):
            for rule, fault in parent._op.rules.faults(each, parent._waived):
                if rule.code not in parent._codes:
                    return None
                found.append(Finding(rule, fault, each.ck))
        return found


class Fallbacks:
    """Of one table."""

    def __init__(self, op: Op[Any]) -> None:
        self._op = op
        self._known: dict[Hashable, _Offers | None] = {}

    def most(self, kernel: Kernel) -> int:
        """A bound on how many the kernel can get."""
        return len(offers.alike) if (offers := self._offers(kernel)) else 0

    def needed(self, kernels: list[Kernel], *, is_pool: bool) -> list[Kernel]:
        """Those that are legal, and take a problem that no written row and no better fallback does.

        In a pool no row stands before another, so each is held only against its own fallbacks.
        """
        if not any(any(self._op.fallbacks(kernel._config, kernel._row.values)) for kernel in kernels):
            return []
        self._screen(filter(None, map(self._offers, kernels)))
        needed = []
        for entries in entries_by_key(kernels).values():
            legal = [entry for entry in entries if entry.legal]
            known: set[Hashable] = set(map(identity, entries))
            for rivals in [[entry] for entry in legal if self._offers(entry)] if is_pool else [legal]:
                for fallback in self._winning(rivals):
                    if (name := identity(fallback)) not in known:
                        known.add(name)
                        needed.append(fallback)
        return needed

    def _offers(self, kernel: Kernel) -> _Offers | None:
        key = kernel._config, kernel._row.tuning
        if key not in self._known:
            has_any = kernel.legal and any(self._op.fallbacks(kernel._config, kernel._row.values))
            self._known[key] = _Offers(kernel) if has_any else None
        return self._known[key]

    def _screen(self, offers: Iterable[_Offers]) -> None:
        """Judges many at once. That serves the kernels that break no rule, whose fallbacks may break none."""
        fresh = (
            each for each in dict.fromkeys(offers) if not each.parent._findings and "alike" not in vars(each)
        )
        for ck, group in grouped(fresh, lambda each: each.parent._ck).items():
            configs = dict.fromkeys(config for each in group for _, config in each.ranked)
            if (clean := screened(self._op, list(configs), ck)) is not None:
                for each in group:
                    each.ranked, each.is_screened = [pair for pair in each.ranked if pair[1] in clean], True

    def _winning(self, entries: list[Kernel]) -> Iterator[Kernel]:
        op, boxes = self._op, list(map(reach, entries))
        written = BoxList(boxes).whole()
        ranked = []
        for entry in entries:
            if offers := self._offers(entry):
                general = (kernel_reach(op, config, entry._ck, entry._when) for config in offers.most_general)
                if any(winning_point(box, written) for box in general):
                    ranked += [(*offer, entry) for offer in offers.legal]
        ranked.sort(key=itemgetter(0))
        offered = [kernel_reach(op, config, entry._ck, entry._when) for _, config, _, entry in ranked]
        listed = BoxList(offered)
        for place, (_, config, found, entry) in enumerate(ranked):
            if winning_point(offered[place], written + listed.before(place)):
                fallback = Kernel(op, entry._row, config, entry._ck, entry._waived)
                fallback._is_fallback, fallback._findings = True, found
                yield fallback
