"""The GEMM rules, in the order in which they run."""

from tileconf._ops.gemm.config import GemmConfig
from tileconf._rules.rule import RuleSet

RULES: RuleSet[GemmConfig] = RuleSet.gather(
    __name__,
    "basics instructions pipelines stream_k vectors tiling int4 compv5 staging epilogues eight_waves "
    "async_copy tdm split_k registers",
)
