"""GEMM's problems: with K whole, and split in two."""

from abc import ABC, abstractmethod

from tileconf._base.boxes import Extent
from tileconf._base.vocabulary import LARGEST_EXTENT
from tileconf._ck.revisions import facts
from tileconf._ops.gemm import shapes
from tileconf._ops.gemm.config import GemmConfig
from tileconf._ops.gemm.op import OP
from tileconf._ops.space import Case, Space
from tileconf._rules.rule import Config


class SplitKSpace(Space[Config], ABC):
    cases = ({}, {"split_k": 2})

    @abstractmethod
    def halved_k(self, config: Config) -> Extent | None:
        """The values of K that the kernel can split in two."""

    def runs(self, config: Config, case: Case) -> dict[str, Extent] | None:
        whole = super().runs(config, case)
        if not case or whole is None:
            return whole
        k = self.halved_k(config)
        return None if k is None else whole | {"k": k}


class GemmSpace(SplitKSpace[GemmConfig]):
    def halved_k(self, config: GemmConfig) -> Extent | None:
        least = config.warp_tile.k + 1 if facts(config.ck).checks_split_k_depth else 1
        return Extent(least, LARGEST_EXTENT, shapes.k_step(config, 2)) if shapes.can_split_k(config) else None


SPACE = GemmSpace(OP)
