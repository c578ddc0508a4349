"""Draws small block-scaled GEMM rows on either side of a rule's edge, for `tileconf verify --refused`.

python tools/evidence/draw.py mx_gemm --seed 100 --count 12 > edges.yaml

With --accepted it draws only the legal side, for `tileconf verify --run`.
"""

import argparse
import json
import random
from collections import Counter
from collections.abc import Iterator
from typing import Any

from tileconf._ck.revisions import CkRevision
from tileconf._ops.mx_gemm.op import OP

Row = dict[str, Any]

# A repeated value is drawn more often. The tile is in warp tiles for each wave.
_AXES: dict[str, list[Any]] = {
    "targets": ["gfx950"] * 7 + ["gfx942"],
    "operands": [(each, each) for each in ("fp4", "fp4", "fp6", "bf6", "fp8", "bf8")]
    + [("fp8", "bf8"), ("bf8", "fp8"), ("fp6", "bf6"), ("fp8", "fp4")],
    "c": ["fp16", "fp16", "bf16", "bf16", "fp32", "fp8"],
    "layout": ["rcr"] * 4 + ["rcc", "rrr", "ccr"],
    "warps": [(1, 1, 1), (2, 1, 1), (1, 2, 1), (2, 2, 1), (1, 4, 1), (3, 1, 1), (4, 2, 1), (1, 1, 2)],
    "warp_tile": [(16, 16, 128), (16, 16, 128), (32, 32, 64)],
    "m": [1, 2, 2, 3, 4, 6],
    "n": [1, 2, 2, 3, 4, 6],
    "k": [1, 2, 2, 2, 3, 4],
    "scheduler": ["intrawave"] * 3 + ["interwave"],
    "pad": [False, False, True, [True, False, False], [False, True, False], [True, True, False]],
    "blocks_per_cu": [1, 1, 2],
}
_MOST_PRODUCTS = 24  # CK unrolls them all, so more take minutes to compile.


def _row(point: Row) -> Row:
    (a, b), (m, n, k) = point["operands"], point["warp_tile"]
    tile = [point["m"] * point["warps"][0] * m, point["n"] * point["warps"][1] * n, point["k"] * k]
    return {
        **{name: point[name] for name in ("targets", "layout", "scheduler", "pad", "blocks_per_cu")},
        **{"dtype": {"a": a, "b": b, "c": point["c"]}, "pipeline": "compv3", "tile": tile},
        **{name: list(point[name]) for name in ("warps", "warp_tile")},
    }


def _refusals(row: Row) -> list[str]:
    values = OP.fields.read(row).written()
    config = next(OP.configs(values, values["targets"][0]))._replace(ck=CkRevision.v2025_11)
    return [rule.code for rule, _ in OP.rules.faults(config) if not rule.warning]


def draw_edges(draw: random.Random, *, accepted: bool) -> Iterator[Row]:
    """One of each pair of neighbours that one rule tells apart, favouring rules not yet met."""
    met: Counter[str] = Counter()
    while True:
        legal = {axis: draw.choice(values) for axis, values in _AXES.items()}
        if _refusals(_row(legal)):
            continue
        axis = draw.choice(list(_AXES))
        refused = legal | {axis: draw.choice(_AXES[axis])}
        codes = _refusals(_row(refused))
        drawn = legal if accepted else draw.choice([legal, refused])
        is_small = drawn["m"] * drawn["n"] * drawn["k"] <= _MOST_PRODUCTS
        if len(codes) == 1 and is_small and draw.random() * (1 + met[codes[0]]) ** 2 < 1:
            met[codes[0]] += 1
            yield _row(drawn)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--count", type=int, default=12)
    parser.add_argument("--accepted", action="store_true")
    arguments = parser.parse_args()
    edges = draw_edges(random.Random(arguments.seed), accepted=arguments.accepted)
    rows: dict[str, None] = {}
    while len(rows) < arguments.count:
        rows[json.dumps(next(edges))] = None
    print('tileconf: 1\nop: mx_gemm\nname: edges\nusage: candidates\nck: "2025.11"\nrows:')
    for row in rows:
        print(f"  - {row}")


if __name__ == "__main__":
    main()
