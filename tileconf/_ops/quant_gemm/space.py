"""The axes of quantised GEMM problems: those of any GEMM that can split K."""

from tileconf._ops.quant_gemm.op import OP
from tileconf._ops.space import SplitKSpace

SPACE = SplitKSpace(OP)
