"""The flags of block-scaled GEMM kernels, and how many variants each one compiles."""

from tileconf._ck.flags import EVERY_KERNEL, POST_RA_SCHEDULER, REVERSE_LOCAL_ASSIGNMENT, Flags, kernel_flags
from tileconf._ck.pipelines import Pipeline
from tileconf._ops.gemm_building import GemmBuilding
from tileconf._ops.mx_gemm.config import GemmMxConfig, is_classic

_CLASSIC_FLAGS = kernel_flags(REVERSE_LOCAL_ASSIGNMENT)
_TDM_V3_FLAGS = kernel_flags(POST_RA_SCHEDULER)


class MxGemmBuilding(GemmBuilding[GemmMxConfig]):
    def flags(self, config: GemmMxConfig, /) -> Flags:
        if is_classic(config):
            return _CLASSIC_FLAGS
        return _TDM_V3_FLAGS if config.pipeline == Pipeline.comp_tdm_v3 else EVERY_KERNEL

    def variants(self, config: GemmMxConfig, /) -> int:
        """Classic CK has one for each shape of the K loop."""
        return 4 if is_classic(config) else 1


BUILDING = MxGemmBuilding()
