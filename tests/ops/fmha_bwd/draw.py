"""Draw FMHA backward rows that are one change away from another verdict, as a candidates table.

python tools/evidence/draw.py fmha_bwd --seed 1 --count 20 > edges.yaml
tileconf verify edges.yaml --refused --ck DIR

With --accepted it draws small, unusual rows that `check` accepts, for `tileconf verify --run`.
"""

import argparse
import json
import random
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from typing import Any

from tileconf._base.vocabulary import DataType, is_power_of_two
from tileconf._ck.fmha_types import FmhaBiasType, FmhaDropout, FmhaMaskKind, FmhaMode
from tileconf._ck.hardware import GpuTarget
from tileconf._ck.revisions import CkRevision
from tileconf._ops.fmha_bwd.config import FmhaBwdFeatures, FmhaConfig
from tileconf._ops.fmha_bwd.rules import RULES

from support.covering import covering

Point = dict[str, Any]

# A repeated value is drawn more often.
AXES: dict[str, Sequence[Any]] = {
    "target": ["gfx90a", "gfx942", "gfx950", "gfx950", "gfx1201"],
    "dtype": ["fp16", "bf16", "fp32"],
    "hdim": [16, 32, 32, 48, 64, 64, 96, 128, 160, 192, 256],
    "bm0": [16, 16, 32, 32, 48, 64, 96, 128],
    "keys_per_warp": [8, 16, 16, 32, 32, 48, 64, 80, 96],
    "bk4": [4, 8, 16, 16, 32, 32, 48, 64],
    "warps": [1, 2, 3, 4, 4, 6, 8, 16],
    "gemm4_rows": [1, 1, 2, 3, 4],
    "warp_mn": [16, 16, 32],
    "wk0": [4, 8, 16, 16, 32],
    "wk1": [8, 16, 16, 16, 32],
    "occupancy": [-1, 1, 2, 4],
    "pipeline": ["plain", "plain", "trload", "decode"],
    "features": [{}] * 12
    + [{"pad": 1}, {"pad": 8}, {"bias": "elementwise"}, {"bias": "elementwise", "dbias": True}]
    + [{"dropout": "store_randval"}, {"mask": "simplified", "bias": "alibi"}]
    + [{"mask": "causal", "deterministic": True}, {"deterministic": True, "pad": 8}, {"mode": "group"}]
    + [{"mode": "group", "mask": "generic", "deterministic": True, "dropout": "dropout"}],
}
WALKS = 120
STEPS = 150
MOST_WORK = 64 * 48 * 48


def row_of(point: Point) -> dict[str, Any]:
    warps, mn = point["warps"], point["warp_mn"]
    rows = point["gemm4_rows"] if warps % point["gemm4_rows"] == 0 else 1
    return {
        "targets": point["target"],
        **{key: point[key] for key in ("dtype", "hdim", "bm0")},
        "bn0": warps * point["keys_per_warp"],
        "bk4": point["bk4"],
        "warps0": [1, warps, 1],
        "warps1": [warps, 1, 1],
        "warps2": [rows, warps // rows, 1],
        "warp_tile0": [mn, mn, point["wk0"]],
        "warp_tile1": [mn, mn, point["wk1"]],
        "occupancy": point["occupancy"],
        "max_seq_q": point["bm0"] if point["pipeline"] == "decode" else 0,
        "trload": point["pipeline"] != "plain",
        **({"features": point["features"]} if point["features"] else {}),
    }


def refusals(point: Point, ck: CkRevision) -> list[str]:
    row, chosen = row_of(point), point["features"]
    hdim, bm0 = row["hdim"], row["bm0"]
    features = FmhaBwdFeatures(
        mode=FmhaMode(chosen.get("mode", "batch")),
        deterministic=chosen.get("deterministic", False),
        mask=FmhaMaskKind(chosen.get("mask", "none")),
        bias=FmhaBiasType(chosen.get("bias", "none")),
        dbias=chosen.get("dbias", False),
        dropout=FmhaDropout(chosen.get("dropout", "none")),
        pad_hdim_q=chosen.get("pad", 0),
        pad_hdim_v=chosen.get("pad", 0),
    )
    config = FmhaConfig._make(
        (
            *(hdim, hdim, bm0, row["bn0"], hdim, bm0, hdim, bm0, row["bk4"]),
            *(*row["warps0"], *row["warp_tile0"], *row["warps1"], *row["warp_tile1"], *row["warps2"]),
            *(row["occupancy"], row["max_seq_q"], row["trload"], False, False, 0),
            *(DataType(row["dtype"]), GpuTarget(row["targets"]), features, ck),
        )
    )
    return [rule.code for rule, _ in RULES.faults(config) if not rule.warning]


def shape_class(point: Point) -> str:
    """Legal rows are drawn evenly from these classes, so that the unusual ones get their turn."""
    odd = [key for key in ("hdim", "bm0", "keys_per_warp", "warps") if not is_power_of_two(point[key])]
    return f"{point['pipeline']} {point['warp_mn']} {point['dtype'] == 'fp32'} {odd}"


def work(point: Point) -> int:
    """Compile time grows with each warp's share of the work."""
    return point["hdim"] * (point["bm0"] + 16) * point["keys_per_warp"]


def walk(rng: random.Random, ck: CkRevision) -> tuple[dict[str, list[Point]], dict[str, list[Point]]]:
    """Walk through the legal rows, and keep both sides of each step that breaks exactly one rule."""
    legal: dict[str, list[Point]] = defaultdict(list)
    refused: dict[str, list[Point]] = defaultdict(list)
    for _ in range(WALKS):
        point: Point = {}
        while not point or refusals(point, ck):
            point = {axis: rng.choice(values) for axis, values in AXES.items()}
        for _ in range(STEPS):
            axis = rng.choice(list(AXES))
            step = {**point, axis: rng.choice(AXES[axis])}
            codes = refusals(step, ck)
            if not codes:
                point = step
            elif len(codes) == 1:
                legal[shape_class(point)].append(point)
                refused[codes[0]].append(step)
    return legal, refused


def traits(point: Point) -> dict[str, Hashable]:
    row = row_of(point)
    shape = {key: point[key] for key in ("hdim", "bm0", "keys_per_warp", "bk4", "warps", "pipeline")}
    return shape | {
        "wave": point["target"] == "gfx1201",
        "fp32": point["dtype"] == "fp32",
        "tiles": (point["warp_mn"], point["wk0"], point["wk1"]),
        "gemm4 rows": row["warps2"][0],
        "features": str(point["features"]),
    }


def draw_accepted(seed: int, count: int, ck: CkRevision) -> list[dict[str, Any]]:
    rng = random.Random(seed)
    classes = [[each for each in points if work(each) <= MOST_WORK] for points in walk(rng, ck)[0].values()]

    def candidates() -> Iterator[Point]:
        for _ in range(100 * count):
            yield from (rng.choice(points) for points in classes if points)

    rows: list[dict[str, Any]] = []
    for point in covering(candidates(), traits):
        if len(rows) == count:
            break
        if row_of(point) not in rows:
            rows.append(row_of(point))
    return rows


def draw(seed: int, count: int, ck: CkRevision) -> list[dict[str, Any]]:
    rng = random.Random(seed)
    legal, refused = walk(rng, ck)
    rows: list[dict[str, Any]] = []
    turns: list[list[Point]] = []
    while len(rows) < count:
        if not turns:
            size = min(len(legal), len(refused))
            sides = [rng.sample(list(side.values()), size) for side in (legal, refused)]
            turns = [group for pair in zip(*sides, strict=True) for group in pair]
        few = rng.choices(turns.pop(), k=8)
        row = row_of(min(few, key=work))
        if row not in rows:
            rows.append(row)
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--count", type=int, default=20, choices=range(1, 2001), metavar="1..2000")
    parser.add_argument("--accepted", action="store_true")
    parser.add_argument("--ck", type=CkRevision, default=CkRevision.v2025_11)
    arguments = parser.parse_args()
    print(f'tileconf: 1\nop: fmha_bwd\nusage: candidates\nck: "{arguments.ck}"\nrows:')
    for row in (draw_accepted if arguments.accepted else draw)(arguments.seed, arguments.count, arguments.ck):
        print("  - " + json.dumps(row).replace('"', ""))


if __name__ == "__main__":
    main()
