"""The GEMM problems that `diff` and `report` range over."""

from tileconf._base.boxes import Extent
from tileconf._base.vocabulary import LARGEST_EXTENT
from tileconf._ck.revisions import facts
from tileconf._ops.gemm import shapes
from tileconf._ops.gemm.config import GemmConfig
from tileconf._ops.gemm.op import OP
from tileconf._ops.space import SplitKSpace


class GemmSpace(SplitKSpace[GemmConfig]):
    def halved_k(self, config: GemmConfig) -> Extent | None:
        least = config.warp_tile.k + 1 if facts(config.ck).checks_split_k_depth else 1
        return Extent(least, LARGEST_EXTENT, shapes.k_step(config, 2)) if shapes.can_split_k(config) else None


SPACE = GemmSpace(OP)
