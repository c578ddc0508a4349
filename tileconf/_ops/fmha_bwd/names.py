"""Spells dQ/dK/dV kernels' names as CK 2026.11 does, and parses those of 2025.07 and 2025.11 too.

A name holds the numbers of upstream's tile, so the way from those to a row is here as well.
"""

import re
from collections.abc import Mapping
from typing import Any

from tileconf._base.boxes import UNBOUNDED, Bounds
from tileconf._base.importing.ledger import Fate, LeftOut
from tileconf._base.readers import Invalid
from tileconf._base.spelling import Spelled
from tileconf._ck.families import family_of
from tileconf._ck.fmha_types import FmhaDropout
from tileconf._ops.fields import DTYPE, When
from tileconf._ops.fmha_bwd.config import FmhaConfig
from tileconf._ops.fmha_names import BIAS_WORDS, MASK_WORDS, named_targets, shared_features

# The fields of FmhaBwdDQDKDVTileSize, in its order.
_BLOCK = ("bm0", "bn0", "bk0", "bk1", "bk2", "bk3", "bk4", "bhdq", "bhdv")
SHAPES = {
    **{f"warps{gemm}": [f"r{axis}{gemm}" for axis in "mnk"] for gemm in range(3)},
    **{f"warp_tile{gemm}": [f"w{axis}{gemm}" for axis in "mnk"] for gemm in range(2)},
}
REQUIRED = (*_BLOCK, *(name for names in SHAPES.values() for name in names), "occupancy")
OPTIONAL = (
    *("max_seq_q", "dispatch_max_seq_q", "dispatch_max_seq_k", "dispatch_min_grid"),
    *("allow_mask", "tdm_kr_ktr", "qdo_slots", "tdm_decode"),
)
SWITCHES = ("trload", "tdm_kr_ktr", "tdm_decode")
_FOLLOWERS = {"bk1": "bm0", "bk3": "bm0"}
_HEAD_EXTENTS = {"bk0": "bhdq", "bk2": "bhdv"}

_N = "[0-9]{1,10}"
_NAME = (
    rf"fmha_bwd_d(?P<hdim>{_N})_(?P<dtype>[a-z0-9]+)_(?P<mode>batch|group)"
    rf"_b(?P<tile>{_N}(?:x{_N}){{8}}(?:_r{_N}x{_N}x{_N}){{3}}(?:_w{_N}x{_N}x{_N}){{2}})"
    rf"(?:_o(?P<occupancy>-?{_N}))?(?:_maxq(?P<max_seq_q>{_N}))?(?:_dmaxq(?P<dispatch_max_seq_q>{_N}))?"
    rf"(?:_q(?P<qdo_slots>{_N}))?(?:_dmaxk(?P<dispatch_max_seq_k>{_N}))?"
    rf"(?:_dmingrid(?P<dispatch_min_grid>{_N}))?(?P<tdm>_tdm)?"
    r"_(?:npad|p(?=d)(?:d(?P<pad_q>[0-9]))?(?:dv(?P<pad_v>[0-9]))?)_(?P<bias>nbias|bias|alibi)_(?P<dbias>n?dbias)"
    r"_(?P<mask>nmask|mask|mc|mg)_(?:ndropout|dropout_wg?(?P<dropout>16|32)(?P<store>_srv|_storerandval)?)"
    r"_(?P<deterministic>n?deterministic)(?:_(?P<trload>n?(?:tl|trload)))?(?:_(?P<family>gfx[0-9a-f]+))?"
)
# CK 2025.07 names the pipeline, which follows from the pads, and has pads for the sequences.
# A row needs neither: its kernels take every length.
_OLDER_PADS = r"_kr_ktr_vr(?:_iglp)?_(?:npad|p(?=[sd])(?:s(?!k))?(?:sk)?(?P<d>d(?!v))?(?P<dv>dv)?)(?=_)"
_COMPANIONS = ("fmha_bwd_dot_do_o", "fmha_bwd_convert_dq", "fmha_bwd_api")
_DROPOUT = {
    FmhaDropout.NONE: "ndropout",
    FmhaDropout.ON: "dropout_w16",
    FmhaDropout.STORE_RANDVAL: "dropout_w16_srv",
}


def kernel_name(c: FmhaConfig, when: When) -> str:
    features = c.features
    pads = "".join(
        f"{axis}{pad}" for axis, pad in (("d", features.pad_hdim_q), ("dv", features.pad_hdim_v)) if pad
    )
    parts = [
        f"fmha_bwd_d{c.hdim_q}_{c.dtype}_{features.mode}",
        f"b{c.bm0}x{c.bn0}x{c.bk0}x{c.bk1}x{c.bk2}x{c.bk3}x{c.bk4}x{c.hdim_q}x{c.hdim_v}",
        f"r{c.rm0}x{c.rn0}x{c.rk0}_r{c.rm1}x{c.rn1}x{c.rk1}_r{c.rm2}x{c.rn2}x{c.rk2}",
        f"w{c.wm0}x{c.wn0}x{c.wk0}_w{c.wm1}x{c.wn1}x{c.wk1}",
        f"o{c.occupancy}" if c.occupancy != -1 else "",
        f"maxq{c.max_seq_q}",
        *_limits(c, when),
        "tdm" if c.tdm_kr_ktr else "",
        f"p{pads}" if pads else "npad",
        BIAS_WORDS[features.bias],
        "dbias" if features.dbias else "ndbias",
        MASK_WORDS[features.mask],
        _DROPOUT[features.dropout],
        "deterministic" if features.deterministic else "ndeterministic",
        "tl" if c.trload else "ntl",
    ]
    return "_".join(filter(None, parts))


def _limits(c: FmhaConfig, when: When) -> list[str]:
    longest_q, longest_k = (when.get(name, Bounds()).max for name in ("seqlen_q", "seqlen_k"))
    smallest_grid = when.get("grid", Bounds()).min
    # Upstream has this one bound in its dispatch code, so it is not part of the name.
    built_in = c.trload and (c.max_seq_q, c.bn0, c.hdim_q, longest_k) == (0, 128, 128, 256)
    return [
        f"dmaxq{longest_q}" if longest_q not in (UNBOUNDED, c.max_seq_q) else "",
        f"q{c.qdo_slots}" if c.qdo_slots else "",
        f"dmaxk{longest_k}" if longest_k != UNBOUNDED and not built_in else "",
        f"dmingrid{smallest_grid}" if smallest_grid > 1 else "",
    ]


def read_name(name: str) -> Spelled | None:
    if name.startswith(_COMPANIONS):
        raise LeftOut(Fate.COMPANION, "a companion of FMHA backward's kernels, which needs no row")
    name = re.sub(_OLDER_PADS, _newer_pads, name, count=1)
    if not name.startswith("fmha_bwd_") or (not (found := re.fullmatch(_NAME, name)) and family_of(name)):
        return None
    if not found:
        raise Invalid("not a dQ/dK/dV kernel's whole name, as CK 2025.07 and later spell it")
    tile = dict(zip(REQUIRED, map(int, re.findall(_N, found["tile"])), strict=False))
    tile |= {key: int(text) for key, text in found.groupdict().items() if text and key in OPTIONAL}
    tile |= {"occupancy": int(found["occupancy"] or -1), "tdm_kr_ktr": bool(found["tdm"])}
    tile["trload"] = found["trload"] in ("tl", "trload")
    if int(found["hdim"]) not in (tile["bhdq"], tile["bk0"]):
        message = f"the name starts with head dimension {found['hdim']}, but its tile has {tile['bhdq']}"
        raise LeftOut(Fate.CONFLICT, message)
    if found["dropout"] and int(found["dropout"]) != tile["wm0"] == 16:
        raise LeftOut(Fate.ILLEGAL, "dropout is laid out for a warp tile of 32 rows, but the tile's has 16")
    features = {
        **shared_features(found),
        "dbias": found["dbias"] == "dbias",
        "dropout": "store_randval" if found["store"] else "dropout" if found["dropout"] else "none",
        "deterministic": found["deterministic"] == "deterministic",
        "pad": {"q": int(found["pad_q"] or 0), "v": int(found["pad_v"] or 0)},
    }
    row = row_of(tile, str(DTYPE.read(found["dtype"])))
    return row | {"features": features, "targets": named_targets(found["family"])}


def _newer_pads(older: re.Match[str]) -> str:
    pads = "".join(f"{axis}1" for axis in ("d", "dv") if older[axis])
    return f"_p{pads}" if pads else "_npad"


def row_of(tile: Mapping[str, int], dtype: str) -> dict[str, Any]:
    """`tile` has upstream's fields, and `trload`."""
    for name, leader in _FOLLOWERS.items():
        if tile[name] != tile[leader]:
            message = f"{name} is {tile[name]}, but CK's pipelines need it to equal {leader}, {tile[leader]}"
            raise LeftOut(Fate.ILLEGAL, message)
    square = tile["bhdq"] == tile["bhdv"]
    bounds = (("seqlen_q", "max", "max_seq_q"), ("seqlen_k", "max", "max_seq_k"), ("grid", "min", "min_grid"))
    return {
        "dtype": dtype,
        **({"hdim": tile["bhdq"]} if square else {"hdim_q": tile["bhdq"], "hdim_v": tile["bhdv"]}),
        **{name: tile[name] for name in ("bm0", "bn0", "bk4", "occupancy")},
        **{name: tile[name] for name, head in _HEAD_EXTENTS.items() if tile[name] != tile[head]},
        **{name: "x".join(str(tile[part]) for part in parts) for name, parts in SHAPES.items()},
        **{name: bool(tile[name]) for name in SWITCHES if name in tile},
        **{name: tile.get(name, 0) for name in ("max_seq_q", "qdo_slots")},
        "when": {name: {side: bound} for name, side, key in bounds if (bound := tile.get(f"dispatch_{key}"))},
    }
