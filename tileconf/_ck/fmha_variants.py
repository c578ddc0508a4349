"""What an attention kernel's mode, mask and bias let it serve, in either pass."""

from typing import Protocol

from tileconf._ck.fmha_types import FmhaBiasType, FmhaMaskKind, FmhaMode
from tileconf._rules.rule import Fault

MASKS_BY_COST = (FmhaMaskKind.NONE, FmhaMaskKind.CAUSAL, FmhaMaskKind.SIMPLIFIED, FmhaMaskKind.GENERIC)


class Features(Protocol):
    @property
    def mode(self) -> FmhaMode: ...
    @property
    def mask(self) -> FmhaMaskKind: ...
    @property
    def bias(self) -> FmhaBiasType: ...


class Needs(Protocol):
    @property
    def left_window(self) -> bool: ...
    @property
    def bias(self) -> FmhaBiasType: ...


def scores_lack(features: Features, needs: Needs, mode: FmhaMode, masked: bool) -> Fault | None:
    """A kernel with a mask also serves a launch that asks for none."""
    if mode != features.mode:
        return Fault("features", f"{mode} mode")
    if masked and features.mask == FmhaMaskKind.NONE:
        return Fault("features", "a mask")
    if masked and needs.left_window and features.mask == FmhaMaskKind.CAUSAL:
        return Fault("features", "a sliding window")
    if needs.bias != features.bias:
        return Fault("features", f"bias {needs.bias}")
    return None
