"""The grouped GEMM rules, in the order in which they run."""

from tileconf._ops.grouped_gemm.config import GemmGroupedConfig
from tileconf._rules.rule import RuleSet

RULES: RuleSet[GemmGroupedConfig] = RuleSet.gather(__name__, "scope tiling copies")
