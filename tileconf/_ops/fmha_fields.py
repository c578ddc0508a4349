"""Readers for the features of an attention kernel, in our spelling and in upstream's."""

from tileconf._base.readers import member
from tileconf._ck.fmha_types import FmhaBiasType, FmhaDropout, FmhaMaskKind

OFF = ("false", "no", "off")
ON = ("true", "yes", "on")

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
