"""The axes of quantised GEMM problems: those of any GEMM that can split K."""

from tileconf._ops.gemm_space import SplitKSpace
from tileconf._ops.quant_gemm.op import OP

SPACE = SplitKSpace(OP)
