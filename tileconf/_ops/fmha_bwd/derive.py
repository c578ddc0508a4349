"""Expands a row into kernel configs, and derives what it leaves out as upstream's tables have it."""

from collections.abc import Iterator
from typing import Any

from tileconf._base.vocabulary import DataType, Mnk, volume
from tileconf._ck.fmha_types import FmhaBiasType
from tileconf._ck.hardware import GpuTarget, Isa, has_mfma, isa
from tileconf._ops.fmha_bwd.config import FmhaBwdFeatures, FmhaConfig
from tileconf._ops.fmha_op import variants_of
from tileconf._ops.op import Values

_USUAL_WARPS = 4


def configs(values: Values, target: GpuTarget) -> Iterator[FmhaConfig]:
    variants = variants_of(values, _features, lambda features: _is_meaningful(features, values))
    for dtype in values["dtype"]:
        tile = _tile(values, target, dtype)
        for features in variants:
            yield tile._replace(features=features)


def _tile(values: Values, target: GpuTarget, dtype: DataType) -> FmhaConfig:
    hdim_q, hdim_v, bm0 = values["hdim_q"], values["hdim_v"], values["bm0"]
    bk0, bk2 = values.get("bk0", hdim_q), values.get("bk2", hdim_v)
    max_seq_q = values.get("max_seq_q", 0)
    trload = values.get("trload", False)
    decode = max_seq_q > 0
    given = [values[grid] for grid in ("warps0", "warps1", "warps2") if grid in values]
    warps = volume(given[0]) if given else 1 if decode else _USUAL_WARPS

    wide_k = has_mfma(target) and dtype != DataType.FP32
    k0 = (
        32
        if isa(target) == Isa.gfx1250 or (wide_k and hdim_q % 32 == 0 and bk0 % 32 == 0 and bk2 % 32 == 0)
        else 16
    )
    k1 = 32 if isa(target) == Isa.gfx1250 or (wide_k and trload and not decode and bm0 % 32 == 0) else 16
    warp_tile0 = values.get("warp_tile0", Mnk(16, 16, k0))
    warp_tile1 = values.get("warp_tile1", Mnk(16, 16, k1))
    return FmhaConfig._make(
        (
            *(hdim_q, hdim_v, bm0, values["bn0"], bk0, bm0, bk2, bm0, values["bk4"]),
            *values.get("warps0", (1, warps, 1)),
            *warp_tile0,
            *values.get("warps1", (warps, 1, 1)),
            *warp_tile1,
            *(values.get("warps2") or _gemm4_warps(values, warps, warp_tile0)),
            values.get("occupancy", 2 if decode else 1 if has_mfma(target) else -1),
            *(max_seq_q, trload, values.get("tdm_kr_ktr", False), values.get("tdm_decode", False)),
            *(values.get("qdo_slots", 0), dtype, target, *FmhaConfig._field_defaults.values()),
        )
    )


def _gemm4_warps(values: Values, warps: int, warp_tile: Mnk) -> Mnk:
    """As many warps along the head dimension as divide it, and the rest along the queries."""
    # The TDM pipeline loads K transposed, two warp tiles at a time.
    columns = warp_tile.n * (2 if values.get("tdm_kr_ktr") else 1)
    most = min(warps, values["hdim_q"] // columns)
    along_n = next(
        (n for n in range(most, 0, -1) if warps % n == 0 and values["hdim_q"] % (n * columns) == 0), 1
    )
    return Mnk(warps // along_n, along_n, 1)


def _features(chosen: dict[str, Any]) -> FmhaBwdFeatures:
    pad_q, pad_v = chosen.pop("pad", (0, 0))
    return FmhaBwdFeatures(**chosen, pad_hdim_q=pad_q, pad_hdim_v=pad_v)


def _is_meaningful(features: FmhaBwdFeatures, values: Values) -> bool:
    if features.dbias and features.bias != FmhaBiasType.ELEMENTWISE:
        return False
    return not (values.get("trload") and 1 in (features.pad_hdim_q, features.pad_hdim_v))
