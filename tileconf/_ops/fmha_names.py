"""The words that CK's generators put in the names of attention kernels, in either pass."""

import re

from tileconf._base.readers import Invalid
from tileconf._ck.fmha_types import FmhaBiasType, FmhaMaskKind
from tileconf._ck.hardware import FAMILIES, GpuTarget

BIAS_WORDS = {FmhaBiasType.NONE: "nbias", FmhaBiasType.ELEMENTWISE: "bias", FmhaBiasType.ALIBI: "alibi"}
MASK_WORDS = {
    FmhaMaskKind.NONE: "nmask",
    FmhaMaskKind.SIMPLIFIED: "mask",
    FmhaMaskKind.CAUSAL: "mc",
    FmhaMaskKind.GENERIC: "mg",
}


def shared_features(name: re.Match[str]) -> dict[str, str]:
    """From the groups `mode`, `mask` and `bias`."""
    return {
        "mode": name["mode"],
        "mask": next(str(mask) for mask, word in MASK_WORDS.items() if word == name["mask"]),
        "bias": next(str(bias) for bias, word in BIAS_WORDS.items() if word == name["bias"]),
    }


def targets_of_family(family: str) -> tuple[GpuTarget, ...]:
    """Upstream names a family by what its targets start with, as gfx125."""
    return FAMILIES.get(family) or tuple(target for target in GpuTarget if target.startswith(family))


def named_targets(family: str | None) -> tuple[GpuTarget, ...]:
    """A source file's name ends in a family of targets."""
    if family and not targets_of_family(family):
        raise Invalid(f"tileconf knows no target of the family {family}")
    return targets_of_family(family) if family else ()
