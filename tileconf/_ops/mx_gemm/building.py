"""The flags of block-scaled GEMM kernels, and how many variants each one compiles."""

from tileconf._ck.flags import REVERSE_LOCAL_ASSIGNMENT, Flags, kernel_flags
from tileconf._ops.gemm_building import GemmBuilding
from tileconf._ops.mx_gemm.config import GemmMxConfig, is_classic

_CLASSIC_FLAGS = kernel_flags(REVERSE_LOCAL_ASSIGNMENT)


class MxGemmBuilding(GemmBuilding[GemmMxConfig]):
    def flags(self, config: GemmMxConfig, /) -> Flags:
        return _CLASSIC_FLAGS if is_classic(config) else super().flags(config)

    def variants(self, config: GemmMxConfig, /) -> int:
        """Classic CK has one for each shape of the K loop."""
        return 4 if is_classic(config) else 1


BUILDING = MxGemmBuilding()
