"""`tileconf lookup`: its words, and that it picks what the C++ `select` picks."""

import json
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tileconf
from tileconf._compiler.check.dispatch import entries_by_key
from tileconf._ops.registry import find_op
from tileconf._views.lookup import answer, read_problem

from support.helpers import FMHA_ROW, GEMM_ROW, ROOT, run_cli, run_cxx, write_table
from support.import_bench import cli

CONFIGS = ROOT / "configs"
PROBLEM = ["--dtype", "fp16", "--layout", "rcr", "--m", "100", "--n", "4096", "--k", "1000"]
ROWS = [
    GEMM_ROW | {"when": {"m": {"max": 64}}},
    GEMM_ROW | {"tile": "64x64x64", "when": {"cu_count": 304}},
    GEMM_ROW | {"pad": False},
    GEMM_ROW | {"tile": "64x128x64"},
]


@pytest.fixture
def table(tmp_path):
    return write_table(tmp_path / "t.yaml", "gemm", ROWS)


def test_says_why_each_earlier_row_lost(table):
    found = run_cli("lookup", "t.yaml", *PROBLEM, cwd=table.parent)
    kernel = tileconf.check(table).kernels[-1]
    assert (found.returncode, found.stdout.splitlines()) == (
        0,
        [
            f"gemm on gfx942, fp16 rcr: {kernel.name}",
            "  t.yaml:2: lost: `when` asks for m <= 64, not 100",
            "  t.yaml:3: lost: `when` asks for a CU count, and --cu-count gives none",
            "  t.yaml:4: lost: k=1000 is not a multiple of 64 (the tile; K is not padded)",
            f"  t.yaml:5: wins, as {kernel.id}",
        ],
    )


def test_no_row_is_exit_code_1_with_every_reason(table):
    found = run_cli("lookup", table, *PROBLEM[:-1], "1001", "--format", "json")
    (answered,) = json.loads(found.stdout)["tables"]
    assert (found.returncode, answered["kernel"]) == (1, None)
    assert [each["row"] for each in answered["lost"]] == [0, 1, 2, 3]
    assert answered["lost"][-1]["reason"] == "k=1001 is not a multiple of 8 (the vector width)"


@pytest.mark.parametrize(
    ("arguments", "exit_code", "message"),
    [
        (PROBLEM[:-2], 2, "gemm also needs --k"),
        ([*PROBLEM, "--hdim", "64"], 2, "gemm takes no --hdim"),
        ([*PROBLEM[:-1], "1e3"], 2, "--k: expected a whole number, found '1e3'"),
        ([*PROBLEM, "--target", "gfx9"], 2, "--target must name one GPU"),
        ([*PROBLEM, "--table", "gem"], 2, "did you mean 'gemm'?"),
        ([*PROBLEM, "--target", "gfx950"], 1, "it has no row for that GPU"),
        ([*PROBLEM, "--dtype", "fp8,bf8"], 1, "no row has this key; it has fp16 rcr"),
    ],
)
def test_what_cannot_be_answered(table, arguments, exit_code, message):
    found = run_cli("lookup", table, *arguments)
    assert found.returncode == exit_code
    assert message in found.stdout + found.stderr


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--dtype fp4 --layout rcr --m 1 --n 32", "mx_gemm also needs --k"),
        ("--dtype fp16 --hdim 64 --seqlen-q 1", "fmha_bwd also needs --seqlen-k"),
        ("--dtype fp16 --layout rcr --m x", "--m: expected a whole number, found 'x'"),
        ("--table grouped_gemm " + " ".join(PROBLEM), "grouped_gemm takes no --m; it needs --group-m"),
        (
            "--dtype bf16 --layout rcr --n 8 --k 8",
            "gemm also needs --m; or grouped_gemm also needs --group-m; or mx_gemm also needs --m",
        ),
    ],
)
def test_among_several_ops_the_refusal_is_that_of_the_one_meant(flags, message):
    assert cli("lookup", CONFIGS, "--target", "gfx950", *flags.split()).said == f"{message}\n"


def test_losers_that_share_a_line_are_named(tmp_path):
    table = write_table(tmp_path / "t.yaml", "gemm", [GEMM_ROW | {"vector_fallback": True}])
    call = ("lookup", table, *PROBLEM[:-1], "1001")
    _, written, *fallbacks, _ = cli(*call).said.splitlines()
    lost = json.loads(cli(*call, "--format", "json").said)["tables"][0]["lost"]
    assert written.endswith("(the vector width)") and len(fallbacks) > 1
    assert [line.split()[-1] for line in fallbacks] == [f"[{each['name']}]" for each in lost[1:]]


@pytest.mark.parametrize(
    ("sizes", "ending"),
    [
        ("192 448 393216", "_tdm_intrawave_False_False_False_False_128x128x64_2x2x1_16x16x32_streamk_tree"),
        ("118 102 368640", "_tdm_intrawave_False_False_False_False_128x128x64_2x2x1_16x16x32_streamk_tree"),
        ("192 448 65536", "_tdm_intrawave_False_False_False_False_128x128x64_2x2x1_16x16x32_streamk_tree"),
        ("118 128 65537", "_cshuffle_intrawave_False_False_False_False_128x128x64_2x2x1_16x16x32_streamk"),
    ],
)
def test_a_c_tail_goes_to_the_tdm_epilogue(sizes, ending):
    (shipped,) = tileconf.check(CONFIGS / "gemm_stream_k.yaml")._tables
    asked = read_problem(
        find_op("gemm"), {"dtype": "bf16", "layout": "crr", **dict(zip("mnk", sizes.split(), strict=True))}
    )
    assert answer(shipped, "gfx1250", asked).winner.name.endswith(ending)


# Random tables against C++.

SIZES = [
    0,
    1,
    7,
    8,
    16,
    17,
    32,
    40,
    64,
    64,
    96,
    100,
    128,
    128,
    256,
    257,
    1000,
    1001,
    1024,
    4096,
    65536,
    2**31,
]
TDM = {"targets": "gfx1250", "warp_tile": "16x16x32", "pad": False, "pipeline": "comp_tdm_pc"}
GEMM_KINDS = [
    *(
        {"pad": pad, "tile": tile}
        for pad in (False, True, [True, False, True])
        for tile in ("64x64x32", "128x64x64")
    ),
    {"vector": [2, 2, 4]},
    {"epilogue": "default", "pad": False, "vector_fallback": True},
    {"stream_k": "atomic"},
    {"stream_k": "tree", "pad": False},
    TDM,
    TDM | {"epilogue": "tdm", "stream_k": "linear"},
]
FMHA_KINDS = [
    {"hdim": 32, "bk4": 64},
    {},
    {"trload": True},
    {"bn0": 16, "bk4": 16, "trload": True, "max_seq_q": 32},
    {"hdim": 128, "bm0": 16},
]
PROGRAM = """
#include <cstdio>
#include <tileconf/tables/gemm.hpp>
#include <tileconf/tables/fmha_bwd.hpp>
using namespace tileconf;
int main() {
    for (long long v[12]; std::scanf("%lld", v) == 1;) {
        for (int i = 1; i < 12; ++i) if (std::scanf("%lld", v + i) != 1) return 1;
        const auto target = v[1] ? GpuTarget::gfx1250 : GpuTarget::gfx950;
        const auto dtype = v[2] ? DataType::BF16 : DataType::FP16;
        const auto place = [](const auto* row, auto rows) {
            std::printf("%td\\n", row ? row - rows.data() : -1);
        };
        if (v[0]) {
            const auto layout = v[3] ? Layout::crr : Layout::rcr;
            place(gemm::select({v[4], v[5], v[6], v[7], v[8], v[9], v[10], v[11]}, dtype, layout, target),
                  gemm::candidates(target));
        } else {
            const auto mask = v[3] ? FmhaMaskType::GENERIC : FmhaMaskType::NO_MASK;
            place(fmha_bwd::select({v[4], v[5], v[6], v[7], v[8], mask}, dtype, target),
                  fmha_bwd::candidates(target));
        }
    }
}
"""


def random_table(path, op, kinds, conditions, draw, **top):
    """Rows are drawn, and those that can never win are taken out."""

    def bounds():
        low, high = sorted(draw.sample(SIZES[1:], 2))
        return draw.choice([{"min": low}, {"max": high}, {"min": low, "max": high}])

    rows = [
        draw.choice(kinds)
        | {"when": {name: bounds() for name in draw.sample(conditions, draw.choice([1, 2, 2]))}}
        for _ in range(60)
    ]
    rows[:0] = [kind | {"when": {"m": {"min": 64}}} for kind in kinds if "vector_fallback" in kind]
    while not (report := tileconf.check(write_table(path, op, rows, **top))).ok:
        refused = {each.row for each in report.diagnostics if each.severity == "error"}
        rows = [row for number, row in enumerate(rows) if number not in refused]
    return report._tables[0]


def draw_question(draw):
    """As the program reads it, and as flags."""
    is_gemm, on_gfx1250, is_bf16, either = (draw.random() < share for share in (0.7, 0.3, 0.5, 0.5))
    flags = {"dtype": "bf16" if is_bf16 else "fp16"}
    if is_gemm:
        numbers = dict(zip("mnk", draw.choices(SIZES, k=3), strict=True))
        numbers |= {f"stride_{name}": draw.choice([0] * 8 + [4096, 4097]) for name in "abc"}
        numbers |= {"split_k": draw.choice([1] * 6 + [0, 2, 8]), "cu_count": draw.choice(SIZES)}
        flags["layout"] = "crr" if either else "rcr"
    else:
        numbers = dict(zip(("hdim_q", "hdim_v"), draw.choices(SIZES[:16], k=2), strict=True))
        numbers |= dict(zip(("seqlen_q", "seqlen_k", "grid"), draw.choices(SIZES, k=3), strict=True))
        flags["mask"] = "causal" if either else "none"
    line = [is_gemm, on_gfx1250, is_bf16, either, *numbers.values(), 0, 0, 0][:12]
    flags |= {name: str(value) for name, value in numbers.items()}
    return " ".join(str(int(value)) for value in line), is_gemm, "gfx1250" if on_gfx1250 else "gfx950", flags


def test_lookup_picks_what_select_picks(tmp_path):
    draw = random.Random(5)
    dtypes = {"dtype": ["fp16", "bf16"]}
    gemm_defaults = GEMM_ROW | dtypes | {"layout": ["rcr", "crr"]}
    tables = [
        random_table(
            tmp_path / "in" / f"{op}.yaml", op, kinds, conditions, draw, targets="gfx950", defaults=defaults
        )
        for op, kinds, conditions, defaults in (
            ("fmha_bwd", FMHA_KINDS, ["seqlen_q", "seqlen_k", "grid"], FMHA_ROW | dtypes),
            ("gemm", GEMM_KINDS, ["m", "n", "k", "cu_count"], gemm_defaults),
        )
    ]
    tileconf.build(tmp_path / "in", tmp_path / "out")
    questions = []

    @settings(max_examples=30)
    @given(st.randoms(use_true_random=True))
    def collect(generator):
        questions.extend(draw_question(generator) for _ in range(100))

    collect()
    stdin = "\n".join(line for line, *_ in questions)
    places = run_cxx("g++", PROGRAM, tmp_path, "-I", tmp_path / "out" / "include", stdin=stdin).split()

    def in_header_order(table, target):
        keys = entries_by_key(kernel for kernel in table.kernels if kernel.target == target)
        return [entry for key in sorted(keys) for entry in keys[key]]

    listed = {
        (table, target): in_header_order(table, target)
        for table in tables
        for target in ("gfx950", "gfx1250")
    }
    winners = set()
    for (_, is_gemm, target, flags), place in zip(questions, map(int, places), strict=True):
        table = tables[is_gemm]
        winner = answer(table, target, read_problem(table.op, flags)).winner
        assert winner is (listed[table, target][place] if place >= 0 else None), flags
        winners.add(winner)
    assert len(winners) >= 50 and any(each and each._is_fallback for each in winners)
