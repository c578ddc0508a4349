"""FMHA backward tiles, in the order tried, to the rows of a dispatch table."""

from collections.abc import Hashable, Iterable
from itertools import groupby
from typing import NamedTuple

from tileconf._base.boxes import Box, is_empty, overlap
from tileconf._base.diagnostics import listing
from tileconf._ck.hardware import GpuTarget
from tileconf._compiler.check.dispatch import can_win
from tileconf._exchange.importing import fmha_rows
from tileconf._exchange.importing.entry import Entry, Row
from tileconf._exchange.importing.judge import Judge, read_fields
from tileconf._exchange.importing.ledger import Fate, Ledger
from tileconf._exchange.importing.merging import merged

_TARGET_ORDER = {target: at for at, target in enumerate(GpuTarget)}


class _Tier(NamedTuple):
    entry: Entry
    reach: Box


def tier_rows(entries: Iterable[Entry], judge: Judge, ledger: Ledger) -> list[Row]:
    keys: dict[tuple[GpuTarget, Hashable], list[_Tier]] = {}
    for entry in entries:
        (target,) = entry.targets
        verdict = judge.verdict(entry.fields, target)
        if verdict.fault:
            ledger.record(entry.place, Fate.ILLEGAL, verdict.fault)
            continue
        tier = _Tier(entry, judge.reach(verdict, read_fields(judge.op, entry.fields)["when"]))
        if is_empty(tier.reach):
            ledger.record(entry.place, Fate.ILLEGAL, "the tile's bounds admit no problem")
        else:
            _add(tier, keys.setdefault((target, judge.op.key(verdict.kernel)), []), ledger)
    runs = [
        (target, [Row(fmha_rows.without_derived(tier.entry.fields, target)) for tier in tiers])
        for (target, _), tiers in keys.items()
    ]
    rows = []
    for is_fp32 in (False, True):
        some = merged(run for run in runs if (run[1][0].fields["dtype"] == "fp32") == is_fp32)
        # The rows of one key have the same targets and head dimension, so they keep their order.
        for _, (first, *others) in groupby(sorted(some, key=_position), lambda row: row.fields["targets"]):
            rows += [first._replace(starts_group=True), *others]
    return rows


def _add(tier: _Tier, earlier: list[_Tier], ledger: Ledger) -> None:
    place = tier.entry.place
    rivals = [other for other in earlier if overlap(other.reach, tier.reach)]
    if twin := next((other.entry for other in rivals if other.entry.fields == tier.entry.fields), None):
        ledger.record(place, Fate.REPEAT, f"repeats {twin.place.seen_from(place)}")
    elif not can_win(tier.reach, (other.reach for other in rivals)):
        places = listing((other.entry.place.seen_from(place) for other in rivals), "and")
        ledger.record(place, Fate.CONFLICT, f"never chosen: every problem that it can run goes to {places}")
    else:
        ledger.record(place, Fate.KEPT)
        earlier.append(tier)


def _position(row: Row) -> tuple[object, ...]:
    targets = sorted(_TARGET_ORDER[target] for target in row.fields["targets"])
    return targets[0], -len(targets), targets, row.fields.get("hdim", 0)
