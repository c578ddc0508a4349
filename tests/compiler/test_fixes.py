"""A fix suits the rest of its table."""

import pytest

import tileconf

from support.helpers import GEMM_ROW, check_rows, codes, fixes, write_table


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


def test_a_row_that_is_legal_on_one_of_its_targets_does_not_stand_in_its_own_way(tmp_path):
    row = {**GEMM_ROW, "tile": "256x64x128", "targets": ["gfx942", "gfx950"]}
    assert fixes(check_rows(tmp_path, "gemm", [row])) == {0: {"tile": [256, 64, 64]}}
