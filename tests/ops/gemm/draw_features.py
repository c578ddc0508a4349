"""Draw Stream-K and fixed-width GEMM configs on both sides of the rules' edges, as draw.py does.

usage: python tools/evidence/draw.py gemm:features --seed 1 --count 40 > edges.yaml

With --accepted it draws configs that `check` accepts, for `tileconf verify --run`.
"""

import argparse
import random
from collections import Counter
from collections.abc import Hashable, Iterator

from tileconf._ck.copies import vector_c
from tileconf._ck.gemm_types import NATIVE, GemmVectors
from tileconf._ck.hardware import GpuTarget
from tileconf._ops.gemm.config import GemmConfig, GemmStreamK, is_stream_k
from tileconf._ops.gemm.resources import has_fixed_widths
from tileconf._ops.gemm.support import revision_has

from ops.gemm.draw import (
    as_row,
    compiles_quickly,
    draw_accepted,
    draw_any,
    first_error,
    neighbour,
    pick,
    traits,
)
from support.covering import covering

TARGETS = (GpuTarget.gfx942, GpuTarget.gfx1201, GpuTarget.gfx950)


def with_features(rng: random.Random, c: GemmConfig) -> GemmConfig:
    stream_k = GemmStreamK(pick(rng, "none none none atomic atomic linear"))
    widths = GemmVectors(*(int(pick(rng, "0 0 0 1 1 2 2 3 4 4 8")) for _ in range(3)))
    return c._replace(
        stream_k=stream_k, vector=widths if stream_k == "none" or rng.random() < 0.3 else NATIVE
    )


def draw_edges(rng: random.Random) -> Iterator[GemmConfig]:
    """Neighbours whose verdicts differ only because of the features; of each pair, one."""
    met: Counter[str] = Counter()
    while True:
        plain = draw_any(rng)
        if plain.target not in TARGETS or first_error(legal := with_features(rng, plain)):
            continue
        refused = with_features(rng, legal) if rng.random() < 0.5 else neighbour(rng, legal)
        code = first_error(refused)
        if not code or first_error(refused._replace(stream_k=GemmStreamK.none, vector=NATIVE)):
            continue
        drawn = rng.choice([legal, refused])
        wanted = (is_stream_k(drawn) or has_fixed_widths(drawn)) and drawn.target in TARGETS
        if (
            wanted
            and revision_has(drawn)
            and compiles_quickly(drawn)
            and rng.random() * (1 + met[code]) ** 2 < 1
        ):
            met[code] += 1
            yield drawn


def draw_accepted_features(rng: random.Random) -> Iterator[GemmConfig]:
    for plain in draw_accepted(rng):
        c = with_features(rng, plain)
        wanted = is_stream_k(c) or has_fixed_widths(c)
        if wanted and revision_has(c) and not first_error(c) and compiles_quickly(c):
            yield c


def feature_traits(c: GemmConfig) -> dict[str, Hashable]:
    return traits(c) | {"stream_k": (c.stream_k, c.persistent), "stores": vector_c(c)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--count", type=int, default=40)
    parser.add_argument("--accepted", action="store_true")
    args = parser.parse_args()
    rng = random.Random(args.seed)
    drawn = covering(draw_accepted_features(rng), feature_traits) if args.accepted else draw_edges(rng)
    print('tileconf: 1\nop: gemm\nname: edges\nusage: candidates\nck: "2025.11"\nrows:')
    for _, c in zip(range(args.count), drawn, strict=False):
        print(f"  - {as_row(c)[:-1]}, stream_k: {c.stream_k}, vector: {c.vector}}}")


if __name__ == "__main__":
    main()
