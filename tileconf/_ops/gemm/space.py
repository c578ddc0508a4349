"""GEMM's problems: with K whole, and split in two."""

from tileconf._ops.gemm import shapes
from tileconf._ops.gemm.config import GemmConfig
from tileconf._ops.op import Extent
from tileconf._ops.space import Case, Space
from tileconf._vocabulary import LARGEST_EXTENT, CkRevision


class GemmSpace(Space[GemmConfig]):
    cases = ({}, {"split_k": 2})

    def runs(self, config: GemmConfig, case: Case) -> dict[str, Extent] | None:
        whole = super().runs(config, case)
        if not case or whole is None:
            return whole
        if not shapes.can_split_k(config):
            return None
        parts = case["split_k"]
        least = 1 if config.ck == CkRevision.v2025_11 else (parts - 1) * config.warp_tile.k + 1
        return whole | {"k": Extent(least, LARGEST_EXTENT, shapes.k_step(config, parts))}


SPACE = GemmSpace
