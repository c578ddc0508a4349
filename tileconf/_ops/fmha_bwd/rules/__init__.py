"""The rules for the FMHA backward dQ/dK/dV kernel, in the order in which they run."""

from tileconf._ops.fmha_bwd.config import FmhaConfig
from tileconf._rules.rule import RuleSet

RULES: RuleSet[FmhaConfig] = RuleSet.gather(
    __name__, "scope pipeline warps tiling capacity trload tdm staging features tuning"
)
