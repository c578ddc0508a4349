"""The table of matrix instructions, against a list of clang's builtins for each target."""

import csv
from pathlib import Path

import pytest

from tileconf._base.vocabulary import DataType, Mnk
from tileconf._ck.hardware import GpuTarget, isa
from tileconf._ck.instructions import INSTRUCTIONS, instruction_shapes, is_instruction, is_scaled_instruction
from tileconf._ck.warp_gemms import WARP_TILES

ROWS = list(
    csv.DictReader((Path(__file__).parents[1] / "data/matrix-instructions.csv").read_text().splitlines())
)


def builtins(target, dtype):
    """As {shape: scale blocks}."""
    found = {}
    for row in ROWS:
        if target in row["targets"].split() and row["dtype"] == dtype:
            found.setdefault(Mnk(*(int(row[axis]) for axis in "mnk")), set()).add(int(row["scale_block"]))
    return found


@pytest.mark.parametrize("target", GpuTarget)
@pytest.mark.parametrize("dtype", [DataType(name) for name in ("fp32", "fp16", "bf16", "int8", "fp8")])
def test_the_table_has_real_instructions_and_the_deepest_of_each_size(target, dtype):
    real, listed = builtins(target, dtype), instruction_shapes(isa(target), dtype)
    assert set(listed) <= set(real)
    assert {max(each for each in real if each.m == shape.m) for shape in real} <= set(listed)
    assert {tile for tile in {*real, *WARP_TILES} if is_instruction(isa(target), dtype, tile)} == set(listed)


@pytest.mark.parametrize("target", GpuTarget)
def test_the_scaled_instructions_are_the_real_ones(target):
    scaled = {shape: min(blocks - {0}) for shape, blocks in builtins(target, "fp8").items() if any(blocks)}
    block = INSTRUCTIONS[isa(target)].scale_block
    assert {tile: block for tile in WARP_TILES if is_scaled_instruction(isa(target), tile)} == scaled
    assert bool(block) == bool(scaled)
