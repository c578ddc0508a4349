"""Upstream's FMHA backward tile, with its 25 numbers and more, as a row."""

from collections.abc import Mapping
from typing import Any

from tileconf._ck.hardware import GpuTarget
from tileconf._exchange.importing.entry import Spelled
from tileconf._exchange.importing.judge import shortened
from tileconf._exchange.importing.ledger import Fate, LeftOut
from tileconf._ops.registry import find_op

# The fields of FmhaBwdDQDKDVTileSize, in its order.
BLOCK = ("bm0", "bn0", "bk0", "bk1", "bk2", "bk3", "bk4", "bhdq", "bhdv")
SHAPES = {
    "warps0": ("rm0", "rn0", "rk0"),
    "warps1": ("rm1", "rn1", "rk1"),
    "warps2": ("rm2", "rn2", "rk2"),
    "warp_tile0": ("wm0", "wn0", "wk0"),
    "warp_tile1": ("wm1", "wn1", "wk1"),
}
REQUIRED = (*BLOCK, *(name for names in SHAPES.values() for name in names), "occupancy")
OPTIONAL = (
    *("max_seq_q", "dispatch_max_seq_q", "dispatch_max_seq_k", "dispatch_min_grid"),
    *("allow_mask", "tdm_kr_ktr", "qdo_slots", "tdm_decode"),
)

_FOLLOWERS = {"bk0": "bhdq", "bk1": "bm0", "bk2": "bhdv", "bk3": "bm0"}
_SWITCHES = ("trload", "tdm_kr_ktr", "tdm_decode")
_DERIVED = ("qdo_slots", *_SWITCHES, "max_seq_q", "occupancy", *reversed(SHAPES))


def row_of(tile: Mapping[str, int], dtype: str) -> dict[str, Any]:
    """`tile` has upstream's fields, and `trload`."""
    for name, leader in _FOLLOWERS.items():
        if tile[name] != tile[leader]:
            message = f"{name} is {tile[name]}, but CK's pipelines need it to equal {leader}, {tile[leader]}"
            raise LeftOut(Fate.ILLEGAL, message)
    square = tile["bhdq"] == tile["bhdv"]
    bounds = {
        "seqlen_q": ("max", tile.get("dispatch_max_seq_q")),
        "seqlen_k": ("max", tile.get("dispatch_max_seq_k")),
        "grid": ("min", tile.get("dispatch_min_grid")),
    }
    return {
        "dtype": dtype,
        **({"hdim": tile["bhdq"]} if square else {"hdim_q": tile["bhdq"], "hdim_v": tile["bhdv"]}),
        **{name: tile[name] for name in ("bm0", "bn0", "bk4", "occupancy")},
        **{name: "x".join(str(tile[part]) for part in parts) for name, parts in SHAPES.items()},
        **{name: bool(tile[name]) for name in _SWITCHES if name in tile},
        **{name: tile.get(name, 0) for name in ("max_seq_q", "qdo_slots")},
        "when": {name: {side: bound} for name, (side, bound) in bounds.items() if bound},
    }


def on_target(fields: Spelled, target: GpuTarget) -> Spelled:
    """Names leave `tdm_decode` out, but gfx1250 has no other decode pipeline."""
    is_decode = fields.get("trload", False) and fields["max_seq_q"] > 0
    return {"tdm_decode": is_decode and target == GpuTarget.gfx1250, **fields}


def without_derived(fields: Spelled, target: GpuTarget) -> Spelled:
    """The same kernel, less the fields that the table would work out alike."""
    short = shortened(find_op("fmha_bwd"), fields, target, _DERIVED)
    return {key: value for key, value in short.items() if value != {}}
