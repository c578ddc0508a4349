"""Measures how well `import --ranges` guesses the winner of a shape that was not timed.

    python tools/bench/ranges.py TUNED.csv [SEEDS]

TUNED.csv is one of AITER's tuned files of 2026, which hold the winner for each shape. A random fifth of its
rows is withheld, and each of those is answered from the rest: by `tileconf import --ranges` and `lookup`, and
by AITER's own rounding of M. A row that tileconf cannot import, such as one of CK Tile, counts against it.
"""

import csv
import random
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from tileconf._base.vocabulary import round_up

Row = dict[str, str]
Winner = tuple[str, int]  # a kernel, and its split of K
KEYS = ("gfx", "cu_num", "M", "N", "K", "q_dtype_w")


def shape_of(row: Row) -> tuple[str, ...]:
    return tuple(row.get(key, "") for key in KEYS)


def winner_of(row: Row) -> Winner:
    return row["kernelName"], 1 << int(row["splitK"])


def read(path: Path) -> list[Row]:
    """Of two rows for one shape, the faster."""
    with path.open(newline="", encoding="utf-8-sig") as stream:
        rows = sorted(csv.DictReader(stream), key=lambda row: -float(row["us"]))
    return sorted({shape_of(row): row for row in rows}.values(), key=shape_of)


def written(path: Path, rows: Sequence[Row], columns: Sequence[str]) -> Path:
    with path.open("w", newline="", encoding="utf-8") as stream:
        writer = csv.DictWriter(stream, columns, extrasaction="ignore")
        writer.writeheader()
        writer.writerows(rows)
    return path


def tileconf(*arguments: object) -> str:
    command = [sys.executable, "-m", "tileconf", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode > 1 or not done.stdout:
        sys.exit(done.stderr)
    return done.stdout


def imported(rows: Sequence[Row], folder: Path) -> Path:
    source = written(folder / "tuned.csv", rows, list(rows[0]))
    tileconf("import", source, "--ranges", "--dtype", "bf16", "-o", folder / "tuned.yaml", "--force")
    return folder / "tuned.yaml"


def by_ranges(known: Sequence[Row], asked: Sequence[Row], folder: Path) -> list[Winner | None]:
    problems = written(folder / "asked.csv", asked, [key for key in KEYS if key in asked[0]])
    flags = ("--problems", problems, "--dtype", "fp8,fp8,bf16", "--format", "csv")
    answers = csv.DictReader(tileconf("lookup", imported(known, folder), *flags).splitlines())
    return [(each["kernel"], int(each["split_k"])) if each["kernel"] else None for each in answers]


def by_rounding(winners: Mapping[tuple[str, ...], Winner], row: Row) -> Winner | None:
    """AITER tries M itself, then M rounded up by a step that grows with it, then to a power of two."""
    m = int(row["M"])
    fine = round_up(m, 16 if m <= 256 else 32 if m <= 1024 else 64 if m <= 4096 else 128)
    coarse = 8192 if m > 8192 and int(row["N"]) > 4096 else 1 << (m - 1).bit_length()
    shapes = (shape_of(row | {"M": str(each)}) for each in (m, fine, coarse))
    return next((winners[each] for each in shapes if each in winners), None)


def shares(rows: list[Row], seed: int, folder: Path) -> list[float]:
    """Of the withheld rows, those that get their measured winner from the ranges, and from rounding."""
    shuffled = random.Random(seed).sample(rows, len(rows))
    withheld, known = shuffled[: len(rows) // 5], shuffled[len(rows) // 5 :]
    winners = {shape_of(row): winner_of(row) for row in known}
    return [
        sum(answer == winner_of(row) for answer, row in zip(answers, withheld, strict=True)) / len(withheld)
        for answers in (by_ranges(known, withheld, folder), [by_rounding(winners, row) for row in withheld])
    ]


def main(path: Path, seeds: int, folder: Path) -> None:
    rows = read(path)
    count = imported(rows, folder).read_text(encoding="utf-8").count("\n  - ")
    print(f"{len(rows)} shapes become {count} rows, {count / len(rows):.1%} as many")
    results = [shares(rows, seed, folder) for seed in range(seeds)]
    for name, some in zip(("ranges", "AITER's rounding"), zip(*results, strict=True), strict=True):
        print(f"  {name:<18}{sum(some) / seeds:.1%} of withheld rows ({min(some):.1%} to {max(some):.1%})")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 5, Path(scratch))
