"""A refused row gets the nearest legal one."""

import random
from itertools import product

import pytest

import tileconf

from support.helpers import FMHA_ROW, GEMM_ROW, check_rows, codes, write_table

CHOICES = {
    "gemm": {
        "targets": ["gfx90a", "gfx942", "gfx950", "gfx1100", "gfx1201", "gfx9", "gfx1250"],
        "dtype": ["fp16", "bf16", ["fp16", "bf16"]],
        "layout": ["rcr", "rrr", "crr", "ccr", "rcc", ["rcr", "rrr"]],
        "tile": [
            list(tile) for tile in product((16, 48, 96, 128, 192, 512), (32, 64, 96, 256), (16, 48, 64, 256))
        ],
        "warps": ["2x2x1", "1x4x1", "4x1x1", "4x2x1", "1x1x1", "3x1x1", "1x2x2"],
        "warp_tile": ["32x32x16", "16x16x16", "16x16x32", "16x16x128"],
        "pipeline": ["mem", "compv3", "compv4", "comp_tdm"],
        "scheduler": ["intrawave", "intrawave", "interwave"],
        "epilogue": ["cshuffle", "default"],
        "pad": [False, True],
    },
    "grouped_gemm": {
        "targets": ["gfx90a", "gfx950", "gfx1100", "gfx1201", "gfx9", ["gfx942", "gfx1201"]],
        "dtype": ["fp16", "bf16", {"a": "fp16", "b": "int8"}],
        "layout": ["rcr", "rrr", "crr", "rcc", ["rcr", "rrr"]],
        "tile": [list(tile) for tile in product((16, 48, 128, 512), (32, 96, 256), (16, 48, 64, 256))],
        "warps": ["2x2x1", "2x2x1", "1x4x1", "4x2x1", "3x1x1", "1x2x2"],
        "warp_tile": ["32x32x16", "16x16x16", "16x16x16", "16x16x32"],
        "device_op": ["auto", "auto", "xdl", "wmma"],
        "pipeline": ["v1", "v1", "v2", "v3"],
        "pad": [False, True],
        "k1": ["auto", "auto", [8, 2], 16],
        "vector": ["native", "native", [8, 8, 8]],
        "cluster_a": ["auto", "auto", "8x32x1"],
        "cluster_c": ["auto", "auto", "32x8"],
        "lds_pad": [True, True, False],
        "shuffle": ["1x1", "1x1", "2x2"],
    },
    "fmha_bwd": {
        "targets": ["gfx942", "gfx950", "gfx1201", "gfx1250"],
        "dtype": ["fp16", "bf16"],
        "hdim": [32, 64, 128, 256],
        "bm0": [16, 32, 48, 64],
        "bn0": [16, 64, 96, 128, 256],
        "bk4": [8, 16, 32, 48],
        "warps0": ["1x4x1", "1x4x1", "1x2x1", "2x2x1"],
        "warps2": ["1x4x1", "2x2x1"],
        "warp_tile1": ["16x16x16", "16x16x32"],
        "trload": [False, False, True],
    },
    "mx_gemm": {
        "targets": ["gfx950", "gfx1250"],
        "dtype": ["fp4", "fp8", "bf8", "fp6", ["fp4", "fp8"], {"a": "fp8", "b": "fp4", "c": "fp32"}],
        "layout": ["rcr"],
        "tile": [list(tile) for tile in product((16, 48, 96, 128, 512), (32, 96, 256), (64, 128, 384, 1024))],
        "warps": ["2x2x1", "1x4x1", "4x2x1", "1x1x1", "3x1x1", "1x2x2"],
        "warp_tile": ["16x16x128", "32x32x64", "32x32x128", "32x16x128"],
        "pipeline": ["compv3", "compv4", "comp_async", "comp_tdm", "comp_tdm_v2"],
        "epilogue": ["cshuffle", "tdm"],
        "pad": [False, False, True],
    },
}


def fixes(report):
    return {
        each.row: each.fix for each in report.diagnostics if each.severity == "error" and each.kind != "table"
    }


@pytest.mark.parametrize("op", CHOICES)
def test_random_rows_are_fixed_and_no_change_is_needless(op, tmp_path):
    """Each of these targets has a legal kernel for each of these dtypes, layouts and head dimensions."""
    draw = random.Random(0)
    rows = [{name: draw.choice(values) for name, values in CHOICES[op].items()} for _ in range(200)]
    found = fixes(check_rows(tmp_path, op, rows, usage="candidates"))
    assert len(found) > 150
    assert all(found.values())
    assert not any(fix.keys() & {"targets", "dtype", "layout", "hdim"} for fix in found.values())

    fixed = check_rows(tmp_path, op, [{**rows[row], **fix} for row, fix in found.items()], usage="candidates")
    assert all(kernel.legal for kernel in fixed.kernels)
    assert "input" not in {each.kind for each in fixed.diagnostics}

    lacking_one = [
        {**rows[row], **{k: v for k, v in fix.items() if k != name}}
        for row, fix in found.items()
        for name in fix
    ]
    still_at_fault = {
        each.row for each in check_rows(tmp_path, op, lacking_one, usage="candidates").diagnostics
    }
    assert len(still_at_fault) >= 0.99 * len(lacking_one)


@pytest.mark.parametrize(
    ("op", "change", "fix"),
    [
        ("gemm", {"scheduler": "interwave"}, {"scheduler": "intrawave"}),
        ("gemm", {"tile": "120x128x64"}, {"tile": [128, 128, 64]}),
        ("gemm", {"layout": "rcc"}, {"epilogue": "default"}),
        ("gemm", {"targets": "gfx1201"}, {"warp_tile": [16, 16, 16]}),
        ("gemm", {"targets": ["gfx942", "gfx1201"]}, {"warp_tile": [16, 16, 16]}),
        ("gemm", {"targets": "gfx1100", "dtype": "fp8"}, None),
        ("fmha_bwd", {"trload": True}, {"trload": False}),
        ("fmha_bwd", {"bk4": 48}, {"bk4": 64}),
        ("fmha_bwd", {"hdim_v": 32}, None),
    ],
)
def test_the_obvious_fix(op, change, fix, tmp_path):
    row = {**(GEMM_ROW if op == "gemm" else FMHA_ROW), **change}
    assert fixes(check_rows(tmp_path, op, [row])) == {0: fix}


@pytest.mark.parametrize("usage", ["dispatch", "candidates"])
def test_fixes_repeat_and_shadow_no_other_row(usage, tmp_path):
    plain = {**GEMM_ROW, "pad": False}
    rows = [plain, {**plain, "tile": "120x128x64"}, {**plain, "tile": "124x128x64"}, GEMM_ROW]
    found = fixes(check_rows(tmp_path, "gemm", rows, usage=usage))
    assert list(map(len, found.values())) == [1, 1]
    fixed = [{**row, **found.get(number, {})} for number, row in enumerate(rows)]
    assert codes(check_rows(tmp_path, "gemm", fixed, usage=usage)) == []


def test_a_fix_holds_on_the_targets_that_the_call_left_out(tmp_path):
    row = {**GEMM_ROW, "warp_tile": "32x32x32", "targets": ["gfx942", "gfx1201"]}
    report = tileconf.check(write_table(tmp_path / "t.yaml", "gemm", [row]), targets="gfx942")
    assert fixes(report) == {0: {"warp_tile": [16, 16, 16]}}
