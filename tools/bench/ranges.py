"""Measures how well `import --ranges` guesses the winner of a shape that was not timed.

    python tools/bench/ranges.py TUNED.csv [SEEDS]

TUNED.csv is one of AITER's tuned files, which hold the winner for each shape. A random fifth of its rows is
withheld, and each of those is answered from the rest: by tileconf's ranges, and by AITER's own rounding of M.
"""

import csv
import random
import re
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path

from tileconf._base.vocabulary import round_up
from tileconf._exchange.ranges import ranges_of

Line = tuple[str, ...]  # what a shape says besides M
Winner = tuple[str, str]  # a kernel, and its split of K
Timed = tuple[Line, int, Winner]


def read(path: Path) -> list[Timed]:
    """Of two rows for one shape, the faster."""
    with path.open(newline="", encoding="utf-8-sig") as stream:
        rows = sorted(csv.DictReader(stream), key=lambda row: -float(row["us"]))
    keys = ("gfx", "cu_num", "N", "K", "q_dtype_w")
    winners = {
        (tuple(row.get(key, "") for key in keys), int(row["M"])): (row["kernelName"], row["splitK"])
        for row in rows
    }
    return sorted((*shape, winner) for shape, winner in winners.items())


def by_line(rows: Iterable[Timed]) -> dict[Line, dict[int, Winner]]:
    lines: dict[Line, dict[int, Winner]] = {}
    for line, m, winner in rows:
        lines.setdefault(line, {})[m] = winner
    return lines


def tile_m(winner: Winner) -> int:
    """A name starts with the threads and then the tile, or for CK Tile with the tile. 1 if it has neither."""
    found = re.search(
        r"(?:cktile_(?:[0-9x]{15,}_)?|(?<!cktile)_[0-9]+x)([1-9][0-9]*)x[0-9]+x[0-9]+_", winner[0]
    )
    return int(found[1]) if found else 1


def by_rounding(winners: Mapping[int, Winner], m: int, n: int) -> Winner | None:
    """AITER tries M itself, then M rounded up by a step that grows with it, then to a power of two."""
    fine = round_up(m, 16 if m <= 256 else 32 if m <= 1024 else 64 if m <= 4096 else 128)
    coarse = 8192 if m > 8192 and n > 4096 else 1 << (m - 1).bit_length()
    return next((winners[each] for each in (m, fine, coarse) if each in winners), None)


def shares(rows: list[Timed], seed: int) -> tuple[float, float]:
    """Of the withheld rows, those that get their measured winner from the ranges, and from rounding."""
    shuffled = random.Random(seed).sample(rows, len(rows))
    withheld, lines = shuffled[: len(rows) // 5], by_line(shuffled[len(rows) // 5 :])
    ranges = {line: ranges_of(winners, tile_m) for line, winners in lines.items()}
    ranged = sum(
        any(m in each and lines[line][timed] == winner for timed, each in ranges.get(line, {}).items())
        for line, m, winner in withheld
    )
    rounded = sum(by_rounding(lines.get(line, {}), m, int(line[2])) == winner for line, m, winner in withheld)
    return ranged / len(withheld), rounded / len(withheld)


def main(path: Path, seeds: int) -> None:
    rows = read(path)
    count = sum(len(ranges_of(winners, tile_m)) for winners in by_line(rows).values())
    print(f"{len(rows)} shapes become {count} ranges, {count / len(rows):.1%} as many")
    results = [shares(rows, seed) for seed in range(seeds)]
    for name, some in zip(("ranges", "AITER's rounding"), zip(*results, strict=True), strict=True):
        print(f"  {name:<18}{sum(some) / seeds:.1%} of withheld rows ({min(some):.1%} to {max(some):.1%})")


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 5)
