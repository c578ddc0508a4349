"""Gives each refused row of a table a fix that also agrees with the table's other rows."""

from collections.abc import Hashable, Iterator
from itertools import islice

from tileconf._base.boxes import Box, overlap
from tileconf._compiler.check import dispatch
from tileconf._compiler.check.dispatch import can_win
from tileconf._compiler.check.fix_search import Changes, FixSearch
from tileconf._compiler.check.kernel import Kernel
from tileconf._compiler.check.losers import find_losers

MAX_FIXED_ROWS = 2000  # per table; a search takes some milliseconds
_OFFERS = 12
_FEW = 16  # later rows that a fix meets, up to which each is looked at alone
_MOST_WORK = 3_000_000  # rows that a key's fixes are held against in all, which takes some seconds


class _Lineup:
    """The rows of one key that can be chosen: the legal ones, and the refused ones as they were fixed."""

    def __init__(self, entries: list[Kernel], is_pool: bool) -> None:
        self.is_pool = is_pool
        self.places = {id(entry._row): place for place, entry in enumerate(entries)}
        legal = [(place, entry) for place, entry in enumerate(entries) if entry.legal]
        self.written = {dispatch.identity(entry) for _, entry in legal}
        boxes = () if is_pool else dispatch.reaches(entry for _, entry in legal)
        self.boxes = [(place, box) for (place, _), box in zip(legal, boxes, strict=False)]
        self.work = 0
        self.fixed: set[Hashable] = set()
        self.fixed_boxes: list[Box] = []

    def admits(self, entry: Kernel) -> bool:
        """With the other rows as written."""
        if dispatch.identity(entry) in self.written:
            return False
        if self.is_pool:
            return True
        box, place = dispatch.reach(entry), self.places[id(entry._row)]
        earlier = self._before(place)
        self.work += len(self.boxes)
        if self.work > _MOST_WORK or not can_win(box, earlier):
            return False
        after = [(other, later) for other, later in self.boxes if other > place]
        met = [(other, later) for other, later in after if overlap(box, later)]
        self.work += len(self.boxes) * min(len(met), _FEW)
        if len(met) < _FEW:
            return all(
                can_win(later, [*self._before(other), box]) or not can_win(later, self._before(other))
                for other, later in met
            )
        boxes = [later for _, later in after]
        return len(find_losers([*earlier, box, *boxes])) == len(find_losers(earlier + boxes))

    def admits_after_fixes(self, entry: Kernel) -> bool:
        if dispatch.identity(entry) in self.fixed:
            return False
        place = self.places[id(entry._row)]
        return self.is_pool or can_win(dispatch.reach(entry), self._before(place) + self.fixed_boxes)

    def add(self, entry: Kernel) -> None:
        self.fixed.add(dispatch.identity(entry))
        if not self.is_pool:
            self.fixed_boxes.append(dispatch.reach(entry))

    def _before(self, place: int) -> list[Box]:
        return [box for other, box in self.boxes if other < place]


def find_fixes(kernels: list[Kernel], *, is_pool: bool) -> dict[tuple[str, int], dict[str, object]]:
    """By file and row number."""
    kernels = [kernel for kernel in kernels if not kernel._is_fallback]
    entries = dispatch.entries_by_key(kernels)
    rows: dict[int, list[Kernel]] = {}
    for kernel in kernels:
        rows.setdefault(id(kernel._row), []).append(kernel)
    refused = (row for row in rows.values() if not all(kernel.legal for kernel in row))
    lineups: dict[Hashable, _Lineup] = {}

    def placed(row: list[Kernel], changes: Changes) -> list[tuple[_Lineup, Kernel]]:
        pairs = []
        for key, (entry, *_) in dispatch.entries_by_key(_retuned(row, changes)).items():
            if key not in lineups:
                lineups[key] = _Lineup(entries[key], is_pool)
            pairs.append((lineups[key], entry))
        return pairs

    fixes = {}
    for row in islice(refused, MAX_FIXED_ROWS):
        chosen = None
        for changes in islice(_offers(row), _OFFERS):
            pairs = placed(row, changes)
            if all(lineup.admits(entry) for lineup, entry in pairs):
                chosen = chosen or changes
                # Better still if it holds when the rows above it are fixed too.
                if all(lineup.admits_after_fixes(entry) for lineup, entry in pairs):
                    chosen = changes
                    for lineup, entry in pairs:
                        lineup.add(entry)
                    break
        if chosen:
            fixes[row[0].file, row[0].row] = _spelling(row[0], chosen)
    return fixes


def _offers(row: list[Kernel]) -> Iterator[Changes]:
    for may_add_warnings in (False, True):
        yield from FixSearch(row, may_add_warnings=may_add_warnings).legal_changes()


def _spelling(kernel: Kernel, changes: Changes) -> dict[str, object]:
    tuner = kernel._op.tuner
    return {
        name: tuner.spelling(name, changes[name])
        for name in kernel._op.fields.model_fields
        if name in changes
    }


def _retuned(kernels: list[Kernel], changes: Changes) -> list[Kernel]:
    first = kernels[0]
    row = first._row
    values = {**row.values, **changes}
    return [
        Kernel(first._op, row, config, first._ck, first._waived)
        for target in dict.fromkeys(kernel._config.target for kernel in kernels)
        for config in first._op.configs(values, target)
    ]
