"""The quantised GEMM rules, in the order in which they run."""

from tileconf._ops.quant_gemm.config import GemmQuantConfig
from tileconf._rules.rule import RuleSet

RULES: RuleSet[GemmQuantConfig] = RuleSet.gather(__name__, "scope tiling copies pipelines")
