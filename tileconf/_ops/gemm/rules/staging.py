"""Rules for the loads of A and B from global memory, and for their layout in LDS."""

from typing import NamedTuple

from tileconf._base.diagnostics import Kind
from tileconf._base.vocabulary import ELEMENT_BYTES, ceil_div, is_power_of_two, volume
from tileconf._ck.copies import (
    Operand,
    can_load,
    distribution_problem,
    lanes_per_row,
    operand_a,
    operand_b,
    operand_transfer,
    rows_per_pass,
)
from tileconf._ck.epilogues import epilogue_lds_bytes
from tileconf._ck.gemm_rules import GENERATORS
from tileconf._ck.hardware import Isa, has_mfma, isa, wave_size
from tileconf._ck.layouts import K_CONTIGUOUS_LAYOUTS
from tileconf._ck.lds import has_transposed_reads, rows_per_lds_line, xor_stays_inside
from tileconf._ck.pipelines import PACKED_B_PIPELINES, Pipeline, needs_tdm
from tileconf._ck.revisions import facts
from tileconf._ck.tiling import m_repeat
from tileconf._ops.gemm.config import GemmConfig
from tileconf._ops.gemm.resources import lds_access_bytes, lds_buffer_bytes, lds_buffers
from tileconf._ops.gemm.warp_tiles import k_per_lane
from tileconf._rules.rule import Fault, RuleSet, compiled, read, reported, run

RULES: RuleSet[GemmConfig] = RuleSet()

JULY_ROW = {"ck": "2025.07", "layout": "crr", "warps": "1x1x1"}


def load_problem(c: GemmConfig, operand: Operand, name: str, axis: str) -> str:
    axes = (f"tile {axis}", "tile K") if operand.k_contiguous else ("tile K", f"tile {axis}")
    problem = distribution_problem(c, operand_transfer(c, operand), *axes)
    return f"the threads cannot share the loads of {name} evenly: {problem}"


def is_folded_in_lds(c: GemmConfig, operand: Operand) -> bool:
    in_registers = not (operand.k_contiguous or has_transposed_reads(c))
    return in_registers and has_mfma(c.target) and facts(c.ck).folds_transposed_lds


def k_lanes_missing(c: GemmConfig, operand: Operand, warp_tile_mn: int) -> bool:
    if not is_folded_in_lds(c, operand):
        return False
    return rows_per_pass(c, operand_transfer(c, operand)) < wave_size(c.target) // warp_tile_mn


def k_lanes_problem(c: GemmConfig, operand: Operand, name: str, warp_tile_mn: int) -> str:
    return (
        f"{rows_per_pass(c, operand_transfer(c, operand))} threads along K write {name} to LDS, fewer than "
        f"the {wave_size(c.target) // warp_tile_mn} that read it; use more waves or a narrower tile"
    )


class Block(NamedTuple):
    """What a thread holds of a tile that it loaded."""

    rows: int
    width: int


def transposed_block(c: GemmConfig, operand: Operand) -> Block:
    """The block that CK 2025.07 hands to transpose_vectors, or an empty one. A row or a column needs none."""
    if operand.k_contiguous or has_transposed_reads(c) or not facts(c.ck).transposes_even_blocks:
        return Block(0, 0)
    transfer = operand_transfer(c, operand)
    if not can_load(c, operand):
        return Block(0, 0)
    block = Block(transfer.rows // rows_per_pass(c, transfer), transfer.length // lanes_per_row(c, transfer))
    return block if block.rows > 1 and block.width > 1 else Block(0, 0)


def scrambles_bytes(c: GemmConfig, operand: Operand) -> bool:
    block = transposed_block(c, operand)
    return operand.element_bytes == 1 and (block.rows % 4 != 0 or block.width % 4 != 0)


def block_problem(c: GemmConfig, operand: Operand, name: str) -> str:
    block = transposed_block(c, operand)
    return (
        f"each thread holds {block.rows}x{block.width} of {name}, which CK {c.ck} cannot transpose; "
        "use another tile or other waves, or the layout rcr"
    )


def is_swizzled(c: GemmConfig, operand: Operand) -> bool:
    if c.pipeline == Pipeline.comp_async or isa(c.target) == Isa.gfx1250:
        return False
    return operand.k_contiguous or not (has_transposed_reads(c) or is_folded_in_lds(c, operand))


def swizzle_overflows(c: GemmConfig, operand: Operand) -> bool:
    if not is_swizzled(c, operand):
        return False
    pack = k_per_lane(c)
    if facts(c.ck).narrows_lds_accesses:
        pack = min(pack, lds_access_bytes(c) // operand.element_bytes)
    rows = rows_per_lds_line(c, operand.k * operand.element_bytes)
    slots = max(1, operand.k // max(1, pack) * rows)
    return not xor_stays_inside(ceil_div(operand.mn, rows), slots)


def b_leaves_lds(c: GemmConfig) -> bool:
    """Whether the swizzle moves the rows of B's last, partly filled line past the end of LDS."""
    b = operand_b(c)
    if not facts(c.ck).swizzles_past_lds or not is_swizzled(c, b):
        return False
    row_bytes = b.k * b.element_bytes
    rows = rows_per_lds_line(c, row_bytes)
    slots_per_row = max(1, b.k // k_per_lane(c))
    line = b.mn // rows % (rows * slots_per_row)
    filled = b.mn % rows * slots_per_row
    if filled == 0 or line < filled:
        return False
    # A larger epilogue leaves room behind B.
    room = epilogue_lds_bytes(c) - lds_buffer_bytes(c) if lds_buffers(c) == 1 else 0
    return room < (rows - b.mn % rows) * row_bytes


@RULES.rule(
    Kind.COMPILE,
    example={"pipeline": "preshufflev2", "tile": "64x128x64", "warp_tile": "32x32x8"},
    repair={"pipeline": "compv4"},
    evidence=read("2025.11", "wp_pipeline_agmem_bgmem_creg_base_policy.hpp") + GENERATORS,
    after=("tdm-target", "lds-capacity", "k-waves"),
)
def packed_b_tile(c: GemmConfig) -> Fault | None:
    """With a preshuffle pipeline, A must divide into 16-byte accesses for every thread.

    These pipelines load A, and read it back from LDS, at that one width.
    """
    if c.pipeline not in PACKED_B_PIPELINES:
        return None
    lanes = wave_size(c.target)
    size = ELEMENT_BYTES[c.dtype.a]
    read_bytes = c.warp_tile.m * m_repeat(c) * c.warp_tile.k * size
    if read_bytes % (16 * lanes) != 0:
        return Fault(
            "tile warp_tile",
            f"a wave reads {read_bytes} bytes of A per step; {c.pipeline} needs a multiple of {16 * lanes}",
        )
    sharing = c.tile.k * size // 16
    if c.tile.k * size % 16 != 0 or lanes % sharing != 0:
        return Fault(
            "tile",
            f"tile K is {c.tile.k * size} bytes; {c.pipeline} needs a power of two, 16 to {16 * lanes}",
        )
    step = volume(c.warps) * lanes // sharing
    if c.tile.m % step == 0:
        return None
    return Fault("tile warps", f"tile M {c.tile.m} is not a multiple of the {step} rows loaded at a time")


@RULES.rule(
    Kind.WRONG_RESULT,
    example={"pipeline": "preshufflev2"},
    repair={"pipeline": "compv4"},
    evidence=run("2025.11", "ops/gemm/pipeline/wp_pipeline_agmem_bgmem_creg_v2.hpp")
    + reported("the dispatcher refuses these pipelines outside its preshuffle variant, as they are wrong"),
    after=("packed-b-tile",),
)
def packed_b(c: GemmConfig) -> Fault | None:
    """A plain GEMM must not use a preshuffle pipeline.

    These pipelines read B in an order that the host has packed for them, and scramble an ordinary B.
    """
    if c.pipeline not in PACKED_B_PIPELINES:
        return None
    return Fault("pipeline", f"{c.pipeline} expects a B packed by the host, not a plain one; use compv4")


@RULES.rule(
    Kind.COMPILE,
    example={"tile": "128x128x96"},
    evidence=compiled("2025.11", "core/algorithm/static_encoding_pattern.hpp") + compiled("2025.07"),
    after=("packed-b", "compv5-waves", "async-target", "vector-transpose"),
)
def load_distribution(c: GemmConfig) -> Fault | None:
    """The tiles of A and B must divide evenly among the threads that load them.

    A wave loads whole rows of the tile, so the accesses in a row must divide the wave size, and the rows
    that all waves load at once must divide the tile. In effect the extent that is contiguous in memory
    must be a power of two. CK 2026.11 also lets a wave take several steps along a long row.
    """
    if needs_tdm(c.pipeline):
        return None
    if not can_load(c, operand_a(c)):
        return Fault("tile warps vector", load_problem(c, operand_a(c), "A", "M"))
    if c.pipeline == Pipeline.preshufflev2 or can_load(c, operand_b(c)):
        return None
    return Fault("tile warps vector", load_problem(c, operand_b(c), "B", "N"))


@RULES.rule(
    Kind.COMPILE,
    example={**JULY_ROW, "tile": "32x32x48"},
    repair={"tile": "32x32x64"},
    evidence=compiled("2025.07", "the assertions in core/utility/transpose_vectors.hpp"),
    after=("load-distribution",),
)
def transpose_rows(c: GemmConfig) -> Fault | None:
    """In CK 2025.07, a thread must load one row, or an even number, of an operand that it transposes.

    This is a column-major A or a row-major B, except on gfx950. CK transposes it in blocks of 2x2.
    """
    if transposed_block(c, operand_a(c)).rows % 2 != 0:
        return Fault("tile warps layout", block_problem(c, operand_a(c), "A"))
    if transposed_block(c, operand_b(c)).rows % 2 != 0:
        return Fault("tile warps layout", block_problem(c, operand_b(c), "B"))
    return None


@RULES.rule(
    Kind.WRONG_RESULT,
    example={**JULY_ROW, "dtype": "fp8", "tile": "32x32x64"},
    repair={"tile": "32x32x128"},
    evidence=run("2025.07", "core/utility/transpose_vectors.hpp"),
    after=("transpose-rows",),
)
def transpose_bytes(c: GemmConfig) -> Fault | None:
    """In CK 2025.07, a thread that transposes an 8-bit operand must load one row, or a multiple of four.

    CK transposes bytes in blocks of 4x4. Its code for blocks of 2x2 picks the wrong bytes.
    """
    if scrambles_bytes(c, operand_a(c)):
        return Fault("tile warps layout", block_problem(c, operand_a(c), "A"))
    if scrambles_bytes(c, operand_b(c)):
        return Fault("tile warps layout", block_problem(c, operand_b(c), "B"))
    return None


@RULES.rule(
    Kind.COMPILE,
    example={
        "ck": "2026.11",
        "layout": "ccr",
        "tile": "256x16x32",
        "warps": "1x1x1",
        "warp_tile": "16x16x16",
    },
    repair={"warps": "2x1x1"},
    evidence=read("2026.11", "MakeALdsBlockDescriptorImpl in gemm_universal_pipeline_ag_bg_cr_policy.hpp")
    + reported("the dispatcher has the same test for narrowed vectors"),
    after=("transpose-bytes",),
)
def lds_k_lanes(c: GemmConfig) -> Fault | None:
    """In CK 2026.11, an operand transposed in registers needs as many writers along K as readers.

    This is a column-major A or a row-major B on CDNA. Its LDS layout divides the K slices that the loading
    threads write among the lanes of the matrix instruction, and divides by zero if there are too few.
    """
    if c.layout in K_CONTIGUOUS_LAYOUTS or c.pipeline == Pipeline.comp_async:
        return None
    if k_lanes_missing(c, operand_a(c), c.warp_tile.m):
        return Fault("tile warps warp_tile", k_lanes_problem(c, operand_a(c), "A", c.warp_tile.m))
    if k_lanes_missing(c, operand_b(c), c.warp_tile.n):
        return Fault("tile warps warp_tile", k_lanes_problem(c, operand_b(c), "B", c.warp_tile.n))
    return None


@RULES.rule(
    Kind.WRONG_RESULT,
    example={"ck": "2025.11", "layout": "crr", "tile": "128x128x48"},
    repair={"tile": "128x128x64"},
    evidence=read("2025.11", "MakeALdsBlockDescriptor in gemm_universal_pipeline_ag_bg_cr_policy.hpp")
    + run("2025.11", "fp16 crr 32x32x48 and gfx950's 12x64x16 are wrong, and 64x36x16 writes past its LDS"),
    after=("lds-k-lanes",),
)
def lds_swizzle(c: GemmConfig) -> Fault | None:
    """Where CK swizzles a tile in LDS, tile K must be a power of two and its rows must fill whole lines.

    CK avoids bank conflicts by XORing each slot of an LDS line with the line's number. Unless the number of
    slots is a power of two, some land in the next line and overwrite it. It also rounds A down to whole
    lines when it places B, which then overwrites the last rows of A. A last line that B fills only in part
    is swizzled as a whole one, which can move its rows out of LDS.
    """
    if not is_power_of_two(c.tile.k) and (
        swizzle_overflows(c, operand_a(c)) or swizzle_overflows(c, operand_b(c))
    ):
        return Fault("tile", f"with tile K {c.tile.k}, rows overwrite each other in LDS; use a power of two")
    rows = rows_per_lds_line(c, c.tile.k * ELEMENT_BYTES[c.dtype.a])
    if b_leaves_lds(c):
        return Fault(
            "tile", f"tile N {c.tile.n} is not a multiple of the {rows} rows in an LDS line, so B leaves LDS"
        )
    if c.tile.m % rows == 0 or not is_swizzled(c, operand_a(c)):
        return None
    return Fault(
        "tile", f"tile M {c.tile.m} is not a multiple of the {rows} rows in an LDS line, so B overwrites A"
    )
