"""The ways to retune a GEMM row."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from heapq import heappop, heappush
from itertools import product
from math import log2
from typing import Any

from tileconf._base.vocabulary import ELEMENT_BYTES, Mnk
from tileconf._ck.hardware import HARDWARE
from tileconf._ops.gemm.config import (
    NATIVE,
    Epilogue,
    GemmConfig,
    GemmStreamK,
    GemmVectors,
    Pad,
    Pipeline,
    Ring,
    Scheduler,
    c_is_row_major,
    is_stream_k,
)
from tileconf._ops.gemm.resources import vector_widths
from tileconf._ops.gemm.warp_tiles import legal_warp_tiles
from tileconf._ops.op import Values
from tileconf._ops.tuner import Option, Tuner, by_preference, by_shape, size_distance

_WAVE_GRIDS = [Mnk(m, n, 1) for m, n in product((1, 2, 4, 8), repeat=2) if m * n <= 16]
_LARGEST_TILE = 512
_PIPELINES = (Pipeline.compv3, Pipeline.compv4, Pipeline.mem, Pipeline.comp_tdm, Pipeline.comp_tdm_pc)
_SWITCHES: dict[str, list[Option]] = {
    "scheduler": by_preference([Scheduler.intrawave], 0.3),
    "persistent": by_preference([False], 0.5),
    "pad": by_preference([Pad(True, True, True), Pad(False, False, False)], 0.5),
    "epilogue": by_preference([Epilogue.cshuffle, Epilogue.default_, Epilogue.tdm], 1.5),
    # Last, as each changes what the row is for.
    "stream_k": by_preference([GemmStreamK.linear, GemmStreamK.tree], 2.5)
    + by_preference([GemmStreamK.none], 9),
}


class GemmTuner(Tuner[GemmConfig]):
    dependent = "tile"
    groups = (("pipeline", "scheduler", "epilogue", "pad"), ("tile", "warps"))

    def tuning(self, config: GemmConfig) -> dict[str, Any]:
        fields = {name: getattr(config, name) for name in ("tile", "warps", "warp_tile", *_SWITCHES)}
        return {"pipeline": (config.pipeline, config.ring), "vector": config.vector, **fields}

    def options(self, field: str, config: GemmConfig, original: GemmConfig) -> Iterable[Option]:
        match field:
            case "tile":
                return _tiles(config, original.tile)
            case "warps":
                return _wave_grids(original.warps, config.pipeline == Pipeline.compv5)
            case "warp_tile":
                return by_shape(_warp_tiles(config), original.warp_tile)
            case "pipeline":
                # A ring that is out of range is mended before another pipeline is tried.
                pipelines = sorted(_PIPELINES, key=lambda pipeline: pipeline != original.pipeline)
                return by_preference([(pipeline, Ring()) for pipeline in pipelines], 2)
            case "vector":
                return _widths(original) if original.vector != NATIVE else ()
            case "stream_k" if not is_stream_k(original):
                return ()
        return _SWITCHES[field]

    def plain_tunings(self, values: Values, config: GemmConfig) -> Iterator[dict[str, Any]]:
        for pipeline in (Pipeline.compv3, Pipeline.compv4):
            plain = {
                "pipeline": (pipeline, Ring()),
                "scheduler": Scheduler.intrawave,
                "epilogue": Epilogue.cshuffle
                if all(map(c_is_row_major, values["layout"]))
                else Epilogue.default_,
                "warps": Mnk(2, 2, 1),
            }
            if config.vector != NATIVE:
                plain["vector"] = NATIVE
            if is_stream_k(config):
                plain["stream_k"] = (
                    GemmStreamK.linear if plain["epilogue"] == Epilogue.cshuffle else GemmStreamK.none
                )
            warp_tiles = _warp_tiles(config._replace(pipeline=pipeline))
            for _, warp_tile in by_shape(warp_tiles, config.warp_tile):
                for tile in (Mnk(128, 128, max(warp_tile.k, 32)), Mnk(64, 64, max(warp_tile.k, 64))):
                    yield {**plain, "warp_tile": warp_tile, "tile": tile}

    def spelling(self, field: str, value: Any) -> object:
        if field == "pipeline":
            return str(value[0])
        if field == "pad":
            return value.m if len(set(value)) == 1 else list(value)
        if field == "vector":
            return "native" if value == NATIVE else list(value)
        return list(value) if isinstance(value, Mnk) else value if isinstance(value, bool) else str(value)


def _warp_tiles(config: GemmConfig) -> list[Mnk]:
    one = Mnk(1, 1, 1)
    return _known_warp_tiles(GemmConfig(*config[:3], one, one, one, config.pipeline, ck=config.ck))


_known_warp_tiles = lru_cache(maxsize=None)(legal_warp_tiles)


def _widths(original: GemmConfig) -> list[Option]:
    """Narrower ones first, as a wider one gives up problems that the row was written for."""
    axes = []
    for written, width in zip(original.vector, vector_widths(original), strict=True):
        sizes = [size for size in (1, 2, 4, 8, 16) if size != width and written]
        axes.append(
            [
                (0.0, written),
                *((abs(log2(size / width)) / (2 if size > width else 5), size) for size in sizes),
            ]
        )
    choices = (zip(*choice, strict=True) for choice in product(*axes))
    nearest = sorted((0.5 + sum(distances), GemmVectors(*widths)) for distances, widths in choices)
    return [*nearest[:12], (nearest[-1][0] + 1, NATIVE)]


@lru_cache(maxsize=256)
def _wave_grids(original: Mnk, splits_k: bool) -> list[Option]:
    grids = {*_WAVE_GRIDS, original._replace(k=1)}
    return by_shape(grids | {grid._replace(k=2) for grid in grids} if splits_k else grids, original)


@lru_cache(maxsize=1024)
def _sizes(unit: int, original: int) -> list[Option]:
    """Multiples of what the waves cover at once: its doublings, and the neighbours of the original."""
    doublings = {unit << shift for shift in range(10) if unit << shift <= max(_LARGEST_TILE, unit)}
    neighbours = {original // unit * unit, -(-original // unit) * unit, (original - 1) // unit * unit} - {0}
    return sorted((size_distance(size, original), size) for size in doublings | neighbours)


def _tiles(config: GemmConfig, original: Mnk) -> Iterator[Option]:
    """Nearest first, without building the whole product. Leaves out those whose A and B overflow LDS."""
    axes = [
        _sizes(waves * size, wanted)
        for waves, size, wanted in zip(config.warps, config.warp_tile, original, strict=True)
    ]
    room = HARDWARE[config.target].lds_bytes // ELEMENT_BYTES[config.dtype.a]
    heap = [(sum(axis[0][0] for axis in axes), (0, 0, 0), 0)]
    while heap:
        distance, places, first_free = heappop(heap)
        tile = Mnk(axes[0][places[0]][1], axes[1][places[1]][1], axes[2][places[2]][1])
        if (tile.m + tile.n) * tile.k <= room:
            yield distance, tile
        for index in range(first_free, 3):
            axis, place = axes[index], places[index]
            if place + 1 < len(axis):
                moved = (places[0] + (index == 0), places[1] + (index == 1), places[2] + (index == 2))
                heappush(heap, (distance + axis[place + 1][0] - axis[place][0], moved, index))


TUNER = GemmTuner()
