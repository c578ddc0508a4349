"""How CK spreads a tile over a workgroup's threads (core/algorithm/static_encoding_pattern.hpp)."""

from typing import NamedTuple

from tileconf._base.vocabulary import volume
from tileconf._ck.hardware import wave_size
from tileconf._ck.revisions import facts
from tileconf._ops.gemm.config import GemmConfig, Pipeline
from tileconf._ops.gemm.resources import WIDEST_ACCESS_BYTES, Operand, load_width, row_count, row_length


class Transfer(NamedTuple):
    """A tile on its way to or from global memory."""

    rows: int
    length: int  # of a row, which is contiguous
    width: int  # of one access, at most
    waves: int


def lanes_per_row(c: GemmConfig, transfer: Transfer) -> int:
    """How many lanes of a wave share a row, or 0 if the rows cannot be dealt out to whole waves."""
    lanes = wave_size(c.target)
    width = min(transfer.width, transfer.rows * transfer.length // (transfer.waves * lanes))
    if width == 0 or transfer.length % transfer.width != 0 or WIDEST_ACCESS_BYTES % transfer.width != 0:
        return 0
    sharing = transfer.length // width
    if sharing > lanes and facts(c.ck).steps_along_rows:
        sharing = lanes  # The wave takes several steps along the row.
    return sharing if lanes % sharing == 0 and transfer.length % (sharing * width) == 0 else 0


def rows_per_pass(c: GemmConfig, transfer: Transfer) -> int:
    """How many rows all the waves cover at once, or 0."""
    sharing = lanes_per_row(c, transfer)
    if sharing == 0:
        return 0
    # Each of compv5's two groups of waves loads a tile of its own.
    waves = max(1, transfer.waves // 2) if c.pipeline == Pipeline.compv5 else transfer.waves
    return waves * wave_size(c.target) // sharing


def can_distribute(c: GemmConfig, transfer: Transfer) -> bool:
    step = rows_per_pass(c, transfer)
    return step != 0 and transfer.rows % step == 0


def operand_transfer(c: GemmConfig, operand: Operand) -> Transfer:
    return Transfer(row_count(operand), row_length(operand), load_width(c, operand), volume(c.warps))


def can_load(c: GemmConfig, operand: Operand) -> bool:
    return can_distribute(c, operand_transfer(c, operand))


def distribution_problem(c: GemmConfig, transfer: Transfer, rows_name: str, length_name: str) -> str:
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
