"""Puts seeded problems to a dispatcher with the signature of CK's fmha_bwd(), be it upstream's or ours."""

from pathlib import Path
from typing import NamedTuple

from support.dispatch_probe import compile_probe, picker

HERE = Path(__file__).parent
ANSWERS = HERE / "labels" / "upstream_dispatch.json"
PROBLEMS_PER_TARGET = 3000
SEQUENCE_EDGES = (1, 15, 16, 17, 31, 32, 33, 63, 64, 65, 128, 255, 256, 257, 512, 1000)


class Problem(NamedTuple):
    """In the order in which dispatch_probe.hpp reads it. Masks and biases are CK's numbers."""

    dtype: str
    hdim_q: int
    hdim_v: int
    group: int
    mask: int
    window_left: int
    bias: int
    dbias: int
    dropout: int
    store_randval: int
    deterministic: int
    batch: int
    seqlen_q: int
    seqlen_k: int
    max_seqlen_q: int
    max_seqlen_k: int


def problems(case, target):
    pick = picker(f"{case} {target}")

    def hdim():
        return pick(pick(32, 64, 96, 128, 256), pick(64, 128), 8 * pick(*range(1, 17)), pick(*range(1, 265)))

    for _ in range(PROBLEMS_PER_TARGET):
        hdim_q, group, mask, bias = hdim(), pick(0, 0, 1), pick(0, 0, 0, 1, 2, 3), pick(0, 0, 1, 2)
        batch, longest = pick(1, 2, 5), (pick(*SEQUENCE_EDGES), pick(*SEQUENCE_EDGES))
        yield Problem(
            *(pick(*["fp16", "bf16"] * 15, "fp32", "fp8"), hdim_q, pick(hdim_q, hdim_q, hdim()), group),
            *(mask, pick(-1, -1, 20) if mask else -1, bias, pick(0, 1) if bias == 1 else pick(*[0] * 30, 1)),
            *(pick(0, 1), pick(*[0] * 7, 1), pick(0, 0, 1), batch),
            *(length * (batch if group else 1) for length in longest),
            *longest,
        )


def choice(problem, dtype, mask, dropout, group, bias, dbias, deterministic, *tile):
    """A kernel in few words: its tile, pads and mask, and those of its features that were not asked for."""
    stored = problem.dropout + problem.dropout * problem.store_randval
    asked = (problem.dtype, stored, problem.group, problem.bias, problem.dbias, problem.deterministic)
    features = (dtype, *map(int, (dropout, group, bias, dbias, deterministic)))
    words = "d{} pad{},{} trload{} maxq{} bn{}".format(*map(int, tile))
    return f"{words} {mask}" + (f" {features}" if features != asked else "")


def build_probe(compiler, ck, folder, sources, *, before, after, flags=()):
    """One host program holds each source's fmha_bwd(), under its name, so that CK is parsed once."""
    lines = ['#include "fmha_bwd.hpp"', '#include "dispatch_probe.hpp"', before]
    for name, path in sources.items():
        lines += [
            f"template <int = 2> float {name}(fmha_bwd_traits, fmha_bwd_args,",
            "const ck_tile::stream_config&);",
            f"#define fmha_bwd {name}\n#define fmha_bwd_ launch_{name}",
            f'#include "{path}"\n#undef fmha_bwd\n#undef fmha_bwd_',
        ]
    dispatchers = ", ".join(f'{{"{name}", {name}<2>}}' for name in sources)
    lines += [f"const std::map<std::string, Dispatcher> dispatchers{{{dispatchers}}};", after]
    return compile_probe(compiler, ck, folder, lines, ["-I", HERE, *flags])
