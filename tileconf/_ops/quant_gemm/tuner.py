"""The values that a fix tries for each tuning field of a quantised GEMM row."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import product
from typing import Any

from tileconf._base.vocabulary import Mnk
from tileconf._ck.classic import DERIVED_CLUSTER, DERIVED_MN, LAUNCH_BOUND, GemmGroupedK1, GemmGroupedLdsPad
from tileconf._ops.gemm_tuner import INTRAWAVE, GemmTuner, doublings, native_widths, neighbours, wave_grids
from tileconf._ops.op import Values
from tileconf._ops.quant_gemm.config import WAVE_SIZE, GemmQuantConfig, GemmQuantPipeline
from tileconf._ops.quant_gemm.row import GIVEN
from tileconf._ops.tuner import Option, by_preference, by_shape

_TUNED = tuple(name for name in GIVEN if name not in ("scale", "preshuffle", "pad"))
_DEFAULTS = {name: value for name, value in GemmQuantConfig._field_defaults.items() if name in _TUNED}
_WARP_TILES = (Mnk(16, 16, 32), Mnk(32, 32, 16))
_SHORTEST_K, _LARGEST_TILE = 32, 256
# Giving up a value that can be derived is the smallest change.
_SWITCHES: dict[str, list[Option]] = {name: [(0.2, value)] for name, value in _DEFAULTS.items()} | {
    "pipeline": by_preference([GemmQuantPipeline.v3, GemmQuantPipeline.v1], 1),
    "scheduler": INTRAWAVE,
}


class QuantGemmTuner(GemmTuner[GemmQuantConfig]):
    groups = (("tile", "warps"), ("pipeline", "scheduler"))

    def tuning(self, config: GemmQuantConfig) -> dict[str, Any]:
        return {name: getattr(config, name) for name in _TUNED}

    def options(self, field: str, config: GemmQuantConfig, original: GemmQuantConfig) -> Iterable[Option]:
        match field:
            case "tile":
                units = Mnk(
                    config.warps.m * config.warp_tile.m, config.warps.n * config.warp_tile.n, _SHORTEST_K
                )
                return _tiles(units, original.tile)
            case "warps":
                return wave_grids(original.warps, LAUNCH_BOUND // WAVE_SIZE)
            case "warp_tile":
                # Another width would want B preshuffled in another way.
                same = [each for each in _WARP_TILES if config.preshuffle and each.n == original.warp_tile.n]
                return by_shape(same or _WARP_TILES, original.warp_tile)
            case "vector":
                return native_widths(original.vector)
        return _SWITCHES[field]

    def plain_tunings(self, values: Values, config: GemmQuantConfig) -> Iterator[dict[str, Any]]:
        plain = {name: value for name, value in _DEFAULTS.items() if name in values}
        for _, warp_tile in self.options("warp_tile", config, config):
            warps = Mnk(1, 4, 1) if warp_tile.n == 16 else Mnk(2, 2, 1)
            yield {**plain, "warps": warps, "warp_tile": warp_tile, "tile": Mnk(64, 64, 128)}

    def spelling(self, field: str, value: Any) -> object:
        if isinstance(value, GemmGroupedLdsPad):
            return value.a
        is_derived = isinstance(value, GemmGroupedK1) or (
            field != "vector" and value in (DERIVED_CLUSTER, DERIVED_MN)
        )
        return "auto" if is_derived else super().spelling(field, value)


@lru_cache(maxsize=256)
def _tiles(units: Mnk, original: Mnk) -> list[Option]:
    axes = [
        doublings(unit, _LARGEST_TILE) | neighbours(unit, size)
        for unit, size in zip(units, original, strict=True)
    ]
    return by_shape(map(Mnk._make, product(*axes)), original)


TUNER = QuantGemmTuner()
