"""How many variants a GEMM kernel compiles."""

from tileconf._base.vocabulary import ceil_div, volume
from tileconf._ck.gemm_types import WHOLE_BYTES
from tileconf._ck.pipelines import Epilogue, Pipeline
from tileconf._ops.gemm.config import GemmConfig
from tileconf._ops.gemm_building import GemmBuilding

_PREFETCHED_BYTES = 32768


def prefetch_stages(c: GemmConfig) -> int:
    """Of the pipeline `mem`, which shares the bytes in flight among the workgroups of a compute unit."""
    tile_bytes = (c.tile.m * WHOLE_BYTES[c.dtype.a] + c.tile.n * WHOLE_BYTES[c.dtype.b]) * c.tile.k
    workgroups = max(1, 4 // max(1, volume(c.warps)))
    return min(max(ceil_div(_PREFETCHED_BYTES // workgroups, max(1, tile_bytes)), 2), 8)


class PlainGemmBuilding(GemmBuilding[GemmConfig]):
    def variants(self, c: GemmConfig, /) -> int:
        """One for each shape of the K loop. With cshuffle, each has a twin for split-K."""
        loops = 3 if c.pipeline == Pipeline.compv3 else 5
        if c.pipeline == Pipeline.mem:
            loops = 2 * prefetch_stages(c)
        return loops * (2 if c.epilogue == Epilogue.cshuffle else 1)


BUILDING = PlainGemmBuilding()
