"""Counts a GEMM kernel's LDS bytes and registers, and gives its vector widths."""

from tileconf._base.vocabulary import ELEMENT_BYTES, Mnk, round_up
from tileconf._ck.copies import (
    WIDEST_ACCESS_BYTES,
    native_load_width,
    native_store_width,
    operand_a,
    operand_b,
    vector_a,
    vector_b,
    vector_c,
)
from tileconf._ck.epilogues import epilogue_lds_bytes
from tileconf._ck.gemm_types import NATIVE, GemmVectors
from tileconf._ck.hardware import Isa, isa, wave_size
from tileconf._ck.layouts import a_is_row_major, b_is_row_major
from tileconf._ck.lds import lds_padding
from tileconf._ck.pipelines import ONE_BUFFER_PIPELINES, Epilogue, Pipeline, needs_tdm
from tileconf._ck.revisions import facts
from tileconf._ops.gemm.config import GemmConfig, GemmStreamK, multiplied_b

# These keep a whole K tile of A and B in registers from one trip of the main loop to the next.
PREFETCHING_PIPELINES = (Pipeline.compv3, Pipeline.compv4, Pipeline.compv6)


def vector_widths(c: GemmConfig) -> GemmVectors:
    return GemmVectors(vector_a(c), vector_b(c), vector_c(c))


def has_fixed_widths(c: GemmConfig) -> bool:
    """Whether some width is below the native one. CK is then told all three."""
    return c.vector != NATIVE and (
        0 < c.vector.a < native_load_width(c, operand_a(c))
        or 0 < c.vector.b < native_load_width(c, operand_b(c))
        or 0 < c.vector.c < native_store_width(c)
    )


def has_fixed_loads(c: GemmConfig) -> bool:
    """The TDM has no vector loads, so there only the epilogue is told its width."""
    return has_fixed_widths(c) and not needs_tdm(c.pipeline)


def lds_access_bytes(c: GemmConfig) -> int:
    """Narrowed LDS accesses go by the narrower operand, but for gfx1250's transposed reads."""
    if not has_fixed_loads(c):
        return WIDEST_ACCESS_BYTES
    transposes = not a_is_row_major(c.layout) or b_is_row_major(c.layout)
    if isa(c.target) == Isa.gfx1250 and transposes and ELEMENT_BYTES[c.dtype.a] <= 2:
        return WIDEST_ACCESS_BYTES
    return min(vector_a(c) * ELEMENT_BYTES[c.dtype.a], vector_b(c) * operand_b(c).element_bytes)


def lds_buffers(c: GemmConfig) -> int:
    if c.pipeline in ONE_BUFFER_PIPELINES:
        return 1
    return max(1, c.ring.slots) if c.pipeline == Pipeline.comp_tdm_pc else 2


def lds_buffer_bytes(c: GemmConfig) -> int:
    a_bytes = c.tile.m * c.tile.k * ELEMENT_BYTES[c.dtype.a]
    b_bytes = c.tile.n * c.tile.k * operand_b(c).element_bytes
    if isa(c.target) == Isa.gfx1250:
        a_bytes += lds_padding(c, operand_a(c))
        b_bytes += lds_padding(c, operand_b(c))
    operands = round_up(a_bytes, 16) + round_up(b_bytes, 16)
    if c.pipeline == Pipeline.compv5:
        # Its two waves add up their accumulators through LDS.
        return max(operands, round_up(4 * c.tile.m * c.tile.n, 16))
    return operands


def has_raw_stores(c: GemmConfig) -> bool:
    """The bridge does without them on a CK from before compv6, where they are faulty."""
    if not facts(c.ck).has_compv6:
        return False
    return c.epilogue == Epilogue.default_ and (c.pad.m or c.pad.n) and c.stream_k != GemmStreamK.atomic


def lds_bytes(c: GemmConfig) -> int:
    """The whole kernel's LDS. The epilogue reuses the pipeline's."""
    if not facts(c.ck).has_one_lds_array:
        # Each buffer is an array of its own, and each is large enough for the epilogue.
        return lds_buffers(c) * max(lds_buffer_bytes(c), epilogue_lds_bytes(c))
    return max(lds_buffers(c) * lds_buffer_bytes(c), epilogue_lds_bytes(c))


def operand_registers(c: GemmConfig) -> int:
    """A lower bound on the registers that hold A and B beside all the accumulators."""
    live = c.warp_tile
    if c.pipeline in PREFETCHING_PIPELINES:
        live = Mnk(c.tile.m // c.warps.m, c.tile.n // c.warps.n, c.tile.k)
    wave_bytes = (live.m * ELEMENT_BYTES[c.dtype.a] + live.n * ELEMENT_BYTES[multiplied_b(c)]) * live.k
    copies = 2 if isa(c.target) == Isa.gfx11 else 1  # Both halves of a gfx11 wave hold the same operands.
    return copies * wave_bytes // (4 * wave_size(c.target))
