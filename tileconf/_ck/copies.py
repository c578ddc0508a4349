"""How CK Tile's GEMMs copy tiles from and to global memory: the vector widths, and each thread's share.

The shares are those of core/algorithm/static_encoding_pattern.hpp.
"""

from typing import NamedTuple

from tileconf._base.vocabulary import DataType, is_power_of_two, volume
from tileconf._ck.gemm_types import WHOLE_BYTES, TileGemm
from tileconf._ck.hardware import Isa, has_mfma, isa, wave_size
from tileconf._ck.layouts import a_is_row_major, b_is_row_major, c_is_row_major
from tileconf._ck.pipelines import Epilogue, Pipeline, is_tdm_epilogue, needs_tdm
from tileconf._ck.revisions import facts

WIDEST_ACCESS_BYTES = 16
INT4_GROUP = 8  # the values of a 32-bit word, which are interleaved


class Operand(NamedTuple):
    """The block tile of A or B."""

    mn: int
    k: int
    element_bytes: int  # in LDS, where packed int4 leaves half of its room unused
    k_contiguous: bool
    width_cap: int  # from `vector`
    is_int4: bool


class Transfer(NamedTuple):
    """A tile on its way to or from global memory."""

    rows: int
    length: int  # of a row, which is contiguous
    width: int  # of one access, at most
    waves: int


def operand_a(c: TileGemm) -> Operand:
    return Operand(c.tile.m, c.tile.k, WHOLE_BYTES[c.dtype.a], a_is_row_major(c.layout), c.vector.a, False)


def operand_b(c: TileGemm) -> Operand:
    is_int4 = c.dtype.b == DataType.I4
    size = WHOLE_BYTES[c.dtype.a if is_int4 and facts(c.ck).unpacks_int4_on_load else c.dtype.b]
    return Operand(c.tile.n, c.tile.k, size, not b_is_row_major(c.layout), c.vector.b, is_int4)


def row_length(operand: Operand) -> int:
    """The extent that is contiguous in memory."""
    return operand.k if operand.k_contiguous else operand.mn


def row_count(operand: Operand) -> int:
    return operand.mn if operand.k_contiguous else operand.k


def int4_load_width(c: TileGemm, length: int, share: int) -> int:
    """CK tries 16 and 8 bytes, and then one. While B stays packed in LDS, it tries 32 first."""
    for width in (64, 32, 16):
        if (
            length % width == 0
            and share % width == 0
            and (width < 64 or not facts(c.ck).unpacks_int4_on_load)
        ):
            return width
    return 2


def native_load_width(c: TileGemm, operand: Operand) -> int:
    """The widest load, in elements, that divides both a row of the tile and a thread's share of it."""
    if needs_tdm(c.pipeline):
        return 1
    length = row_length(operand)
    share = operand.mn * operand.k // (volume(c.warps) * wave_size(c.target))
    if operand.is_int4:
        return int4_load_width(c, length, share)
    width = WIDEST_ACCESS_BYTES // operand.element_bytes
    if length % width == 0 and share % width == 0:
        return width
    cannot_copy_8_bytes = c.pipeline == Pipeline.comp_async and isa(c.target) == Isa.gfx950
    width //= 4 if cannot_copy_8_bytes and not facts(c.ck).async_tries_8_bytes else 2
    return width if length % width == 0 and share % width == 0 else 1


def capped(native: int, cap: int) -> int:
    return cap if 0 < cap < native else native


def load_width(c: TileGemm, operand: Operand) -> int:
    return capped(native_load_width(c, operand), operand.width_cap)


def vector_a(c: TileGemm) -> int:
    return load_width(c, operand_a(c))


def vector_b(c: TileGemm) -> int:
    return load_width(c, operand_b(c))


def native_store_width(c: TileGemm) -> int:
    if c.epilogue == Epilogue.cshuffle:
        length = c.warps.n * c.warp_tile.n if c_is_row_major(c.layout) else c.warps.m * c.warp_tile.m
        return min(length, WIDEST_ACCESS_BYTES // WHOLE_BYTES[c.dtype.c])
    if is_tdm_epilogue(c.epilogue) or c_is_row_major(c.layout) or isa(c.target) == Isa.gfx11:
        return 1
    return 4 if has_mfma(c.target) else 8


def vector_c(c: TileGemm) -> int:
    return capped(native_store_width(c), c.vector.c)


def lanes_per_row(c: TileGemm, transfer: Transfer) -> int:
    """How many lanes of a wave share a row, or 0 if the rows cannot be dealt out to whole waves."""
    lanes = wave_size(c.target)
    width = min(transfer.width, transfer.rows * transfer.length // (transfer.waves * lanes))
    if width == 0 or transfer.length % transfer.width != 0 or not is_power_of_two(transfer.width):
        return 0
    sharing = transfer.length // width
    if sharing > lanes and facts(c.ck).steps_along_rows:
        sharing = lanes  # The wave takes several steps along the row.
    return sharing if lanes % sharing == 0 and transfer.length % (sharing * width) == 0 else 0


def rows_per_pass(c: TileGemm, transfer: Transfer) -> int:
    """How many rows all the waves cover at once, or 0."""
    sharing = lanes_per_row(c, transfer)
    if sharing == 0:
        return 0
    # Each of compv5's two groups of waves loads a tile of its own.
    waves = max(1, transfer.waves // 2) if c.pipeline == Pipeline.compv5 else transfer.waves
    return waves * wave_size(c.target) // sharing


def can_distribute(c: TileGemm, transfer: Transfer) -> bool:
    step = rows_per_pass(c, transfer)
    return step != 0 and transfer.rows % step == 0


def operand_transfer(c: TileGemm, operand: Operand) -> Transfer:
    return Transfer(row_count(operand), row_length(operand), load_width(c, operand), volume(c.warps))


def can_load(c: TileGemm, operand: Operand) -> bool:
    return can_distribute(c, operand_transfer(c, operand))


def copy_bytes(c: TileGemm, operand: Operand) -> int:
    return load_width(c, operand) * operand.element_bytes


def can_copy(c: TileGemm, operand: Operand) -> bool:
    """Whether the target can load the operand straight into LDS, as comp_async does."""
    size = copy_bytes(c, operand)
    if isa(c.target) == Isa.gfx1250:
        return size != 2
    return size == 4 or (size == 16 and isa(c.target) == Isa.gfx950)


def distribution_problem(c: TileGemm, transfer: Transfer, rows_name: str, length_name: str) -> str:
    lanes = wave_size(c.target)
    elements, threads = transfer.rows * transfer.length, transfer.waves * lanes
    if elements < threads:
        return f"its {elements} elements are fewer than the {threads} threads; use fewer waves"
    if step := rows_per_pass(c, transfer):
        return (
            f"{transfer.waves} waves cover {step} rows at a time, "
            f"and {rows_name} {transfer.rows} is not a multiple of that; use another tile or other waves"
        )
    width = min(transfer.width, elements // threads)
    if transfer.length % width or transfer.length // width <= lanes:
        return (
            f"{length_name} {transfer.length}, in accesses of {width}, does not split a wave of {lanes} "
            "into whole rows; use a power of two"
        )
    return (
        f"{length_name} {transfer.length}, in accesses of {width}, takes {transfer.length // width} lanes "
        f"a row, and a wave has {lanes}; use a power of two up to {lanes * width}"
    )
