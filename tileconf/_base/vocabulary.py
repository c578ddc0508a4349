"""Types and integer helpers that every op shares. C++ has each under the same name."""

from enum import Enum
from typing import NamedTuple


class Word(str, Enum):
    """An enum whose member names are the C++ spelling and whose values are the YAML one."""

    # Enum's own run Python code, and rules and names use members all the time.
    __str__ = str.__str__
    __format__ = str.__format__  # type: ignore[assignment]
    __hash__ = str.__hash__


class DataType(Word):
    """fp8 and bf8 stand for the target's own encoding."""

    FP32 = "fp32"
    FP16 = "fp16"
    BF16 = "bf16"
    FP8 = "fp8"
    BF8 = "bf8"
    I8 = "int8"
    I32 = "int32"
    FP4 = "fp4"
    FP6 = "fp6"
    BF6 = "bf6"
    I4 = "int4"


class GemmMxScale(Word):
    """The format of a block's one-byte scale."""

    e8m0 = "e8m0"
    e5m3 = "e5m3"
    e4m3 = "e4m3"


class Mnk(NamedTuple):
    m: int
    n: int
    k: int

    def __str__(self) -> str:
        return f"{self.m}x{self.n}x{self.k}"


LARGEST_SIZE = 65536  # Far past any legal tile, and small enough that the rules stay within 64 bits.
LARGEST_EXTENT = 2**31 - 1  # of a problem: CK indexes with 32 bits.

# Without the types that are narrower than a byte.
ELEMENT_BYTES = {
    DataType.FP32: 4,
    DataType.FP16: 2,
    DataType.BF16: 2,
    DataType.FP8: 1,
    DataType.BF8: 1,
    DataType.I8: 1,
    DataType.I32: 4,
}
ELEMENT_BITS = {
    **{dtype: 8 * size for dtype, size in ELEMENT_BYTES.items()},
    DataType.FP4: 4,
    DataType.FP6: 6,
    DataType.BF6: 6,
    DataType.I4: 4,
}


def usual_c_type(operand: DataType) -> DataType:
    if operand in (DataType.FP8, DataType.BF8, DataType.FP6, DataType.BF6, DataType.FP4):
        return DataType.FP16
    return DataType.I32 if operand == DataType.I8 else operand


def volume(shape: Mnk) -> int:
    return shape.m * shape.n * shape.k


def is_size(value: int) -> bool:
    return 1 <= value <= LARGEST_SIZE


def is_power_of_two(value: int) -> bool:
    while value > 1 and value % 2 == 0:
        value //= 2
    return value == 1


def ceil_div(value: int, divisor: int) -> int:
    return (value + divisor - 1) // divisor


def round_up(value: int, multiple: int) -> int:
    return ceil_div(value, multiple) * multiple


def lcm(a: int, b: int) -> int:
    """Written out, so that it can be translated to C++."""
    product = a * b
    while b != 0:
        remainder = a % b
        a = b
        b = remainder
    return product // a
