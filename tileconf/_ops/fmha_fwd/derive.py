"""Expands a row into kernel configs, and derives what it leaves out as upstream's tables have it."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from tileconf._base.vocabulary import DataType, Mnk
from tileconf._ck.fmha_types import FmhaBiasType, FmhaMode
from tileconf._ck.hardware import GpuTarget, Isa, has_mfma, isa
from tileconf._ops.fmha_fwd import pads
from tileconf._ops.fmha_fwd.config import FmhaFwdFeatures, FmhaFwdPipeline, FwdConfig, is_async, q_columns
from tileconf._ops.fmha_fwd.resources import PREFILL_ROWS
from tileconf._ops.fmha_op import variants_of
from tileconf._ops.op import Values

_Q_WIDTHS = (32, 64, 96, 128, 160, 192, 256)
_V_WIDTHS = (32, 64, 128, 160, 192, 256)
_TRLOAD_WIDTHS = (32, 64, 128, 256)


def configs(values: Values, target: GpuTarget) -> Iterator[FwdConfig]:
    for dtype in values["dtype"]:
        tile = _tile(values, target, dtype)
        for features in variants_of(values, partial(_features, tile), _is_meaningful):
            yield tile._replace(features=features)


def _tile(values: Values, target: GpuTarget, dtype: DataType) -> FwdConfig:
    hdim_q, hdim_v, bm0, bn0 = values["hdim_q"], values["hdim_v"], values["bm0"], values["bn0"]
    trload = values.get("pipeline") == FmhaFwdPipeline.qr_async_trload
    deep_only = isa(target) == Isa.gfx1250
    if trload:
        bk0max = values.get("bk0max") or _holding(_TRLOAD_WIDTHS, max(hdim_q, hdim_v))
        bn1 = values.get("bn1", bk0max)
    else:
        bk0max = values.get("bk0max") or _holding(_Q_WIDTHS[deep_only:], hdim_q)
        bn1 = values.get("bn1") or _holding(_V_WIDTHS, hdim_v)
    bk0 = values.get("bk0") or _bk0(bm0, bk0max, trload=trload)
    # A prefill tile of trload counts the reads of one step of V in four bits.
    bk1 = values.get("bk1") or (16 if bn0 % 32 or (trload and bm0 >= PREFILL_ROWS and bn1 > 64) else 32)

    given = values.get("warps0") or values.get("warps1")
    rows = _warp_rows(values, target, given)
    warps = given or Mnk(_warp_count(bm0 // rows, 4 if has_mfma(target) and not trload else 8), 1, 1)
    deep0 = rows == 16 and (deep_only or (has_mfma(target) and bk0 % 32 == 0))
    deep1 = rows == 16 and (deep_only or (trload and bk1 % 32 == 0))
    suits_async = has_mfma(target) and bk0max < 256 and bn0 > bk1
    usual = FmhaFwdPipeline.qr_async if suits_async else FmhaFwdPipeline.qr
    return FwdConfig._make(
        (
            *(hdim_q, hdim_v, bm0, bn0, bk0, bn1, bk1, bk0max),
            *warps,
            *values.get("warps1", warps),
            *values.get("warp_tile0", (rows, rows, 32 if deep0 else 16)),
            *values.get("warp_tile1", (rows, rows, 32 if deep1 else 16)),
            *(values.get("occupancy", -1), values.get("pipeline", usual), dtype, target),
            *FwdConfig._field_defaults.values(),
        )
    )


def _holding(widths: tuple[int, ...], hdim: int) -> int:
    return next((width for width in widths if width >= hdim), hdim)


def _bk0(bm0: int, bk0max: int, *, trload: bool) -> int:
    """qr needs two steps. A trload tile for few queries takes as much of K at once as it can."""
    if trload and bm0 < PREFILL_ROWS:
        return min(bk0max, 64) if bm0 == 16 else bk0max
    return 32 if bk0max > 32 and bk0max % 32 == 0 else 16


def _warp_rows(values: Values, target: GpuTarget, warps: Mnk | None) -> int:
    """The M and N of both warp tiles."""
    if given := values.get("warp_tile0") or values.get("warp_tile1"):
        return int(given.m)
    if not has_mfma(target) or values["bn0"] % 32:
        return 16
    is_wide = (
        values["bm0"] % (32 * warps.m) == 0 if warps else values["bm0"] % 32 == 0 and values["bm0"] != 64
    )
    return 32 if is_wide else 16


def _warp_count(row_tiles: int, most: int) -> int:
    return next(count for count in (8, 4, 2, 1) if count <= most and max(1, row_tiles) % count == 0)


def usual_pads(c: FwdConfig) -> tuple[bool, ...]:
    """Any sequences, and heads only where they must be: a padded head makes qr load single elements."""
    return True, True, is_async(c) or c.hdim_q != q_columns(c.bk0max), is_async(c) or c.hdim_v != c.bn1


def _features(tile: FwdConfig, chosen: dict[str, Any]) -> FmhaFwdFeatures:
    chosen.update(zip(pads.FIELDS, chosen.pop("pad", None) or usual_pads(tile), strict=True))
    return FmhaFwdFeatures(**chosen)


def _is_meaningful(features: FmhaFwdFeatures) -> bool:
    if features.logits and features.bias != FmhaBiasType.NONE:
        return False
    return features.mode == FmhaMode.BATCH or (features.pad_seqlen_q and features.pad_seqlen_k)
