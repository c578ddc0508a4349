"""`lookup` for GEMM, which takes the common GEMM flags and no others."""

from tileconf._ops.gemm.shapes import obstacle
from tileconf._ops.gemm_lookup import GemmLookup

LOOKUP = GemmLookup(obstacle)
