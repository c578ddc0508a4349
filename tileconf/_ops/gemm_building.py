"""`Op.building` for the GEMM ops: kernels share templates by their operands, and then by their tile."""

from typing import Any

from tileconf._ck.flags import EVERY_KERNEL, POST_RA_SCHEDULER, Flags, kernel_flags
from tileconf._ck.pipelines import Pipeline
from tileconf._ops.building import Building, Layer
from tileconf._ops.gemm_op import GemmT

_TDM_V3_FLAGS = kernel_flags(POST_RA_SCHEDULER)
_INNER_FIELDS = ("pad", "vector", "pipeline")  # They decide the loads and the K loop, the weightiest first.


class GemmBuilding(Building[GemmT]):
    def flags(self, config: Any, /) -> Flags:
        return _TDM_V3_FLAGS if config.pipeline == Pipeline.comp_tdm_v3 else EVERY_KERNEL

    def variants(self, config: GemmT, /) -> int:
        """About how many GPU kernels the config's file holds."""
        return 2

    def layers(self, c: GemmT, /) -> tuple[Layer, ...]:
        # CK unrolls a tile whole, so its code grows with the warp tiles that a wave multiplies.
        products = c.tile.m * c.tile.n * c.tile.k / max(1, c.warp_tile.m * c.warp_tile.n * c.warp_tile.k)
        size = 1 + products / max(1, c.warps.m * c.warps.n) / 32
        return (
            Layer("", 400),
            Layer(f"{c.dtype} {c.layout}", 50),
            Layer(f"{c.tile} {c.warps} {c.warp_tile}", 70 * size),
            *(Layer(str(getattr(c, name)), 15 * size) for name in _INNER_FIELDS),
            Layer("", 3 * size * self.variants(c)),
        )
