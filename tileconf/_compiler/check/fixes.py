"""Chooses a fix for each refused row that neither repeats nor shadows another row, nor is shadowed."""

from collections.abc import Hashable, Iterator
from itertools import accumulate, islice, tee

from tileconf._base.boxes import Extent
from tileconf._base.first_match import BoxList, find_losers, meeting, winning_point
from tileconf._base.grouping import grouped
from tileconf._base.limits import MAX_FIX_SEARCHES
from tileconf._compiler.check import dispatch
from tileconf._compiler.check.fix_search import Changes, FixSearch
from tileconf._compiler.check.kernel import Kernel
from tileconf._compiler.check.variants import Variants

_OFFERS = 12


class _Lineup:
    """The rows of one key that can be chosen: the legal ones, and the refused ones as they were fixed."""

    def __init__(self, entries: list[Kernel], variants: Variants, is_pool: bool) -> None:
        self.entries = entries
        self.variants = variants if variants.differ(entries) and not is_pool else None
        self.is_pool = is_pool
        legal = [entry for entry in entries if entry.legal]
        counts = accumulate((entry.legal for entry in entries), initial=0)
        self.places = {id(entry._row): count for entry, count in zip(entries, counts, strict=False)}
        self.rows = [entry._row for entry in legal]
        self.written = set(map(dispatch.identity, legal))
        self.boxes = [] if is_pool else list(map(dispatch.reach, legal))
        self.listed = BoxList(self.boxes)
        # A fix can only shadow a row if it takes the problem that shows that row to win.
        won = (winning_point(box, self.listed.before(place)) for place, box in enumerate(self.boxes))
        self.won = [(place, point) for place, point in enumerate(won) if point]
        self.won_points = BoxList([tuple(map(Extent, point, point)) for _, point in self.won]).whole()
        self.fixed: set[Hashable] = set()
        self.fixed_boxes = BoxList()

    def admits(self, entry: Kernel) -> bool:
        """With the other rows as written, the entry wins some problem and shadows no later row."""
        return self._admits_by_shape(entry) or self._admits_by_features(entry)

    def _admits_by_features(self, entry: Kernel) -> bool:
        """Rows that shapes alone would shadow may each have variants of their own."""
        if (variants := self.variants) is None:
            return False

        def shadowed(rows: list[Kernel]) -> set[int]:
            losers = find_losers(list(map(dispatch.reach, rows)))
            return {id(rows[place]._row) for place in variants.never_launched(rows, losers)}

        others = [each for each in self.entries if each.legal and each._row is not entry._row]
        place = self.places[id(entry._row)]
        return shadowed([*others[:place], entry, *others[place:]]) <= shadowed(others)

    def _admits_by_shape(self, entry: Kernel) -> bool:
        if dispatch.identity(entry) in self.written:
            return False
        if self.is_pool:
            return True
        box, place = dispatch.reach(entry), self.places[id(entry._row)]
        if not winning_point(box, self.listed.before(place)):
            return False
        met = (self.won[at][0] for at in meeting(box, self.won_points))
        # A row that is refused on other targets may be legal in this key, and its fix takes its place.
        robbed = [later for later in met if later >= place and self.rows[later] is not entry._row]
        fix = BoxList([box] if robbed else []).whole()
        return all(winning_point(self.boxes[later], self.listed.before(later) + fix) for later in robbed)

    def admits_after_fixes(self, entry: Kernel) -> bool:
        if dispatch.identity(entry) in self.fixed:
            return False
        earlier = self.listed.before(self.places[id(entry._row)]) + self.fixed_boxes.whole()
        return self.is_pool or winning_point(dispatch.reach(entry), earlier) is not None

    def add(self, entry: Kernel) -> None:
        self.fixed.add(dispatch.identity(entry))
        if not self.is_pool:
            self.fixed_boxes.append(dispatch.reach(entry))


def find_fixes(kernels: list[Kernel], *, is_pool: bool) -> dict[tuple[str, int], dict[str, object]]:
    """By file and row number."""
    kernels = [kernel for kernel in kernels if not kernel._is_fallback]
    if not kernels:
        return {}  # A row with a bad key is still judged, but is not among the table's kernels.
    entries = dispatch.entries_by_key(kernels)
    rows = grouped(kernels, lambda kernel: id(kernel._row))
    refused = (row for row in rows.values() if not all(kernel.legal for kernel in row))
    variants = Variants(kernels[0]._op, kernels)
    lineups: dict[Hashable, _Lineup] = {}

    def placed(row: list[Kernel], changes: Changes) -> list[tuple[_Lineup, Kernel]]:
        pairs = []
        for key, (entry, *_) in dispatch.entries_by_key(_retuned(row, changes)).items():
            if key not in lineups:
                lineups[key] = _Lineup(entries[key], variants, is_pool)
            pairs.append((lineups[key], entry))
        return pairs

    fixes = {}
    searches: dict[Hashable, dict[Hashable, Iterator[Changes]]] = {}
    for row in refused:
        tuning = row[0]._row.tuning
        if tuning not in searches and len(searches) == MAX_FIX_SEARCHES:
            continue
        shared, question = searches.setdefault(tuning, {}), _question(row)
        shared[question], offers = tee(shared.get(question) or islice(_offers(row), _OFFERS))
        chosen = None
        for changes in offers:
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


def _question(row: list[Kernel]) -> Hashable:
    """All that `when` changes for a search. Rows that are alike in this and in their tuning share one."""
    trimmings = row[0]._op.tuner.trimmings(row[0]._row.values)
    return repr(list(trimmings)), *((kernel._config, frozenset(kernel._codes)) for kernel in row)


def _offers(row: list[Kernel]) -> Iterator[Changes]:
    for may_add_warnings in (False, True):
        yield from FixSearch(row, may_add_warnings=may_add_warnings).legal_changes()


def _spelling(kernel: Kernel, changes: Changes) -> dict[str, object]:
    names = filter(changes.__contains__, kernel._op.fields.model_fields)
    return {name: kernel._op.tuner.spelling(name, changes[name]) for name in names}


def _retuned(kernels: list[Kernel], changes: Changes) -> list[Kernel]:
    first = kernels[0]
    row = first._row
    values = {**row.values, **changes}
    return [
        Kernel(first._op, row, config, first._ck, first._waived)
        for target in dict.fromkeys(kernel._config.target for kernel in kernels)
        for config in first._op.configs(values, target)
    ]
