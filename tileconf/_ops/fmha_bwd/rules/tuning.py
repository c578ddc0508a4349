"""Warnings about kernels that are right, but slower than their author expects."""

from tileconf._base.diagnostics import Kind
from tileconf._ck.hardware import registers_per_wave
from tileconf._ops.fmha_bwd.config import FmhaConfig, num_warps
from tileconf._ops.fmha_bwd.resources import resident_registers
from tileconf._rules.rule import Fault, RuleSet, compiled, read

RULES: RuleSet[FmhaConfig] = RuleSet()


@RULES.rule(
    Kind.PERFORMANCE,
    code="occupancy",
    example={"occupancy": -2},
    repair={"occupancy": 1},
    evidence=read("2025.11", "kentry in kernel_launch.hpp passes the value to __launch_bounds__"),
    after=("ck-revision",),
    warning=True,
)
def occupancy_hint(c: FmhaConfig) -> Fault | None:
    """occupancy should be positive, or -1 for no hint.

    It asks the compiler to leave registers for that many waves on each SIMD. Other values build, and ask
    for nothing.
    """
    if c.occupancy >= 1 or c.occupancy == -1:
        return None
    return Fault("occupancy", f"occupancy {c.occupancy} has no effect; write 1 or more, or -1 for no hint")


@RULES.rule(
    Kind.PERFORMANCE,
    example={"targets": "gfx1201", "bn0": 256},
    repair={"bn0": 64},
    evidence=compiled("2025.11", "the tiles that each dQ/dK/dV pipeline keeps across its main loop")
    + read("2026.11", "the same, for gfx11 and gfx1250"),
    after=("iglp-schedule", "bk4-divides-bn0", "tdm-dq-pairs"),
    warning=True,
)
def register_spill(c: FmhaConfig) -> Fault | None:
    """The accumulators and the resident operands should fit in registers.

    dK, dV, K, its transpose and V stay in registers for the whole loop over the queries; in a decode row
    dQ, Q, dO and their transposes do. If these alone exceed the register file, every step of the loop goes
    to scratch memory. A kernel without this warning may still spill.
    """
    needed = resident_registers(c)
    available = registers_per_wave(c.target, num_warps(c))
    if needed <= available:
        return None
    size = "bn0" if c.max_seq_q == 0 else "bm0"
    return Fault(
        f"{size} warps0 hdim",
        f"accumulators and resident operands alone need {needed} registers, and a wave on {c.target} has "
        f"{available}, so the kernel spills; a smaller {size} needs fewer",
    )
