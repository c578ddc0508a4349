"""Faults between rows and between files."""

import pytest

import tileconf

from support.helpers import FMHA_ROW, GEMM_ROW, check_rows, check_text, codes, write_table

PADDED = GEMM_ROW
PLAIN = {**GEMM_ROW, "pad": False}
SMALL = {**PLAIN, "tile": "64x64x32"}
TRLOAD = {**FMHA_ROW, "trload": True}
DECODE = {**TRLOAD, "bn0": 16, "bk4": 16, "max_seq_q": 32}


def when(row, **bounds):
    return {**row, "when": bounds}


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ([PLAIN, SMALL, PADDED], []),
        ([PADDED, PADDED], [("duplicate-row", 1)]),
        (
            [PADDED, {**PADDED, "tile": [128, 128, 64], "pipeline": "compv3", "when": {}}],
            [("duplicate-row", 1)],
        ),
        ([PADDED, PLAIN], [("shadowed-row", 1)]),
        ([SMALL, PLAIN, PADDED], [("shadowed-row", 1)]),
        ([when(PADDED, m={"max": 64}), when(PADDED, m={"min": 65}), PLAIN], [("shadowed-row", 2)]),
        ([when(PADDED, m={"max": 64}), when(PADDED, m={"min": 66}), PLAIN], [("hole", 2)]),
        # The gap between the bounds holds no multiple of the tile.
        ([when(PADDED, n={"max": 128}), when(PADDED, n={"min": 256}), PLAIN, PADDED], [("shadowed-row", 2)]),
        ([when(PADDED, n={"max": 128}), when(PADDED, n={"min": 136})], []),
        ([when(PLAIN, n=100), PADDED], [("unreachable-row", 0)]),
        ([when(PADDED, m=65536, k=65536), PADDED], [("unreachable-row", 0)]),
        (
            [
                when(PADDED, m=8, n=8),
                when(PADDED, m=9),
                when({**PADDED, "persistent": True}, m=9, n=8),
                PADDED,
            ],
            [("shadowed-row", 2)],
        ),
        ([when(PADDED, cu_count={"min": 0})], []),
        ([PLAIN], [("hole", 0)]),
        ([{**PADDED, "pad": [False, True, True]}], []),
        ([{**PADDED, "pad": [False, True, True], "layout": "crr"}], [("hole", 0)]),
        ([when(PADDED, cu_count=80)], [("hole", 0)]),
        # The default epilogue stores narrower, and cshuffle can split K.
        ([PADDED, {**PADDED, "epilogue": "default"}], []),
        ([{**PADDED, "epilogue": "default"}, PADDED], []),
        # A refused row neither shadows another nor leaves a hole.
        ([{**PADDED, "tile": "256x256x128"}, PLAIN], [("lds-capacity", 0)]),
        ([PLAIN, {**PADDED, "tile": "big"}], [("bad-value", 1)]),
    ],
)
def test_gemm(rows, expected, tmp_path):
    report = check_rows(tmp_path, "gemm", rows, targets="gfx9")
    assert [(each.code, each.row) for each in report.diagnostics] == expected


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ([DECODE, TRLOAD, FMHA_ROW], []),
        ([TRLOAD], []),
        ([FMHA_ROW, TRLOAD], [("shadowed-row", 1)]),
        ([TRLOAD, DECODE], [("shadowed-row", 1)]),
        ([DECODE], [("hole", 0)]),
        ([when(DECODE, seqlen_q={"min": 33}), FMHA_ROW], [("unreachable-row", 0)]),
        ([when(FMHA_ROW, mask=False)], [("hole", 0)]),
        ([when(FMHA_ROW, mask=False), when(FMHA_ROW, mask=True), FMHA_ROW], [("shadowed-row", 2)]),
        ([FMHA_ROW, {**FMHA_ROW, "features": {"mask": "causal"}}], []),
        ([{**FMHA_ROW, "features": {"mask": "causal"}}, FMHA_ROW], [("shadowed-row", 1)]),
        ([FMHA_ROW, {**FMHA_ROW, "hdim": 32}], []),
    ],
)
def test_fmha_bwd(rows, expected, tmp_path):
    report = check_rows(tmp_path, "fmha_bwd", rows, targets="gfx950")
    assert [(each.code, each.row) for each in report.diagnostics] == expected


def test_messages_name_the_other_row_and_a_problem_in_the_hole(tmp_path):
    (shadowed,) = check_rows(tmp_path, "gemm", [when(PADDED, m=1), PADDED, PLAIN]).diagnostics
    assert (shadowed.line, shadowed.severity, shadowed.kind) == (4, "error", "table")
    assert "goes to line 3;" in shadowed.message
    (hole,) = check_rows(tmp_path, "gemm", [when(PADDED, m={"max": 64})]).diagnostics
    assert hole.severity == "warning"
    assert "m=65, n=8, k=8" in hole.message


def test_a_pool_reports_only_duplicates_also_across_files(tmp_path):
    write_table(tmp_path / "a.yaml", "gemm", [PADDED, PLAIN], usage="candidates")
    write_table(tmp_path / "b.yaml", "gemm", [SMALL, PLAIN], usage="candidates")
    (found,) = tileconf.check(tmp_path).diagnostics
    assert (found.code, found.file, found.row) == ("duplicate-row", str(tmp_path / "b.yaml"), 1)
    assert f"{tmp_path / 'a.yaml'}:3" in found.message


def test_a_key_split_over_two_files(tmp_path):
    write_table(tmp_path / "a.yaml", "gemm", [PLAIN], targets="gfx9")
    write_table(tmp_path / "b.yaml", "gemm", [PADDED], targets=["gfx942", "gfx950"])
    found = {each.code: each for each in tileconf.check(tmp_path).diagnostics}
    assert (found["split-key"].targets, found["hole"].targets) == (("gfx942",), ("gfx90a",))
    assert f"{tmp_path / 'a.yaml'}:2" in found["split-key"].message
    write_table(tmp_path / "b.yaml", "gemm", [PADDED], name="other")
    assert codes(tileconf.check(tmp_path)) == ["hole"]


@pytest.mark.parametrize(
    ("op", "top"),
    [
        ("fmha_bwd", {"name": "tiles"}),
        ("gemm", {"name": "tiles", "usage": "candidates"}),
        ("gemm", {"name": "tiles", "namespace": "other"}),
        ("gemm", {"name": "Tiles"}),
        ("gemm", {"name": "more", "namespace": "acme"}),
        ("gemm", {"name": "more", "namespace": "acme::select"}),
    ],
)
def test_files_that_contradict_each_other(op, top, tmp_path):
    write_table(tmp_path / "a.yaml", "gemm", [PADDED], name="tiles", namespace="acme")
    write_table(tmp_path / "b.yaml", op, [PADDED if op == "gemm" else FMHA_ROW], **top)
    assert codes(tileconf.check(tmp_path)) == ["table-conflict"]


def test_a_fault_in_one_file_hides_no_hole_in_another(tmp_path):
    write_table(tmp_path / "a.yaml", "gemm", [PLAIN])
    write_table(tmp_path / "b.yaml", "gemm", [{**PADDED, "zzz": 1}], targets="gfx950")
    assert codes(tileconf.check(tmp_path)) == ["hole", "unknown-key"]


def test_a_row_that_is_an_alias_stands_where_the_alias_does(tmp_path):
    text = f"tileconf: 1\nop: fmha_bwd\ntargets: gfx942\nrows:\n- &row {FMHA_ROW}\n- *row\n"
    (found,) = check_text(tmp_path, text).diagnostics
    assert (found.code, found.line) == ("duplicate-row", 6)
    assert "line 5" in found.message
