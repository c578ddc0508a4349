"""How many variants a GEMM kernel compiles."""

from tileconf._base.vocabulary import ELEMENT_BYTES, ceil_div
from tileconf._ck.pipelines import Epilogue, Pipeline
from tileconf._ops.gemm.config import GemmConfig
from tileconf._ops.gemm_building import GemmBuilding

_PREFETCHED_BYTES = 32768


class PlainGemmBuilding(GemmBuilding[GemmConfig]):
    def variants(self, c: GemmConfig, /) -> int:
        """One for each shape of the K loop. With cshuffle, each has a twin for split-K."""
        loops = 3 if c.pipeline == Pipeline.compv3 else 5
        if c.pipeline == Pipeline.mem:
            stage_bytes = (c.tile.m + c.tile.n) * c.tile.k * ELEMENT_BYTES[c.dtype.a]
            loops = 2 * min(max(ceil_div(_PREFETCHED_BYTES, max(1, stage_bytes)), 2), 8)
        return loops * (2 if c.epilogue == Epilogue.cshuffle else 1)


BUILDING = PlainGemmBuilding()
