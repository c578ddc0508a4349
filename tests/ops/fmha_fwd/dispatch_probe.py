"""Puts seeded problems to a dispatcher with the signature of CK's fmha_fwd(), be it upstream's or ours."""

from pathlib import Path
from typing import NamedTuple

from tileconf._ops.fmha_fwd import pads
from tileconf._ops.fmha_fwd.config import FmhaFwdPipeline

from support.dispatch_probe import compile_probe, picker

HERE = Path(__file__).parent
ANSWERS = HERE / "labels" / "upstream_dispatch.json"
PROBLEMS_PER_TARGET = 3000
SEQUENCE_EDGES = (1, 15, 16, 17, 32, 33, 64, 65, 128, 129, 256, 384, 1000)


class Problem(NamedTuple):
    """In the order in which dispatch_probe.hpp reads it. Masks and biases are CK's numbers."""

    dtype: str
    hdim_q: int
    hdim_v: int
    group: int
    mask: int
    bias: int
    logits: int
    lse: int
    dropout: int
    key_lengths: int
    v_is_row_major: int
    compute_units: int
    batch: int
    heads: int
    seqlen_q: int
    seqlen_k: int
    max_seqlen_q: int


def problems(case, target):
    pick = picker(f"{case} {target}")

    def rarely(odds):
        return pick(*[0] * odds, 1)

    def hdim():
        usual = pick(32, 64, 96, 128, 160, 192, 256)
        return pick(usual, usual, pick(64, 128), pick(64, 128), 4 * pick(*range(1, 41)), pick(*range(1, 265)))

    for _ in range(PROBLEMS_PER_TARGET):
        hdim_q, group, batch, longest = hdim(), rarely(2), pick(1, 2, 4), pick(*SEQUENCE_EDGES)
        yield Problem(
            *(pick(*["fp16", "bf16"] * 15, "fp32", "fp8"), hdim_q, pick(hdim_q, hdim_q, 128, hdim()), group),
            *(pick(0, 0, 0, 1, 2, 3), pick(0, 0, 0, 0, 1, 2), rarely(5), rarely(1), rarely(3)),
            *(rarely(7) * (not case.startswith("older")), 1 - rarely(40), pick(80, 104, 304), batch),
            *(
                pick(1, 8, 16, 21, 32, 61, 64),
                longest * (batch if group else 1),
                pick(0, *SEQUENCE_EDGES),
                longest,
            ),
        )


def choice(problem, *numbers):
    """A kernel in few words: its tile and pads, and its features if they are not those asked for."""
    numbers = tuple(map(int, numbers))
    features, pipeline, padded, (hdim, *tile) = numbers[:7], numbers[7], numbers[8:12], numbers[12:]
    p = problem
    asked = (p.dtype == "bf16", p.group, p.mask != 0, p.bias, p.logits, p.lse, p.dropout)
    words = f"d{hdim} b{'x'.join(map(str, tile))} {list(FmhaFwdPipeline)[pipeline]} {pads.in_name(padded)}"
    return words + (f" {features}" if features != asked else "")


def build_probe(compiler, ck, folder, sources, *, before, after, flags=()):
    """One host program holds each source's fmha_fwd(), under its name, so that CK is parsed once."""
    lines = [
        '#include "fmha_fwd.hpp"',
        '#include "dispatch_probe.hpp"',
        before,
        "#define fmha_fwd_ print_branch",
    ]
    for name, path in sources.items():
        renamed = {each: f"{each}_{name}" for each in ("fmha_fwd", "get_num_cus", "get_num_thread_blocks")}
        lines += [*(f"#define {old} {new}" for old, new in renamed.items()), f'#include "{path}"']
        lines += (f"#undef {old}" for old in renamed)
    dispatchers = ", ".join(f'{{"{name}", fmha_fwd_{name}}}' for name in sources)
    lines += [f"const std::map<std::string, Dispatcher> dispatchers{{{dispatchers}}};", after]
    return compile_probe(compiler, ck, folder, lines, ["-I", HERE, *flags])
