"""Fixed vector widths, and the fallback kernels that take misaligned problems."""

from itertools import product
from math import gcd

import pytest

from tileconf._base.spelling import flow
from tileconf._ops.gemm.resources import vector_widths
from tileconf._views.lookup import answer

from support.helpers import GEMM_ROW, check_rows, codes

ASYNC = {"targets": "gfx1250", "warp_tile": "16x16x32", "pipeline": "comp_async"}
ASYNC_FP8 = ASYNC | {"dtype": "fp8", "tile": "128x128x128", "warp_tile": "16x16x128"}


def check_one(folder, changes, **top):
    return check_rows(folder, "gemm", [GEMM_ROW | changes], usage="candidates", **top)


@pytest.mark.parametrize(
    ("changes", "suffix"),
    [
        ({"vector": "native"}, ""),
        ({"vector": [8, 8, 8]}, ""),
        ({"vector": [16, 0, 0]}, ""),
        ({"vector": [4, 0, 0]}, "_vec4_8_8"),
        ({"vector": "2x4x1"}, "_vec2_4_1"),
        ({"vector": {"c": 2}, "stream_k": "linear"}, "_vec8_8_2_streamk_linear"),
        ({"vector": [2, 2, "native"], "epilogue": "default"}, "_vec2_2_1"),
        ({"vector": [2, 2, 8], "epilogue": "default"}, "_vec2_2_1"),
        ({"vector": [8, 8, 8], "dtype": "fp8"}, "_vec8_8_8"),
    ],
)
def test_a_width_caps_the_native_one(changes, suffix, tmp_path):
    report = check_one(tmp_path, changes)
    assert codes(report) == []
    assert report.kernels[0].name.endswith(f"32x32x16{suffix}")


def test_two_spellings_of_one_kernel_are_a_duplicate(tmp_path):
    report = check_rows(tmp_path, "gemm", [GEMM_ROW, GEMM_ROW | {"vector": [8, 8, 8]}], usage="candidates")
    assert codes(report) == ["duplicate-row"]
    assert report.kernels[0].id == report.kernels[1].id


@pytest.mark.parametrize(
    ("changes", "broken"),
    [
        (ASYNC | {"vector": [2, 2, 0]}, []),
        (ASYNC | {"vector": [1, 1, 0]}, ["async-width"]),
        (ASYNC_FP8 | {"vector": [1, 4, 0]}, []),
        (ASYNC_FP8 | {"vector": [4, 2, 0]}, ["async-width"]),
        ({"targets": "gfx950", "pipeline": "comp_async", "vector": [4, 0, 0]}, ["async-width"]),
        ({"layout": "rcc", "epilogue": "default", "vector": [1, 2, 4]}, []),
        ({"layout": "rcc", "epilogue": "default", "vector": [1, 2, 1]}, ["vector-epilogue"]),
        ({"vector": [0, 0, 3]}, ["vector-width"]),
        ({"vector": [0, 0, 1], "stream_k": "atomic"}, ["stream-k-atomic"]),
        ({"vector": [0, 0, 2], "stream_k": "atomic"}, []),
    ],
)
def test_verdicts_and_fixes(changes, broken, tmp_path):
    report = check_one(tmp_path, changes)
    assert codes(report) == broken
    for fault in report.diagnostics:
        assert list(fault.fix) == ["vector"]
        assert check_one(tmp_path, changes | fault.fix).ok
        assert flow(fault.fix) == f"{{vector: {list(fault.fix['vector'])}}}"


def test_a_transposed_operand_narrows_only_where_ck_can(tmp_path):
    row = {"layout": "crr", "vector": [4, 4, 0]}
    assert codes(check_one(tmp_path, row, ck="2025.11")) == ["vector-transpose"]
    assert codes(check_one(tmp_path, row, ck="2026.11")) == []
    assert codes(check_one(tmp_path, row | {"targets": "gfx950"}, ck="2025.11")) == []


FALLING_BACK = GEMM_ROW | {"pad": False, "vector_fallback": True}


def winner(report, **problem):
    config = report.kernels[0]._config
    asked = {"dtype": config.dtype, "layout": config.layout, **problem}
    return answer(report._tables[0], config.target, asked).winner


@pytest.mark.parametrize(
    ("layout", "extents", "count"), [("rcr", "kkn", 17), ("rrr", "knn", 17), ("ccr", "mkn", 65)]
)
def test_every_problem_gets_the_widest_kernel_that_can_run_it(layout, extents, count, tmp_path):
    report = check_rows(tmp_path, "gemm", [FALLING_BACK | {"layout": layout}], ck="2026.11")
    assert (codes(report), len(report.kernels)) == ([], count)
    winners = set()
    for sizes in product([1024, 1000, 1004, 1002, 1001], repeat=3):
        problem = dict(zip("mnk", sizes, strict=True))
        kernel = winner(report, **problem)
        assert list(vector_widths(kernel._config)) == [gcd(problem[axis], 8) for axis in extents]
        winners.add(kernel)
    assert len(winners) == count, "a fallback that no problem needs"


def test_fallbacks_come_after_every_written_row_and_keep_their_rows_bounds(tmp_path):
    small = FALLING_BACK | {"when": {"m": {"max": 64}}}
    report = check_rows(tmp_path, "gemm", [small, GEMM_ROW | {"tile": "64x64x64"}])
    assert codes(report) == []
    assert winner(report, m=64, n=1000, k=1000).row == 1
    assert winner(report, m=64, n=1000, k=1001).name.endswith("128x128x64_2x2x1_32x32x16_vec1_1_8")
    assert winner(report, m=65, n=1000, k=1001) is None


def test_a_width_that_is_illegal_gives_way_to_a_narrower_one(tmp_path):
    report = check_rows(tmp_path, "gemm", [GEMM_ROW | ASYNC_FP8 | {"vector_fallback": True}])
    assert all(kernel.legal for kernel in report.kernels)
    assert vector_widths(winner(report, m=1, n=8, k=1002)._config) == (1, 1, 8)


def test_a_refused_row_gets_a_fix_and_no_fallbacks(tmp_path):
    row = FALLING_BACK | {"targets": ["gfx942", "gfx950"], "tile": "256x64x128"}
    report = check_rows(tmp_path, "gemm", [row])
    (fault,) = report.diagnostics
    assert [kernel.legal for kernel in report.kernels if kernel.target == "gfx942"] == [False]
    assert check_rows(tmp_path, "gemm", [row | fault.fix]).ok


def test_a_row_may_be_there_for_its_fallbacks_alone(tmp_path):
    report = check_rows(tmp_path, "gemm", [GEMM_ROW, FALLING_BACK | {"tile": "64x64x32"}])
    assert codes(report) == []
    assert winner(report, m=64, n=64, k=1001).row == 1
