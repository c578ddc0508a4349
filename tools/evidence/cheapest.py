"""Keeps the rows of a drawn table that are quickest to compile, so that a blind batch can be a large one.

usage: python tools/evidence/cheapest.py DRAWN.yaml COUNT > edges.yaml

Two in three of the rows kept are legal, since those share compiles. The refused ones break as many different
rules as they can.
"""

import json
import sys
from collections import Counter
from pathlib import Path

import yaml

import tileconf
from tileconf._compiler.check.kernel import Kernel
from tileconf._compiler.emit.bundles import megabytes
from tileconf._compiler.emit.kernel_files import layers_of
from tileconf._verify.selection import as_if_ck_had_it, stand_in_for


def cheapest(kernels: list[Kernel], count: int) -> list[Kernel]:
    """The compiler's time grows with its memory, which the bundler estimates."""
    distinct = {each.id: as_if_ck_had_it(each) if stand_in_for(each) else each for each in kernels}
    by_cost = sorted(distinct.values(), key=lambda kernel: megabytes([layers_of(kernel)]))
    met: Counter[frozenset[str]] = Counter()
    turns = {}
    for kernel in (each for each in by_cost if not each.legal):
        met[frozenset(kernel._codes)] += 1
        turns[kernel] = met[frozenset(kernel._codes)]
    refused = sorted(turns, key=turns.__getitem__)[: count // 3]
    return refused + [each for each in by_cost if each.legal][: count - len(refused)]


def main() -> None:
    if len(sys.argv) != 3 or not sys.argv[2].isdecimal():
        sys.exit(__doc__)
    table = yaml.safe_load(Path(sys.argv[1]).read_text(encoding="utf-8"))
    kept = cheapest(list(tileconf.check(sys.argv[1], ck="2025.11").kernels), int(sys.argv[2]))
    print(f'tileconf: 1\nop: {table["op"]}\nusage: candidates\nck: "2025.11"\nrows:')
    for row in sorted(kernel.row for kernel in kept):
        print(f"  - {json.dumps(table['rows'][row])}")


if __name__ == "__main__":
    main()
