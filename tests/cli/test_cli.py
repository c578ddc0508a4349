"""The command line: exit codes, formats and the small commands."""

import json
import os
import pty
import subprocess
import sys

import jsonschema
import pytest
import yaml

from tileconf._compiler.load.discover import load_files

from support.helpers import DATA, FMHA_ROW, GEMM_ROW, ROOT, run_cli, write_table
from support.import_bench import cli

TOO_LARGE = """\
tileconf: 1
op: gemm
targets: gfx942
defaults: {dtype: fp16, layout: rcr, warps: 2x2x1, warp_tile: 32x32x16, pad: true}
rows:
  - tile: 256x64x128
"""


@pytest.fixture
def refused(tmp_path):
    (tmp_path / "t.yaml").write_text(TOO_LARGE)
    return tmp_path


def test_the_shipped_tables_have_no_fault():
    result = run_cli("check", "--strict", cwd=ROOT)
    assert (result.returncode, result.stderr) == (0, "")
    assert result.stdout.endswith("no faults\n")


def test_text(refused):
    result = run_cli("check", "t.yaml", cwd=refused)
    assert result.returncode == 1
    assert result.stdout == (
        "t.yaml:6:11: error[lds-capacity]: needs 81920 bytes of LDS; gfx942 has 65536\n"
        "    6 |   - tile: 256x64x128\n"
        "      |           ^^^^^^^^^^\n"
        "      = on gfx942\n"
        "      = fix: tile: 256x64x64\n"
        "1 kernel in 1 file: 1 error\n"
    )


def test_a_bad_default_is_shown_once(tmp_path):
    rows = [{"layout": "rcr"}, {"layout": "rrr"}]
    table = write_table(tmp_path / "t.yaml", "gemm", rows, defaults={**GEMM_ROW, "scheduler": "interwave"})
    lines = run_cli("check", table).stdout.splitlines()
    assert lines[-3:] == [
        "      = fix for the row on line 2: scheduler: intrawave",
        "      = fix for the row on line 3: scheduler: intrawave",
        "2 kernels in 1 file: 1 error",
    ]


def test_json(refused):
    printed = json.loads(run_cli("check", "t.yaml", "--format", "json", cwd=refused).stdout)
    assert printed["kernels"][0].pop("id").startswith("gemm_gfx942_")
    assert printed["kernels"] == [
        {
            **{
                "file": "t.yaml",
                "row": 0,
                "table": "gemm",
                "op": "gemm",
                "target": "gfx942",
                "dtype": "fp16",
            },
            "name": "gemm_fp16_rcr_compv3_cshuffle_intrawave_True_True_True_False_256x64x128_2x2x1_32x32x16",
            **{"legal": False, "lds_bytes": 81920, "block_size": 256},
        }
    ]
    assert printed["diagnostics"] == [
        {
            **{"code": "lds-capacity", "severity": "error", "kind": "compile", "file": "t.yaml", "row": 0},
            **{"line": 6, "column": 11, "targets": ["gfx942"], "fix": {"tile": [256, 64, 64]}},
            "message": "needs 81920 bytes of LDS; gfx942 has 65536",
        }
    ]


def test_github_annotations_keep_users_text_as_text(refused):
    (refused / "t.yaml").rename(refused / "a,b:100%\n::error::.yaml")
    annotation, _ = run_cli("check", ".", "--format", "github", cwd=refused).stdout.splitlines()
    assert annotation == (
        "::error file=a%2Cb%3A100%25%0A%3A%3Aerror%3A%3A.yaml,line=6,col=11,title=tileconf lds-capacity::"
        "needs 81920 bytes of LDS; gfx942 has 65536%0AOn gfx942.%0AFix: tile: 256x64x64"
    )


@pytest.mark.parametrize(("no_color", "coloured"), [("", True), ("1", False)])
def test_colour_on_a_terminal(refused, no_color, coloured):
    reader, writer = pty.openpty()
    environment = {**os.environ, "TERM": "xterm", "NO_COLOR": no_color}
    subprocess.run(
        [sys.executable, "-m", "tileconf", "check", refused], stdout=writer, env=environment, check=False
    )
    printed = os.read(reader, 4096)
    os.close(reader)
    os.close(writer)
    assert b"lds-capacity" in printed
    assert (b"\x1b[" in printed) == coloured


def test_warnings_fail_only_when_strict(tmp_path):
    table = write_table(tmp_path / "t.yaml", "gemm", [{**GEMM_ROW, "pad": False}])
    assert [run_cli("check", table, *flags).returncode for flags in ([], ["--strict"])] == [0, 1]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["check", "nowhere.yaml"], "No such file"),
        (["check"], "tileconf init"),
        (["check", "empty"], "no .yaml"),
        (["check", "t.yaml", "--targets", "gfx9,gfx12500"], "unknown target 'gfx12500'"),
        (["check", "t.yaml", "--ck", "2024.1"], "neither a revision"),
        (["build", "t.yaml", "-o", "t.yaml"], "not a folder"),
        (["build", "t.yaml", "-o", "t.yaml/gen"], "Not a directory"),
        (["build", "t.yaml"], "-o"),
        (["explain", "lds-capacty"], "did you mean 'lds-capacity'"),
        ([], "COMMAND"),
    ],
)
def test_a_wrong_call_exits_with_2(arguments, words, tmp_path):
    write_table(tmp_path / "t.yaml", "gemm", [GEMM_ROW])
    (tmp_path / "empty").mkdir()
    result = run_cli(*arguments, cwd=tmp_path)
    assert result.returncode == 2
    assert words in result.stderr
    assert "Traceback" not in result.stderr


def test_output_that_cannot_be_written_is_no_traceback():
    with open("/dev/full", "w") as full:
        command = [sys.executable, "-m", "tileconf", "list", ROOT / "configs"]
        result = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True, check=False)
    assert (result.returncode, result.stderr.count("\n")) == (2, 1)


def test_list_gives_upstreams_names_once():
    names = run_cli("list", ROOT / "configs").stdout.splitlines()
    assert len(names) == len(set(names))
    plain = "npad_nbias_ndbias_nmask_ndropout_ndeterministic"
    grids = "r1x4x1_r4x1x1_r1x4x1"
    assert {
        f"fmha_bwd_d128_fp16_batch_b16x128x128x16x128x16x32x128x128_{grids}_w16x16x32_w16x16x16_o1_maxq0_{plain}_ntl",
        f"fmha_bwd_d128_bf16_batch_b32x128x128x32x128x32x32x128x128_{grids}_w16x16x32_w16x16x32_o1_maxq0_{plain}_tl",
        f"fmha_bwd_d128_fp16_batch_b64x128x128x64x128x64x32x128x128_{grids}_w16x16x32_w16x16x32"
        f"_maxq0_dmaxq2048_q2_tdm_{plain}_ntl",
        "gemm_bf16_crr_comp_tdm_v2_tdm_intrawave_False_False_False_False_128x128x64_2x2x1_16x16x32",
    } <= set(names)


def test_list_leaves_refused_kernels_out(refused):
    result = run_cli("list", refused)
    assert (result.returncode, result.stdout) == (1, "")
    assert "lds-capacity" in result.stderr


def test_targets_narrow_the_check(refused):
    (refused / "t.yaml").write_text(TOO_LARGE.replace("gfx942", "[gfx9, gfx950]"))
    assert run_cli("check", refused, "--targets", "gfx950:xnack-").returncode == 0
    assert "= on gfx942\n" in run_cli("check", "--targets", "gfx950;gfx942", refused).stdout
    assert run_cli("check", refused, "--targets", "gfx908").stderr.endswith("no row for gfx908\n")


def test_build_check(tmp_path):
    build = ["build", write_table(tmp_path / "t.yaml", "fmha_bwd", [FMHA_ROW]), "-o", tmp_path / "gen"]
    assert run_cli(*build, "--check").returncode == 1
    assert not (tmp_path / "gen").exists()
    assert [run_cli(*build, *flags).returncode for flags in ([], ["--check"])] == [0, 0]


def test_check_does_not_import_what_only_other_commands_need():
    script = "import sys, tileconf; tileconf.check('configs'); print(*sys.modules)"
    modules = subprocess.run(
        [sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True, check=True
    )
    assert "tileconf._compiler.check.tables" in modules.stdout
    assert not any(
        name in modules.stdout for name in ("jinja2", "tileconf._compiler.emit", "tileconf._verify")
    )


def test_explain():
    page = run_cli("explain", "lds-capacity", "--op", "gemm").stdout
    assert all(part in page for part in ("kind `compile`", "Evidence:", "op: gemm", "Repair:"))
    assert "fmha_bwd" not in page
    assert "never chosen" in run_cli("explain", "shadowed-row").stdout
    assert "hdim-symmetry" in run_cli("explain").stdout


def test_init_points_at_a_schema_and_keeps_edits(tmp_path):
    assert run_cli("init", cwd=tmp_path).returncode == 0
    table = tmp_path / "configs" / "gemm_gfx9.yaml"
    schema = table.read_text().splitlines()[0].removeprefix("# yaml-language-server: $schema=")
    assert (table.parent / schema).read_text() == run_cli("schema").stdout
    table.write_text("edited")
    assert (run_cli("init", cwd=tmp_path).returncode, table.read_text()) == (2, "edited")
    assert run_cli("init", "--force", cwd=tmp_path).returncode == 0
    assert run_cli("check", "--strict", cwd=tmp_path).returncode == 0


def test_init_writes_through_a_link(tmp_path):
    (tmp_path / "configs").mkdir()
    (tmp_path / "kept.yaml").write_text("edited")
    (link := tmp_path / "configs" / "gemm_gfx9.yaml").symlink_to(tmp_path / "kept.yaml")
    assert run_cli("init", "--force", cwd=tmp_path).returncode == 0
    assert link.is_symlink() and "op: gemm" in (tmp_path / "kept.yaml").read_text()


def test_the_schema_under_a_real_validator():
    schema = json.loads(run_cli("schema").stdout)
    jsonschema.Draft7Validator.check_schema(schema)
    validator = jsonschema.Draft7Validator(schema)
    for path in [*ROOT.glob("configs/*.yaml"), *DATA.glob("format-*/*.yaml")]:
        validator.validate(yaml.safe_load(path.read_text()))
    for old, new in [
        ("fp16", "Half"),
        ("256x64x128", "256 x 64 x 128"),
        ("op: gemm", "op: GEMM\nck: 2025.11"),
    ]:
        validator.validate(yaml.safe_load(TOO_LARGE.replace(old, new)))
    for old, new in [
        ("- tile", "- tiel"),
        ("gfx942", "gfx943"),
        ("256x64x128", "[0, 1, 1]"),
        ("gemm", "fmha_bwd"),
    ]:
        assert not validator.is_valid(yaml.safe_load(TOO_LARGE.replace(old, new)))
    rows = [each for name, each in schema["definitions"].items() if not name.startswith("part_")]
    for described in (schema, *rows):
        assert all(each["description"] for each in described["properties"].values())


@pytest.mark.parametrize(
    ("text", "is_table"),
    [
        ("# tiles\ntileconf: 1\nrows: [", True),
        ('{\n  "op": "gemm",\n  "tileconf": 1\n}', True),
        ("{op: gemm, tileconf: '1'}", True),
        ("tilconf: 1\nop: GEMM\nrows: []", True),
        ("tileconf:\n  script: tileconf check", False),
        ("tileconf: 0.1.0", False),
        ("retries:\n  tileconf: 3", False),
        ("op: add\nrows: [1, 2]", False),
        ("{{ not yaml\n\t---", False),
    ],
)
def test_only_tables_leaves_other_yaml_alone(text, is_table, tmp_path):
    (tmp_path / "file.yaml").write_text(text)
    assert len(load_files([str(tmp_path)], only_tables=True)) == is_table


def test_the_list_of_codes_keeps_its_columns_apart():
    rows = [line.split()[:2] for line in cli("explain").said.splitlines()]
    assert ["size-range", "grouped_gemm"] in rows and ["lds-capacity", "quant_gemm"] in rows
