"""Turns the winners at the timed values of M into ranges of M."""

from collections.abc import Callable, Hashable, Mapping
from itertools import groupby
from typing import TypeVar

from tileconf._base.vocabulary import round_up

Winner = TypeVar("Winner", bound=Hashable)


def ranges_of(winners: Mapping[int, Winner], tile_m: Callable[[Winner], int]) -> dict[int, range]:
    """One range for each run of equal winners, under the largest timed M of the run. They start at 1.

    A tile costs the same whether or not it is full, and no rival gets faster as M grows. So a winner stays
    the winner until its last tile is full. Any other M goes to the next timed one up. Tuners double M from
    one timing to the next, so the last range ends at twice the largest.
    """
    runs = [list(same) for _, same in groupby(sorted(winners), winners.__getitem__)]
    ranges, low = {}, 1
    for at, (*_, last) in enumerate(runs, 1):
        full = round_up(last, tile_m(winners[last]))
        high = min(full, runs[at][0] - 1) if at < len(runs) else max(full, 2 * last)
        ranges[last], low = range(low, high + 1), high + 1
    return ranges
