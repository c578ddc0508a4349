"""The names of dQ/dK/dV kernels, in the spellings of CK 2025.11 and 2026.11, back to row fields."""

import re

from tileconf._exchange.importing import fmha_rows
from tileconf._exchange.importing.entry import Spelled
from tileconf._exchange.importing.ledger import Fate, LeftOut
from tileconf._ops.fields import DTYPE

_N = "[0-9]{1,10}"
_NAME = re.compile(
    rf"fmha_bwd_d(?P<hdim>{_N})_(?P<dtype>[a-z0-9]+)_(?P<mode>batch|group)"
    rf"_b(?P<tile>{_N}(?:x{_N}){{8}}(?:_r{_N}x{_N}x{_N}){{3}}(?:_w{_N}x{_N}x{_N}){{2}})"
    rf"(?:_o(?P<occupancy>-?{_N}))?(?:_maxq(?P<max_seq_q>{_N}))?(?:_dmaxq(?P<dispatch_max_seq_q>{_N}))?"
    rf"(?:_q(?P<qdo_slots>{_N}))?(?:_dmaxk(?P<dispatch_max_seq_k>{_N}))?"
    rf"(?:_dmingrid(?P<dispatch_min_grid>{_N}))?(?P<tdm>_tdm)?"
    r"_(?:npad|p(?=d)(?:d(?P<pad_q>[0-9]))?(?:dv(?P<pad_v>[0-9]))?)_(?P<bias>nbias|bias|alibi)_(?P<dbias>n?dbias)"
    r"_(?P<mask>nmask|mask|mc|mg)_(?:ndropout|dropout_wg?(?P<dropout>16|32)(?P<store>_srv|_storerandval)?)"
    r"_(?P<deterministic>n?deterministic)(?:_(?P<trload>n?(?:tl|trload)))?(?:_(?P<family>gfx[0-9a-f]+))?"
)
_COUNTS = (
    "occupancy",
    "max_seq_q",
    "dispatch_max_seq_q",
    "qdo_slots",
    "dispatch_max_seq_k",
    "dispatch_min_grid",
)
_BIASES = {"nbias": "none", "bias": "elementwise", "alibi": "alibi"}
_MASKS = {"nmask": "none", "mask": "simplified", "mc": "causal", "mg": "generic"}

PLAIN_FEATURES: Spelled = {
    "mode": "batch",
    "mask": "none",
    "bias": "none",
    "dbias": False,
    "dropout": "none",
    "deterministic": False,
    "pad": (0, 0),
}


def read_name(name: str) -> tuple[Spelled, str | None] | None:
    """The fields, and the family that a source file's name ends in. `name` is in lower case."""
    found = _NAME.fullmatch(name)
    if not found:
        return None
    tile = dict(zip(fmha_rows.REQUIRED, map(int, re.findall(_N, found["tile"])), strict=False))
    tile |= {"occupancy": -1} | {key: int(found[key]) for key in _COUNTS if found[key]}
    tile |= {"trload": found["trload"] in ("tl", "trload"), "tdm_kr_ktr": bool(found["tdm"])}
    if int(found["hdim"]) != tile["bhdq"]:
        message = f"the name starts with head dimension {found['hdim']}, but its tile has {tile['bhdq']}"
        raise LeftOut(Fate.CONFLICT, message)
    if found["dropout"] and int(found["dropout"]) != tile["wm0"] == 16:
        raise LeftOut(Fate.ILLEGAL, "dropout is laid out for a warp tile of 32 rows, but the tile's has 16")
    features = {
        "mode": found["mode"],
        "mask": _MASKS[found["mask"]],
        "bias": _BIASES[found["bias"]],
        "dbias": found["dbias"] == "dbias",
        "dropout": "store_randval" if found["store"] else "dropout" if found["dropout"] else "none",
        "deterministic": found["deterministic"] == "deterministic",
        "pad": {"q": int(found["pad_q"] or 0), "v": int(found["pad_v"] or 0)},
    }
    return fmha_rows.row_of(tile, str(DTYPE.read(found["dtype"]))) | {"features": features}, found["family"]
