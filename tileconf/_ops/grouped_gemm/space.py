"""Grouped GEMM's problems: with K whole, and split in two. A step along m stands for one of every group."""

from tileconf._ops.grouped_gemm import shapes
from tileconf._ops.grouped_gemm.config import GemmGroupedConfig, is_wmma
from tileconf._ops.grouped_gemm.derive import common_k1
from tileconf._ops.op import ANY_SIZE, Extent
from tileconf._ops.space import Case, Space
from tileconf._vocabulary import LARGEST_EXTENT


class GroupedGemmSpace(Space[GemmGroupedConfig]):
    cases = ({}, {"split_k": 2})

    def axes(self, config: GemmGroupedConfig) -> dict[str, Extent]:
        return super().axes(config) | {"k": ANY_SIZE}

    def runs(self, config: GemmGroupedConfig, case: Case) -> dict[str, Extent] | None:
        whole = super().runs(config, case)
        if not case or whole is None:
            return whole
        if not shapes.can_split_k(config):
            return None
        too_short = max(2 * (whole["k"].low - 1), common_k1(config) if is_wmma(config) else 0)
        return whole | {"k": Extent(too_short + 1, LARGEST_EXTENT, shapes.k_step(config, 2))}


SPACE = GroupedGemmSpace
