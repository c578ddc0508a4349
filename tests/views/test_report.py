"""`tileconf report`: the command, and the data that it puts in the page."""

import os

import pytest

import tileconf
from tileconf._base.spelling import pair
from tileconf._cli.main import main
from tileconf._ops.registry import OP_NAMES, find_op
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
        {"goesTo": "fp16 128 128"},
        {"goesTo": "fp16 64 64"},
        None,
    )


def test_a_file_that_is_no_table_still_gives_a_page(tmp_path, report):
    (tmp_path / "t.yaml").write_text("rows: [")
    code, data, _ = report()
    assert (code, data["kernels"], [fault["severity"] for fault in data["faults"]]) == (1, [], ["error"])
    assert data["unreadFiles"] == ["t.yaml"]


def cells(data):
    """The first table's, by target and key."""
    (table, *_) = data["tables"]
    return {
        (target, column["key"]): cell
        for target, line in table["targets"].items()
        for column, cell in zip(table["columns"], line, strict=True)
    }


def test_a_shared_mistake_is_one_fault_with_each_rows_fix(table, report):
    rows = [{"when": {"m": {"max": 64}}}, {"dtype": "bf16", "pipeline": "compv4"}]
    path = table([{"when": {"m": 1}}, *rows], defaults=REFUSED)
    data = report()[1]
    checked = tileconf.check(path).diagnostics
    assert len(checked) == 3 and data["summary"].endswith(": 2 errors") and len(data["faults"]) == 2
    shown = {row["number"]: row["fix"] for fault in data["faults"] for row in fault["rows"]}
    assert shown == {each.row: [pair(*item) for item in each.fix.items()] for each in checked}
    assert data["faults"][0]["source"][1].strip('"') == "256x256x128"
    assert data["explanations"]["gemm lds-capacity"][0] == "The kernel must fit the target's LDS."


def test_a_waiver_stands_once_with_its_reason(table, report):
    defaults = {**REFUSED, "allow": {"lds-capacity": "our fork has room"}}
    table([{"dtype": "fp16"}, {"dtype": "bf16"}], defaults=defaults)
    data = report()[1]
    assert [(each["reason"], each["rows"]) for each in data["waivers"]] == [("our fork has room", [0, 1])]
    assert [each["verdict"] for each in data["kernels"]] == ["waived", "waived"]


@pytest.mark.parametrize(
    ("top", "options", "ck", "targets"),
    [
        ({}, [], "2025.11 and 2026.11", None),
        ({"ck": "2026.11"}, [], "2026.11", None),
        ({"ck": "2026.11"}, ["--ck", "2025.11", "--targets", "gfx9"], "2025.11", ["gfx90a", "gfx942"]),
    ],
)
def test_the_page_says_what_it_was_made_with(top, options, ck, targets, table, report):
    table([GEMM_ROW], **top)
    command = " ".join(["tileconf report t.yaml", *options])
    assert report(*options)[1]["origin"] == {
        "source": "t.yaml",
        "command": command,
        "ck": ck,
        "targets": targets,
    }


@pytest.mark.parametrize(
    ("loser", "verdict"),
    [
        ({}, "duplicate"),
        ({"tile": "64x64x64"}, "shadowed"),
        ({"pad": False, "when": {"n": 100}}, "unreachable"),
    ],
)
def test_a_row_that_cannot_win_is_not_called_legal(loser, verdict, table, report):
    table([GEMM_ROW, {**GEMM_ROW, **loser}, {**GEMM_ROW, "dtype": "bf16"}])
    data = report()[1]
    assert [each["verdict"] for each in data["kernels"]] == ["legal", verdict, "legal"]
    assert cells(data)["gfx942", "fp16 rcr"] == {"legal": 1, "errors": {verdict: 1}, "hole": None}


def test_every_row_of_a_key_in_a_second_file_is_at_fault(table, report, tmp_path):
    table([GEMM_ROW])
    write_table(tmp_path / "u.yaml", "gemm", [{**GEMM_ROW, "when": {"m": m}} for m in (1, 2)])
    assert [each["verdict"] for each in report("u.yaml")[1]["kernels"]] == ["legal", *["split-key"] * 2]


def test_a_row_is_shadowed_only_in_the_keys_where_it_loses(table, report):
    variants = {**FMHA_ROW, "features": {"mask": ["none", "simplified"]}}
    table([variants, {**variants, "dtype": ["fp16", "bf16"], "bm0": 16}], "fmha_bwd")
    second = [(each["dtype"], each["verdict"]) for each in report()[1]["kernels"] if each["row"] == 1]
    assert second == [("fp16", "shadowed")] * 2 + [("bf16", "legal")] * 2


@pytest.mark.parametrize(
    ("typo", "marked"),
    [
        ({"tile": "128xx64"}, {("gfx942", "fp16 rcr"): 1}),
        ({"when": {"m": "few"}}, {("gfx942", "fp16 rcr"): 1}),
        ({"tiel": 1, "dtype": ["fp8", "bf16"]}, {("gfx942", "fp8 rcr"): 1, ("gfx942", "bf16 rcr"): 1}),
        ({"tile": None, "targets": "gfx90a"}, {("gfx90a", "fp16 rcr"): 1}),
        ({"dtype": "fp61"}, {("gfx942", "fp16 rcr"): "?"}),
        ({"targets": "gfx999"}, {("gfx942", "fp16 rcr"): "?"}),
    ],
)
def test_an_unreadable_row_marks_its_cells(typo, marked, table, report):
    table([{**GEMM_ROW, **typo}, {**GEMM_ROW, "targets": "gfx950"}, {**GEMM_ROW, "dtype": "bf16"}])
    data = report()[1]
    marks = {
        place: "?" if cell.get("doubtful") else cell["errors"].get("unreadable")
        for place, cell in cells(data).items()
        if cell
    }
    assert {place: mark for place, mark in marks.items() if mark} == marked
    assert len(data["tables"][0]["unread"]) == 1


@pytest.mark.parametrize(
    ("op", "change"),
    [("mx_gemm", {"scale_block": 16}), ("fmha_bwd", {"hdim_v": 32})],
)
def test_keys_that_share_a_dtype_and_shape_have_cells_of_their_own(op, change, table, report):
    row = dict(find_op(op).example_row)
    table([row, row | change], op)
    data = report()[1]
    columns = data["tables"][0]["columns"]
    assert len({each["label"] for each in columns}) == 2
    assert sorted(each["key"] for each in data["kernels"]) == sorted(each["key"] for each in columns)


def test_a_rows_split_is_shown(table, report):
    table([{**GEMM_ROW, "split_k": 4, "when": {"m": {"max": 32}}}, GEMM_ROW])
    assert [each["notes"] for each in report()[1]["kernels"]] == [["when m ≤ 32", "split_k: 4"], []]


def test_a_tile_has_its_own_sweeps_kernels_even_those_listed_under_another(table, report):
    sweeps = [{**GEMM_ROW, "tile": {"m": 128, "n": 128, "k": k}} for k in ([32, 64], [16, 32])]
    table([GEMM_ROW], sweeps=sweeps, usage="candidates")
    tiles = {each["name"].split("_")[-3]: each["tiles"] for each in report()[1]["kernels"]}
    assert tiles == {
        "128x128x64": ["0/128x128"],
        "128x128x32": ["0/128x128", "1/128x128"],
        "128x128x16": ["1/128x128"],
    }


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
        for rule in sweep["rules"]:
            example = rule["examples"].get(f"{m} {n} gfx942 {dtype} rcr")
            if rule["code"] not in causes:
                assert example is None
                continue
            first = causes.index(rule["code"])
            assert f"tile: {m}x{n}x{SWEEP['tile']['k'][first]}" in example[0] and dtype in example[0]
            assert example[1] == judged[first]._findings[0].fault.message


def test_a_dropped_point_is_spelt_as_in_a_table(table, report):
    table([], sweeps=[{**GEMM_ROW, "pipeline": ["compv3", "compv4"], "tile": "256x256x64"}])
    ((point, _),) = report()[1]["sweeps"][0]["rules"][0]["examples"].values()
    assert point == "gfx942, pipeline: compv4"


@pytest.mark.parametrize("op", OP_NAMES)
def test_every_dropped_tile_has_its_figures(op, table, report, monkeypatch):
    monkeypatch.setattr(sweeps, "_FEW_EXAMPLES", 0)
    row = dict(find_op(op).example_row)
    field, _, part = find_op(op).space.tile_axes[0].partition(".")
    sizes = {"min": 8, "max": 1024, "step": 8}
    row[field] = {"m": sizes, "n": [96, 128], "k": 128} if part else sizes
    table([], op, sweeps=[row])
    (sweep,) = report()[1]["sweeps"]
    assert sweep["rules"]
    for place, rule in enumerate(sweep["rules"], 3):
        dropping = {
            f"{cell[0]} {cell[1]}" for each in sweep["slices"] for cell in each["cells"] if cell[place]
        }
        assert rule["examples"].keys() == dropping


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
    def find_the_disk_full(descriptor):
        os.ftruncate(descriptor, 6)
        raise OSError(28, os.strerror(28))

    table([GEMM_ROW])
    report()
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    report()  # The same tables give the same bytes.
    monkeypatch.setattr(os, "fsync", find_the_disk_full)
    with pytest.raises(tileconf.UsageError, match="No space"):
        report()
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
