"""`lookup` for GEMM, which takes the common GEMM flags, and int4 among the types."""

from typing import ClassVar

from tileconf._ops.fields import DTYPE_OR_INT4
from tileconf._ops.gemm.config import GemmConfig
from tileconf._ops.gemm.shapes import obstacle
from tileconf._ops.gemm_lookup import GemmLookup, dtype_option


class UniversalGemmLookup(GemmLookup[GemmConfig]):
    options: ClassVar = {**GemmLookup.options, "dtype": dtype_option(DTYPE_OR_INT4)}


LOOKUP = UniversalGemmLookup(obstacle)
