"""The rule that the tiles must fit in LDS."""

from tileconf._base.diagnostics import Kind
from tileconf._ck.hardware import HARDWARE
from tileconf._ops.fmha_bwd.config import FmhaConfig
from tileconf._ops.fmha_bwd.resources import lds_bytes
from tileconf._rules.rule import Fault, RuleSet, compiled, read

RULES: RuleSet[FmhaConfig] = RuleSet()


def lds_suspects(c: FmhaConfig) -> str:
    """The size that frees more bytes when halved comes first."""
    by_keys = lds_bytes(c._replace(bn0=c.bn0 // 2)) <= lds_bytes(c._replace(bm0=c.bm0 // 2))
    sizes = "bn0 bm0" if by_keys else "bm0 bn0"
    slots = "qdo_slots " if c.qdo_slots > 3 else ""
    return f"{slots}{sizes} hdim hdim_q hdim_v dtype"


@RULES.rule(
    Kind.COMPILE,
    example={"hdim": 128, "bn0": 256},
    repair={"bn0": 128},
    evidence=compiled("2025.11", "GetSmemSize in each backward policy, to the byte")
    + compiled("2025.07")
    + read("2026.11", "the same, for the TDM pipelines"),
    after=("hdim-multiple", "bm0-multiple", "bn0-multiple", "qdo-slots"),
)
def lds_capacity(c: FmhaConfig) -> Fault | None:
    """The tiles must fit in the target's LDS.

    The kernel stages K and V first, and then reuses the space for Q, dO, their row statistics and dS. The
    larger of the two phases counts. CK has no check of its own: the back end fails, at the very end of
    the compile.
    """
    needed = lds_bytes(c)
    capacity = HARDWARE[c.target].lds_bytes
    if needed <= capacity:
        return None
    return Fault(lds_suspects(c), f"needs {needed} bytes of LDS; {c.target} has {capacity}")
