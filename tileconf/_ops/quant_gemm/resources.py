"""What CK makes of the template arguments: the instruction, the LDS and the stages. Translated to C++."""

from tileconf._base.vocabulary import DataType, ceil_div, round_up
from tileconf._ck.hardware import Isa, isa
from tileconf._ck.pipelines import Scheduler
from tileconf._ck.revisions import facts
from tileconf._ops.quant_gemm.config import (
    WAVE_SIZE,
    GemmQuantConfig,
    GemmQuantPipeline,
    block_size,
    has_block_scales,
    is_multi_d,
)
from tileconf._ops.quant_gemm.derive import Operand, common_k1, operand_a, operand_b, shuffle_tile

_V1, _V2, _V3, _V4, _V5 = GemmQuantPipeline
_ACCUMULATOR_BYTES = 4
_BYTES_IN_FLIGHT = 32768  # for each compute unit, which pipeline v2 aims at
SHORT_K = 8  # that a lane gives to gfx942's instructions
DEEP_TILE = 128  # the least K with which the row-wise ops use gfx950's deep instructions


def k_lanes(c: GemmQuantConfig) -> int:
    """Into how many groups of lanes the matrix instruction divides K."""
    return max(WAVE_SIZE // c.warp_tile.m, 1)


def instruction_k(c: GemmQuantConfig) -> int:
    """The K that one lane gives to the matrix instruction which the gridwise GEMM picks."""
    if isa(c.target) != Isa.gfx950:
        return SHORT_K
    if c.preshuffle and not has_block_scales(c) and c.tile.k < DEEP_TILE:
        return SHORT_K
    if c.dtype.a == DataType.I8:
        return SHORT_K if common_k1(c) <= SHORT_K else 2 * SHORT_K
    return SHORT_K if is_multi_d(c) and c.tile.k < DEEP_TILE and c.warp_tile.m == 16 else 4 * SHORT_K


def k_pack(c: GemmQuantConfig) -> int:
    """The K that a lane multiplies at a time."""
    return max(common_k1(c), instruction_k(c))


def k_per_step(c: GemmQuantConfig) -> int:
    return k_pack(c) * k_lanes(c)


def is_padded_in_lds(c: GemmQuantConfig, x: Operand) -> bool:
    return is_multi_d(c) and (x.lds_pad or (isa(c.target) == Isa.gfx950 and facts(c.ck).multi_d_pads_gfx950))


def _staged_bytes(c: GemmQuantConfig, x: Operand) -> int:
    """The pad is one row of k1 elements between the slices along K."""
    pad = max(c.tile.k - x.k1, 0) if is_padded_in_lds(c, x) and facts(c.ck).multi_d_pads_lds else 0
    return round_up(x.extent * c.tile.k + pad, common_k1(c))


def has_two_buffers(c: GemmQuantConfig) -> bool:
    return c.pipeline != _V1 if c.preshuffle else c.pipeline == _V4


def lds_bytes(c: GemmQuantConfig) -> int:
    """A preshuffled B goes straight to registers. Each buffer is large enough for a round of the shuffle."""
    operands = _staged_bytes(c, operand_a(c)) + (0 if c.preshuffle else _staged_bytes(c, operand_b(c)))
    part = shuffle_tile(c)
    return max(operands, part.m * part.n * _ACCUMULATOR_BYTES) * (2 if has_two_buffers(c) else 1)


def prefetch_stages(c: GemmQuantConfig) -> int:
    """The K tiles that are loaded ahead of the main loop."""
    if not is_multi_d(c):
        return 3 if c.pipeline == _V2 else 2
    if c.pipeline == _V2:
        in_flight = _BYTES_IN_FLIGHT // max(4 * WAVE_SIZE // block_size(c), 1)
        return min(max(ceil_div(in_flight, (c.tile.m + c.tile.n) * c.tile.k), 2), 8)
    return 1 if c.pipeline == _V1 else 2 if c.pipeline == _V3 else 3


def occupancy(c: GemmQuantConfig) -> int:
    """The waves for each SIMD that CK's own launch code asks the compiler to leave room for."""
    threads = block_size(c)
    accumulators = c.tile.m * c.tile.n // threads
    if has_block_scales(c):
        return 2 if c.preshuffle or accumulators <= 64 else 1
    if c.preshuffle:
        a = c.tile.m * c.tile.k // threads // 4 * (1 + c.warps.n)
        return 1 if a + c.tile.n * c.tile.k // threads // 4 * 2 + accumulators >= 256 else 2
    return 2 if c.scheduler == Scheduler.interwave or (c.pipeline == _V3 and accumulators <= 128) else 1
