"""GEMM tables in the shapes whose cost could grow faster than their size, for tools/bench/benchmark.py."""

import random
from collections.abc import Callable
from itertools import product

from benchmark_tables import Row

from tileconf._base.spelling import flow

_HEAD = (
    "tileconf: 1\nop: gemm\ntargets: gfx942\n"
    "defaults: {dtype: fp16, layout: rcr, warps: 2x2x1, warp_tile: 32x32x16}\n"
)
_TILES = [f"{m}x{n}x{k}" for m, n, k in product((64, 128), (64, 128), (32, 64))]
_GENERAL: Row = {"tile": "128x128x64", "pad": True}

Shape = Callable[[random.Random, int], list[Row]]


def _padded(draw: random.Random, when: Row) -> Row:
    return {"tile": draw.choice(_TILES), "pad": True, "when": when}


def tuned(draw: random.Random, count: int) -> list[Row]:
    """A row for each exact size: the plain table that the others are held against."""
    numbers = sorted(draw.sample(range(256 * 64 * 64), count))
    sizes = ((64 * (1 + n // 4096), 256 * (1 + n // 64 % 64), 256 * (1 + n % 64)) for n in numbers)
    return [*(_padded(draw, dict(zip("mnk", each, strict=True))) for each in sizes), _GENERAL]


def refused(draw: random.Random, count: int) -> list[Row]:
    """Every fiftieth row overflows LDS, and needs a fix."""
    rows = tuned(draw, count)
    rows[:-1:50] = [{**row, "tile": "256x256x128"} for row in rows[:-1:50]]
    return rows


def tuned_fallback(draw: random.Random, count: int) -> list[Row]:
    """Unpadded exact sizes, and a last row with fallbacks."""
    return [
        *({**row, "pad": False} for row in tuned(draw, count)[:-1]),
        {**_GENERAL, "vector_fallback": True},
    ]


def buckets(draw: random.Random, count: int) -> list[Row]:
    """Growing upper bounds on M, so that each row overlaps all before it."""
    return [*(_padded(draw, {"m": {"max": 8 * at + draw.randint(1, 8)}}) for at in range(count)), _GENERAL]


def fallbacks(draw: random.Random, count: int) -> list[Row]:
    """Buckets that each have fallbacks."""
    return [*({**row, "vector_fallback": True} for row in buckets(draw, count)[:-1]), _GENERAL]


def boxes(draw: random.Random, count: int) -> list[Row]:
    """Random ranges of M, N and K. Of 10,000, most are shadowed, and only by many others together."""

    def bounds() -> Row:
        low = draw.randint(1, 16384)
        return {"min": low, "max": low + draw.randint(327, 4096)}

    return [*(_padded(draw, {axis: bounds() for axis in "mnk"}) for _ in range(count)), _GENERAL]


SHAPES: list[Shape] = [tuned, refused, tuned_fallback, buckets, fallbacks, boxes]


def shape_table(shape: Shape, count: int, *, seed: int = 1, edited: bool = False) -> str:
    """`edited` gives one row in the middle another pipeline."""
    rows = shape(random.Random(seed), count)
    if edited:
        rows[count // 3 + 1] = {**rows[count // 3 + 1], "pipeline": "mem"}
    return f"{_HEAD}rows:\n" + "".join(f"  - {flow(row)}\n" for row in rows)


def small_table(number: int) -> str:
    return f"{_HEAD}name: table{number}\nrows:\n  - {flow(_GENERAL)}\n"


def many_keys() -> str:
    """Four buckets with fallbacks, in each of 24 keys."""
    head = _HEAD.replace("gfx942", "[gfx9, gfx950]").replace("fp16", "[fp16, bf16]")
    rows = "".join(f"  - {flow(row)}\n" for row in fallbacks(random.Random(1), 4))
    return f"{head.replace('rcr', '[rcr, rrr, crr, ccr]')}rows:\n{rows}"


def pool(occupancies: int, *, with_row: bool = False, with_sweep: bool = False) -> str:
    """A sweep with some 15,000 legal kernels for each occupancy, and a row or sweep that overlaps it."""
    sizes = {"min": 64, "max": 256, "step": 64}
    sweep = {
        "tile": dict.fromkeys("mnk", sizes),
        "warps": ["2x2x1", "1x4x1", "4x1x1"],
        "warp_tile": ["32x32x8", "32x32x16", "16x16x16", "16x16x32"],
        "pipeline": ["mem", "compv3", "compv4"],
        "epilogue": ["cshuffle", "default"],
        "pad": {axis: [False, True] for axis in "mnk"},
        "persistent": [False, True],
        "blocks_per_cu": {"min": 1, "max": occupancies},
    }
    sweeps = [sweep, {**sweep, "pipeline": "mem", "dtype": ["fp16", "bf16"], "blocks_per_cu": [1, 2]}]
    rows = f"rows:\n  - {flow(_GENERAL)}\n" if with_row else ""
    return f"{_HEAD}{rows}sweeps:\n" + "".join(f"  - {flow(each)}\n" for each in sweeps[: 1 + with_sweep])
