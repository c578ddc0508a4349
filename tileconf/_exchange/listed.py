"""Joins a generator's tiles, which give the dispatch order, with its list, which gives the variants."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from tileconf._base.boxes import Box, Extent, intersection, is_empty
from tileconf._base.first_match import uncovered_point
from tileconf._base.importing.ledger import Fate, Ledger
from tileconf._base.importing.source import Place
from tileconf._ck.hardware import GpuTarget
from tileconf._exchange.judge import Judge
from tileconf._ops.importer import Entry, Options, Row
from tileconf._ops.space import LaunchKind

_Targets = tuple[GpuTarget, ...]


class _Tile(NamedTuple):
    entry: Entry
    target: GpuTarget
    config: Any
    variants: dict[Hashable, list[Entry]]  # the names of each


def asked_for(entries: Sequence[Entry], options: Options, ledger: Ledger) -> Iterator[Entry]:
    """--targets and --dtype narrow the list as they narrow the tiles."""
    families = {entry.targets for entry in entries if entry.kind == "name"}
    own = {family: _own_targets(family, families) for family in families}
    for named in entries:
        entry = named._replace(targets=own[named.targets]) if named.kind == "name" else named
        other_target = entry.targets and options.targets and set(entry.targets).isdisjoint(options.targets)
        if other_target or (options.dtype and entry.fields.get("dtype") not in options.dtype):
            ledger.record(entry.place, Fate.NOT_ASKED, "for none of the asked targets and dtypes")
        else:
            yield entry


def _own_targets(family: _Targets, families: Iterable[_Targets]) -> _Targets:
    """A target gets only the kernels of the narrowest family in the list, as gfx115 is within gfx11."""
    taken = {target for other in families if len(other) < len(family) for target in other}
    return tuple(target for target in family if target not in taken) or family


def listed_rows(entries: Sequence[Entry], judge: Judge, ledger: Ledger) -> list[Row]:
    op, importer = judge.op, judge.importer
    tiles: list[_Tile] = []
    twins: dict[tuple[GpuTarget, str], list[_Tile]] = {}  # They differ only in their bounds.
    for entry, target, verdict in judge.legal((each for each in entries if each.kind == "tier"), ledger):
        tiles.append(_Tile(entry, target, verdict.kernel, {}))
        twins.setdefault((target, op.identity(op.lookup_entry(verdict.kernel))), []).append(tiles[-1])

    for entry, target, verdict in judge.legal((each for each in entries if each.kind == "name"), ledger):
        owners = [
            tile
            for tile in twins.get((target, op.identity(op.lookup_entry(verdict.kernel))), ())
            if _has_bounds_of(tile.entry, entry)
        ]
        for tile in owners:
            tile.variants.setdefault(verdict.kernel.features, []).append(entry)
        if not owners:
            message = f"the script has no such tile for {target}; make the list with the same script"
            ledger.record(entry.place, Fate.CONFLICT, message)

    runs: dict[tuple[GpuTarget, Hashable], list[Row]] = {}
    taken: dict[tuple[GpuTarget, Hashable], dict[LaunchKind, list[Box]]] = {}
    for tile in tiles:
        key, launches = (tile.target, op.key(tile.config)), _launches(tile, judge)
        if not tile.variants:
            ledger.record(tile.entry.place, Fate.UNLISTED)
        elif not _wins_any(launches, taken.setdefault(key, {})):
            why = (
                "earlier tiles take all that it can run"
                if _wins_any(launches, {})
                else "no problem of its head dimensions suits the pads of its variants"
            )
            for place in _places(tile):
                ledger.record(place, Fate.CONFLICT, f"never chosen: {why}")
        else:
            for kind, box in launches:
                taken[key].setdefault(kind, []).append(box)
            for place in _places(tile):
                ledger.record(place, Fate.KEPT)
            kernels = (
                (tile.target, {**tile.entry.fields, "features": names[0].fields["features"]})
                for names in tile.variants.values()
            )
            rows = runs.setdefault(key, [])
            rows += (Row(fields) for _, fields in importer.joined(kernels))
    return list(importer.arranged([(target, rows) for (target, _), rows in runs.items()]))


def _has_bounds_of(tile: Entry, name: Entry) -> bool:
    """A name spells only some of its tile's bounds."""
    return all(
        sides.items() <= tile.fields["when"].get(axis, {}).items()
        for axis, sides in name.fields["when"].items()
    )


def _launches(tile: _Tile, judge: Judge) -> list[tuple[LaunchKind, Box]]:
    """What the tile's variants would serve, if it came first."""
    space, when = judge.op.space, judge.importer.read(tile.entry.fields)["when"]
    axes = space.axes(tile.config)
    shape = tuple(map(Extent.within, (space.runs(tile.config, {}) or {}).values(), map(when.get, axes)))
    return [
        (kind, intersection(shape, tuple((axes | limits).values())))
        for features in tile.variants
        for kind, limits in space.launches(tile.config._replace(features=features))
    ]


def _wins_any(launches: Iterable[tuple[LaunchKind, Box]], taken: Mapping[LaunchKind, Iterable[Box]]) -> bool:
    return any(
        not is_empty(box) and uncovered_point(box, *taken.get(kind, ())) is not None for kind, box in launches
    )


def _places(tile: _Tile) -> list[Place]:
    return [tile.entry.place, *(name.place for names in tile.variants.values() for name in names)]
