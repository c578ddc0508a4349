"""Draw GEMM configs on both sides of the rules' edges, as a candidates table for `tileconf verify --refused`.

usage: python tools/evidence/draw.py gemm --seed 1 --count 40 > edges.yaml

With --accepted it draws small, unusual configs that `check` accepts, for `tileconf verify --run`.
"""

import argparse
import random
from collections import Counter
from collections.abc import Hashable, Iterator

from tileconf._base.vocabulary import ELEMENT_BYTES, DataType, Mnk, is_power_of_two, usual_c_type, volume
from tileconf._ck.copies import vector_a, vector_b
from tileconf._ck.gemm_types import GemmTypes, Pad, block_size
from tileconf._ck.hardware import GpuTarget
from tileconf._ck.layouts import Layout
from tileconf._ck.pipelines import Epilogue, Pipeline, Scheduler
from tileconf._ck.revisions import CkRevision
from tileconf._ck.tiling import accumulator_registers, m_repeat, n_repeat
from tileconf._ops.gemm.config import GemmConfig
from tileconf._ops.gemm.resources import operand_registers
from tileconf._ops.gemm.rules import RULES
from tileconf._ops.gemm.warp_tiles import ALL_TILES, legal_warp_tiles

from support.covering import covering


def pick(rng: random.Random, weighted_words: str) -> str:
    """One of the words; a word is repeated to make it likelier."""
    return rng.choice(weighted_words.split())


def draw_types(rng: random.Random) -> GemmTypes:
    a = DataType(pick(rng, "fp16 fp16 bf16 bf16 fp8 fp8 bf8 int8 int8 fp32 fp32"))
    b = DataType(pick(rng, "fp8 bf8")) if a in ("fp8", "bf8") and rng.random() < 0.2 else a
    return GemmTypes(a, b, rng.choice(list(ELEMENT_BYTES)) if rng.random() < 0.1 else usual_c_type(a))


def draw_any(rng: random.Random, ck: CkRevision = CkRevision.v2025_11) -> GemmConfig:
    target = GpuTarget(pick(rng, "gfx90a gfx942 gfx950 gfx1100 gfx1201 " * 2 + "gfx908 gfx942 gfx950 gfx950"))
    layout = Layout(pick(rng, "rcr rrr crr ccr " * 3 + "rcr rcc rrc crc ccc"))
    warps = Mnk(*(int(pick(rng, counts)) for counts in ["1 1 1 2 2 2 3 4 4 6 8"] * 2 + ["1 " * 10 + "2 3"]))
    c = GemmConfig(target, draw_types(rng), layout, warps, warps, warps, ck=ck)
    warp_tile = rng.choice(legal_warp_tiles(c) or ALL_TILES)
    m, n, k = (int(pick(rng, "1 1 1 2 2 2 3 4 4 5 6 8")) for _ in range(3))
    pipeline = Pipeline(pick(rng, "mem compv3 compv4 " * 5 + "compv5 compv6 comp_async"))
    padded = rng.random() < 0.4
    return c._replace(
        tile=Mnk(m * warps.m * warp_tile.m, n * warps.n * warp_tile.n, k * warp_tile.k),
        warp_tile=warp_tile,
        pipeline=pipeline,
        scheduler=Scheduler(pick(rng, "intrawave interwave") if pipeline == "mem" else "intrawave"),
        epilogue=Epilogue(pick(rng, "cshuffle default")),
        pad=Pad(*(padded != (rng.random() < 0.05) for _ in range(3))),
        persistent=rng.random() < 0.15,
    )


def nudge(rng: random.Random, shape: Mnk, steps: Mnk) -> Mnk:
    sizes = list(shape)
    axis = rng.randrange(3)
    size, step = shape[axis], steps[axis]
    sizes[axis] = max(1, rng.choice([size * 2, size // 2, size + step, size - step, size + step // 2]))
    return Mnk(*sizes)


def neighbour(rng: random.Random, c: GemmConfig) -> GemmConfig:
    """`c` with one field changed."""
    other = draw_any(rng)
    return rng.choice(
        [
            *(c._replace(tile=nudge(rng, c.tile, c.warp_tile)) for _ in range(4)),
            *(c._replace(warps=nudge(rng, c.warps, Mnk(1, 1, 1))) for _ in range(2)),
            c._replace(warp_tile=rng.choice(ALL_TILES)),
            c._replace(target=other.target),
            c._replace(dtype=other.dtype),
            c._replace(layout=other.layout),
            c._replace(pipeline=other.pipeline),
            c._replace(epilogue=other.epilogue),
        ]
    )


def first_error(c: GemmConfig) -> str | None:
    return next((rule.code for rule, _ in RULES.faults(c) if not rule.warning), None)


def compiles_quickly(c: GemmConfig) -> bool:
    """CK unrolls every access, and a kernel that spills takes minutes."""
    loads = (c.tile.m // vector_a(c) + c.tile.n // vector_b(c)) * c.tile.k // block_size(c)
    return accumulator_registers(c) + operand_registers(c) <= 56 and loads <= 10


def draw_edges(rng: random.Random, ck: CkRevision) -> Iterator[GemmConfig]:
    """One of each pair of neighbours that the rules tell apart, favouring rules not yet met."""
    met: Counter[str] = Counter()
    while True:
        legal = draw_any(rng, ck)
        if first_error(legal):
            continue
        refused = neighbour(rng, legal)
        code = first_error(refused)
        drawn = rng.choice([legal, refused])
        if code and compiles_quickly(drawn) and rng.random() * (1 + met[code]) ** 2 < 1:
            met[code] += 1
            yield drawn


def draw_accepted(rng: random.Random, ck: CkRevision = CkRevision.v2025_11) -> Iterator[GemmConfig]:
    while True:
        c = draw_any(rng, ck)
        c = neighbour(rng, c) if rng.random() < 0.3 else c
        small = volume(c.warps) <= 6 and has_few_k_loops(c)
        if small and not any(RULES.faults(c)) and compiles_quickly(c):
            yield c


def has_few_k_loops(c: GemmConfig) -> bool:
    """mem prefetches 8 KiB for each wave, up to four, and has two K loops for each tile of that."""
    tile_bytes = (c.tile.m + c.tile.n) * c.tile.k * ELEMENT_BYTES[c.dtype.a]
    return c.pipeline != Pipeline.mem or 3 * tile_bytes >= 32768 // max(1, 4 // volume(c.warps))


def traits(c: GemmConfig) -> dict[str, Hashable]:
    """What CK's index arithmetic tells apart."""
    size = ELEMENT_BYTES[c.dtype.a]

    def kind(count: int) -> str:
        return "one" if count == 1 else "power" if is_power_of_two(count) else "odd" if count % 2 else "even"

    return {
        "target": c.target.replace("908", "90a"),
        "operands": size,
        "c": ELEMENT_BYTES[c.dtype.c],
        "warp tile": (c.warp_tile.m, c.warp_tile.n, c.warp_tile.k * size),
        "pipeline": (c.pipeline, c.scheduler),
        "epilogue": (c.epilogue, c.layout[2]),
        "loads of A": (c.layout[0], vector_a(c) * size),
        "loads of B": (c.layout[1], vector_b(c) * size),
        "m repeat": kind(m_repeat(c)),
        "n repeat": kind(n_repeat(c)),
        "k repeat": kind(c.tile.k // c.warp_tile.k),
        "m waves": kind(c.warps.m),
        "n waves": kind(c.warps.n),
        "row bytes": c.tile.k * size,
        "pad": any(c.pad),
    }


def as_row(c: GemmConfig) -> str:
    usual = c.dtype == (c.dtype.a, c.dtype.a, usual_c_type(c.dtype.a))
    dtype = c.dtype.a if usual else f"{{a: {c.dtype.a}, b: {c.dtype.b}, c: {c.dtype.c}}}"
    return (
        f"{{targets: [{c.target}], dtype: {dtype}, layout: {c.layout}, tile: {c.tile}, warps: {c.warps}, "
        f"warp_tile: {c.warp_tile}, pipeline: {c.pipeline}, scheduler: {c.scheduler}, "
        f"epilogue: {c.epilogue}, pad: {list(c.pad)}, persistent: {c.persistent}}}"
    ).lower()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--count", type=int, default=40)
    parser.add_argument("--accepted", action="store_true")
    parser.add_argument("--ck", type=CkRevision, default=CkRevision.v2025_11)
    args = parser.parse_args()
    rng = random.Random(args.seed)
    edges = covering(draw_accepted(rng, args.ck), traits) if args.accepted else draw_edges(rng, args.ck)
    rows: dict[str, None] = {}
    while len(rows) < args.count:
        rows[as_row(next(edges))] = None
    print(f'tileconf: 1\nop: gemm\nname: edges\nusage: candidates\nck: "{args.ck}"\nrows:')
    for row in rows:
        print(f"  - {row}")


if __name__ == "__main__":
    main()
