"""What CK's kernels of 2026 take and get wrong: eight waves, and the TDM pipelines."""

import pytest
from ck.stub_trees import write_stub

import tileconf
from tileconf._ck.gemm_problems import GemmProblem
from tileconf._ops.gemm.op import OP

from support.helpers import GEMM_ROW, check_rows, codes, write_table

EIGHT = GEMM_ROW | {"warps": "4x2x1"}
TDM = GEMM_ROW | {"targets": "gfx1250", "warp_tile": "16x16x32", "pad": False}
V3 = TDM | {"pipeline": "comp_tdm_v3"}


def check(folder, row, ck="2026.11"):
    return check_rows(folder, "gemm", [row], ck=ck, usage="candidates")


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({}, ["compv3-eight-waves"]),
        ({"stream_k": "linear"}, ["compv3-eight-waves"]),
        ({"pipeline": "compv4"}, ["cshuffle-eight-waves"]),
        ({"pipeline": "compv4", "epilogue": "default"}, []),
        # With one wave or one warp tile along N, the two orders are the same.
        ({"pipeline": "mem", "warps": "2x4x1"}, []),
        ({"pipeline": "mem", "warps": "8x1x1", "tile": "256x128x64"}, []),
        ({"warps": "4x4x1"}, []),
    ],
)
def test_eight_waves_on_cdna(change, expected, tmp_path):
    assert codes(check(tmp_path, EIGHT | change)) == expected
    assert codes(check(tmp_path, EIGHT | change, ck="2025.11")) == []


def test_cshuffle_stages_whole_rows_for_eight_waves(tmp_path):
    row = EIGHT | {"pipeline": "mem", "warps": "8x1x1", "tile": "256x256x32"}
    assert codes(check(tmp_path, row, ck="2025.11")) == []
    (fault,) = check(tmp_path, row).diagnostics
    assert (fault.code, f"stages {256 * 256 * 2} bytes" in fault.message) == ("lds-capacity", True)


@pytest.mark.parametrize(
    ("target", "in_may", "in_september"),
    [
        ("gfx1100", ["warning"], ["warning"]),
        ("gfx1201", ["warning"], []),
        ("gfx1250", ["error"], []),
    ],
)
def test_the_mend_of_compv3_reached_only_gfx12_and_gfx1250(target, in_may, in_september, tmp_path):
    row = EIGHT | {"targets": target, "warp_tile": "16x16x32" if target == "gfx1250" else "16x16x16"}
    table = write_table(tmp_path / "t.yaml", "gemm", [row], usage="candidates")
    for period, expected in {"2026-05": in_may, "2026-09": in_september}.items():
        report = tileconf.check(table, ck=write_stub(tmp_path, period))
        assert [each.severity for each in report.diagnostics] == expected


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        (V3 | {"epilogue": "tdm"}, []),
        (V3 | {"pad": [True, True, False], "vector": [0, 0, 1], "layout": "ccr"}, []),
        (V3 | {"pad": True}, ["tdm-pad"]),
        (V3 | {"pad": [True, True, False], "epilogue": "tdm"}, ["tdm-pad"]),
        (V3 | {"layout": "rcc"}, ["c-layout"]),
        (TDM | {"pipeline": "comp_tdm", "epilogue": "tdm", "warps": "2x1x2"}, ["k-waves"]),
        (TDM | {"pipeline": "comp_tdm_pc", "warps": "2x1x2"}, ["tdm-waves"]),
    ],
)
def test_tdm_pipelines(row, expected, tmp_path):
    assert codes(check(tmp_path, row)) == expected


@pytest.mark.parametrize(
    ("change", "runs"),
    [
        ({}, [128]),
        ({"pad": [True, True, False]}, [128, 136]),
        ({"pad": [True, True, False], "vector": [0, 0, 2]}, [128, 136, 130]),
        ({"epilogue": "tdm"}, [128, 136, 130, 129]),
    ],
)
def test_comp_tdm_v3_takes_a_ragged_n_if_its_epilogue_can_store_it(change, runs, tmp_path):
    config = check(tmp_path, V3 | change).kernels[0]._config
    assert [n for n in (128, 136, 130, 129) if OP.can_run(config, GemmProblem(100, n, 100))] == runs


@pytest.mark.parametrize(
    "change",
    [
        {"pipeline": "comp_async_eight_waves"},
        {"pipeline": "comp_tdm_ra"},
        {"pipeline": "comp_tdm_ra_s4r2"},
        {"dtype": "tf32"},
        {"dtype": "fp4"},
        {"dtype": {"a": "pk_int4", "b": "fp16", "c": "fp16"}},
        {"targets": "gfx1250-strict"},
    ],
)
def test_what_only_ck_has_is_not_taken_for_a_typo(change, tmp_path):
    (fault,) = check(tmp_path, GEMM_ROW | change).diagnostics
    assert "tileconf has" in fault.message and "did you mean" not in fault.message
