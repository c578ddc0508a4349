"""Rules that the accumulators and operands fit a wave's registers."""

from tileconf._base.diagnostics import Kind
from tileconf._base.vocabulary import DataType, volume
from tileconf._ck import gemm_rules
from tileconf._ck.gemm_rules import GENERATORS
from tileconf._ck.gemm_types import block_size
from tileconf._ck.hardware import Isa, isa, wave_size
from tileconf._ck.tiling import spill_fault
from tileconf._ops.gemm.config import GemmConfig
from tileconf._ops.gemm.resources import operand_registers
from tileconf._ops.gemm.rules.pipelines import GFX1250_ROW
from tileconf._rules.rule import Fault, RuleSet, compiled

RULES: RuleSet[GemmConfig] = RuleSet()


@RULES.rule(
    Kind.WRONG_RESULT,
    example={**GFX1250_ROW, "dtype": "fp32", "tile": "256x256x16", "warp_tile": "16x16x4"},
    repair={"tile": "256x128x16"},
    evidence=GENERATORS,
    after=("load-distribution", "tdm-pc-accumulators", "tdm-v3-registers"),
)
def fp32_accumulators(c: GemmConfig) -> Fault | None:
    """On gfx1250, fp32 must have fewer than 512 accumulators per lane.

    Upstream gets wrong results from larger fp32 tiles, with every pipeline.
    """
    if c.dtype.a != DataType.FP32 or isa(c.target) != Isa.gfx1250:
        return None
    accumulators = c.tile.m * c.tile.n // (32 * volume(c.warps))
    if accumulators < 512:
        return None
    return Fault(
        "tile warps",
        f"each lane has {accumulators} accumulators, and fp32 on gfx1250 goes wrong from 512; "
        "use a smaller tile or more waves",
    )


RULES.adopt(
    gemm_rules.unroll_limit,
    example={"tile": "512x512x16", "warps": "1x1x1"},
    repair={"tile": "128x128x16"},
    after=("fp32-accumulators",),
    confirmed=compiled("2025.11"),
)


@RULES.rule(
    Kind.PERFORMANCE,
    example={"tile": "256x256x64", "warps": "2x1x1"},
    repair={"warps": "2x2x1"},
    evidence=compiled("2025.11", "each compiled kernel that this rule names spills"),
    after=("unroll-limit",),
    warning=True,
)
def register_spill(c: GemmConfig) -> Fault | None:
    """The accumulators and operands should fit a wave's registers.

    What does not fit is spilled to memory inside the main loop. Addresses and the next tile's loads are not
    counted, so a kernel without this warning may still spill.
    """
    return spill_fault(c, block_size(c) // wave_size(c.target), operand_registers(c))
