"""The fields that the rows of both passes of attention have, in our spelling and in upstream's."""

from collections.abc import Collection, Mapping
from typing import Annotated, Any

from tileconf._base import readers
from tileconf._base.boxes import Bounds
from tileconf._base.readers import BOOLEAN, SIZE, Reader, member, one_or_more
from tileconf._base.vocabulary import DataType
from tileconf._ck.fmha_types import FmhaBiasType, FmhaDropout, FmhaMaskKind, FmhaMode
from tileconf._ops.fields import BOUNDS, DTYPE, Fields

OFF = ("false", "no", "off")
ON = ("true", "yes", "on")

MODE = member("mode", FmhaMode)
MASK = member(
    "mask",
    FmhaMaskKind,
    dict.fromkeys((*OFF, "no_mask", "s_no"), FmhaMaskKind.NONE)
    | dict.fromkeys((*ON, "s_mask"), FmhaMaskKind.SIMPLIFIED)
    | dict.fromkeys(("top_left_causal", "bottom_right_causal"), FmhaMaskKind.CAUSAL),
)
BIAS = member(
    "bias",
    FmhaBiasType,
    dict.fromkeys(OFF, FmhaBiasType.NONE) | dict.fromkeys((*ON, "bias"), FmhaBiasType.ELEMENTWISE),
)
DROPOUT = member(
    "dropout",
    FmhaDropout,
    dict.fromkeys(OFF, FmhaDropout.NONE)
    | dict.fromkeys((*ON, "dropout_wg16"), FmhaDropout.ON)
    | {"dropout_wg16_storerandval": FmhaDropout.STORE_RANDVAL},
)

_PARTS = {
    f"{letter}{axis}{number}": f"{field}{number}"
    for letter, field in (("r", "warps"), ("w", "warp_tile"))
    for axis in "mnk"
    for number in range(3)
}
_MASKED = Reader(lambda value: Bounds(*[int(BOOLEAN.read(value))] * 2), BOOLEAN.schema)
CONDITIONS = {**dict.fromkeys(("seqlen_q", "seqlen_k", "grid"), BOUNDS), "mask": _MASKED}


def features_reader(own: Mapping[str, Reader[Any]], lacked: Collection[str] = ()) -> Reader[tuple[Any, ...]]:
    """Of one set of features or several. Each becomes pairs, so that repeats can be told apart by hashing."""
    each: dict[str, Reader[Any]] = {"mode": MODE, "mask": MASK, "bias": BIAS, **own}
    one_set = readers.mapping({name: one_or_more(reader) for name, reader in each.items()}, lacked=lacked)
    return one_or_more(Reader(lambda value: tuple(one_set.read(value).items()), one_set.schema)).about(
        "The variants to instantiate: every combination of the listed values."
    )


class FmhaFields(Fields):
    part_keys = _PARTS

    dtype: Annotated[tuple[DataType, ...], one_or_more(DTYPE).about("The type of Q, K and V.")] = ()
    hdim: Annotated[int, SIZE.about("The head dimension: sets hdim_q and hdim_v.")] = 0
    hdim_q: Annotated[int, SIZE.about("The head dimension of Q and K.")] = 0
