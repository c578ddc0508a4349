"""`tileconf lookup`: its words and exit codes."""

import json

import pytest

import tileconf
from tileconf._ops.registry import find_op
from tileconf._views.lookup import answer, read_problem

from support.helpers import GEMM_ROW, ROOT, run_cli, write_table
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


def test_a_table_is_asked_for_where_there_is_none(tmp_path):
    (tmp_path / "other.yaml").write_text("a: 1")
    outcome = cli("lookup", tmp_path, "--only-tables", "--table", "gemm", "--target", "gfx942", *PROBLEM)
    assert outcome.code == 2 and "there is no table to look in" in outcome.said


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--dtype fp4 --layout rcr --m 1 --n 32", "mx_gemm also needs --k"),
        (
            "--dtype fp16 --hdim 64 --seqlen-q 1",
            "fmha_bwd also needs --seqlen-k; or fmha_fwd also needs --seqlen-k",
        ),
        ("--dtype fp16 --layout rcr --m x", "--m: expected a whole number, found 'x'"),
        ("--table grouped_gemm " + " ".join(PROBLEM), "grouped_gemm takes no --m; it needs --group-m"),
        (
            "--dtype bf16 --layout rcr --n 8 --k 8",
            "gemm also needs --m; or grouped_gemm also needs --group-m; or mx_gemm also needs --m; "
            "or quant_gemm also needs --m",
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


@pytest.mark.parametrize("switch", ["--mask", "--dropout"])
def test_a_flag_that_takes_true_may_stand_alone(switch):
    table = ROOT / "tileconf/_ops/fmha_fwd/presets/pytorch.yaml"
    problem = ("--target", "gfx1201", "--dtype", "bf16", "--hdim", 64, "--seqlen-q", 8, "--seqlen-k", 8)
    alone = cli("lookup", table, *problem, switch, "--lse")
    assert alone == cli("lookup", table, *problem, switch, "true", "--lse")
    assert alone.code == 0 and f"_{switch[2:]}_" in alone.said
