"""The values that a fix tries for each tuning field of a grouped GEMM row."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import product
from typing import Any

from tileconf._base.vocabulary import ELEMENT_BYTES, Mnk
from tileconf._ck.classic import DERIVED_MN, LAUNCH_BOUND, GemmGroupedK1, GemmGroupedLdsPad
from tileconf._ck.hardware import HARDWARE, wave_size
from tileconf._ops.gemm_tuner import INTRAWAVE, GemmTuner, doublings, native_widths, wave_grids
from tileconf._ops.grouped_gemm.config import (
    GemmGroupedConfig,
    GemmGroupedOp,
    GemmGroupedPipeline,
)
from tileconf._ops.grouped_gemm.row import TUNED
from tileconf._ops.grouped_gemm.rules.tiling import is_warp_tile, wave_cover
from tileconf._ops.op import Values
from tileconf._ops.tuner import Option, by_preference, by_shape

_DEFAULTS = {name: value for name, value in GemmGroupedConfig._field_defaults.items() if name in TUNED}
_WARP_TILES = [Mnk(size, size, 1 << shift) for size in (32, 16) for shift in range(1, 8)]
_LARGEST_TILE = 256
# Giving up a value that can be derived is the smallest change.
_SWITCHES: dict[str, list[Option]] = {name: [(0.2, value)] for name, value in _DEFAULTS.items()} | {
    "device_op": by_preference([GemmGroupedOp.auto_, GemmGroupedOp.xdl], 2),
    "pipeline": by_preference([GemmGroupedPipeline.v1], 1),
    "scheduler": INTRAWAVE,
    "k1": [(0.3, GemmGroupedK1()), (1.5, GemmGroupedK1(4, 4))],
    "lds_pad": [(0.2, GemmGroupedLdsPad()), (1.5, GemmGroupedLdsPad(False, False))],
}


class GroupedGemmTuner(GemmTuner[GemmGroupedConfig]):
    groups = (("tile", "warps"), ("pipeline", "scheduler"))

    def tuning(self, config: GemmGroupedConfig) -> dict[str, Any]:
        return {name: getattr(config, name) for name in TUNED if name != "pad"}

    def options(self, field: str, config: GemmGroupedConfig, original: GemmGroupedConfig) -> Iterable[Option]:
        match field:
            case "tile":
                room = HARDWARE[config.target].lds_bytes // ELEMENT_BYTES[config.dtype.b]
                return _tiles(wave_cover(config), original.tile, room)
            case "warps":
                return wave_grids(original.warps, LAUNCH_BOUND // wave_size(config.target))
            case "warp_tile":
                return by_shape(_warp_tiles(config), original.warp_tile)
            case "vector":
                return native_widths(original.vector)
        return _SWITCHES[field]

    def plain_tunings(self, values: Values, config: GemmGroupedConfig) -> Iterator[dict[str, Any]]:
        plain = {name: value for name, value in _DEFAULTS.items() if name in values and name != "pad"}
        for op in ({}, {"device_op": GemmGroupedOp.xdl}):
            for _, warp_tile in by_shape(_warp_tiles(config), config.warp_tile):
                tile = Mnk(64, 64, max(warp_tile.k, 32))
                yield {**plain, **op, "warps": Mnk(2, 2, 1), "warp_tile": warp_tile, "tile": tile}

    def spelling(self, field: str, value: Any) -> object:
        if isinstance(value, GemmGroupedK1 | GemmGroupedLdsPad):
            return value.a if any(value) or field == "lds_pad" else "auto"
        is_derived = field in ("cluster_a", "cluster_b", "prefetch") or value == DERIVED_MN
        return "auto" if is_derived else super().spelling(field, value)


def _warp_tiles(config: GemmGroupedConfig) -> list[Mnk]:
    return [each for each in _WARP_TILES if is_warp_tile(config._replace(warp_tile=each))]


@lru_cache(maxsize=256)
def _tiles(units: Mnk, original: Mnk, room: int) -> list[Option]:
    """Multiples of what the waves cover at once, with no more than `room` elements of A and B."""
    axes = [
        doublings(unit, _LARGEST_TILE) | {max(size // unit + step, 1) * unit for step in (-1, 0, 1)}
        for unit, size in zip(units, original, strict=True)
    ]
    return by_shape((Mnk(m, n, k) for m, n, k in product(*axes) if (m + n) * k <= room), original)


TUNER = GroupedGemmTuner()
