"""Draws small quantised GEMM rows on either side of a rule's edge, for `tileconf verify --refused`.

python tools/evidence/draw.py quant_gemm --seed 100 --count 12 > edges.yaml

With --accepted it draws rows that `check` accepts, for `tileconf verify --run`.
"""

import argparse
import json
import random
from collections.abc import Sequence
from typing import Any

from tileconf._base.diagnostics import Kind
from tileconf._ck.revisions import CkRevision
from tileconf._ops.quant_gemm.op import OP

Row = dict[str, Any]

_CLUSTERS = [f"{k0}x{mn}x{k1}" for k0 in (2, 3, 4, 8) for mn in (4, 8, 16, 32) for k1 in (1, 2)]
_TUNINGS: dict[str, list[object]] = {
    "tile": [[m, n, k] for m in (16, 32, 48, 64, 96) for n in (16, 32, 64) for k in (32, 64, 128, 256, 384)],
    "warps": ["1x1x1", "2x1x1", "1x2x1", "2x2x1", "1x4x1", "3x1x1"],
    "pipeline": ["v1", "v2", "v3", "v3", "v4", "v5"],
    "scheduler": ["interwave"],
    "k1": [2, 4, 8, 16, 32, [8, 16], [4, 16], [16, 8]],
    "vector": [[a, b, c] for a in (0, 4, 16) for b in (0, 2, 16) for c in (0, 1, 2, 16)],
    "lds_pad": [True, [False, True]],
    "cluster_a": [*_CLUSTERS],
    "cluster_b": [*_CLUSTERS],
    "cluster_c": ["8x2", "16x4", "4x8", "32x2", "16x16"],
    "shuffle": ["1x1", "2x1", "1x2", "3x1", "2x2"],
}


def _random_row(draw: random.Random, scales: Sequence[str]) -> Row:
    operand = draw.choice(["fp8", "fp8", "int8"])
    row: Row = {
        "targets": draw.choice(["gfx942", "gfx950"]),
        "dtype": {"a": operand, "b": operand, "c": draw.choice(["fp16", "bf16"])},
        "scale": draw.choice(scales),
        "preshuffle": draw.random() < 0.5,
        "warp_tile": draw.choice(["16x16x32", "16x16x32", "32x32x16"]),
        "pad": draw.random() < 0.5,
    }
    names = ["tile", "warps", "pipeline", *draw.sample(sorted(_TUNINGS), 2)]
    return row | {name: draw.choice(_TUNINGS[name]) for name in names}


def _broken_kinds(row: Row) -> list[Kind]:
    values = OP.fields.read(row).written()
    config = next(OP.configs(values, values["targets"][0]))._replace(ck=CkRevision.v2025_11)
    return [rule.kind for rule, _ in OP.rules.faults(config)]


def draw_rows(seed: int, count: int, scales: Sequence[str], *, accepted: bool = False) -> list[Row]:
    """Each is one field away from a row with the other verdict. Two in three are the legal one of the two."""
    draw = random.Random(seed)
    rows: list[Row] = []
    while len(rows) < count:
        legal, name = _random_row(draw, scales), draw.choice(sorted(_TUNINGS))
        refused = legal | {name: draw.choice(_TUNINGS[name])}
        if not _broken_kinds(legal) and _broken_kinds(refused) in ([Kind.COMPILE], [Kind.WRONG_RESULT]):
            rows.append(refused if len(rows) % 3 == 2 and not accepted else legal)
    return rows


def main(scales: Sequence[str] = ("rowwise", "1x128x128")) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, required=True)
    parser.add_argument("--count", type=int, default=12)
    parser.add_argument("--accepted", action="store_true")
    arguments = parser.parse_args()
    print("tileconf: 1\nop: quant_gemm\nusage: candidates\nrows:")
    for drawn in draw_rows(arguments.seed, arguments.count, scales, accepted=arguments.accepted):
        print(f"  - {json.dumps(drawn)}")


if __name__ == "__main__":
    main()
