"""The inputs of tools/bench/benchmark.py."""

import json
import random
from collections.abc import Sequence
from itertools import islice, product
from pathlib import Path

import tileconf
from tileconf._base.spelling import flow

Row = dict[str, object]

_HEAD = "tileconf: 1\nop: gemm\ntargets: gfx942\ndefaults: {dtype: fp16, layout: rcr}\n"
_GENERAL: Row = {"tile": "128x128x64", "warps": "2x2x1", "warp_tile": "32x32x16", "pad": True}


def tile_engine_config(ck: Path, *, widened: bool) -> dict[str, dict[str, object]]:
    config: dict[str, dict[str, object]] = json.loads(
        (ck / "tile_engine/ops/gemm/configs/default_config.json").read_text()
    )
    if widened:
        config["tile_config"] |= {f"tile_{axis}": {"min": 16, "max": 256, "step": 16} for axis in "mnk"}
    return config


def sweep_table(config: dict[str, dict[str, object]]) -> str:
    """The same space as Tile Engine's."""
    given = config["tile_config"] | config["trait_config"]
    shapes = {"tile": "tile", "warps": "warp", "warp_tile": "warp_tile", "pad": "pad"}
    sweep = {name: {axis: given[f"{key}_{axis}"] for axis in "mnk"} for name, key in shapes.items()}
    traits = {name: given[name] for name in ("pipeline", "scheduler", "epilogue", "persistent")}
    return f"{_HEAD}sweeps:\n  - {json.dumps(sweep | traits)}\n"


def table(rows: list[Row], usage: str = "dispatch") -> str:
    return f"{_HEAD}usage: {usage}\nrows:\n" + "".join(f"  - {flow(row)}\n" for row in rows)


def large_tables(folder: Path, counts: Sequence[int]) -> dict[str, dict[int, str]]:
    """Each has a padded row for fp16 rcr on gfx942, and few others that take 8x8x8."""
    kernels = kernel_rows(max(counts), folder)
    return {
        "shapes of one key": {count: table(shape_rows(count)) for count in counts},
        "nested bounds": {count: table(bound_rows(count)) for count in counts},
        "kernels of many keys": {count: table(kernels[:count], "candidates") for count in counts},
    }


def shape_rows(count: int) -> list[Row]:
    """A tuner's result for one key: a row for each shape, in no order, and then a general row."""
    draw = random.Random(0)
    sizes = range(256, 256 * 65, 256)
    tiles = [f"{m}x{n}x{k}" for m, n, k in product((64, 128, 256), (64, 128, 256), (32, 64))]
    rows: list[Row] = [
        {
            **_GENERAL,
            "tile": draw.choice(tiles),
            "pipeline": draw.choice(["mem", "compv3"]),
            "pad": False,
            "when": dict(zip("mnk", shape, strict=True)),
        }
        for shape in draw.sample(list(product(sizes, repeat=3)), count - 1)
    ]
    return [*rows, _GENERAL]


def problems(count: int) -> str:
    """A CSV file. Half are shapes that `shape_rows` has, and the others are drawn at random."""
    draw = random.Random(1)
    tuned = [row["when"] for row in shape_rows(count)[: count // 2]]
    shapes = [list(when.values()) for when in tuned if isinstance(when, dict)]
    shapes += [[128 * draw.randint(1, 24) for _ in "mnk"] for _ in range(count - len(shapes))]
    return "M,N,K\n" + "".join(f"{m},{n},{k}\n" for m, n, k in shapes)


def bound_rows(count: int) -> list[Row]:
    """Upper bounds that grow, so that each row overlaps all before it."""
    sizes = range(128, 128 * (2 + round(count ** (1 / 3))), 128)
    bounds = islice(product(sizes, repeat=3), count - 1)
    rows: list[Row] = [
        {
            **_GENERAL,
            "pad": False,
            "when": {axis: {"max": size} for axis, size in zip("mnk", shape, strict=True)},
        }
        for shape in bounds
    ]
    return [*rows, _GENERAL]


def kernel_rows(count: int, folder: Path) -> list[Row]:
    """Distinct legal kernels with many keys, drawn from a sweep."""
    sizes = "[32, 64, 96, 128, 192, 256]"
    path = folder / "pool.yaml"
    path.write_text(
        f"{_HEAD}sweeps:\n  - {{targets: [gfx90a, gfx942, gfx950], dtype: [fp16, bf16], "
        f"layout: [rcr, rrr, crr, ccr], tile: {{m: {sizes}, n: {sizes}, k: [32, 64, 128]}}, "
        "warps: [2x2x1, 1x4x1, 4x1x1], warp_tile: [32x32x8, 32x32x16, 16x16x16, 16x16x32], "
        "pipeline: [mem, compv3, compv4], epilogue: [cshuffle, default], pad: [false, true]}\n"
    )
    fields = ("dtype", "layout", "tile", "warps", "warp_tile", "pipeline", "epilogue")
    configs = [kernel._config for kernel in tileconf.check(path).kernels]
    return [
        {
            "targets": config.target,
            **{name: str(getattr(config, name)) for name in fields},
            "pad": config.pad.m,
        }
        for config in random.Random(0).sample(configs, count)
    ]


def refused_rows(count: int) -> list[Row]:
    """Distinct rows, each too large for LDS or not divisible by its waves, and many with a second fault."""
    draw = random.Random(0)
    found: dict[str, Row] = {}
    while len(found) < count:
        row: Row = {
            "targets": draw.choice(["gfx90a", "gfx942", "gfx1100", "gfx1201"]),
            "dtype": draw.choice(["fp16", "bf16"]),
            "layout": draw.choice(["rcr", "rrr", "crr", "ccr"]),
            "tile": [draw.choice(sizes) for sizes in ([40, 72, 136, 1024], [64, 96, 128, 256], [32, 64, 96])],
            "warps": draw.choice(["2x2x1", "1x4x1", "4x1x1"]),
            "warp_tile": draw.choice(["16x16x16", "32x32x16"]),
            "pipeline": draw.choice(["mem", "compv3", "compv4"]),
        }
        found[flow(row)] = row
    return list(found.values())
