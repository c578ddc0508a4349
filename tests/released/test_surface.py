"""Holds the commands, codes, JSON, stored tables, output files and Python API to those of release 0.1.

Each may grow. Nothing that released.json records may go or change.
"""

import json

import jsonschema
import pytest
import yaml

import tileconf

from released import surface
from released.surface import STORED, lost
from support.commands import run_here

RELEASED = json.loads((STORED / "released.json").read_text())
HEADER = "tileconf: 1\nop: gemm\ntargets: gfx942\n"
DEFAULTS = (
    "defaults: {dtype: fp16, layout: rcr, tile: 128x128x64, warps: 2x2x1, warp_tile: 32x32x16, pad: true}\n"
)


def gemm(*rows):
    return f"{HEADER}{DEFAULTS}rows: [{', '.join(rows)}]\n"


# The files that draw each code of a table.
FAULTY = {
    "duplicate-row": [gemm("{}", "{}")],
    "shadowed-row": [gemm("{}", "{pad: false}")],
    "unreachable-row": [gemm("{pad: false, when: {k: 100}}", "{}")],
    "hole": [gemm("{pad: false}")],
    "split-key": [gemm("{when: {m: 1}}"), gemm("{}")],
    "empty-sweep": [f"{HEADER}{DEFAULTS}sweeps: [{{tile: [128x128x512, 128x128x1024]}}]\n"],
    "table-conflict": [gemm("{}"), gemm("{dtype: bf16}") + "usage: candidates\n"],
    "unused-waiver": [gemm("{allow: {lds-capacity: fits}}")],
    "unknown-rule": [gemm("{allow: {no-such-rule: fine}}")],
    "unknown-key": [gemm("{tyle: 64x64x64}")],
    "unknown-target": [gemm("{targets: gfx1}")],
    "missing-field": [HEADER + "rows: [{dtype: fp16}]\n"],
    "bad-value": [gemm("{tile: large}")],
    "bad-name": [gemm("{}") + "name: class\n"],
    "duplicate-key": [gemm("{pad: true, pad: true}")],
    "format-version": [gemm("{}").replace("tileconf: 1", "tileconf: 999")],
    "not-a-table": ["jobs: {}\n"],
    "empty-file": ["# nothing\n"],
    "syntax": [HEADER + "rows: [{\n"],
    "tab": [HEADER + "rows:\n\t- {}\n"],
    "merge-conflict": [f"{HEADER}<<<<<<< ours\nname: a\n=======\nname: b\n>>>>>>> theirs\n"],
    "encoding": [gemm("{}") + "# caf\xe9\n"],
    "limit": [HEADER + "rows: " + "[" * 5000 + "]" * 5000],
}


@pytest.mark.parametrize("observe", surface.OBSERVATIONS, ids=lambda observe: observe.__name__)
def test_nothing_released_is_lost(observe, tmp_path):
    assert list(lost(RELEASED[observe.__name__], observe(tmp_path))) == []


def test_growth_is_no_loss_but_every_other_change_is():
    released = {"flags": ["-o", "--ck"], "id": "a", "keys": {}}
    assert list(lost(released, {"flags": ["--new", "--ck", "-o"], "id": "a", "keys": {}, "new": 1})) == []
    assert list(lost(released, {"flags": ["-o"], "id": "b"})) == [
        "/flags: --ck is gone",
        "/id: a is now b",
        "/keys is gone",
    ]


def test_stored_tables_open_with_no_fault_and_the_same_kernels_in_the_same_order(tmp_path):
    assert tileconf.check(STORED).diagnostics == ()
    assert surface.stored_tables(tmp_path) == RELEASED["stored_tables"]


def test_the_schema_admits_stored_tables():
    validator = jsonschema.Draft202012Validator(json.loads(run_here("schema").stdout))
    for path in STORED.glob("*.yaml"):
        assert list(validator.iter_errors(yaml.safe_load(path.read_text()))) == [], path


@pytest.mark.parametrize("op", surface.OPS)
def test_a_waiver_can_name_every_released_rule(op, tmp_path):
    table = yaml.safe_load((STORED / f"{op}.yaml").read_text())
    table["rows"][0]["allow"] = dict.fromkeys(RELEASED["codes"][op], "released")
    (tmp_path / "table.yaml").write_text(json.dumps(table))
    assert {each.code for each in tileconf.check(tmp_path).diagnostics} == {"unused-waiver"}


@pytest.mark.parametrize("code", RELEASED["codes"]["tables"])
def test_each_fault_of_a_table_keeps_its_code(code, tmp_path):
    for number, text in enumerate(FAULTY[code]):
        (tmp_path / f"{number}.yaml").write_text(text, encoding="latin-1")
    assert code in {each.code for each in tileconf.check(tmp_path).diagnostics}


def test_released_calls_keep_their_exit_codes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    dense, ragged = STORED / "gemm.yaml", STORED / "gemm_features.yaml"
    (tmp_path / "hole.yaml").write_text(*FAULTY["hole"])
    (tmp_path / "bad.txt").write_text(*FAULTY["bad-value"])
    (tmp_path / "names.txt").write_text(run_here("list", ragged, "--targets", "gfx1201").stdout)
    calls = [
        (0, "check", "hole.yaml", "--format", "github", "--ck", "2025.11", "--only-tables", "--whole-tables"),
        (1, "check", "hole.yaml", "--strict"),
        (1, "check", "bad.txt"),
        (2, "check", "absent.yaml"),
        (1, "build", dense, "-o", "gen", "--check"),
        (0, "build", dense, "--output", "gen", "--strict"),
        (0, "build", dense, "-o", "gen", "--check"),
        (1, "lookup", "hole.yaml", "--dtype", "fp16", "--layout", "rcr", "--m", 8, "--n", 8, "--k", 8),
        (0, "diff", dense, ragged),
        (1, "diff", dense, ragged, "--exit-code"),
        (0, "diff", dense, dense, "--exit-code"),
        (0, "report", dense, "-o", "report.html"),
        (0, "import", "names.txt", "-o", "new.yaml", "--targets", "gfx1201", "--name", "few", "--strict"),
        (2, "import", "names.txt", "-o", "new.yaml", "--targets", "gfx1201"),
        (0, "export", "new.yaml", "-o", "exported", "--format", "list"),
        (0, "explain", "lds-capacity", "--op", "gemm"),
        (0, "explain", STORED / "gemm_sweep.yaml", "tile=256x128x128", "pipeline=compv4"),
        (0, "init", "starters"),
        (0, "cmake-dir"),
        (0, "--version"),
    ]
    assert [(run_here(*arguments).exit_code, *arguments) for _, *arguments in calls] == calls


def test_a_program_written_against_the_python_api(tmp_path):
    path = STORED / "fmha_bwd_dispatch.yaml"
    tables = tileconf.load([path, str(path)])
    assert tables.files == (str(path),)
    report = tileconf.check(tables, ck="2025.11", targets=["gfx1201"])
    assert (report.ok, len(report.kernels), report.kernels[0].block_size) == (True, 1, 128)
    built = tileconf.build(tables, tmp_path / "gen", ck="2025.11", targets=["gfx1201"], check_only=False)
    assert built.report.ok and "manifest.json" in built.written and built.removed == ()

    (tmp_path / "large.yaml").write_text(gemm("{tile: 128x128x256}"))
    with pytest.raises(tileconf.TableError) as refusal:
        tileconf.build(tmp_path / "large.yaml", tmp_path / "gen")
    first = refusal.value.report.diagnostics[0]
    assert (first.code, first.severity, first.kind, first.row) == ("lds-capacity", "error", "compile", 0)
    assert first.targets == ("gfx942",) and "tile" in first.fix
    with pytest.raises(tileconf.UsageError):
        tileconf.load(tmp_path / "absent.yaml")


def test_every_module_is_private():
    package = STORED.parents[2] / "tileconf"
    modules = [path for path in package.iterdir() if path.suffix == ".py" or (path / "__init__.py").exists()]
    assert [path.name for path in modules if not path.name.startswith("_")] == []
