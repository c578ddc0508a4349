"""The values that a fix tries for each tuning field of a GEMM row."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from heapq import heappop, heappush
from itertools import product
from math import log2
from typing import Any

from tileconf._base.vocabulary import ELEMENT_BYTES, Mnk
from tileconf._ck.gemm_types import NATIVE, GemmVectors, Pad
from tileconf._ck.hardware import HARDWARE
from tileconf._ck.layouts import c_is_row_major
from tileconf._ck.pipelines import Epilogue, Pipeline, Scheduler
from tileconf._ops.gemm.config import GemmConfig, GemmStreamK, Ring, is_stream_k
from tileconf._ops.gemm.resources import vector_widths
from tileconf._ops.gemm.warp_tiles import legal_warp_tiles
from tileconf._ops.gemm_tuner import INTRAWAVE, GemmTuner, doublings, neighbours, wave_grids
from tileconf._ops.op import Values
from tileconf._ops.tuner import Option, by_preference, by_shape, by_size

_LARGEST_TILE = 512
_PIPELINES = (Pipeline.compv3, Pipeline.compv4, Pipeline.mem, Pipeline.comp_tdm, Pipeline.comp_tdm_pc)
_SWITCHES: dict[str, list[Option]] = {
    "scheduler": INTRAWAVE,
    "split_k": by_preference([1], 0.5),
    "persistent": by_preference([False], 0.5),
    "pad": by_preference([Pad(True, True, True), Pad(False, False, False)], 0.5),
    "epilogue": by_preference([Epilogue.cshuffle, Epilogue.default_, Epilogue.tdm], 1.5),
    # Last, as each changes what the row is for.
    "stream_k": by_preference([GemmStreamK.linear, GemmStreamK.tree], 2.5)
    + by_preference([GemmStreamK.none], 9),
}


class UniversalGemmTuner(GemmTuner[GemmConfig]):
    groups = (("pipeline", "scheduler", "epilogue", "pad"), ("tile", "warps"))

    def tuning(self, config: GemmConfig) -> dict[str, Any]:
        fields = {name: getattr(config, name) for name in ("tile", "warps", "warp_tile", *_SWITCHES)}
        return {"pipeline": (config.pipeline, config.ring), "vector": config.vector, **fields}

    def options(self, field: str, config: GemmConfig, original: GemmConfig) -> Iterable[Option]:
        match field:
            case "tile":
                return _tiles(config, original.tile)
            case "warps":
                return wave_grids(original.warps, splits_k=config.pipeline == Pipeline.compv5)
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
            plain: dict[str, Any] = {
                "pipeline": (pipeline, Ring()),
                "scheduler": Scheduler.intrawave,
                "epilogue": Epilogue.cshuffle
                if all(map(c_is_row_major, values["layout"]))
                else Epilogue.default_,
                "warps": Mnk(2, 2, 1),
            }
            if config.vector != NATIVE:
                plain["vector"] = NATIVE
            if config.split_k > 1:
                plain["split_k"] = 1
            if is_stream_k(config):
                plain["stream_k"] = (
                    GemmStreamK.linear if plain["epilogue"] == Epilogue.cshuffle else GemmStreamK.none
                )
            warp_tiles = _warp_tiles(config._replace(pipeline=pipeline))
            for _, warp_tile in by_shape(warp_tiles, config.warp_tile):
                for tile in (Mnk(128, 128, max(warp_tile.k, 32)), Mnk(64, 64, max(warp_tile.k, 64))):
                    yield {**plain, "warp_tile": warp_tile, "tile": tile}

    def spelling(self, field: str, value: Any) -> object:
        return super().spelling(field, value[0] if field == "pipeline" else value)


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


@lru_cache(maxsize=1024)
def _sizes(unit: int, original: int) -> list[Option]:
    return by_size(doublings(unit, _LARGEST_TILE) | neighbours(unit, original), original)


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


TUNER = UniversalGemmTuner()
