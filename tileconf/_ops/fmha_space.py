"""The axes of attention problems in `diff` and `report`: the keys of `when`, and the head dimensions."""

from abc import ABC, abstractmethod

from tileconf._base.boxes import ANY_SIZE, Extent
from tileconf._ops.space import Case, Space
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
