"""The FMHA backward problems that `diff` and `report` range over, smaller head dimensions included."""

from tileconf._base.boxes import ANY_SIZE, Extent
from tileconf._ops.fmha_bwd.config import FmhaConfig
from tileconf._ops.fmha_bwd.op import OP
from tileconf._ops.fmha_bwd.shapes import TRLOAD_HDIM_STEP
from tileconf._ops.space import Case, Space


class FmhaBwdSpace(Space[FmhaConfig]):
    key_field = "hdim_q"
    key_title = "head dim"
    tile_axes = ("bm0", "bn0")
    rounded_up = ("hdim_q", "hdim_v")

    def axes(self, config: FmhaConfig) -> dict[str, Extent]:
        return dict.fromkeys(self.rounded_up, ANY_SIZE) | super().axes(config)

    def runs(self, config: FmhaConfig, case: Case) -> dict[str, Extent] | None:
        step = TRLOAD_HDIM_STEP if config.trload else 1
        hdims = {"hdim_q": Extent(1, config.hdim_q, step), "hdim_v": Extent(1, config.hdim_v, step)}
        others = super().runs(config, case)
        return others and hdims | others


SPACE = FmhaBwdSpace(OP)
