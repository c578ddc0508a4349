"""`lookup --problems` gives each row of a file the answer of a single lookup."""

import csv
import io
import json
import random

import pytest

import tileconf

from support.helpers import GEMM_ROW, ROOT, write_table
from support.import_bench import cli

KEY = ("--dtype", "fp16", "--layout", "rcr")
SHAPES = "M,N,K\n16,4096,4096\n512,4096,4096\n512,4097,4096\n"


@pytest.fixture
def table(tmp_path):
    tuned = {"tile": "64x64x64", "split_k": 4, "when": {"m": {"max": 32}, "n": 4096, "k": 4096}}
    return write_table(tmp_path / "t.yaml", "gemm", [GEMM_ROW | tuned, GEMM_ROW | {"pad": True}])


@pytest.fixture
def ask(tmp_path):
    def run(table, text, *flags):
        (tmp_path / "p.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
        outcome = cli("lookup", table, "--problems", tmp_path / "p.csv", *flags)
        return outcome._replace(said=outcome.said.replace(f"{tmp_path}/", ""))

    return run


def answers(outcome):
    return json.loads(outcome.said.splitlines()[-1])["problems"]


def test_text_marks_what_to_tune_next_and_what_no_row_takes(table, ask):
    outcome = ask(table, SHAPES, *KEY)
    tuned, general, none, summary = outcome.said.splitlines()
    assert outcome.code == 1
    assert tuned.startswith("p.csv:2: m=16 n=4096 k=4096: gemm_fp16_rcr_") and "split_k 4 (t.yaml:2)" in tuned
    assert general.endswith("(t.yaml:3); only the general row takes it")
    assert none == "p.csv:4: m=512 n=4097 k=4096: no row takes it"
    assert summary == "3 problems: 1 tuned, 1 left to a general row, 1 with no row"
    assert ask(table, SHAPES.replace("4097", "4104"), *KEY).code == 0


def test_json_and_csv(table, ask):
    found = answers(ask(table, SHAPES, *KEY, "--format", "json"))
    assert [(each["line"], each["status"]) for each in found] == [(2, "tuned"), (3, "general"), (4, "none")]
    assert [each["kernel"] and each["kernel"]["split_k"] for each in found] == [4, 1, None]
    rows = list(csv.DictReader(io.StringIO(ask(table, SHAPES, *KEY, "--format", "csv").said)))
    assert [(row["m"], row["status"], row["split_k"]) for row in rows] == [
        ("16", "tuned", "4"),
        ("512", "general", "1"),
        ("512", "none", ""),
    ]
    assert rows[0]["kernel"] == found[0]["kernel"]["name"]


def test_csv_has_the_same_columns_when_no_row_takes_a_problem(table, ask):
    said = ask(table, "M,N,K\n512,4097,4096\n", *KEY, "--format", "csv").said
    assert said.splitlines()[0] == "line,target,m,n,k,status,kernel,split_k,id,row"


def test_a_files_name_is_no_formula(table, ask, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert ",'=1+1.yaml:2\n" in ask(table.rename("=1+1.yaml"), SHAPES, *KEY, "--format", "csv").said


@pytest.mark.parametrize(
    "saved",
    [
        "Shapes of a model\n\nm; n; k; layer\n16; 4.096; 4 096; qkv\n".encode("utf-16"),
        'K,N,M\r\n"4,096",4096.0,16\r\n',
        "M\tN\tK\tdtype\tlayout\n16\t4096\t4096\ttorch.float16\t\n",
        "m,n,k,dtype_a,layout_a,layout_b,layout_c\n16,4096,4096,fp16,RowMajor,ColumnMajor,RowMajor",
        "gfx,cu_num,M,N,K,kernelId,splitK\ngfx942,304,16,4096,4096,7,0\n",
    ],
    ids=range(5),
)
def test_the_file_is_read_as_import_reads_one(saved, table, ask):
    (found,) = answers(ask(table, saved, *KEY, "--format", "json"))
    assert (found["status"], found["kernel"]["split_k"]) == ("tuned", 4)


def test_columns_hold_over_flags(table, ask):
    text = "m,dtype,gpu\n16,,MI300X\n16,bf16,MI300X\n16,fp16,MI355X\n"
    found = answers(ask(table, text, *KEY, "--n=4096", "--k=4096", "--target=gfx942", "--format=json"))
    assert [(each["target"], each["status"]) for each in found] == [
        ("gfx942", "tuned"),
        ("gfx942", "none"),
        ("gfx950", "none"),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("16,4096,4096\n", "p.csv:1:1: found no header"),
        ("M,N,K\n", "has a header and no problem"),
        ("M,N,K\n16,4096,4096\n16,lots,4096\n", "p.csv:3:1: warning[unreadable]: n is 'lots'"),
        ("M,N,K\n16,4096\n", "p.csv:2:1: warning[unreadable]: the row has 2 cells"),
        ("M,N,K\n16,,4096\n", "p.csv:2:1: gemm also needs --n"),
        ("M,N,K,dtype\n16,16,16,fp16\n16,16,16,fp17\n", "p.csv:3:1: --dtype: unknown dtype 'fp17'"),
    ],
)
def test_a_bad_file_is_located_and_nothing_is_answered(text, message, table, ask):
    outcome = ask(table, text, *KEY)
    assert outcome.code == 2 and message in outcome.said and "gemm_fp16" not in outcome.said


def test_csv_is_only_for_a_file(table):
    assert cli("lookup", table, *KEY, "--m=1", "--n=8", "--k=8", "--format", "csv").code == 2


DRAWS = {
    "gemm_gfx9.yaml": {
        "dtype": ["fp16", "fp8"],
        "layout": ["rcr"],
        "m": [1, 64, 5000],
        "n": [4096, 1000, 7],
        "k": [64, 1000],
    },
    "fmha_bwd_gfx950.yaml": {
        "dtype": ["bf16"],
        "hdim": [64, 80, 128],
        "seqlen_q": [1, 900],
        "seqlen_k": [200, 900],
        "mask": ["true", "false"],
    },
}


@pytest.mark.parametrize("file", DRAWS)
def test_each_answer_is_that_of_a_single_lookup(file, ask):
    draw, path = random.Random(0), ROOT / "configs" / file
    target = ("--target", "gfx950" if "gfx950" in file else "gfx942")
    problems = [{name: draw.choice(values) for name, values in DRAWS[file].items()} for _ in range(8)]
    text = "\n".join(",".join(map(str, row)) for row in (DRAWS[file], *map(dict.values, problems)))
    found = answers(ask(path, text, *target, "--format=json"))
    assert any(each["kernel"] for each in found)
    for problem, each in zip(problems, found, strict=True):
        flags = [f"--{name.replace('_', '-')}={value}" for name, value in problem.items()]
        (single,) = answers_of_tables = json.loads(
            cli("lookup", path, *target, *flags, "--format=json").said
        )["tables"]
        assert each["kernel"] == (single["kernel"] if single["launches"] else None), answers_of_tables


@pytest.mark.parametrize("file", ["gemm_gfx950.yaml", "gemm_unaligned.yaml", "mx_gemm_gfx950.yaml"])
def test_the_quick_yes_never_passes_over_an_obstacle(file):
    draw, sizes = random.Random(0), [0, 1, 8, 100, 128, 256, 1024, 4096, 2**14, 2**16, 2**20, 2**22]
    kernels, sure = list(tileconf.check(ROOT / "configs" / file).kernels), 0
    for kernel in draw.choices(kernels, k=1500):
        asked = {axis: draw.choice(sizes) for axis in "mnk"}
        if kernel._op.surely_runs(kernel._config, asked):
            sure += 1
            assert not kernel._op.lookup.obstacle(kernel._config, asked)
    assert sure > 50


@pytest.mark.parametrize("cell", ["#REF!", "#DIV/0!", "#NAME?", "#N/A", "#WERT!"])
def test_a_spreadsheets_error_in_the_first_cell_is_no_comment(cell, table, ask):
    outcome = ask(table, SHAPES.replace("16,", f"{cell},"), *KEY)
    assert outcome.code == 2 and "p.csv:2:1" in outcome.said
    assert "2 problems" in ask(table, SHAPES.replace("16,", "#16,"), *KEY).said


def test_problems_without_a_count_of_compute_units_are_told_of_the_rows_that_need_one(tmp_path, ask):
    rows = [GEMM_ROW | {"tile": "64x64x64", "when": {"m": 16, "cu_count": count}} for count in (304, 80)]
    table = write_table(tmp_path / "t.yaml", "gemm", [*rows, GEMM_ROW | {"pad": True}])
    said = ask(table, SHAPES, *KEY).said
    assert "0 tuned" in said and said.count("--cu-count 80 or 304") == 1
    said = ask(table, SHAPES, *KEY, "--cu-count", 80).said
    assert "1 tuned" in said and "note" not in said


def test_a_column_that_only_one_pass_has_chooses_that_pass(tmp_path, ask):
    assert cli("init", tmp_path / "both", "--op", "fmha_bwd", "--targets", "gfx942").code == 0
    row = {"dtype": "fp16", "hdim": 64, "bm0": 128, "bn0": 64, "features": {"lse": True}}
    write_table(tmp_path / "both/fmha_fwd.yaml", "fmha_fwd", [row | {"targets": "gfx942"}])
    text = "dtype,hdim,seqlen_q,seqlen_k,lse\nfp16,64,512,512,true\n"
    (answer,) = answers(ask(tmp_path / "both", text, "--format", "json"))
    assert answer["table"] == "fmha_fwd" and "_lse_" in answer["kernel"]["name"]


def test_a_problem_of_a_key_that_the_table_lacks_is_told_its_keys(table, ask):
    assert (
        "no row takes it: gemm has only fp16 rcr"
        in ask(table, SHAPES, "--dtype", "bf16", "--layout", "rcr").said
    )
