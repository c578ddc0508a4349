"""No column of a benchmark's results makes a wrong winner in silence."""

import json

import pytest

from support.import_bench import GFX942, gemm_name, run_import

FAST, SLOW = gemm_name("64x64x64"), gemm_name()


def two_runs(column, fast, slow):
    return f"kernel,M,N,K,tflops,{column}\n{FAST},512,512,512,90,{fast}\n{SLOW},512,512,512,20,{slow}\n"


def winners(outcome):
    """The target, name and bounds of each row but the general ones."""
    return [
        (k.target, k.name, {name: low for name, (low, _) in k._when.items()})
        for k in outcome.kernels
        if k._when
    ]


def winner(outcome):
    ((_, name, _),) = winners(outcome)
    return name


FAILURES = [
    *[("passed", "False", "True"), ("Passed?", "no", "yes"), ("is_correct", 0, 1), ("verified", "", "True")],
    *[("status", "incorrect", "ok"), ("status", "wobbly", "OK"), ("Status", "not ok", "ok")],
    *[("result", "FAIL", "PASS"), ("col7", "ko", "Success"), ("x", "\u2717", "\u2713")],
    *[("check", "passed with errors", "passed"), ("notes", "failed verification", "warm cache")],
    *[("failed", "True", "False"), ("hasError", 1, 0), ("timed_out", "yes", "no"), ("invalid", 1, "")],
    *[("error", "hipErrorLaunchFailure", ""), ("errRatio", 0.98, 0.01), ("err_ratio", "nan", 0)],
    *[("errors", 3, 0), ("mismatches", 12, 0), ("exit_code", -11, 0), ("max_rel", 0.7, 0.001)],
    *[("error (%)", 40, 2), ("err", "12%", "1%"), ("ok,verified", "False,True", "True,True")],
    *[("x", "hipErrorOutOfMemory", "hipSuccess"), ("x", "rejected", "accepted"), ("x", "TEST_FAILED", "")],
    *[("pass/fail", "F", "P"), ("Pass/Fail", 0, 1)],
    ("verified,verified", "False,True", "True,True"),
]


@pytest.mark.parametrize(("column", "fast", "slow"), FAILURES)
def test_a_failed_run_does_not_win(column, fast, slow, tmp_path):
    outcome = run_import(tmp_path, two_runs(column, fast, slow), *GFX942)
    assert "in:2:1: warning[failed-run]" in outcome.said
    assert winner(outcome) == SLOW


@pytest.mark.parametrize(
    ("column", "fast", "slow"),
    [
        *[("status", "PASSED", "passed (retry)"), ("error", "", "None"), ("errRatio", 0.05, 0)],
        *[
            ("verified", "", ""),
            ("max_rel,verified", "0.2,True", "0,True"),
            ("notes", "no errors", "no errors"),
        ],
        *[("error_tolerance", 0.1, 0.1), ("timeout", 60, 60), ("device", 0, 1), ("problem_idx", 0, 1)],
        *[("gpu", "GPU-0", "GPU-1"), ("trans_b", "T", "N"), ("result", 0.25, 0.26)],
        ("log", "/runs/failed/1.txt", "/runs/failed/2.txt"),
    ],
)
def test_a_run_that_passed_wins(column, fast, slow, tmp_path):
    assert winner(run_import(tmp_path, two_runs(column, fast, slow), *GFX942, "--strict")) == FAST


@pytest.mark.parametrize(
    ("column", "fast", "slow"), [("golden", "False", "True"), ("status", 1, 0), ("result", 0, 1)]
)
def test_a_column_that_could_mean_either_stops_the_import(column, fast, slow, tmp_path):
    text = two_runs(column, fast, slow)
    outcome = run_import(tmp_path, text, *GFX942)
    assert outcome.code == 1
    assert f"in:2:1: error[unreadable]: the column '{column}' may say which runs passed" in outcome.said
    assert winner(run_import(tmp_path, text, *GFX942, "--ignore-columns", column.upper())) == FAST


def test_other_columns_are_named(tmp_path):
    outcome = run_import(tmp_path, two_runs("owner,GB/s", "me,5", "you,6"), *GFX942, "--strict")
    assert "in:2:1: note[ignored-columns]: ignored 'owner' and 'GB/s'" in outcome.said


@pytest.mark.parametrize(
    "said",
    [
        {"passed": False},
        {"verification": {"result": "MISMATCH"}},
        {"error": "no device"},
        {"checks": ["fail"]},
    ],
)
def test_a_failure_in_json(said, tmp_path):
    shape = {"m": 512, "n": 512, "k": 512}
    runs = [{"name": FAST, **shape, "tflops": 90, **said}, {"name": SLOW, **shape, "tflops": 20}]
    text = json.dumps({"failed": 1, "summary": {"errors": 1}, "results": runs})
    assert winner(run_import(tmp_path, text, *GFX942)) == SLOW


def test_a_log_says_after_the_timing_that_the_run_failed(tmp_path):
    shape = {"m": 512, "n": 512, "k": 512}
    log = "".join(
        f"{json.dumps({'name': name, 'problem': shape, 'perf_result': {'tflops': tflops}})}\n"
        f"For {name} Relative error threshold is 0.001\nThe verification result is:{verdict}\n"
        for name, tflops, verdict in ((FAST, 90, "fail"), (SLOW, 20, "correct"))
    )
    for text in (log, f"starting\n{log}"):
        assert winner(run_import(tmp_path, text, *GFX942)) == SLOW


@pytest.mark.parametrize("cell", ["{} (FAILED)", "{} -split_k=8", "build-gfx950/bin/{}"])
def test_the_text_beside_a_timed_kernel_counts(cell, tmp_path):
    outcome = run_import(tmp_path, two_runs("x", 1, 1).replace(FAST, cell.format(FAST)), *GFX942)
    assert [name for target, name, _ in winners(outcome) if target == "gfx942"] == [SLOW]


def test_a_title_that_names_another_gpu_is_reported(tmp_path):
    text = "# GPU: AMD Instinct MI355X\n" + two_runs("x", 1, 1)
    assert "in:1:1: warning[conflict]: this line names gfx950" in run_import(tmp_path, text, *GFX942).said
    assert run_import(tmp_path, text, "--targets", "gfx950", "--strict").code == 0


def test_a_failed_kernel_stays_out_of_a_pool_and_of_the_general_row(tmp_path):
    outcome = run_import(tmp_path, f"kernel,status\n{FAST},failed\n{SLOW},ok", *GFX942)
    assert outcome.names == {SLOW}
    text = two_runs("ok", 1, 1) + f"{FAST},1024,512,512,90,0\n"
    assert run_import(tmp_path, text, *GFX942).table["rows"][-1]["tile"] == "128x128x64"


SHAPE = {"m": 512, "n": 512, "k": 512}


@pytest.mark.parametrize(
    ("column", "fast", "slow"),
    [
        ("device_name", "AMD Instinct MI355X", "AMD Instinct MI300X"),
        ("card", "mi350x", "MI325X"),
        ("host", "gfx950:xnack-", "gfx942"),
        ("host", "node-mi355x-3", "node-mi300x-1"),
        ("gfx", 950, 942),
        ("gfx,GPU", "gfx950,", ",MI300X"),
    ],
)
def test_runs_are_kept_apart_by_target(column, fast, slow, tmp_path):
    outcome = run_import(tmp_path, two_runs(column, fast, slow), *GFX942)
    assert sorted(winners(outcome)) == [("gfx942", SLOW, SHAPE), ("gfx950", FAST, SHAPE)]


def test_the_gpu_of_a_json_files_header_holds(tmp_path):
    run = {"name": FAST, **SHAPE, "tflops": 90}
    text = json.dumps({"device": {"name": "AMD Instinct MI355X"}, "results": [run]})
    assert winners(run_import(tmp_path, text, *GFX942)) == [("gfx950", FAST, SHAPE)]


def test_products_of_one_target_are_kept_apart_by_their_compute_units(tmp_path):
    assert winners(run_import(tmp_path, two_runs("gpu", "MI300X", "MI308X"), "--strict")) == [
        ("gfx942", SLOW, SHAPE | {"cu_count": 80}),
        ("gfx942", FAST, SHAPE | {"cu_count": 304}),
    ]


@pytest.mark.parametrize(
    ("column", "fast", "slow", "warning"),
    [
        ("gpu", "NVIDIA H100", "MI300X", "unreadable]: the GPU in 'gpu' is 'NVIDIA H100'"),
        ("where", "AMD Radeon Graphics", "MI300X", "unreadable]: the GPU in 'where'"),
        ("gfx", "", "gfx942", "unreadable]: the GPU in 'gfx' is empty"),
        ("gfx,gpu", "gfx942,MI355X", "gfx942,MI300X", "conflict]: the row names two GPUs"),
        ("gpu", "MI300X", "MI325X", "other-launch]: timed on MI300X, which `when` cannot tell from MI325X"),
        ("dtype", "bf16", "torch.float16", "conflict]: dtype is 'bf16', but the name says fp16"),
        ("Data Type", "fp16_fp8", "half", "conflict]: dtype is 'fp16_fp8'"),
        ("b_dtype", "fp8", "fp16", "conflict]: dtype_b is 'fp8'"),
        ("dtype,precision", "fp16,bf16", "fp16,fp16", "conflict]: two columns give the dtype"),
        ("layout", "rrr", "RCR", "conflict]: layout is 'rrr', but the name says rcr"),
        ("pipeline", "mem", "comp_v3", "conflict]: pipeline is 'mem', but the name says compv3"),
        ("tile_m", 32, 128, "conflict]: tile_m is '32', but the name says 64"),
        ("pad_n", "TRUE", 0, "conflict]: pad_n is 'TRUE', but the name says false"),
        ("groups", 8, 1, "conflict]: timed on 8 groups"),
    ],
)
def test_a_run_of_something_else_is_left_out(column, fast, slow, warning, tmp_path):
    outcome = run_import(tmp_path, two_runs(column, fast, slow), *GFX942)
    assert f"in:2:1: warning[{warning}" in outcome.said
    assert winner(outcome) == SLOW


def test_a_gpu_with_no_model_is_left_to_the_flag(tmp_path):
    text = two_runs("device_name", *["AMD Radeon Graphics"] * 2)
    assert winners(run_import(tmp_path, text, *GFX942, "--strict")) == [("gfx942", FAST, SHAPE)]


@pytest.mark.parametrize(
    ("column", "cells", "field", "value"),
    [
        ("k_block_per_cu", (2, 1), "blocks_per_cu", "2"),
        ("Blocks per CU", (2, ""), "blocks_per_cu", "2"),
        ("split_k", (8, 1), "split_k", "8"),
        ("k_batch", (4, 0), "split_k", "4"),
        ("splitK,kernelId", ("3,7", "0,7"), "split_k", "8"),
    ],
)
def test_what_a_name_leaves_out_comes_from_its_column(column, cells, field, value, tmp_path):
    # AITER's files list winners, so a shape that stands twice in one gets a warning.
    strict = [] if "kernelId" in column else ["--strict"]
    outcome = run_import(tmp_path, two_runs(column, *cells).replace(SLOW, FAST), *GFX942, *strict)
    first, general = (outcome.table["defaults"] | row for row in outcome.table["rows"])
    assert first[field] == value
    assert "split_k" not in general


def test_a_split_that_may_be_an_exponent_stops_the_import(tmp_path):
    outcome = run_import(tmp_path, two_runs("splitK", 1, 0), *GFX942)
    assert (outcome.code, "in:3:1: error[unreadable]: split_k has both 0 and 1" in outcome.said) == (1, True)


def test_a_row_without_a_cu_count_follows_those_with_one(tmp_path):
    outcome = run_import(tmp_path, two_runs("cu_num", "", 304), *GFX942, "--strict")
    assert winners(outcome) == [("gfx942", SLOW, SHAPE | {"cu_count": 304}), ("gfx942", FAST, SHAPE)]


def timed(delimiter, first, second, column="us"):
    rows = [("kernel", "M", "N", "K", column), (FAST, *[4096] * 3, first), (SLOW, *[4096] * 3, second)]
    return "".join(delimiter.join(map(str, row)) + "\n" for row in rows)


@pytest.mark.parametrize(
    ("text", "mark"),
    [
        (timed(",", '"1,204"', 987), "point"),
        (timed(",", '"1,204 us"', '"1,100 us"'), "point"),
        (timed(";", "1.204", 987), "comma"),
        (timed("\t", "1,204", 987), "point"),
    ],
)
def test_thousands_that_may_be_decimals_stop_the_import(text, mark, tmp_path):
    outcome = run_import(tmp_path, text, *GFX942)
    assert outcome.code == 1
    assert "in:2:1: error[unreadable]: the timing '1" in outcome.said and "is ambiguous" in outcome.said
    assert winner(run_import(tmp_path, text, *GFX942, "--decimal-mark", mark, "--strict")) == SLOW


@pytest.mark.parametrize(
    ("delimiter", "fast", "slow"), [(",", 1.204, 2), ("\t", 1.204, 2.315), (";", "1,204", "2,315")]
)
def test_three_decimals_are_no_thousands(delimiter, fast, slow, tmp_path):
    outcome = run_import(tmp_path, timed(delimiter, fast, slow, "ms"), *GFX942, "--strict")
    assert "# 114.2 TFLOPS" in outcome.body


@pytest.mark.parametrize(("column", "fast", "slow"), [("us", 1.5, 987), ("tflops", 1400, 1300)])
def test_a_timing_that_beats_the_peak_is_refused(column, fast, slow, tmp_path):
    outcome = run_import(tmp_path, timed(",", fast, slow, column), *GFX942)
    assert "in:2:1: warning[failed-run]" in outcome.said and "beats the peak of gfx942" in outcome.said
    assert winner(outcome) == SLOW


def test_the_peak_is_the_targets_and_the_types(tmp_path):
    text = timed(",", 2400, 1300, "tflops")
    assert winner(run_import(tmp_path, text, "--targets", "gfx950", "--strict")) == FAST
    assert "64x64x64" in winner(run_import(tmp_path, text.replace("fp16", "fp8"), *GFX942, "--strict"))


def test_the_oracles_winners_are_read_and_not_the_models_choice(tmp_path):
    text = (
        "m,n,k,oracle_best_tflops,oracle_best_kernel,ml_predicted_tflops,ml_selected_kernel,ml_actual_tflops\n"
        f"512,512,512,20,{SLOW},90,{FAST},18\n"
    )
    assert winner(run_import(tmp_path, text, *GFX942, "--strict")) == SLOW


def test_the_column_of_kernels_is_found_by_its_cells(tmp_path):
    assert winner(run_import(tmp_path, two_runs("x", 1, 2).replace("kernel", "binary"), *GFX942)) == FAST
    outcome = run_import(tmp_path, two_runs("x", SLOW, FAST).replace("kernel", "binary"), *GFX942)
    assert (outcome.code, "'binary' and 'x' name kernels" in outcome.said) == (1, True)
