"""The moves that `diff` finds are those that trying every problem finds."""

import json
import random
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tileconf
from tileconf._base import box_masks
from tileconf._base.boxes import Extent, Sizes, inside
from tileconf._compiler.check.dispatch import entries_by_key
from tileconf._ops.registry import OP_NAMES, find_op
from tileconf._views.diff import regions
from tileconf._views.diff.as_json import as_json
from tileconf._views.diff.regions import Choice, differences
from tileconf._views.diff.tables import compare

from support.helpers import write_table
from support.problem_kinds import KINDS

SIDE = 14
EXTENTS = st.builds(
    lambda low, length, step: Extent(low, low + length, step),
    st.integers(0, 9),
    st.sampled_from([0, 0, 1, 3, 6, 20]),
    st.sampled_from([1, 1, 1, 2, 3, 4, 6]),
)
CHOICES = st.builds(Choice, st.integers(1, 4), st.tuples(EXTENTS, EXTENTS))
NO_ROW = Choice(None, (Extent(0, SIDE),) * 2)


def holds(box, point):
    return all(low <= x <= high and x % step == 0 for x, (low, high, step) in zip(point, box, strict=True))


@pytest.mark.parametrize("most_masks", [2, box_masks.MOST_EXACT], ids=["coarse-index", "exact-index"])
@settings(max_examples=40)
@given(st.lists(CHOICES, min_size=3, max_size=9), st.randoms(use_true_random=True))
def test_regions_equal_trying_every_point(most_masks, pool, draw):
    old, new = ([*(each for each in pool if draw.random() < 0.8), NO_ROW] for _ in range(2))
    new.insert(0, new.pop(draw.randrange(len(new) - 1)) if len(new) > 1 else pool[0])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(box_masks, "MOST_EXACT", most_masks)
        found = list(differences((Sizes(0, SIDE),) * 2, old, new))
    for point in product(range(SIDE + 1), repeat=2):
        i, j = (next(n for n, each in enumerate(side) if holds(each.box, point)) for side in (old, new))
        within = [
            (region.old, region.new)
            for region in found
            if holds(region.box, point) and not any(holds(box, point) for box in region.exceptions)
        ]
        assert within == [(i, j)] * (old[i].outcome != new[j].outcome)


def draw_row(kind, draw):
    when = {}
    for name in draw.sample(find_op(kind.op).conditions, draw.choice([0, 1, 1, 2])):
        low, high = sorted(draw.choices([1, 2, 3] if name == "groups" else [64, 128, 256], k=2))
        bounds = draw.choice([low, {"min": low}, {"max": high}, {"min": low, "max": high}])
        when[name] = draw.random() < 0.5 if name == "mask" else bounds
    return {**draw.choice(kind.tunings), "when": when}


def select(kind, keys, values):
    """As the C++ does: by `when`, and by the op's own can_run."""
    for entry in keys.get(kind.key(keys, values), ()):
        matches = all(low <= values[name] <= high for name, (low, high) in entry._when.items())
        if matches and all(entry._op.can_run(config, kind.problem(values)) for config in entry._revisions):
            return entry
    return None


def meets(bounds, values):
    return all(holds([each.values()], [values[name]]) for name, each in bounds.items())


def contains(region, values):
    in_case = region["case"].get("split_k", 1) == values.get("split_k", 1)
    return in_case and meets(region["where"], values) and not any(meets(e, values) for e in region["except"])


@pytest.mark.parametrize("op", OP_NAMES)
def test_moves_equal_selecting_by_brute_force(op, tmp_path):
    kind, draw = KINDS[op], random.Random(7)
    seen = set()
    for _ in range(20):
        old = [draw_row(kind, draw) for _ in range(draw.randint(1, 6))]
        new = [row if draw.random() < 0.7 else draw_row(kind, draw) for row in old if draw.random() < 0.9]
        new.insert(draw.randint(0, len(new)), draw.choice([*old, draw_row(kind, draw)]))
        reports = [
            tileconf.check(write_table(tmp_path / name, kind.op, rows, targets="gfx950"))
            for name, rows in (("old.yaml", old), ("new.yaml", new))
        ]
        assert all(kernel.legal for report in reports for kernel in report.kernels)
        moves = json.loads(as_json(compare(*reports)))["moves"]
        sides = [entries_by_key(report.kernels) for report in reports]
        examples = [region["example"] for move in moves for region in move["regions"]]
        drawn = [kind.draw(draw) for _ in range(100)]
        for values in examples + drawn:
            winners = [select(kind, keys, values) for keys in sides]
            before, after = (entry and entry._op.lookup_entry(entry._config) for entry in winners)
            claimed = [
                [side and (side["row"], side["id"]) for side in (move["old"], move["new"])]
                for move in moves
                for region in move["regions"]
                if contains(region, values)
            ]
            assert claimed == [[each and (each.row, each.id) for each in winners]] * (before != after), values
            assert claimed or values not in examples
            seen.add((bool(before), bool(after), before != after))
    assert len(seen) == 5, "each of moved, lost, gained, kept and never taken must be met"


def tuned(count, tile):
    return [Choice(m % 5, (Extent(m, m, 1), Extent(64 * m, 64 * m, 64))) for m in range(1, count)] + general(
        tile
    )


def nested(count, tile):
    return [Choice(m % 5, (Extent(1, tile * m), Extent(1, 10**9, 64))) for m in range(1, count)] + general(
        tile
    )


def general(tile):
    return [Choice(step, (Extent(1, 10**9), Extent(1, 10**9, step))) for step in (4 * tile, tile, 8, 1)]


@pytest.mark.parametrize("table", [tuned, nested])
def test_the_work_grows_with_the_rows_not_with_their_square(table, monkeypatch):
    cuts = []
    monkeypatch.setattr(regions, "inside", lambda *pair: cuts.append(1) or inside(*pair))

    def work(count):
        cuts.clear()
        assert list(differences((Sizes(1, 10**9),) * 2, table(count, 32), table(count, 48)))
        return len(cuts)

    assert work(200) < 5 * work(50)
