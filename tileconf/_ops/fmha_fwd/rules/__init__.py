"""The rules for the FMHA forward kernel, in the order in which they run."""

from tileconf._ops.fmha_fwd.config import FwdConfig
from tileconf._rules.rule import RuleSet

RULES: RuleSet[FwdConfig] = RuleSet.gather(__name__, "scope warps tiling copies trload features capacity")
