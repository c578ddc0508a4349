"""How broken rules are told, and waived."""

import pytest

import tileconf

from support.helpers import FMHA_ROW, GEMM_ROW, check_rows, check_text, codes, write_table

TOO_LARGE = {**GEMM_ROW, "tile": "256x128x128"}


def test_one_diagnostic_however_many_targets_and_dtypes(tmp_path):
    row = {**TOO_LARGE, "dtype": ["fp16", "bf16"], "layout": ["rcr", "rrr"]}
    report = check_rows(tmp_path, "gemm", [row], targets=["gfx9", "gfx950"])
    (found,) = report.diagnostics
    assert (found.code, found.kind, found.row, found.targets) == (
        "lds-capacity",
        "compile",
        0,
        ("gfx90a", "gfx942"),
    )
    assert found.message == "needs 98304 bytes of LDS; gfx90a has 65536"
    assert {(kernel.target, kernel.legal) for kernel in report.kernels} == {
        ("gfx90a", False),
        ("gfx942", False),
        ("gfx950", True),
    }


def test_the_message_says_which_dtypes_and_revision_are_meant(tmp_path):
    rows = [{**TOO_LARGE, "dtype": ["fp16", "fp8"]}, {**GEMM_ROW, "tile": "192x128x64"}]
    first, second = check_rows(tmp_path, "gemm", rows, usage="candidates").diagnostics
    assert first.message.endswith("(for fp16 rcr)")
    assert "in CK 2026.11 only" in second.message


@pytest.mark.parametrize(
    ("ck", "override", "legal"),
    [(None, None, [False, False]), ("2025.11", None, [True, False]), ("2025.11", "2026.11", [False, True])],
)
def test_revisions_disagree_on_odd_repeats(ck, override, legal, tmp_path):
    rows = [{**GEMM_ROW, "tile": "192x128x64"}, {**GEMM_ROW, "tile": "96x64x64", "warp_tile": "16x16x16"}]
    table = write_table(tmp_path / "t.yaml", "gemm", rows, usage="candidates", **({"ck": ck} if ck else {}))
    assert [kernel.legal for kernel in tileconf.check(table, ck=override).kernels] == legal


def test_a_target_that_a_revision_lacks_counts_only_if_that_revision_is_asked_for(tmp_path):
    row = {**GEMM_ROW, "warp_tile": "16x16x32", "targets": "gfx1250"}
    assert codes(check_rows(tmp_path, "gemm", [row])) == []
    assert codes(check_rows(tmp_path, "gemm", [row], ck="2025.11")) == ["ck-revision"]


def test_the_value_is_found_in_the_row_or_else_in_defaults(tmp_path):
    text = """\
tileconf: 1
op: fmha_bwd
targets: gfx942
defaults: {dtype: fp16, bm0: 32, bn0: 128, bk4: 32, max_seq_q: 0}
rows:
  - {hdim_q: 128, hdim_v: 64}
  - {hdim: 64, bn0: 96}
"""
    assert [(d.code, d.line, d.column) for d in check_text(tmp_path, text).diagnostics] == [
        ("hdim-symmetry", 6, 27),
        ("bn0-multiple", 7, 21),
    ]
    (found,) = check_text(
        tmp_path, text.replace("fp16", "fp8").partition("  - {hdim_q")[0] + "  - {hdim: 64}"
    ).diagnostics
    assert (found.code, found.row, found.line, found.column) == ("dtype", 0, 4, 19)


def test_a_waiver_excuses_its_own_rule_and_row(tmp_path):
    waived = {**TOO_LARGE, "allow": {"lds-capacity": "a patched CK"}}
    rows = [waived, {**TOO_LARGE, "layout": "rrr"}, {**waived, "layout": "crr", "scheduler": "interwave"}]
    report = check_rows(tmp_path, "gemm", rows)
    assert [(each.row, each.code) for each in report.diagnostics] == [(1, "lds-capacity"), (2, "scheduler")]
    assert [kernel.legal for kernel in report.kernels] == [True, False, False]


def test_a_waived_rule_hides_no_rule_that_depends_on_it(tmp_path):
    row = {**FMHA_ROW, "hdim_v": 32, "bn0": 96}
    assert codes(check_rows(tmp_path, "fmha_bwd", [{**row, "allow": {"hdim-symmetry": "tested"}}])) == [
        "bn0-multiple"
    ]


def test_unused_and_unknown_waivers(tmp_path):
    rows = [{**GEMM_ROW, "allow": {"lds-capacity": "once needed", "lds-capacty": "a typo"}}]
    unused, unknown = check_rows(tmp_path, "gemm", rows).diagnostics
    assert (unused.code, unused.severity) == ("unused-waiver", "warning")
    assert (unknown.code, unknown.severity) == ("unknown-rule", "error")
    assert "did you mean 'lds-capacity'" in unknown.message


def test_a_waiver_is_used_if_any_kernel_under_it_needs_it(tmp_path):
    rows = [TOO_LARGE, {**GEMM_ROW, "layout": "rrr"}]
    defaults = {"allow": {"lds-capacity": "a patched CK"}}
    table = write_table(tmp_path / "t.yaml", "gemm", rows, defaults=defaults, targets=["gfx942", "gfx950"])
    assert codes(tileconf.check(table)) == []
    assert codes(tileconf.check(table, targets="gfx950")) == []


def test_features_multiply_but_skip_meaningless_corners(tmp_path):
    features = {"bias": ["none", "elementwise"], "dbias": [False, True], "pad": [0, 1]}
    rows = [{**FMHA_ROW, "trload": True}, FMHA_ROW]
    report = check_rows(tmp_path, "fmha_bwd", rows, targets="gfx950", defaults={"features": features})
    assert codes(report) == []
    assert [kernel.row for kernel in report.kernels] == [0] * 3 + [1] * 6
    assert len({kernel.id for kernel in report.kernels}) == 9
    assert codes(check_rows(tmp_path, "fmha_bwd", [{**FMHA_ROW, "features": {"dbias": True}}])) == [
        "dbias-needs-bias"
    ]


def test_an_unused_waiver_is_reported_under_options_too(tmp_path):
    table = write_table(tmp_path / "t.yaml", "gemm", [{**GEMM_ROW, "allow": {"scheduler": "once needed"}}])
    assert codes(tileconf.check(table, ck="2025.11", targets="gfx942")) == ["unused-waiver"]


def test_one_value_that_breaks_a_different_rule_on_each_target_is_one_mistake(tmp_path):
    row = {**GEMM_ROW, "pipeline": "comp_async", "warp_tile": "16x16x16"}
    (found,) = check_rows(tmp_path, "gemm", [row], targets=["gfx942", "gfx1201"]).diagnostics
    assert (found.code, found.targets) == ("async-width", ("gfx942", "gfx1201"))
    assert "On gfx1201 it breaks async-target" in found.message


def test_a_waivers_code_is_read_in_any_spelling(tmp_path):
    assert (
        codes(check_rows(tmp_path, "gemm", [{**TOO_LARGE, "allow": {"LDS_capacity": "a patched CK"}}])) == []
    )
    (found,) = check_rows(tmp_path, "gemm", [{**GEMM_ROW, "allow": {"hole": "on purpose"}}]).diagnostics
    assert "not faults of the table" in found.message
