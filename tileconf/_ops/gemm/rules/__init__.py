"""The GEMM rules, in the order in which they run."""

from tileconf._ops.gemm.config import GemmConfig
from tileconf._ops.gemm.rules import (
    async_copy,
    basics,
    compv5,
    epilogues,
    instructions,
    pipelines,
    registers,
    staging,
    stream_k,
    tdm,
    tiling,
    vectors,
)
from tileconf._rules.rule import RuleSet

RULES: RuleSet[GemmConfig] = RuleSet(
    basics.RULES,
    instructions.RULES,
    pipelines.RULES,
    stream_k.RULES,
    vectors.RULES,
    tiling.RULES,
    compv5.RULES,
    staging.RULES,
    epilogues.RULES,
    async_copy.RULES,
    tdm.RULES,
    registers.RULES,
)
