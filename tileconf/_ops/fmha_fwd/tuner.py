"""The values that a fix tries for each tuning field of an FMHA forward row."""

from collections.abc import Iterable, Iterator
from typing import Any

from tileconf._base.vocabulary import Mnk
from tileconf._ops.fmha_fwd import derive, pads
from tileconf._ops.fmha_fwd.config import FmhaFwdPipeline, FwdConfig, warp_tile0, warp_tile1, warps0, warps1
from tileconf._ops.fmha_fwd.warp_tiles import legal_warp_tiles
from tileconf._ops.fmha_tuner import FmhaTuner
from tileconf._ops.op import Values
from tileconf._ops.tuner import Option, by_preference, by_shape, by_size

_SIZES = {
    "bm0": (16, 32, 64, 128, 256),
    "bn0": (16, 32, 64, 128, 256),
    "bk0": (16, 32, 64, 128),
    "bn1": (32, 64, 128, 160, 192, 256),
    "bk1": (16, 32, 64),
    "bk0max": (32, 64, 96, 128, 160, 192, 256),
}
_SHAPES = {"warps0": warps0, "warps1": warps1, "warp_tile0": warp_tile0, "warp_tile1": warp_tile1}
_PIPELINES = (FmhaFwdPipeline.qr_async, FmhaFwdPipeline.qr)


class FmhaFwdTuner(FmhaTuner[FwdConfig]):
    groups = (("warps0", "warps1"), ("warp_tile0", "warp_tile1"), ("bk0", "bk1"), ("bn0", "bk1"))

    def tuning(self, config: FwdConfig) -> dict[str, Any]:
        plain = {name: getattr(config, name) for name in ("pipeline", *_SIZES, "occupancy")}
        return plain | {name: shape(config) for name, shape in _SHAPES.items()}

    def options(self, field: str, config: FwdConfig, original: FwdConfig) -> Iterable[Option]:
        if field in _SIZES:
            return by_size(_SIZES[field], getattr(original, field))
        if field == "pipeline":
            return by_preference(_PIPELINES, 2.5)
        if field == "occupancy":
            return by_preference([-1], 0.5)
        grids = [Mnk(count, 1, 1) for count in (4, 2, 1, 8)]
        return by_shape(
            grids if field.startswith("warps") else legal_warp_tiles(config), _SHAPES[field](original)
        )

    def plain_tunings(self, values: Values, config: FwdConfig) -> Iterator[dict[str, Any]]:
        own = {name: values[name] for name in ("dtype", "hdim_q", "hdim_v")}
        for pipeline in dict.fromkeys((config.pipeline, *_PIPELINES)):
            for bm0, bn0 in ((128, 64), (64, 64), (32, 32)):
                row = {**own, "pipeline": pipeline, "bm0": bm0, "bn0": bn0}
                yield self.tuning(next(derive.configs(row, config.target)))

    def pad_spelling(self, flags: tuple[int, ...], /) -> object:
        return pads.in_table(flags)


TUNER = FmhaFwdTuner()
