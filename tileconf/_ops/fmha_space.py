"""The axes of attention problems in `diff` and `report`: the keys of `when`, and the head dimensions."""

from abc import ABC, abstractmethod
from typing import Any

from tileconf._base.boxes import ANY_SIZE, Extent
from tileconf._ck.fmha_types import FmhaMaskKind, FmhaMode
from tileconf._ops.space import Case, LaunchKind, Space
from tileconf._rules.rule import Config


class FmhaSpace(Space[Config], ABC):
    key_field = "hdim_q"
    key_title = "head dim"
    tile_axes = ("bm0", "bn0")
    rounded_up = ("hdim_q", "hdim_v")

    @abstractmethod
    def heads(self, config: Config, /) -> dict[str, Extent]:
        """The head dimensions that some variant of the tile could run."""

    def axes(self, config: Config) -> dict[str, Extent]:
        return dict.fromkeys(self.rounded_up, ANY_SIZE) | super().axes(config)

    def runs(self, config: Config, case: Case) -> dict[str, Extent] | None:
        others = super().runs(config, case)
        return others and self.heads(config) | others


def launch_kind(mode: FmhaMode, needs: Any) -> LaunchKind:
    """The mode and those of the op's needs that a launch must ask for, as they are not its default."""
    asked = {"mode": mode, **needs._asdict()}
    unasked = {"mode": FmhaMode.BATCH, **needs._field_defaults}
    return tuple((name, value) for name, value in asked.items() if value != unasked[name])


def masks_served(mask: FmhaMaskKind, left_window: bool) -> Extent:
    """Along the axis `mask`. A launch with a window is masked, and one without need not be."""
    return Extent(int(left_window), int(mask != FmhaMaskKind.NONE))
