"""The block-scaled GEMM rules, in the order in which they run."""

from tileconf._ops.mx_gemm.config import GemmMxConfig
from tileconf._ops.mx_gemm.rules import formats, pipelines, tiling
from tileconf._rules.rule import RuleSet

RULES: RuleSet[GemmMxConfig] = RuleSet(formats.RULES, pipelines.RULES, tiling.RULES)
