"""`Op.tuner` for the GEMM ops: the wave grids, block tiles and vector widths that a fix tries."""

from functools import lru_cache
from itertools import product
from typing import Any

from tileconf._base.vocabulary import Mnk, round_up
from tileconf._ck.gemm_types import NATIVE, GemmVectors
from tileconf._ck.pipelines import Scheduler
from tileconf._ops.tuner import Option, Tuner, by_preference, by_shape
from tileconf._rules.rule import Config

INTRAWAVE = by_preference([Scheduler.intrawave], 0.3)


class GemmTuner(Tuner[Config]):
    dependent = "tile"

    def spelling(self, field: str, value: Any) -> object:
        if field == "pad" and len(set(value)) == 1:
            return value.m
        return "native" if field == "vector" and value == NATIVE else super().spelling(field, value)


@lru_cache(maxsize=256)
def wave_grids(original: Mnk, most: int = 16, *, splits_k: bool = False) -> list[Option]:
    grids = {Mnk(m, n, 1) for m, n in product((1, 2, 4, 8), repeat=2) if m * n <= most}
    grids.add(original._replace(k=1))
    return by_shape(grids | {grid._replace(k=2) for grid in grids} if splits_k else grids, original)


def native_widths(original: GemmVectors) -> list[Option]:
    """Gives up the fixed width of one operand, or else all three."""
    one_native = [original._replace(**{name: 0}) for name in original._fields]
    return by_preference(dict.fromkeys([*one_native, NATIVE]), 0.1)


def doublings(unit: int, largest: int) -> set[int]:
    """`unit` itself, however large it is, and its doublings up to `largest`."""
    return {unit << shift for shift in range(max(1, largest // unit).bit_length())}


def neighbours(unit: int, size: int) -> set[int]:
    """The multiples of `unit` on either side of `size`; if it is one, itself and the one below."""
    return {size // unit * unit, round_up(size, unit), (size - 1) // unit * unit} - {0}
