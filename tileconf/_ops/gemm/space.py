"""The GEMM problems that `diff` and `report` range over."""

from tileconf._ops.gemm.op import OP
from tileconf._ops.gemm_space import SplitKSpace

SPACE = SplitKSpace(OP)
