"""`tileconf report`: the command, and the data that it puts in the page."""

import os

import pytest

import tileconf
from tileconf._cli.main import main
from tileconf._views.report import kernels, sweeps

from support.helpers import FMHA_ROW, GEMM_ROW, report_data, write_table
from support.verify_results import verify_json

REFUSED = {**GEMM_ROW, "tile": "256x256x128"}
SWEEP = {**GEMM_ROW, "tile": {"m": [48, 64, 256], "n": [64, 256], "k": [64, 128]}, "dtype": ["fp16", "fp8"]}


@pytest.fixture
def report(tmp_path, monkeypatch, capsys):
    """Gives the exit code, the page's data and stderr."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        code = main(["report", "t.yaml", "-o", "r.html", *arguments])
        page = tmp_path / "r.html"
        return code, page.exists() and report_data(page), capsys.readouterr().err

    return run


@pytest.fixture
def table(tmp_path):
    return lambda rows, op="gemm", **top: write_table(tmp_path / "t.yaml", op, rows, **top)


def test_a_head_dimension_without_rows_goes_to_the_next(table, report):
    wide = {**FMHA_ROW, "hdim": 128, "bm0": 16}
    table([{**FMHA_ROW, "hdim": 32, "bk4": 64}, wide, {**FMHA_ROW, "targets": "gfx950"}], "fmha_bwd")
    targets = report()[1]["tables"][0]["targets"]
    assert (targets["gfx942"][1], targets["gfx950"][0], targets["gfx950"][2]) == (
        {"goesTo": 2},
        {"goesTo": 1},
        None,
    )


def test_a_file_that_is_no_table_still_gives_a_page(tmp_path, report):
    (tmp_path / "t.yaml").write_text("rows: [")
    code, data, _ = report()
    assert (code, data["kernels"], [fault["severity"] for fault in data["faults"]]) == (1, [], ["error"])


def test_a_sweeps_map_equals_judging_each_point(table, report):
    table([], sweeps=[SWEEP], usage="candidates")
    (sweep,) = report()[1]["sweeps"]
    found = {
        (each["key"]["dtype"], m, n): counts for each in sweep["slices"] for m, n, *counts in each["cells"]
    }
    assert len(found) == 2 * 3 * 2
    codes = [None, *(rule["code"] for rule in sweep["rules"])]
    assert len(codes) > 2
    for (dtype, m, n), counts in found.items():
        rows = [{**GEMM_ROW, "dtype": dtype, "tile": [m, n, k]} for k in SWEEP["tile"]["k"]]
        judged = tileconf.check(table(rows, usage="candidates")).kernels
        causes = [None if kernel.legal else kernel._findings[0].rule.code for kernel in judged]
        assert counts == [causes.count(code) for code in codes]


def test_what_is_left_out_is_said(table, report, monkeypatch):
    monkeypatch.setattr(kernels, "MOST_LISTED", 2)
    monkeypatch.setattr(sweeps, "MOST_TILES", 5)
    table([REFUSED], sweeps=[SWEEP], usage="candidates")
    _, data, err = report()
    assert [each["verdict"] for each in data["kernels"]] == ["refused", "legal"]
    assert data["notes"][0].startswith("only 2 of the") and data["notes"][0] in err
    assert (data["sweeps"][0]["sizes"], data["sweeps"][0]["slices"]) == (None, [])


def test_results_of_several_runs_add_up(table, report, tmp_path):
    path = table([{**GEMM_ROW, "dtype": ["fp16", "bf16"]}])
    (tmp_path / "a.json").write_text(verify_json(path, ["disagree", "agree"]))
    (tmp_path / "b.json").write_text(verify_json(path, ["agree", "skipped"], run="agree"), "utf-16")
    (tmp_path / "c.json").write_text(verify_json(table([REFUSED]), ["skipped"]), "utf-8-sig")
    table([{**GEMM_ROW, "dtype": ["fp16", "bf16", "fp8"]}])
    _, data, err = report("--verify", "a.json", "--verify", "b.json", "--verify", "c.json")
    first, second, third = (kernel["verified"] for kernel in data["kernels"])
    assert (first["status"], second["status"], third) == ("disagree", "agree", None)
    assert (second["compiled"]["vgprs"], second["run"]["status"]) == (101, "agree")
    assert "do not have 1 kernel of the verify results" in err


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda text: "", "v.json: the file is empty"),
        (lambda text: f"[1/2] gfx942\n{text}", "v.json:1:3: not JSON"),
        (lambda text: "[" * 100_000, "v.json: not JSON"),
        (lambda text: "[]", "v.json: Input should be an object"),
        (lambda text: text.replace('"status"', '"state"'), "v.json: kernels[0].status: Field required"),
        (lambda text: text.replace('"vgprs": 100', '"vgprs": "<b>"'), "v.json: kernels[0].compiled.vgprs: "),
    ],
)
def test_bad_results_are_located(spoil, message, table, report, tmp_path):
    (tmp_path / "v.json").write_text(spoil(verify_json(table([GEMM_ROW]), ["agree"])))
    code, data, err = report("--verify", "v.json")
    assert (code, data, err[: len(message)]) == (1, False, message)


@pytest.mark.parametrize("arguments", [["-o", "t.yaml"], ["-o", "."], ["-o", ""], ["--verify", "absent"]])
def test_bad_calls_change_nothing(arguments, table, report, tmp_path):
    before = table([GEMM_ROW]).read_text()
    with pytest.raises(tileconf.UsageError):
        report(*arguments)
    assert [path.read_text() for path in tmp_path.iterdir()] == [before]


def test_a_failed_write_leaves_the_old_page(table, report, tmp_path, monkeypatch):
    def write_half(path, data):
        path.write_text("<!doct")
        raise OSError(28, os.strerror(28))

    table([GEMM_ROW])
    report()
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    report()  # The same tables give the same bytes.
    monkeypatch.setattr(type(tmp_path), "write_bytes", write_half)
    with pytest.raises(tileconf.UsageError, match="No space"):
        report()
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
