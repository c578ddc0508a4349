"""The block-scaled GEMM rules, in the order in which they run."""

from tileconf._ops.mx_gemm.config import GemmMxConfig
from tileconf._rules.rule import RuleSet

RULES: RuleSet[GemmMxConfig] = RuleSet.gather(__name__, "formats pipelines tiling")
