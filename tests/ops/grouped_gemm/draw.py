"""Draws small grouped GEMM rows on either side of a rule's edge, for `tileconf verify --refused`.

python tools/evidence/draw.py grouped_gemm --seed 100 --count 12 > edges.yaml

With --accepted it draws XDL rows that `check` accepts, for `tileconf verify --run`.
"""

import argparse
import json
import random
from typing import Any

from tileconf._base.diagnostics import Kind
from tileconf._ck.revisions import CkRevision
from tileconf._ops.grouped_gemm.op import OP

Row = dict[str, Any]

_CLUSTERS = [f"{k0}x{mn}x{k1}" for k0 in (1, 2, 3, 4) for mn in (4, 8, 16, 32) for k1 in (1, 2)]
_TUNINGS: dict[str, list[object]] = {
    "device_op": ["xdl"],
    "pipeline": ["v2", "v3"],
    "scheduler": ["interwave"],
    "k1": [1, 2, 4, 16, [8, 4], [2, 8]],
    "vector": [[a, b, c] for a in (0, 1, 8) for b in (0, 2, 16) for c in (0, 2, 16)],
    "lds_pad": [False, [False, True]],
    "cluster_a": [*_CLUSTERS],
    "cluster_b": [*_CLUSTERS],
    "cluster_c": ["8x2", "16x4", "4x8", "32x2"],
    "shuffle": ["2x1", "1x2"],
}
_TYPES = [
    "fp16",
    "bf16",
    "fp32",
    "fp8",
    "int8",
    {"a": "fp16", "b": "bf8"},
    {"a": "bf16", "b": "int8", "c": "fp32"},
]


def _random_row(draw: random.Random) -> Row:
    target = draw.choice(["gfx90a", "gfx942", "gfx950", "gfx1100", "gfx1201", "gfx1201"])
    warp_tile = draw.choice([(16, 16, 16), (16, 16, 32), (32, 32, 16)]) if "gfx9" in target else (16, 16, 16)
    warps = (*draw.choice([(1, 1), (2, 1), (1, 2), (1, 3)]), 1)
    tile = [count * size * draw.choice([1, 1, 2, 3]) for count, size in zip(warps, warp_tile, strict=True)]
    row: Row = {"targets": target, "dtype": draw.choice(_TYPES), "layout": "".join(draw.choices("rc", k=3))}
    row |= {"tile": tile, "warps": list(warps), "warp_tile": list(warp_tile), "pad": draw.random() < 0.5}
    return row | {name: draw.choice(_TUNINGS[name]) for name in draw.sample(sorted(_TUNINGS), 2)}


def _broken_kinds(row: Row) -> list[Kind]:
    """For CK 2025.11, which a WMMA row meets as the stand-in."""
    values = OP.fields.read(row).written()
    config = next(OP.configs(values, values["targets"][0]))._replace(ck=CkRevision.v2025_11)
    return [rule.kind for rule, _ in OP.rules.faults(config) if rule.code != "ck-revision"]


def draw_rows(seed: int, count: int) -> list[Row]:
    """Each is one field away from a row with the other verdict. Two in three are the legal one of the two."""
    draw = random.Random(seed)
    rows: list[Row] = []
    while len(rows) < count:
        legal, name = _random_row(draw), draw.choice(sorted(_TUNINGS))
        refused = legal | {name: draw.choice(_TUNINGS[name])}
        if not _broken_kinds(legal) and _broken_kinds(refused) in ([Kind.COMPILE], [Kind.WRONG_RESULT]):
            rows.append(refused if len(rows) % 3 == 2 else legal)
    return rows


def draw_accepted(seed: int, count: int) -> list[Row]:
    """Each sets several tunings at once."""
    draw = random.Random(seed)
    rows: list[Row] = []
    while len(rows) < count:
        row = _random_row(draw) | {"device_op": "xdl"}
        if _broken_kinds(row):
            continue
        for name in draw.sample(sorted(_TUNINGS), 5):
            if not _broken_kinds(tuned := row | {name: draw.choice(_TUNINGS[name])}):
                row = tuned
        rows.append(row)
    return rows


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, required=True)
    parser.add_argument("--count", type=int, default=12)
    parser.add_argument("--accepted", action="store_true")
    arguments = parser.parse_args()
    print("tileconf: 1\nop: grouped_gemm\nusage: candidates\nrows:")
    for drawn in (draw_accepted if arguments.accepted else draw_rows)(arguments.seed, arguments.count):
        print(f"  - {json.dumps(drawn)}")
