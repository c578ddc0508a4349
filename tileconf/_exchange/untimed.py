"""Makes rows from kernels that have no timings: a tuner's pool, or a dispatch table in the given order."""

from collections.abc import Hashable, Iterable

from tileconf._base.boxes import Box, is_empty, overlap
from tileconf._base.diagnostics import listing
from tileconf._base.first_match import uncovered_point
from tileconf._base.importing.ledger import Fate, Ledger
from tileconf._base.importing.source import Place
from tileconf._ck.hardware import GpuTarget
from tileconf._exchange.judge import Judge
from tileconf._ops.importer import Entry, Row, merged

# Past this, one warning stands for all. An older list names each kernel several times, with other pads.
_MOST_REPEATS_TRACED = 20


def pool_rows(entries: Iterable[Entry], judge: Judge, ledger: Ledger) -> list[Row]:
    seen: dict[Hashable, Place] = {}
    kept = []
    repeats: dict[tuple[Place, str], None] = {}
    for (place, _, fields, *_), target, verdict in judge.legal(entries, ledger):
        if (first := seen.setdefault((verdict.kernel, repr(fields.get("when"))), place)) is place:
            ledger.record(place, Fate.KEPT)
            kept.append((target, fields))
        else:
            repeats[place, f"repeats {first.seen_from(place)}"] = None
    for place, message in repeats:
        is_traced = len(repeats) <= _MOST_REPEATS_TRACED
        ledger.record(place, Fate.REPEAT, message if is_traced else "the same kernel as an earlier row")
    return merged((target, [Row(fields)]) for target, fields in judge.importer.joined(kept))


def ordered_rows(entries: Iterable[Entry], judge: Judge, ledger: Ledger) -> list[Row]:
    """Leaves out the entries that earlier ones shadow."""
    keys: dict[tuple[GpuTarget, Hashable], list[tuple[Entry, Box]]] = {}
    for entry, target, verdict in judge.legal(entries, ledger):
        place, reach = entry.place, judge.reach(verdict, judge.importer.read(entry.fields)["when"])
        if is_empty(reach):
            ledger.record(place, Fate.ILLEGAL, "the tile's bounds admit no problem")
            continue
        earlier = keys.setdefault((target, judge.op.key(verdict.kernel)), [])
        rivals = [other for other, box in earlier if overlap(box, reach)]
        if twin := next((other for other in rivals if other.fields == entry.fields), None):
            ledger.record(place, Fate.REPEAT, f"repeats {twin.place.seen_from(place)}")
        elif uncovered_point(reach, *(box for _, box in earlier)) is None:
            places = listing((other.place.seen_from(place) for other in rivals), "and")
            message = f"never chosen: every problem that it can run goes to {places}"
            ledger.record(place, Fate.CONFLICT, message)
        else:
            ledger.record(place, Fate.KEPT)
            earlier.append((entry, reach))
    runs = [
        (target, [Row(judge.importer.shortened(entry.fields, target)) for entry, _ in kept])
        for (target, _), kept in keys.items()
    ]
    return list(judge.importer.arranged(runs))
