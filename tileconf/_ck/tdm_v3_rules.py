"""The rules of gfx1250's comp_tdm_v3 pipeline, for plain and block-scaled GEMM to adopt."""

from tileconf._base.diagnostics import Kind
from tileconf._base.vocabulary import ELEMENT_BITS, DataType, Mnk, ceil_div, is_power_of_two, volume
from tileconf._ck.gemm_types import TileGemm
from tileconf._ck.layouts import K_CONTIGUOUS_LAYOUTS, c_is_row_major
from tileconf._ck.pipelines import Pipeline
from tileconf._rules.rule import Fault, read, reported, shared_rule

WAVE_REGISTER_BITS = 32 * 32


@shared_rule(Kind.COMPILE, evidence=read("2026.11", "an assertion in gemm_pipeline_ag_bg_cr_comp_tdm_v3.hpp"))
def tdm_v3_layout(c: TileGemm) -> Fault | None:
    """comp_tdm_v3 needs a row-major C, and with operands of 8 bits or fewer the layout rcr.

    It has transposed LDS reads only for 16-bit types.
    """
    if c.pipeline != Pipeline.comp_tdm_v3:
        return None
    if not c_is_row_major(c.layout):
        return Fault("layout pipeline", f"comp_tdm_v3 cannot store the column-major C of {c.layout}; use rcr")
    if ELEMENT_BITS[c.dtype.a] > 8 or c.layout in K_CONTIGUOUS_LAYOUTS:
        return None
    return Fault("layout pipeline", f"comp_tdm_v3 takes {c.dtype.a} only as rcr, not {c.layout}")


@shared_rule(
    Kind.UNSUPPORTED,
    evidence=reported("Tile Engine refuses the rest (tile_engine/ops/gemm/gemm_validation_utils.py)"),
)
def tdm_v3_support(c: TileGemm) -> Fault | None:
    """comp_tdm_v3 needs floats of at most 16 bits, 2x2x1 or 4x4x1 waves, and a power of two of K steps.

    Its schedule is written out for these cases, and upstream builds no others.
    """
    if c.pipeline != Pipeline.comp_tdm_v3:
        return None
    if c.dtype.a in (DataType.FP32, DataType.I8, DataType.I32):
        return Fault("dtype pipeline", f"comp_tdm_v3 takes fp16, bf16, fp8 or bf8, not {c.dtype.a}")
    if c.warps != Mnk(2, 2, 1) and c.warps != Mnk(4, 4, 1):
        return Fault("warps pipeline", f"comp_tdm_v3 takes warps 2x2x1 or 4x4x1, not {c.warps}")
    if is_power_of_two(c.tile.k // c.warp_tile.k):
        return None
    return Fault(
        "tile",
        f"tile K {c.tile.k} is {c.tile.k // c.warp_tile.k} warp tiles; comp_tdm_v3 needs a power of two",
    )


@shared_rule(Kind.COMPILE, evidence=read("2026.11", "an assertion in comp_tdm_v3's policy"))
def tdm_v3_registers(c: TileGemm) -> Fault | None:
    """comp_tdm_v3 must hold its accumulators and one slice of A and B in registers.

    It cuts the K tile into 1, 2 or 4 slices, the fewest that leave room for two and a half of them, and
    asserts that the accumulators and one slice fit a wave's share of the 1024 registers.
    """
    if c.pipeline != Pipeline.comp_tdm_v3:
        return None
    waves = volume(c.warps)
    budget = 1024 // ceil_div(waves, 4)
    accumulators = c.tile.m * c.tile.n // (32 * waves)
    a_registers = ELEMENT_BITS[c.dtype.a] * c.tile.m * c.tile.k // c.warps.m // WAVE_REGISTER_BITS
    b_registers = ELEMENT_BITS[c.dtype.b] * c.tile.n * c.tile.k // c.warps.n // WAVE_REGISTER_BITS
    in_flight = a_registers * 5 // 2 + b_registers * 5 // 2
    slices = 4
    if in_flight + accumulators <= budget:
        slices = 1
    elif in_flight // 2 + accumulators <= budget:
        slices = 2
    slices = max(1, min(slices, c.tile.k // c.warp_tile.k))
    operands = a_registers // slices + b_registers // slices
    if accumulators + operands <= budget:
        return None
    return Fault(
        "tile warps",
        f"comp_tdm_v3 needs {accumulators} registers for C and {operands} for A and B; "
        f"each of {waves} waves has {budget}",
    )
