"""`tileconf verify` with a stand-in compiler: verdicts, selection and bad calls."""

import json
import shutil
import subprocess
import sys

import pytest
from ck.stub_trees import write_stub

from tileconf import UsageError
from tileconf._verify.toolchain import find_compiler

from support.helpers import ROOT, run_cli
from support.verify_bench import FMHA_ROW, KERNEL, ROW, Bench, variants

ASSERTION = "include/ck_tile/ops/gemm.hpp:65:23: error: static assertion failed: Error! Warps do not cover"
FAILS = {"exit": 1, "says": ASSERTION}
NO_MATRIX = {"edit": [["v_mfma", "v_mov"]]}
TOO_LARGE = ROW | {"tile": "64x128x256", "warps": "2x2x1"}
FOREIGN_WARP_TILE = ROW | {"targets": "gfx1201", "warp_tile": "32x32x8"}
SPILLING = ROW | {"tile": "256x256x32"}
SPILLING_LDS = ["fixed_size: 4096", "fixed_size: 32768"]


@pytest.fixture
def bench(tmp_path):
    return Bench(tmp_path)


def test_json_extends_that_of_check(bench):
    run = bench.verify()
    checked = json.loads(run_cli("check", bench.table, "--format", "json").stdout)
    assert run.exit_code == 0
    assert run.json == {
        "sweeps": [],
        "kernels": [
            checked["kernels"][0]
            | {
                "status": "agree",
                "reason": None,
                "cached": False,
                "error": None,
                "compiled": {
                    "lds_bytes": 4096,
                    "vgprs": 76,
                    "agprs": 0,
                    "sgprs": 32,
                    "vgpr_spills": 0,
                    "sgpr_spills": 0,
                    "scratch_bytes": 0,
                    "occupancy": 4,
                    "matrix_instructions": ["v_mfma_f32_32x32x8_f16"],
                    "has_call": False,
                },
            }
        ],
        "diagnostics": [],
        "ck": {"revision": "2025.11", "known": False},
        "compiler": {"path": str(bench.compiler), "version": "stand-in clang version 1"},
        "summary": {"agree": 1, "disagree": 0, "undecided": 0, "skipped": 0, "no-verdict": 0},
    }


def test_text_sets_the_result_beside_the_prediction(bench):
    rows, marks = variants(2)
    bench.rows([*rows, TOO_LARGE])
    bench.script({marks[1]: FAILS})
    run = bench.verify("--format", "text")
    lines = [" ".join(line.split()) for line in run.stdout.replace(str(bench.table), "t").splitlines()]
    name = "gemm_fp16_rcr_compv3_default_intrawave_True_True_True_False_32x32x32_1x1x1_32x32x16"
    assert lines == [
        "CK 2025.11, stand-in clang version 1",
        "status row target predicted LDS LDS VGPR AGPR SGPR spills occupancy matrix instructions kernel",
        f"agree t:2 gfx942 4096 4096 76 0 32 0 4 v_mfma_f32_32x32x8_f16 {name}",
        f"disagree t:3 gfx942 4096 - - - - - - - {name}",
        "accepted, but fails to compile",
        "ck_tile/ops/gemm.hpp:65: static assertion failed: Error! Warps do not cover",
        "skipped 1 kernel: refused by `check`; --refused compiles it",
        "t:4",
        "3 kernels: 1 agree, 1 disagree, 1 skipped",
    ]
    assert "[2/2]" in run.stderr
    assert "\r" not in run.stderr


def test_fmha_is_judged_by_its_main_kernel_alone(bench):
    bench.rows([FMHA_ROW], op="fmha_bwd")
    (kernel,) = bench.verify().kernels
    assert kernel["status"] == "agree"
    assert [kernel["compiled"][key] for key in ("lds_bytes", "vgprs", "agprs")] == [65536, 256, 132]


CASES = {
    "fails": (ROW, FAILS, "disagree", "fails to compile"),
    "multiplies nothing": (ROW, NO_MATRIX, "disagree", "no matrix instruction"),
    "one variant multiplies nothing": (ROW, {"edit": [["v_mfma", "v_mov", 1]]}, "disagree", "one variant"),
    "other LDS": (ROW, {"edit": [["size: 4096", "size: 4100", 1]]}, "disagree", "4100 bytes of LDS"),
    "one variant needs less LDS": (ROW, {"edit": [["size: 4096", "size: 2048", 1]]}, "agree", None),
    "spills unwarned": (ROW, {"edit": [["vgpr_spill_count: 0", "vgpr_spill_count: 9"]]}, "agree", None),
    "warned in vain": (SPILLING, {"edit": [SPILLING_LDS]}, "disagree", "does not spill"),
    "warned rightly": (
        SPILLING,
        {"edit": [SPILLING_LDS, ["vgpr_spill_count: 0", "vgpr_spill_count: 9"]]},
        "agree",
        None,
    ),
    "refused and fails": (TOO_LARGE, FAILS, "agree", "lds-capacity"),
    "refused but builds": (TOO_LARGE, {}, "disagree", "lds-capacity (compile), but builds"),
    "refused and empty": (FOREIGN_WARP_TILE, NO_MATRIX, "agree", "no matrix instruction"),
    "wrong result builds": (FOREIGN_WARP_TILE, {}, "undecided", "(wrong-result)"),
    "refused and fails outside CK": (
        TOO_LARGE,
        {"exit": 1, "says": "include/tileconf/gemm/bridge.hpp:3:1: error: unknown type name 'X'"},
        "undecided",
        "before CK",
    ),
    "waiver fails": (TOO_LARGE | {"allow": {"lds-capacity": "hope"}}, FAILS, "disagree", "waiving lds-capa"),
    "waiver holds": (
        TOO_LARGE | {"allow": {"lds-capacity": "hope"}},
        {"edit": [["size: 4096", "size: 98304"]]},
        "agree",
        "waiving lds-capacity",
    ),
    "CK lacks it after all": (
        ROW,
        {
            "exit": 1,
            "says": "x.hpp:1:1: error: static assertion failed: tileconf: this Composable Kernel has no X",
        },
        "skipped",
        "has no X",
    ),
    "no main kernel": (ROW, {"edit": [["gemm_kernel", "some_kernel"]]}, "no-verdict", "no main kernel"),
}


@pytest.mark.parametrize(("row", "step", "status", "reason"), CASES.values(), ids=CASES)
def test_status(bench, row, step, status, reason):
    bench.rows([row])
    bench.script({KERNEL: step})
    run = bench.verify("--refused")
    (kernel,) = run.kernels
    assert kernel["status"] == status
    assert reason in kernel["reason"] if reason else kernel["reason"] is None
    assert run.exit_code == {"disagree": 1, "no-verdict": 2}.get(status, 0)


def test_only_refused_kernels_bypass_the_cpp_checks(bench):
    bench.rows([ROW, TOO_LARGE])
    bench.verify("--refused", "--jobs", 1)
    assert ["-DTILECONF_SKIP_VALIDATION" in call["arguments"] for call in bench.compiles()] == [False, True]


@pytest.mark.parametrize(
    ("op", "row", "top", "reason"),
    [
        ("gemm", ROW | {"targets": "gfx1250", "warp_tile": "16x16x32"}, {}, "does not know gfx1250"),
        ("gemm", ROW | {"targets": "gfx1153", "warp_tile": "16x16x16"}, {}, "does not know gfx1153"),
        ("gemm", ROW | {"pipeline": "comp_tdm"}, {}, "has no comp_tdm"),
        ("fmha_bwd", FMHA_ROW | {"targets": "gfx1100"}, {}, "no correct FMHA backward for gfx11"),
        ("gemm", ROW, {"ck": "2026.11"}, "the table is for CK 2026.11"),
    ],
)
def test_what_this_ck_lacks_is_skipped(bench, op, row, top, reason):
    bench.rows([row], op, **top)
    run = bench.verify("--refused")
    assert (run.exit_code, run.statuses, bench.compiles()) == (0, ["skipped"], [])
    assert reason in run.kernels[0]["reason"]


def test_a_target_that_the_compiler_lacks_is_skipped(bench):
    bench.rows([ROW], targets=["gfx942", "gfx90a"])
    bench.script({"gfx90a": {"exit": 1, "says": "clang++: error: unsupported HIP gpu architecture: gfx90a"}})
    run = bench.verify()
    assert {kernel["target"]: (kernel["status"], kernel["reason"]) for kernel in run.kernels} == {
        "gfx942": ("agree", None),
        "gfx90a": ("skipped", "the compiler does not know gfx90a"),
    }


def test_shipped_tables_hold_nothing_refused(bench):
    bench.table = ROOT / "configs"
    bench.script({"--offload-arch": {"exit": 1, "says": "clang++: error: invalid target ID 'gfx'"}})
    run = bench.verify()
    assert (run.exit_code, set(run.statuses)) == (0, {"skipped"})
    assert not [kernel["name"] for kernel in run.kernels if "refused" in kernel["reason"]]


def test_a_part_of_a_tree_is_taken_for_2025_11_and_a_whole_one_is_read(bench):
    assert "does not know the CK headers" in bench.verify().stderr
    bench.ck = write_stub(bench.folder, "2026-09")
    run = bench.verify()
    assert (run.json["ck"], run.statuses) == ({"revision": "2026.11", "known": False}, ["agree"])
    assert "does not know" not in run.stderr


def test_a_sample_is_seeded_and_part_of_a_larger_one(bench):
    bench.rows([*variants(12)[0], *[TOO_LARGE | {"blocks_per_cu": count} for count in range(1, 30)]])

    def drawn(count, seed):
        run = bench.verify("--sample", count, "--seed", seed)
        assert run.statuses == ["agree"] * count
        return {kernel["id"] for kernel in run.kernels}

    first = drawn(3, seed=1)
    assert len(bench.compiles()) == 3
    assert first == drawn(3, seed=1) != drawn(3, seed=2)
    assert first < drawn(5, seed=1)


def test_a_malformed_row_fails_the_run_and_the_rest_is_compiled(bench):
    bench.rows([ROW, ROW | {"tiel": 1}])
    run = bench.verify()
    assert (run.exit_code, run.statuses) == (1, ["agree"])
    assert "tiel" in run.stderr


def test_paths_stay_text(tmp_path):
    bench = Bench(tmp_path / "a b; $(touch x) 'é'")
    assert bench.verify().statuses == ["agree"]
    assert "touch" not in str(bench.compiles()[0]["arguments"])


@pytest.mark.parametrize(
    "step",
    [
        {"exit": 1, "says": "kernel.hip:1:10: fatal error: 'hip/hip_runtime.h' file not found"},
        {"exit": 1, "says": "include/ck_tile/core.hpp:9:1: error: unknown type name '_BitInt'"},
        {"exit": 1, "says": "g++: error: unrecognized command-line option '--cuda-device-only'"},
        {"exit": 0},
    ],
)
def test_a_broken_toolchain_confirms_no_refusal(bench, step):
    bench.rows([TOO_LARGE])
    bench.script({"--offload-arch": step})
    with pytest.raises(UsageError, match="cannot compile a trivial HIP kernel"):
        bench.verify("--refused")
    assert bench.cache_entries() == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--compiler", "no-such-compiler"], "no such program"),
        (["--compiler", "false"], "--version` failed"),
        (["--ck", "2025.11"], "needs a folder"),
        (["--cache", "table.yaml"], "cannot keep a cache"),
        (["--jobs", "0"], "from 1 up"),
        (["--timeout", "nan"], "positive number"),
        (["--seed", "1"], "needs --sample"),
        (["--scheduler", ""], "needs an address"),
    ],
)
def test_bad_calls(bench, arguments, message):
    finished = run_cli(*bench.arguments(*arguments), cwd=bench.folder)
    assert (finished.returncode, finished.stdout) == (2, "")
    assert message in finished.stderr


def test_rocm_is_searched_before_the_path(bench, monkeypatch):
    for name in ("rocm/bin/amdclang++", "path/hipcc"):
        (bench.folder / name).parent.mkdir(parents=True)
        shutil.copy(bench.compiler, bench.folder / name)
    monkeypatch.setattr("tileconf._verify.toolchain._DEFAULT_ROCM", str(bench.folder / "absent"))
    monkeypatch.setenv("ROCM_PATH", str(bench.folder / "rocm"))
    monkeypatch.setenv("PATH", str(bench.folder / "path"))
    assert find_compiler(None) == str(bench.folder / "rocm/bin/amdclang++")
    monkeypatch.delenv("ROCM_PATH")
    assert find_compiler(None) == str(bench.folder / "path/hipcc")
    monkeypatch.setenv("PATH", str(bench.folder))
    with pytest.raises(UsageError, match="found no HIP compiler"):
        find_compiler(None)


def test_a_scheduler_without_dask_names_the_extra(bench, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    monkeypatch.delitem(sys.modules, "tileconf._verify.dask_pool", raising=False)
    with pytest.raises(UsageError, match=r"tileconf\[dask\]"):
        bench.verify("--scheduler", "tcp://127.0.0.1:0")


def test_check_and_build_do_not_import_it(bench):
    program = (
        "import sys; from tileconf._cli.main import main\n"
        "assert main(['check', 'table.yaml']) == main(['build', 'table.yaml', '-o', 'out']) == 0\n"
        "sys.exit('tileconf._verify' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program], cwd=bench.folder, check=False).returncode == 0
