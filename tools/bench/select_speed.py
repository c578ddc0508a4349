"""Times a table's `select` at run time against a std::unordered_map of exact shapes, and prints the ratio.

docs/evidence/speed.md says what it measures.
"""

import argparse
import json
import random
import subprocess
import tempfile
from pathlib import Path

import tileconf

SHAPES = 10_000
TILES = ("64x64x64", "128x64x64", "64x128x64", "128x128x64")
DEFAULTS = {"dtype": "bf16", "layout": "rcr", "warps": "2x2x1", "warp_tile": "32x32x16", "pad": True}
BATCHES = [1, 2, 4, 8, *range(16, 257, 16), *range(384, 4097, 128)]

Shape = tuple[int, int, int]


def draw_shapes(draw: random.Random) -> list[Shape]:
    """As a tuner times them: every batch size for each of a model's weights."""
    weights = draw.sample(
        [(n, k) for n in range(512, 16385, 256) for k in range(512, 16385, 512)], SHAPES // 50
    )
    return [(m, n, k) for n, k in weights for m in BATCHES]


def row(draw: random.Random, m: object, n: int, k: int) -> dict[str, object]:
    return {
        "tile": draw.choice(TILES),
        "split_k": draw.choice([1, 1, 2, 4]),
        "when": {"m": m, "n": n, "k": k},
    }


def tables(shapes: list[Shape], draw: random.Random) -> dict[str, list[dict[str, object]]]:
    ends = [(m, n, k) for m, n, k in shapes if m == BATCHES[-1] or draw.random() < 0.2]
    return {
        "exact shapes": [row(draw, m, n, k) for m, n, k in shapes],
        "ranges of M": [row(draw, {"max": m}, n, k) for m, n, k in ends],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--compiler", action="append", help="default: g++")
    compilers = parser.parse_args().compiler or ["g++"]
    draw = random.Random(1)
    shapes = draw_shapes(draw)
    for name, rows in tables(shapes, draw).items():
        with tempfile.TemporaryDirectory() as temporary:
            folder = Path(temporary)
            header = {"tileconf": 1, "op": "gemm", "targets": "gfx942", "defaults": DEFAULTS}
            (folder / "t.yaml").write_text(json.dumps(header | {"rows": [*rows, {"tile": TILES[-1]}]}))
            tileconf.build(folder / "t.yaml", folder / "out")
            for compiler in compilers:
                source, program = Path(__file__).with_suffix(".cpp"), folder / "program"
                flags = ["-std=c++20", "-O2", f"-I{folder / 'out' / 'include'}"]
                subprocess.run([compiler, *flags, source, "-o", program], check=True)
                problems = "".join(f"{m} {n} {k}\n" for m, n, k in shapes)
                timed = subprocess.run([program], input=problems, capture_output=True, text=True, check=True)
                ours, theirs = map(float, timed.stdout.split())
                print(
                    f"{name}, {len(rows)} rows, {compiler}: ratio {ours / theirs:.2f}, "
                    f"select {ours:.1f} ns, unordered_map {theirs:.1f} ns"
                )


if __name__ == "__main__":
    main()
