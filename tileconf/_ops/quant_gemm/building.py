"""Quantised GEMM kernels are bundled as any GEMM's are, with a kernel for each end of the K loop."""

from tileconf._ops.building import Layer
from tileconf._ops.gemm_building import GemmBuilding
from tileconf._ops.quant_gemm.config import GemmQuantConfig, GemmQuantPipeline, family, is_multi_d
from tileconf._ops.quant_gemm.resources import prefetch_stages


class QuantGemmBuilding(GemmBuilding[GemmQuantConfig]):
    def variants(self, config: GemmQuantConfig, /) -> int:
        is_deep = is_multi_d(config) and config.pipeline == GemmQuantPipeline.v2
        return 2 * prefetch_stages(config) if is_deep else 4

    def layers(self, c: GemmQuantConfig, /) -> tuple[Layer, ...]:
        headers, *inner = super().layers(c)
        return headers, Layer(family(c), 10), *inner


BUILDING = QuantGemmBuilding()
