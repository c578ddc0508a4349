"""The values that a fix tries for each tuning field of a block-scaled GEMM row. Its scales stay."""

from collections.abc import Iterable, Iterator
from itertools import product
from typing import Any

from tileconf._base.vocabulary import Mnk, is_power_of_two
from tileconf._ck.gemm_types import Pad
from tileconf._ck.hardware import HARDWARE
from tileconf._ck.pipelines import Epilogue, Pipeline, Scheduler
from tileconf._ops.gemm_tuner import INTRAWAVE, GemmTuner, doublings, neighbours, wave_grids
from tileconf._ops.mx_gemm.config import GemmMxConfig, is_classic, usual_epilogue, usual_pipeline
from tileconf._ops.mx_gemm.resources import SCALE_PACK, lds_bytes
from tileconf._ops.mx_gemm.warp_tiles import legal_warp_tiles
from tileconf._ops.op import Values
from tileconf._ops.tuner import Option, by_preference, by_shape

_PIPELINES = (Pipeline.compv3, Pipeline.comp_async, Pipeline.comp_tdm)
_TUNED = ("tile", "warps", "warp_tile", "pipeline", "scheduler", "epilogue", "pad")


class MxGemmTuner(GemmTuner[GemmMxConfig]):
    groups = (("pipeline", "epilogue"), ("tile", "warps"))

    def tuning(self, config: GemmMxConfig) -> dict[str, Any]:
        return {name: getattr(config, name) for name in _TUNED}

    def options(self, field: str, config: GemmMxConfig, original: GemmMxConfig) -> Iterable[Option]:
        match field:
            case "tile":
                return _tiles(config, original.tile)
            case "warp_tile":
                return by_shape(legal_warp_tiles(config), original.warp_tile)
            case "pipeline":
                return by_preference(_PIPELINES, 2)
            case "epilogue":
                return by_preference([Epilogue.cshuffle, Epilogue.tdm], 0.5)
            case "pad":
                return by_preference([original.pad._replace(k=False), Pad(False, False, False)], 0.5)
        return wave_grids(original.warps) if field == "warps" else INTRAWAVE

    def plain_tunings(self, values: Values, config: GemmMxConfig) -> Iterator[dict[str, Any]]:
        usual = {usual_pipeline(config.target, dtype) for dtype in values["dtype"]}
        for pipeline in sorted(usual):
            # What the row does not write follows each target, and must be left to do so.
            wanted = {"pipeline": pipeline, "epilogue": usual_epilogue(pipeline)}
            plain: dict[str, Any] = {name: value for name, value in wanted.items() if name in values}
            plain |= {"scheduler": Scheduler.intrawave, "pad": Pad(False, False, False)}
            for _, warp_tile in by_shape(
                legal_warp_tiles(config._replace(pipeline=pipeline)), config.warp_tile
            ):
                yield {**plain, "warps": Mnk(2, 2, 1), "warp_tile": warp_tile, "tile": Mnk(128, 128, 256)}


def _tiles(config: GemmMxConfig, original: Mnk) -> Iterator[Option]:
    pack = SCALE_PACK if is_classic(config) else 1
    units = (
        pack * waves * size for waves, size in zip(config.warps._replace(k=1), config.warp_tile, strict=True)
    )
    m, n, k = (
        doublings(unit, 16 * unit) | neighbours(unit, size)
        for unit, size in zip(units, original, strict=True)
    )
    depths = filter(is_power_of_two, k) if is_classic(config) else k
    for distance, tile in by_shape(map(Mnk._make, product(m, n, depths)), original):
        if lds_bytes(config._replace(tile=tile)) <= HARDWARE[config.target].lds_bytes:
            yield distance, tile


TUNER = MxGemmTuner()
