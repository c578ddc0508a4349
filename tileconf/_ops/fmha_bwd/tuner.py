"""The values that a fix tries for each tuning field of an FMHA backward row."""

from collections.abc import Iterable, Iterator
from typing import Any

from tileconf._base.vocabulary import Mnk
from tileconf._ops.fmha_bwd import derive
from tileconf._ops.fmha_bwd.config import (
    FmhaConfig,
    num_warps,
    warp_tile0,
    warp_tile1,
    warps0,
    warps1,
    warps2,
)
from tileconf._ops.fmha_bwd.warp_tiles import legal_warp_tiles
from tileconf._ops.fmha_tuner import FmhaTuner
from tileconf._ops.op import Values
from tileconf._ops.tuner import Option, by_preference, by_shape, by_size

_SIZES = {"bm0": (16, 32, 64, 128), "bn0": (16, 32, 64, 128, 192, 256), "bk4": (16, 32, 64)}
_WARP_COUNTS = (4, 2, 1, 8)
_GRIDS = ("warps0", "warps1", "warps2")
_FLAGS = ("trload", "tdm_kr_ktr", "tdm_decode")
_PIPELINE = (*_FLAGS, "max_seq_q", "qdo_slots")


class FmhaBwdTuner(FmhaTuner[FmhaConfig]):
    groups = (_PIPELINE, _GRIDS, ("warp_tile0", "warp_tile1"), ("bn0", "bk4"), ("bm0", "max_seq_q"))

    def tuning(self, config: FmhaConfig) -> dict[str, Any]:
        c = config
        return {
            **{name: getattr(c, name) for name in (*_PIPELINE, *_SIZES)},
            "warps0": warps0(c),
            "warps1": warps1(c),
            "warps2": warps2(c),
            "warp_tile0": warp_tile0(c),
            "warp_tile1": warp_tile1(c),
        }

    def options(self, field: str, config: FmhaConfig, original: FmhaConfig) -> Iterable[Option]:
        if field in _SIZES:
            return by_size(_SIZES[field], getattr(original, field))
        if field in _FLAGS:
            return by_preference([not getattr(original, field)], 2.5)
        if field == "max_seq_q":
            return by_preference([config.bm0, 0] if config.trload else [0], 0.5)
        if field == "qdo_slots":
            return by_preference([0, 2], 0.5)
        shapes = _grids(field, config) if field in _GRIDS else legal_warp_tiles(config)
        return by_shape(shapes, self.tuning(original)[field])

    def plain_tunings(self, values: Values, config: FmhaConfig) -> Iterator[dict[str, Any]]:
        own = {name: values[name] for name in ("dtype", "hdim_q", "hdim_v", "bk0", "bk2") if name in values}
        for warps in _WARP_COUNTS[:3]:
            for bm0, bn0 in ((32, 32 * warps), (32, 16 * warps), (16, 16 * warps)):
                row = {**own, "bm0": bm0, "bn0": bn0, "bk4": min(bn0, 32), "warps0": Mnk(1, warps, 1)}
                yield self.tuning(next(derive.configs(row, config.target)))

    def pad_spelling(self, pads: tuple[int, ...]) -> object:
        pad_q, pad_v = pads
        return pad_q if pad_q == pad_v else {"q": pad_q, "v": pad_v}


def _grids(field: str, config: FmhaConfig) -> list[Mnk]:
    """warps0 decides the number of warps, and the others follow it."""
    warps = num_warps(config)
    if field == "warps0":
        return [Mnk(1, count, 1) for count in _WARP_COUNTS]
    if field == "warps1":
        return [Mnk(warps, 1, 1)]
    return [Mnk(warps // along_n, along_n, 1) for along_n in range(1, 33) if warps % along_n == 0]


TUNER = FmhaBwdTuner()
