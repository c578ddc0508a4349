"""`verify --run` without a compiler: its problems, its verdicts, and what it makes of IR."""

import subprocess
import sys

import pytest

import tileconf
from tileconf._ck.hardware import HARDWARE, GpuTarget
from tileconf._ck.revisions import CkRevision
from tileconf._ops.proof import extent
from tileconf._verify.bundles import bundle
from tileconf._verify.comparison import Result, Status
from tileconf._verify.emulator.intrinsics import Family, Format, Model, model_of
from tileconf._verify.emulator.jobs import problems_for, run_job
from tileconf._verify.emulator.records import OutOfTime, read_report
from tileconf._verify.emulator.verdicts import with_run
from tileconf._verify.formats import json_fields
from tileconf._verify.job import NoVerdict
from tileconf._verify.process import Finished
from tileconf._verify.runner import Answer
from tileconf._verify.selection import reason_to_skip

from support.helpers import FMHA_ROW, GEMM_ROW, ROOT, check_rows

RIGHT = {"ending": "right", "kernels": {"gemm_kernel<0>": True, "gemm_kernel<1>": False, "other": False}}
WRONG = RIGHT | {
    "ending": "wrong",
    "problem": 0,
    "wrong": [{"tensor": "C", "count": 3, "of": 64, "first": [1, 2], "found": "nan", "expected": 7.0}],
}
NO_MODEL = {"ending": "no-model", "message": "llvm.amdgcn.ds.swizzle"}
K_WAVES = {"warps": "2x1x2"}
TOO_MUCH_LDS = {"tile": "256x256x128"}


def kernel_of(folder, op, row):
    (kernel,) = check_rows(folder, op, [row], ck="2025.11", usage="candidates").kernels
    return kernel


def entry(folder, outcome, changes=None, compiled=Status.UNDECIDED):
    kernel = kernel_of(folder, "gemm", GEMM_ROW | (changes or {}))
    return json_fields(with_run(Result(kernel, compiled), [{"m": 8, "n": 8, "k": 4}], Answer(outcome, False)))


@pytest.mark.parametrize(
    ("changes", "compiled", "outcome", "status"),
    [
        ({}, "agree", RIGHT, "agree"),
        ({}, "agree", WRONG, "disagree"),
        ({}, "agree", NO_MODEL, "skipped"),
        ({}, "agree", OutOfTime("too long"), "no-verdict"),
        ({}, "agree", NoVerdict("killed"), "no-verdict"),
        ({}, "disagree", RIGHT, "disagree"),
        ({}, "disagree", NO_MODEL, "disagree"),
        (K_WAVES, "undecided", WRONG, "agree"),
        (K_WAVES, "undecided", RIGHT, "disagree"),
        (K_WAVES | {"allow": {"k-waves": "M is one tile"}}, "agree", WRONG, "disagree"),
        (TOO_MUCH_LDS, "undecided", RIGHT, "undecided"),
    ],
)
def test_a_kernels_status(changes, compiled, outcome, status, tmp_path):
    assert entry(tmp_path, outcome, changes, Status(compiled))["status"] == status


def test_what_a_run_says(tmp_path):
    assert entry(tmp_path, RIGHT)["run"]["reason"] == "right on 1 problem, in 1 of 2 variants"
    assert entry(tmp_path, WRONG)["run"]["reason"] == (
        "wrong for m=8 n=8 k=4: 3 of 64 elements of C; "
        "the first, in row 1 and column 2, is nan and should be 7"
    )
    assert entry(tmp_path, NO_MODEL)["reason"] == "--run has no model of llvm.amdgcn.ds.swizzle"
    assert entry(tmp_path, OutOfTime("too long"))["run"]["outcome"] == "time-out"


def test_an_extent_is_ragged_whenever_its_step_allows():
    for tile in (4, 16, 24, 96):
        for step in (1, 2, 8, 16, 96):
            size = extent(2, tile, step)
            assert size % step == 0 and size > tile
            assert (size < 2 * tile) == any(each % step == 0 for each in range(tile + 1, 2 * tile))
            assert extent(2, tile, step, ragged=False) >= 2 * tile


def test_gemm_problems_have_each_count_of_k_tiles_ragged_edges_and_splits(tmp_path):
    padded = problems_for(kernel_of(tmp_path, "gemm", GEMM_ROW | {"pipeline": "compv4"}))
    assert {-(-each["k"] // 64) for each in padded if "split_k" not in each} == {1, 2, 3, 4, 5, 6}
    assert {each["k"] // 128 for each in padded if each.get("split_k") == 2} == {1, 2, 3, 4, 5}
    assert any(each["m"] % 128 and each["n"] % 128 and each["k"] % 64 and each["m"] > 128 for each in padded)
    unpadded = problems_for(kernel_of(tmp_path, "gemm", GEMM_ROW | {"pad": False}))
    assert all(each["n"] % 128 == 0 and each["k"] % 64 == 0 for each in unpadded)


def test_a_kernel_with_a_mask_runs_with_and_without_it(tmp_path):
    problems = problems_for(kernel_of(tmp_path, "fmha_bwd", FMHA_ROW | {"features": {"mask": "causal"}}))
    masks = {next((name for name in each if name.startswith("causal")), None) for each in problems}
    assert masks == {None, "causal_top_left", "causal_bottom_right"}


def test_every_shipped_kernel_has_problems():
    kernels = tileconf.check(ROOT / "configs", ck="2025.11").kernels
    runnable = [each for each in kernels if each.legal]
    assert runnable and min(len(problems_for(each)) for each in runnable) >= 3


@pytest.mark.parametrize(("target", "is_run"), [("gfx1100", True), ("gfx1153", False)])
def test_what_this_ck_builds_wrongly_is_run_on_request(target, is_run, tmp_path):
    kernel = kernel_of(tmp_path, "fmha_bwd", FMHA_ROW | {"targets": target})
    assert reason_to_skip(kernel, CkRevision.v2025_11, refused_too=False, running=True)
    assert (reason_to_skip(kernel, CkRevision.v2025_11, refused_too=True, running=True) is None) == is_run


def test_a_program_that_never_started_its_kernel_has_not_passed(tmp_path):
    (tmp_path / "report.txt").write_text("problem\t0\nstarted\tanother\nright\n")
    assert isinstance(read_report(tmp_path, Finished(0, ""), ["own"]), NoVerdict)
    assert read_report(tmp_path, Finished(0, ""), ["another"])["ending"] == "right"


def test_a_jobs_digest_has_its_problems_but_not_its_folders(tmp_path):
    kernel = kernel_of(tmp_path, "gemm", GEMM_ROW)
    job = run_job(kernel, problems_for(kernel))
    assert (
        job.digest()
        == job._replace(recipe=job.recipe._replace(cache_folder="elsewhere", precompile=True)).digest()
    )
    assert job.digest() not in (job._replace(problems=job.problems[1:]).digest(), job.recipe.kernel.digest())


def test_bundles_hold_like_kernels_of_one_target_and_each_job_once(tmp_path):
    rows = [
        GEMM_ROW | {"targets": ["gfx942", "gfx950"], "layout": layout, "tile": tile}
        for layout in ("rcr", "rrr", "crr")
        for tile in ("64x64x64", "128x128x64")
    ]
    kernels = {each.id: each for each in check_rows(tmp_path, "gemm", rows, usage="candidates").kernels}
    bundles = list(bundle({key: run_job(kernel, []) for key, kernel in kernels.items()}, 2))
    assert sorted(key for each in bundles for key in each.jobs) == sorted(kernels)
    for each in bundles:
        assert len(each.jobs) == 2
        assert len({(kernels[key].target, kernels[key]._config.layout) for key in each.jobs}) == 1


@pytest.mark.parametrize(
    ("target", "name", "result", "model"),
    [
        ("gfx942", "mfma.f32.4x4x4f16", "<4 x float>", (Family.mfma, 4, 4, 16, Format.f16, Format.f16)),
        (
            "gfx942",
            "mfma.f32.32x32x16.fp8.bf8",
            "<16 x float>",
            (0, 32, 16, 1, Format.fp8_fnuz, Format.bf8_fnuz),
        ),
        (
            "gfx950",
            "mfma.f32.32x32x16.fp8.bf8",
            "<16 x float>",
            (0, 32, 16, 1, Format.fp8_ocp, Format.bf8_ocp),
        ),
        ("gfx942", "mfma.f32.16x16x8.xf32", "<4 x float>", None),
        ("gfx1201", "wmma.f16.16x16x16.f16.v8f16.v8f16", "<8 x half>", None),
        ("gfx1250", "wmma.f32.16x16x32.f16.v8f32.v16f16", "<8 x float>", None),
    ],
)
def test_a_matrix_instruction_is_read_from_its_name(target, name, result, model):
    found = model_of(f"llvm.amdgcn.{name}", result, [], HARDWARE[GpuTarget(target)])
    assert found == (model and Model("mfma", (*model, Format.f32)))


def test_check_and_build_import_nothing_of_it(tmp_path):
    script = f"""
import sys
from tileconf._cli.main import main
assert main(["check", "configs"]) == main(["build", "configs", "-o", {str(tmp_path / "gen")!r}]) == 0
import tileconf._cli.verify
assert not [name for name in sys.modules if name.startswith("tileconf._verify.emulator")]
"""
    subprocess.run([sys.executable, "-c", script], cwd=ROOT, check=True, stdout=subprocess.DEVNULL)
