"""Rules that the tiles must fit in LDS, and should fit in registers."""

from tileconf._base.diagnostics import Kind
from tileconf._ck.hardware import HARDWARE, registers_per_wave
from tileconf._ops.fmha_fwd.config import FwdConfig, num_warps
from tileconf._ops.fmha_fwd.resources import lds_bytes, resident_registers
from tileconf._ops.fmha_fwd.rules.sources import KERNEL, POLICY
from tileconf._rules.rule import Fault, RuleSet, read

RULES: RuleSet[FwdConfig] = RuleSet()

_COPIED = ("async-k-rows", "k-copy", "v-rows", "v-lds-line", "trload-copy")


@RULES.rule(
    Kind.COMPILE,
    example={"hdim": 128, "bm0": 64, "bn0": 256, "bk1": 64},
    repair={"bk1": 32},
    evidence=read("2025.11", f"GetSmemSize in {POLICY}, and the arrays of {KERNEL}"),
    after=_COPIED,
)
def lds_capacity(c: FwdConfig) -> Fault | None:
    """The tiles must fit in the target's LDS.

    qr has one buffer that holds a step of K or of V, and qr_async has three. qr_async_trload holds all of a
    tile's V, and from a bm0 of 128 on two tiles each of K and V. CK has no check of its own: the back end
    fails, at the very end of the compile.
    """
    needed = lds_bytes(c)
    capacity = HARDWARE[c.target].lds_bytes
    if needed <= capacity:
        return None
    return Fault("bk1 bn0 bk0 pipeline hdim", f"needs {needed} bytes of LDS; {c.target} has {capacity}")


@RULES.rule(
    Kind.PERFORMANCE,
    example={"targets": "gfx1201", "hdim": 256, "warps0": "4x1x1"},
    repair={"bm0": 64},
    evidence=read("2025.11", "the tiles that each pipeline keeps across its first GEMM"),
    after=_COPIED,
    warning=True,
)
def register_spill(c: FwdConfig) -> Fault | None:
    """Q, S and O should fit in registers.

    All three are live during the first GEMM. If they alone exceed the register file, every step of the loop
    goes to scratch memory. A kernel without this warning may still spill.
    """
    needed = resident_registers(c)
    available = registers_per_wave(c.target, num_warps(c))
    if needed <= available:
        return None
    return Fault(
        "bm0 bn0 warps0 hdim",
        f"Q, S and O alone need {needed} registers, and a wave on {c.target} has {available}, so the kernel "
        "spills; fewer queries for each warp need fewer",
    )
