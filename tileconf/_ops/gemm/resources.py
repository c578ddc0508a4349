"""What a GEMM kernel uses: vector widths, LDS and registers."""

from typing import NamedTuple

from tileconf._base.vocabulary import ELEMENT_BYTES, Mnk, ceil_div, round_up, volume
from tileconf._ck.hardware import SIMDS_PER_WORKGROUP, Isa, has_mfma, isa, wave_size
from tileconf._ck.revisions import facts
from tileconf._ops.gemm.config import (
    NATIVE,
    Epilogue,
    GemmConfig,
    GemmStreamK,
    GemmVectors,
    Pipeline,
    a_is_row_major,
    b_is_row_major,
    c_is_row_major,
    is_tdm_epilogue,
)
from tileconf._ops.gemm.support import needs_tdm
from tileconf._ops.gemm.warp_tiles import has_transposed_reads

WIDEST_ACCESS_BYTES = 16

# What the workgroups on one workgroup processor of gfx11 or gfx12 share.
WGP_LDS_BYTES = 131072
WGP_WAVES = 64
WGP_BARRIERS = 32

PACKED_B_PIPELINES = (Pipeline.preshufflev2, Pipeline.preshuffle_tdm)
ONE_BUFFER_PIPELINES = (Pipeline.compv3, Pipeline.mem, Pipeline.compv5, Pipeline.compv6)
# These keep a whole K tile of A and B in registers from one trip of the main loop to the next.
PREFETCHING_PIPELINES = (Pipeline.compv3, Pipeline.compv4, Pipeline.compv6)


class Operand(NamedTuple):
    """The block tile of A or B."""

    mn: int
    k: int
    element_bytes: int
    k_contiguous: bool
    width_cap: int = 0  # from `vector`


def operand_a(c: GemmConfig) -> Operand:
    return Operand(c.tile.m, c.tile.k, ELEMENT_BYTES[c.dtype.a], a_is_row_major(c.layout), c.vector.a)


def operand_b(c: GemmConfig) -> Operand:
    return Operand(c.tile.n, c.tile.k, ELEMENT_BYTES[c.dtype.b], not b_is_row_major(c.layout), c.vector.b)


def row_length(operand: Operand) -> int:
    """The extent that is contiguous in memory."""
    return operand.k if operand.k_contiguous else operand.mn


def row_count(operand: Operand) -> int:
    return operand.mn if operand.k_contiguous else operand.k


def native_load_width(c: GemmConfig, operand: Operand) -> int:
    """The widest load, in elements, that divides both a row of the tile and a thread's share of it."""
    if needs_tdm(c.pipeline):
        return 1
    length = row_length(operand)
    share = operand.mn * operand.k // (volume(c.warps) * wave_size(c.target))
    width = WIDEST_ACCESS_BYTES // operand.element_bytes
    if length % width == 0 and share % width == 0:
        return width
    cannot_copy_8_bytes = c.pipeline == Pipeline.comp_async and isa(c.target) == Isa.gfx950
    width //= 4 if cannot_copy_8_bytes and facts(c.ck).async_skips_8_bytes else 2
    return width if length % width == 0 and share % width == 0 else 1


def capped(native: int, cap: int) -> int:
    return cap if 0 < cap < native else native


def load_width(c: GemmConfig, operand: Operand) -> int:
    return capped(native_load_width(c, operand), operand.width_cap)


def vector_a(c: GemmConfig) -> int:
    return load_width(c, operand_a(c))


def vector_b(c: GemmConfig) -> int:
    return load_width(c, operand_b(c))


def native_store_width(c: GemmConfig) -> int:
    if c.epilogue == Epilogue.cshuffle:
        length = c.warps.n * c.warp_tile.n if c_is_row_major(c.layout) else c.warps.m * c.warp_tile.m
        return min(length, WIDEST_ACCESS_BYTES // ELEMENT_BYTES[c.dtype.c])
    if is_tdm_epilogue(c.epilogue) or c_is_row_major(c.layout) or isa(c.target) == Isa.gfx11:
        return 1
    return 4 if has_mfma(c.target) else 8


def vector_c(c: GemmConfig) -> int:
    return capped(native_store_width(c), c.vector.c)


def vector_widths(c: GemmConfig) -> GemmVectors:
    return GemmVectors(vector_a(c), vector_b(c), vector_c(c))


def has_fixed_widths(c: GemmConfig) -> bool:
    """Whether some width is below the native one. CK is then told all three."""
    return c.vector != NATIVE and (
        0 < c.vector.a < native_load_width(c, operand_a(c))
        or 0 < c.vector.b < native_load_width(c, operand_b(c))
        or 0 < c.vector.c < native_store_width(c)
    )


def lds_access_bytes(c: GemmConfig) -> int:
    """Narrowed LDS accesses go by the narrower operand, but for gfx1250's transposed reads."""
    if not has_fixed_widths(c):
        return WIDEST_ACCESS_BYTES
    transposes = not a_is_row_major(c.layout) or b_is_row_major(c.layout)
    if isa(c.target) == Isa.gfx1250 and transposes and ELEMENT_BYTES[c.dtype.a] <= 2:
        return WIDEST_ACCESS_BYTES
    return min(vector_a(c) * ELEMENT_BYTES[c.dtype.a], vector_b(c) * ELEMENT_BYTES[c.dtype.b])


def m_repeat(c: GemmConfig) -> int:
    """How many warp tiles each wave computes along M."""
    return c.tile.m // (c.warps.m * c.warp_tile.m)


def n_repeat(c: GemmConfig) -> int:
    return c.tile.n // (c.warps.n * c.warp_tile.n)


def shuffle_group(c: GemmConfig) -> int:
    """How many of its warp tiles along M a wave hands to one pass of the cshuffle epilogue."""
    per_lane = max(1, c.warp_tile.m * c.warp_tile.n // wave_size(c.target))
    wanted = vector_c(c) // per_lane if facts(c.ck).cshuffle_groups_small else 1
    if facts(c.ck).cshuffle_groups_large and c.pipeline in ONE_BUFFER_PIPELINES:
        wanted = per_lane // vector_c(c)
    return max(1, min(wanted, m_repeat(c))) if wanted > 1 else 1


def shuffle_tile(c: GemmConfig) -> Mnk:
    """The part of C that one pass of the cshuffle epilogue moves through LDS."""
    group = shuffle_group(c)
    if group > 1 and m_repeat(c) % group != 0:
        group = 1
    rows = min(c.tile.m, group * c.warps.m * c.warp_tile.m)
    return Mnk(rows, min(c.tile.n, c.warps.n * c.warp_tile.n), 1)


def lds_line_bytes(c: GemmConfig) -> int:
    """One word from every LDS bank."""
    return 256 if isa(c.target) in (Isa.gfx950, Isa.gfx1250) else 128


def rows_per_lds_line(c: GemmConfig, row_bytes: int) -> int:
    return max(1, lds_line_bytes(c) // row_bytes)


def lds_padding(c: GemmConfig, operand: Operand) -> int:
    """gfx1250 avoids bank conflicts with a gap after each line, where the others permute the line."""
    size = operand.element_bytes
    if operand.k_contiguous or not has_transposed_reads(c):
        lines = operand.mn // rows_per_lds_line(c, operand.k * size)
        return 16 * max(0, lines - 1)
    if operand.mn * size <= 32:
        return 0
    lines = operand.k // rows_per_lds_line(c, operand.mn * size)
    return 16 * size * max(0, lines - 1)


def lds_buffers(c: GemmConfig) -> int:
    if c.pipeline in ONE_BUFFER_PIPELINES:
        return 1
    return max(1, c.ring.slots) if c.pipeline == Pipeline.comp_tdm_pc else 2


def lds_buffer_bytes(c: GemmConfig) -> int:
    a_bytes = c.tile.m * c.tile.k * ELEMENT_BYTES[c.dtype.a]
    b_bytes = c.tile.n * c.tile.k * ELEMENT_BYTES[c.dtype.b]
    if isa(c.target) == Isa.gfx1250:
        a_bytes += lds_padding(c, operand_a(c))
        b_bytes += lds_padding(c, operand_b(c))
    operands = round_up(a_bytes, 16) + round_up(b_bytes, 16)
    if c.pipeline == Pipeline.compv5:
        # Its two waves add up their accumulators through LDS.
        return max(operands, round_up(4 * c.tile.m * c.tile.n, 16))
    return operands


def epilogue_lds_bytes(c: GemmConfig) -> int:
    size = ELEMENT_BYTES[c.dtype.c]
    if c.epilogue != Epilogue.cshuffle:
        # Upstream budgets the whole C tile for tdmstaged too, which needs less.
        return c.tile.m * c.tile.n * size if is_tdm_epilogue(c.epilogue) else 0
    part = shuffle_tile(c)
    plain = part.m * part.n * size
    if isa(c.target) != Isa.gfx950 or not facts(c.ck).cshuffle_pads_lds:
        return plain
    lines = part.m // rows_per_lds_line(c, part.n * size)
    return plain + 4 * max(0, lines - 1)


def has_raw_stores(c: GemmConfig) -> bool:
    return c.epilogue == Epilogue.default_ and (c.pad.m or c.pad.n) and c.stream_k != GemmStreamK.atomic


def promoted_lds_bytes(c: GemmConfig, declared: int) -> int:
    """LDS that clang adds on gfx11 and gfx12.

    There each raw store keeps a 16-byte descriptor on the stack, and clang moves as many of those into LDS
    as it can without lowering the number of waves per SIMD.
    """
    if not has_raw_stores(c) or has_mfma(c.target):
        return 0
    waves = volume(c.warps)
    groups = min(WGP_WAVES // waves, WGP_LDS_BYTES // declared)
    if waves > 1:
        groups = min(groups, WGP_BARRIERS)
    waves_per_simd = max(1, ceil_div(groups * waves, SIMDS_PER_WORKGROUP))
    allowance = WGP_LDS_BYTES // max(1, waves_per_simd * SIMDS_PER_WORKGROUP // waves)
    per_store = 16 * waves * wave_size(c.target)
    return per_store * min(accumulator_registers(c), max(0, allowance - declared) // per_store)


def lds_bytes(c: GemmConfig) -> int:
    """The whole kernel's LDS. The epilogue reuses the pipeline's."""
    if not facts(c.ck).has_one_lds_array:
        # Each buffer is an array of its own, and each is large enough for the epilogue.
        declared = lds_buffers(c) * max(lds_buffer_bytes(c), epilogue_lds_bytes(c))
        return declared + promoted_lds_bytes(c, declared)
    return max(lds_buffers(c) * lds_buffer_bytes(c), epilogue_lds_bytes(c))


def accumulator_registers(c: GemmConfig) -> int:
    return c.tile.m * c.tile.n // (c.warps.m * c.warps.n * wave_size(c.target))


def operand_registers(c: GemmConfig) -> int:
    """A lower bound on the registers that hold A and B beside all the accumulators."""
    live = c.warp_tile
    if c.pipeline in PREFETCHING_PIPELINES:
        live = Mnk(c.tile.m // c.warps.m, c.tile.n // c.warps.n, c.tile.k)
    wave_bytes = (live.m * ELEMENT_BYTES[c.dtype.a] + live.n * ELEMENT_BYTES[c.dtype.b]) * live.k
    copies = 2 if isa(c.target) == Isa.gfx11 else 1  # Both halves of a gfx11 wave hold the same operands.
    return copies * wave_bytes // (4 * wave_size(c.target))
