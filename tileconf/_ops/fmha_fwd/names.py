"""Spells forward kernels' names as CK 2025.11 does, and parses those of 2025.07 and of later trees too.

A name holds the numbers of upstream's tile, so the way from those to a row is here as well.
"""

import re
from collections.abc import Mapping
from typing import Any

from tileconf._base.importing.ledger import Fate, LeftOut
from tileconf._base.readers import Invalid
from tileconf._base.spelling import Spelled
from tileconf._ck.families import foreign
from tileconf._ops.fields import When
from tileconf._ops.fmha_fwd import pads
from tileconf._ops.fmha_fwd.config import (
    FmhaFwdPipeline,
    FwdConfig,
    is_trload,
    warp_tile0,
    warp_tile1,
    warps0,
    warps1,
)
from tileconf._ops.fmha_names import BIAS_WORDS, MASK_WORDS, named_targets, shared_features

# The fields of FmhaFwdTileSize, in its order.
_BLOCK = ("bm0", "bn0", "bk0", "bn1", "bk1", "bk0max")
SHAPES = {
    **{f"warps{gemm}": [f"r{axis}{gemm}" for axis in "mnk"] for gemm in range(2)},
    **{f"warp_tile{gemm}": [f"w{axis}{gemm}" for axis in "mnk"] for gemm in range(2)},
}
TILE_FIELDS = (*_BLOCK, *(name for names in SHAPES.values() for name in names), "occupancy")
DTYPES = ("fp16", "bf16")

_N = "[0-9]{1,10}"
_NAME = (
    rf"fmha_fwd_d(?P<hdim>{_N})_(?P<dtype>[a-z0-9]+)_(?P<mode>batch|group)"
    rf"_b(?P<tile>{_N}(?:x{_N}){{5}}(?:_r{_N}x{_N}x{_N}){{2}}(?:_w{_N}x{_N}x{_N}){{2}})(?:_o(?P<occupancy>{_N}))?"
    r"_(?P<pipeline>q[a-z0-9_]+?)_(?P<layout>v[rc])_(?P<pad>npad|p(?=[sd])(?:s(?!k))?(?:sk)?(?:d(?!v))?(?:dv)?)"
    r"_(?P<logits>n?logits)_(?P<bias>nbias|bias|alibi)_(?P<mask>nmask|mask|mc|mg)_(?P<lse>n?lse)"
    r"_(?P<dropout>n?dropout)_(?P<skip>n?skip)_(?P<quant>n?squant|nqscale|per[a-z]+|blockscale|mx)"
    r"(?:_n?trload)?(?:_n?kvlp_n?plk)?(?:_(?P<sink>n?sink))?(?:_(?P<family>gfx[0-9a-f]+))?"
)
_LACKING = {"vc": "with a column-major V", "skip": "that skips short sequences", "sink": "with sinks"}


def kernel_name(c: FwdConfig, when: When) -> str:
    features = c.features
    parts = [
        f"fmha_fwd_d{c.hdim_q}_{c.dtype}_{features.mode}",
        f"b{c.bm0}x{c.bn0}x{c.bk0}x{c.bn1}x{c.bk1}x{c.bk0max}",
        f"r{warps0(c)}_r{warps1(c)}_w{warp_tile0(c)}_w{warp_tile1(c)}",
        f"o{c.occupancy}" if c.occupancy != -1 else "",
        f"{c.pipeline}_vr_{pads.in_name(pads.pads_of(features))}",
        "logits" if features.logits else "nlogits",
        BIAS_WORDS[features.bias],
        MASK_WORDS[features.mask],
        "lse" if features.lse else "nlse",
        "dropout" if features.dropout else "ndropout",
        "nskip_nsquant",
        "trload" if is_trload(c) else "ntrload",
    ]
    return "_".join(filter(None, parts))


def read_name(name: str) -> Spelled | None:
    if name == "fmha_fwd_api":
        raise LeftOut(Fate.COMPANION, "the dispatcher of FMHA forward's kernels, which needs no row")
    if not re.match("fmha_fwd_d[0-9]", name):
        return None
    if not (found := re.fullmatch(_NAME, name)):
        raise Invalid("not a forward kernel's whole name, as CK 2025.07 and later spell it")
    require_dtype(found["dtype"])
    require_pipeline(found["pipeline"])
    if found["quant"] not in ("nsquant", "nqscale"):
        raise foreign("quantised FMHA forward")
    for word in filter(_LACKING.get, found.group("layout", "skip", "sink")):
        raise foreign(f"FMHA forward {_LACKING[word]}")
    tile = dict(zip(TILE_FIELDS, map(int, re.findall(_N, found["tile"])), strict=False))
    tile["occupancy"] = int(found["occupancy"] or -1)
    features = {
        **shared_features(found),
        **{name: found[name] == name for name in ("logits", "lse", "dropout")},
        "pad": pads.in_table(pads.PAD.read(found["pad"])),
    }
    row = row_of(tile, found["dtype"], int(found["hdim"]), found["pipeline"])
    return row | {"features": features, "targets": named_targets(found["family"])}


def require_dtype(dtype: str) -> None:
    if dtype not in DTYPES:
        raise foreign(f"FMHA forward in {dtype}")


def require_pipeline(pipeline: str) -> None:
    if pipeline not in list(FmhaFwdPipeline):
        raise foreign(f"FMHA forward on the pipeline {pipeline}")


def row_of(tile: Mapping[str, int], dtype: str, hdim_q: int, pipeline: str) -> dict[str, Any]:
    """Upstream's dispatcher takes a tile's bn1 for its hdim_v."""
    return {
        "dtype": dtype,
        **({"hdim": hdim_q} if hdim_q == tile["bn1"] else {"hdim_q": hdim_q, "hdim_v": tile["bn1"]}),
        "pipeline": pipeline,
        **{name: tile[name] for name in _BLOCK},
        **{name: "x".join(str(tile[part]) for part in parts) for name, parts in SHAPES.items()},
        "occupancy": tile["occupancy"],
        "when": {},
    }
