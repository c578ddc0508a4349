"""The rules of gfx1250's comp_tdm_v3 pipeline, for plain and block-scaled GEMM to adopt."""

from tileconf._base.diagnostics import Kind
from tileconf._base.vocabulary import ELEMENT_BITS, ceil_div, volume
from tileconf._ck.gemm_types import TileGemm
from tileconf._ck.hardware import HARDWARE, SIMDS_PER_WORKGROUP, GpuTarget
from tileconf._ck.layouts import K_CONTIGUOUS_LAYOUTS, c_is_row_major
from tileconf._ck.pipelines import Pipeline
from tileconf._rules.rule import Fault, read, shared_rule

LANES = HARDWARE[GpuTarget.gfx1250].wave_size
SIMD_REGISTERS = HARDWARE[GpuTarget.gfx1250].simd_registers
WAVE_REGISTER_BITS = 32 * LANES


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


def register_budget(c: TileGemm) -> int:
    return SIMD_REGISTERS // ceil_div(volume(c.warps), SIMDS_PER_WORKGROUP)


def accumulators(c: TileGemm) -> int:
    return c.tile.m * c.tile.n // (LANES * volume(c.warps))


def registers_of_a(c: TileGemm) -> int:
    return ELEMENT_BITS[c.dtype.a] * c.tile.m * c.tile.k // c.warps.m // WAVE_REGISTER_BITS


def registers_of_b(c: TileGemm) -> int:
    return ELEMENT_BITS[c.dtype.b] * c.tile.n * c.tile.k // c.warps.n // WAVE_REGISTER_BITS


def k_slices(c: TileGemm) -> int:
    """1, 2 or 4, the fewest that leave room for two and a half of them, but no more than the warp tiles."""
    in_flight = registers_of_a(c) * 5 // 2 + registers_of_b(c) * 5 // 2
    slices = 4
    if in_flight + accumulators(c) <= register_budget(c):
        slices = 1
    elif in_flight // 2 + accumulators(c) <= register_budget(c):
        slices = 2
    return max(1, min(slices, c.tile.k // c.warp_tile.k))


@shared_rule(
    Kind.UNSUPPORTED,
    evidence=read(
        "2026.11", "GetPipelineSubTileNum in comp_tdm_v3's policy, and the block GEMM's KPerSubTile"
    ),
)
def tdm_v3_support(c: TileGemm) -> Fault | None:
    """The slices into which comp_tdm_v3 cuts the K tile must be whole warp tiles.

    It picks their number by the registers that they need, and rounds the warp tiles in each one down.
    """
    if c.pipeline != Pipeline.comp_tdm_v3 or c.tile.k // c.warp_tile.k % k_slices(c) == 0:
        return None
    return Fault(
        "tile",
        f"tile K {c.tile.k} is {c.tile.k // c.warp_tile.k} warp tiles, which comp_tdm_v3 cannot cut into "
        f"{k_slices(c)} equal slices; use a power of two",
    )


@shared_rule(Kind.COMPILE, evidence=read("2026.11", "an assertion in comp_tdm_v3's policy"))
def tdm_v3_registers(c: TileGemm) -> Fault | None:
    """comp_tdm_v3 must hold its accumulators and one slice of A and B in registers.

    It cuts the K tile into 1, 2 or 4 slices, the fewest that leave room for two and a half of them, and
    asserts that the accumulators and one slice fit a wave's share of the 1024 registers.
    """
    if c.pipeline != Pipeline.comp_tdm_v3:
        return None
    operands = registers_of_a(c) // k_slices(c) + registers_of_b(c) // k_slices(c)
    if accumulators(c) + operands <= register_budget(c):
        return None
    return Fault(
        "tile warps",
        f"comp_tdm_v3 needs {accumulators(c)} registers for C and {operands} for A and B; "
        f"each of {volume(c.warps)} waves has {register_budget(c)}",
    )
