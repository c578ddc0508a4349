"""Counts a sweep's legal and dropped points for each tile M and tile N, with an example of each drop."""

from collections.abc import Iterator, Mapping
from itertools import compress
from math import prod
from typing import Any

from tileconf._compiler.check.tables import Table
from tileconf._compiler.sweep.pruned import PrunedSweep
from tileconf._views.report.dropped_points import examples

MOST_TILES = 128 * 128
_MOST_CELLS = 200_000  # tiles, times the targets and keys
MOST_EXAMPLES = 50_000  # in one page
_FEW_EXAMPLES = 5_000  # Up to here, each target and key of a tile gets its own.


def sweep_maps(titles: Mapping[Table, str]) -> Iterator[dict[str, Any]]:
    allowance = MOST_EXAMPLES
    for table, title in titles.items():
        for sweep in table.sweeps:
            drawn = _sweep_map(title, sweep, allowance)
            allowance -= sum(len(rule["examples"]) for rule in drawn["rules"])
            yield drawn


def _sweep_map(table: str, sweep: PrunedSweep, allowance: int) -> dict[str, Any]:
    """Each slice is one target and key. Its cells are M, N, the survivors, then a count for each rule."""
    space = sweep.op.space
    keys = ("targets", "dtype", space.key_field)
    sizes = [sorted(value for (value,) in sweep.counts_by(axis)) for axis in space.tile_axes]
    tiles = prod(map(len, sizes))
    is_sliced = tiles * len(sweep.counts_by(*keys)) <= _MOST_CELLS
    codes = list(sweep.refused)  # in the order in which the rules run
    slices: dict[tuple[str, ...], list[list[int]]] = {}
    if tiles <= MOST_TILES:
        for (m, n, *key), counts in sweep.counts_by(*space.tile_axes, *(keys if is_sliced else ())).items():
            cell = [m, n, *(counts[code] for code in (None, *codes))]
            slices.setdefault(tuple(map(str, key)), []).append(cell)
    drops = [
        (m, n, code)
        for cells in slices.values()
        for m, n, _, *counts in cells
        for code in compress(codes, counts)
    ]
    names = (*space.tile_axes, *(keys if is_sliced and len(drops) <= min(_FEW_EXAMPLES, allowance) else ()))
    has_examples = drops and len(set(drops)) <= allowance
    return {
        "table": table,
        "place": sweep.row.place,
        "axes": space.tile_axes,
        "sizes": sizes if slices else None,
        "survivors": sweep.survivors,
        "rules": [
            {
                "code": code,
                "summary": sweep.op.rules.rules[code].summary,
                "dropped": sweep.dropped[code],
                "examples": examples(sweep, code, names) if has_examples else {},
            }
            for code in codes
        ],
        "slices": [
            {"key": dict(zip(("target", "dtype", "shape"), key, strict=False)), "cells": cells}
            for key, cells in slices.items()
        ],
    }
