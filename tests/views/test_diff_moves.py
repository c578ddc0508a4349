"""The moves that `diff` finds are those that trying every problem finds."""

from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tileconf._base import box_masks
from tileconf._base.boxes import Extent, Sizes, inside
from tileconf._views.diff import regions
from tileconf._views.diff.regions import Choice, differences

from support.helpers import box_holds

SIDE = 14
EXTENTS = st.builds(
    lambda low, length, step: Extent(low, low + length, step),
    st.integers(0, 9),
    st.sampled_from([0, 0, 1, 3, 6, 20]),
    st.sampled_from([1, 1, 1, 2, 3, 4, 6]),
)
CHOICES = st.builds(Choice, st.integers(1, 4), st.tuples(EXTENTS, EXTENTS))
NO_ROW = Choice(None, (Extent(0, SIDE),) * 2)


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
        i, j = (next(n for n, each in enumerate(side) if box_holds(each.box, point)) for side in (old, new))
        within = [
            (region.old, region.new)
            for region in found
            if box_holds(region.box, point) and not any(box_holds(box, point) for box in region.exceptions)
        ]
        assert within == [(i, j)] * (old[i].outcome != new[j].outcome)


def tuned(count, tile):
    return [Choice(m % 5, (Extent(m, m, 1), Extent(64 * m, 64 * m, 64))) for m in range(1, count)] + general(
        tile
    )


def nested(count, tile):
    return [Choice(m % 5, (Extent(1, tile * m), Extent(1, 10**9, 64))) for m in range(1, count)] + general(
        tile
    )


def with_fallbacks(count, tile):
    """K starts between two multiples, and narrower kernels follow for each bound."""
    return [
        Choice((m % 5, step), (Extent(1, tile * m), Extent(17, 10**9, step)))
        for step in (8, 4, 2)
        for m in range(1, count)
    ] + general(tile)


def general(tile):
    return [Choice(step, (Extent(1, 10**9), Extent(1, 10**9, step))) for step in (4 * tile, tile, 8, 1)]


@pytest.mark.parametrize("table", [tuned, nested, with_fallbacks])
def test_the_work_grows_with_the_rows_not_with_their_square(table, monkeypatch):
    cuts = []
    monkeypatch.setattr(regions, "inside", lambda *pair: cuts.append(1) or inside(*pair))

    def work(count):
        cuts.clear()
        assert list(differences((Sizes(1, 10**9),) * 2, table(count, 32), table(count, 48)))
        return len(cuts)

    assert work(200) < 5 * work(50)
