"""The matrix instructions of each GPU. Every op's warp tiles, and the probes of `verify`, derive from them.

The table gives the K of the instructions that have a 16x16 result. MFMA also has each of them with a 32x32
result and half the K. Left out are those that no op builds on: the multi-block MFMAs, xf32, int4, and
gfx908's bf16 where a deeper one has replaced it.
"""

from typing import NamedTuple

from tileconf._base.vocabulary import DataType, Mnk
from tileconf._ck.hardware import Isa

FLOAT16_TYPES = (DataType.FP16, DataType.BF16)
FLOAT8_TYPES = (DataType.FP8, DataType.BF8)
FLOAT6_TYPES = (DataType.FP6, DataType.BF6)
SCALED_TYPES = (*FLOAT8_TYPES, *FLOAT6_TYPES, DataType.FP4)  # in the order of the hardware's format codes


class Depths(NamedTuple):
    """A type has at most two instructions for each size of result."""

    shortest: int
    longest: int


class Instructions(NamedTuple):
    fp32: Depths
    fp16: Depths
    bf16: Depths
    int8: Depths
    float8: Depths  # any pair of fp8 and bf8
    scale_block: int  # the fewest elements that share a scale in the scaled instruction; 0 if there is none


def _k(*depths: int) -> Depths:
    return Depths(min(depths), max(depths))


_NONE = Depths(0, 0)
INSTRUCTIONS = {
    Isa.gfx908: Instructions(_k(4), _k(16), _k(8), _k(16), _NONE, 0),
    Isa.gfx90a: Instructions(_k(4), _k(16), _k(16), _k(16), _NONE, 0),
    Isa.gfx942: Instructions(_k(4), _k(16), _k(16), _k(32), _k(32), 0),
    Isa.gfx950: Instructions(_k(4), _k(16, 32), _k(16, 32), _k(32, 64), _k(32, 128), 32),
    Isa.gfx11: Instructions(_NONE, _k(16), _k(16), _k(16), _NONE, 0),
    Isa.gfx12: Instructions(_NONE, _k(16), _k(16), _k(16), _k(16), 0),
    Isa.gfx1250: Instructions(_k(4), _k(32), _k(32), _k(64), _k(64, 128), 16),
}

# The scaled instruction takes any pair of SCALED_TYPES. gfx1250 has a taller one for fp4 by fp4.
SCALED_SHAPE = Mnk(16, 16, 128)
SCALED_FP4_SHAPE = Mnk(32, 16, 128)

_MFMA_FAMILIES = (Isa.gfx908, Isa.gfx90a, Isa.gfx942, Isa.gfx950)


def instruction_depths(family: Isa, dtype: DataType) -> Depths:
    row = INSTRUCTIONS[family]
    if dtype in FLOAT16_TYPES:
        return row.fp16 if dtype == DataType.FP16 else row.bf16
    if dtype in FLOAT8_TYPES:
        return row.float8
    return row.fp32 if dtype == DataType.FP32 else row.int8 if dtype == DataType.I8 else _NONE


def can_multiply(family: Isa, dtype: DataType) -> bool:
    return instruction_depths(family, dtype).shortest != 0


def table_depth(family: Isa, shape: Mnk) -> int:
    """The K under which the table would list this shape, or -1 if the family has no result of its size."""
    if shape.m == shape.n == 16:
        return shape.k
    return 2 * shape.k if shape.m == shape.n == 32 and family in _MFMA_FAMILIES else -1


def is_instruction(family: Isa, dtype: DataType, shape: Mnk) -> bool:
    depths = instruction_depths(family, dtype)
    return table_depth(family, shape) in (depths.shortest, depths.longest)


def is_scaled_instruction(family: Isa, shape: Mnk) -> bool:
    return INSTRUCTIONS[family].scale_block != 0 and table_depth(family, shape) == SCALED_SHAPE.k


def instruction_shapes(family: Isa, dtype: DataType) -> tuple[Mnk, ...]:
    depths = sorted(set(instruction_depths(family, dtype)) - {0})
    sides = (16, 32) if family in _MFMA_FAMILIES else (16,)
    return tuple(Mnk(side, side, depth * 16 // side) for side in sides for depth in depths)
