"""The rules for the FMHA backward dQ/dK/dV kernel, in the order in which they run."""

from tileconf._ops.fmha_bwd.config import FmhaConfig
from tileconf._ops.fmha_bwd.rules import (
    capacity,
    features,
    pipeline,
    scope,
    staging,
    tdm,
    tiling,
    trload,
    tuning,
    warps,
)
from tileconf._rules.rule import RuleSet

RULES: RuleSet[FmhaConfig] = RuleSet(
    scope.RULES,
    pipeline.RULES,
    warps.RULES,
    tiling.RULES,
    capacity.RULES,
    trload.RULES,
    tdm.RULES,
    staging.RULES,
    features.RULES,
    tuning.RULES,
)
