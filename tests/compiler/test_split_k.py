"""`split_k` in a row: one kernel for all splits, and a row takes only what it can run with its own."""

import json
import random

import pytest

import tileconf
from tileconf._base.boxes import Bounds
from tileconf._ck.gemm_problems import GemmProblem
from tileconf._ops.grouped_gemm.shapes import GemmGroupedProblem, group_sizes

from support.helpers import GEMM_ROW, box_holds, check_rows, codes, compile_cxx, write_table
from support.import_bench import cli

UNPADDED = GEMM_ROW | {"pad": False}
ROWS = [UNPADDED | {"split_k": 8}, UNPADDED | {"split_k": 2}, UNPADDED, GEMM_ROW]
WMMA = GEMM_ROW | {"targets": "gfx1201", "warp_tile": "16x16x16", "vector": [1, 1, 2]}


def kernel_files(out):
    return {path.name: path.read_text() for path in (out / "kernels").rglob("*.hip")}


@pytest.mark.parametrize("op", ["gemm", "grouped_gemm"])
def test_a_split_changes_no_kernel(op, tmp_path):
    split = write_table(tmp_path / "split.yaml", op, [GEMM_ROW | {"split_k": 4, "when": {"m": 1}}, GEMM_ROW])
    plain = write_table(tmp_path / "plain.yaml", op, [GEMM_ROW])
    for table in (split, plain):
        tileconf.build(table, tmp_path / table.stem)
    assert kernel_files(tmp_path / "split") == kernel_files(tmp_path / "plain") != {}
    assert cli("list", split).said == cli("list", plain).said
    found = json.loads(cli("diff", plain, split, "--format", "json").said)
    assert found["kernels"] == []
    assert [region["case"] for move in found["moves"] for region in move["regions"]] == [{}]
    assert "split_k: 1 -> 4" in cli("diff", plain, split).said


def test_rows_are_judged_with_their_split(tmp_path):
    def faults(*rows):
        return codes(check_rows(tmp_path, "gemm", rows))

    assert faults(*ROWS) == []
    assert faults(ROWS[1], ROWS[0], GEMM_ROW) == ["shadowed-row"]
    assert faults(ROWS[0], ROWS[0], GEMM_ROW) == ["duplicate-row"]
    assert faults(ROWS[0] | {"when": {"k": 256}}, GEMM_ROW) == ["unreachable-row"]
    assert faults(GEMM_ROW | {"split_k": 4}) == ["hole"]  # In CK 2026.11 each part needs a warp tile of K.
    assert faults(GEMM_ROW | {"split_k": 4, "vector_fallback": True}) == []
    assert faults(GEMM_ROW | {"split_k": 0}) == ["bad-value"]


@pytest.mark.parametrize(
    ("op", "row"),
    [("gemm", GEMM_ROW), ("gemm", UNPADDED), ("grouped_gemm", GEMM_ROW), ("grouped_gemm", WMMA)],
)
def test_reach_holds_only_what_runs_and_is_exact_for_one_size(op, row, tmp_path):
    draw = random.Random(1)
    for parts in (2, 3, 7):
        (kernel,) = check_rows(tmp_path, op, [row | {"split_k": parts}]).kernels
        for config in kernel._revisions:
            for k in [draw.randrange(1, 600) * draw.choice([1, 8, 64]) for _ in range(100)]:
                problem = (
                    GemmProblem(128, 128, k)
                    if op == "gemm"
                    else GemmGroupedProblem(group_sizes([128]), 128, k)
                )
                runs = kernel._op.can_run(config, problem)
                assert box_holds([kernel._op.reach(config, {"k": Bounds(k, k)})[2]], [k]) == runs
                assert runs or not box_holds([kernel._op.reach(config, {})[2]], [k])


def test_a_sweep_drops_the_splits_that_its_kernels_cannot_run(tmp_path):
    sweep = GEMM_ROW | {"split_k": [1, 2, 4], "stream_k": ["none", "linear"]}
    table = write_table(tmp_path / "t.yaml", "gemm", [], sweeps=[sweep], usage="candidates")
    found = sorted((each._config.stream_k, each._config.split_k) for each in tileconf.check(table).kernels)
    assert found == [("linear", 1), ("none", 1), ("none", 2), ("none", 4)]
    assert len([line for line in cli("list", table).said.splitlines() if line.startswith("gemm_")]) == 2


@pytest.mark.parametrize(
    ("flags", "row", "parts"),
    [("--k 1024", 0, 8), ("--k 384", 1, 2), ("--k 64", 2, 1), ("--k 192 --split-k 3", 0, 3)],
)
def test_lookup_gives_the_split_that_launch_uses(flags, row, parts, tmp_path):
    table = write_table(tmp_path / "t.yaml", "gemm", ROWS)
    call = ["lookup", table, *f"--dtype fp16 --layout rcr --m 8 --n 128 {flags}".split()]
    kernel = json.loads(cli(*call, "--format", "json").said)["tables"][0]["kernel"]
    assert (kernel["row"], kernel["split_k"]) == (row, parts)
    assert (f"with split_k {parts}" in cli(*call).said) == (parts > 1)


def test_cpp_reads_the_split(cxx, tmp_path):
    tileconf.build(write_table(tmp_path / "t.yaml", "gemm", ROWS), tmp_path / "out")
    source = """#include <tileconf/tables/gemm.hpp>
    using namespace tileconf::gemm;
    constexpr GemmProblem deep{.m = 8, .n = 128, .k = 1024};
    constexpr GemmConfig row = *select(deep, DataType::FP16, Layout::rcr, GpuTarget::gfx942);
    static_assert(row.split_k == 8 && validate(row) && row.preparation(deep).zero_c);
    static_assert(!canRun(row, {8, 128, 128}) && canRun(row, {.m = 8, .n = 128, .k = 128, .split_k = 2}));"""
    compiled = compile_cxx(cxx, source, "-fsyntax-only", "-I", tmp_path / "out" / "include")
    assert compiled.returncode == 0, compiled.stderr
