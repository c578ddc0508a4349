"""The GEMM problems that `diff` and `report` range over."""

from tileconf._base.boxes import Extent
from tileconf._ops.gemm import shapes
from tileconf._ops.gemm.config import GemmConfig
from tileconf._ops.gemm.op import OP
from tileconf._ops.space import SplitKSpace


class GemmSpace(SplitKSpace[GemmConfig]):
    def halved_k(self, config: GemmConfig) -> Extent | None:
        return shapes.k_sizes(config, 2) if shapes.can_split_k(config) else None


SPACE = GemmSpace(OP)
