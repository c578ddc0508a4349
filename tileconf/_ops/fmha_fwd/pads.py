"""A variant's four pads, and their spelling: upstream's letters for seqlen_q, seqlen_k, hdim_q and hdim_v."""

from collections.abc import Sequence
from itertools import compress, product

from tileconf._base import readers
from tileconf._ops.fmha_fields import OFF, ON
from tileconf._ops.fmha_fwd.config import FmhaFwdFeatures

FIELDS = ("pad_seqlen_q", "pad_seqlen_k", "pad_hdim_q", "pad_hdim_v")
NONE, ALL = (False,) * 4, (True,) * 4


def pads_of(features: FmhaFwdFeatures) -> tuple[bool, ...]:
    return tuple(getattr(features, name) for name in FIELDS)


def in_name(pads: Sequence[int]) -> str:
    return "p" + "".join(compress(("s", "sk", "d", "dv"), pads)) if any(pads) else "npad"


def in_table(pads: Sequence[int]) -> str:
    return "all" if all(pads) else in_name(pads) if any(pads) else "none"


PAD = readers.choice(
    "pad",
    {in_table(pads): pads for pads in product((False, True), repeat=4)},
    dict.fromkeys((*OFF, "0", in_name(NONE)), NONE) | dict.fromkeys((*ON, "1", in_name(ALL)), ALL),
)
