"""Grouped GEMM kernels are bundled as any GEMM's are."""

from tileconf._ops.gemm_building import GemmBuilding
from tileconf._ops.grouped_gemm.config import GemmGroupedConfig

BUILDING = GemmBuilding[GemmGroupedConfig]()
