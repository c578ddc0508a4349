"""`check --fix`: what it prints, what it leaves, and how it saves."""

import errno
import json
import os
import re
import subprocess
import sys

import pytest

import tileconf

from support.commands import run_here
from support.helpers import GEMM_ROW, ROOT, codes, run_cli, write_table

HEAD = """\
tileconf: 1
op: gemm
targets: gfx942
defaults: {dtype: fp16, layout: rcr, warps: 2x2x1, warp_tile: 32x32x16, pad: true}
rows:
"""
REFUSED = HEAD + "  - tile: 256x64x128  # größer\n"
FIXED = REFUSED.replace("256x64x128", "256x64x64")
COLLIDING = """\
tileconf: 1
op: fmha_bwd
targets: gfx12
usage: candidates
defaults: {dtype: fp16, hdim: 256}
rows:
  - {bm0: 16, bn0: 256, bk4: 32}
  - {bm0: 16, bn0: 64, bk4: 32, trload: true}
"""


@pytest.fixture
def table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "t.yaml").write_text(REFUSED)
    return tmp_path / "t.yaml"


def test_it_fixes_and_says_so_once(table):
    assert run_here("check", "t.yaml", "--fix") == (
        0,
        "t.yaml:6: fixed lds-capacity: tile: 256x64x128 -> 256x64x64\n"
        "fixed 1 row in 1 file; a fix is legal, and may not be fast, so benchmark it\n"
        "1 kernel in 1 file: no faults\n",
        "",
    )
    assert table.read_text() == FIXED
    saved = table.stat()
    assert run_here("check", "t.yaml", "--fix") == (0, "1 kernel in 1 file: no faults\n", "")
    assert (table.stat().st_ino, table.stat().st_mtime_ns) == (saved.st_ino, saved.st_mtime_ns)


def test_the_manuals_example(table):
    page = (ROOT / "docs/guides/fix.md").read_text()
    before, transcript, rows = re.findall(r"^```\w+\n(.*?)^```", page, re.M | re.S)
    table.with_name("dense.yaml").write_text(before)
    command, _, expected = transcript.partition("\n")
    assert run_here(*command.split()[2:]).stdout == expected
    assert table.with_name("dense.yaml").read_text().endswith(f"rows:\n{rows}")


@pytest.mark.parametrize("mark", ["", "\ufeff"], ids=["plain", "BOM"])
@pytest.mark.parametrize("codec", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_the_encoding_and_mixed_line_ends_stay(codec, mark, table):
    before, after = (
        (mark + text.replace("\n", "\r\n", 4)).rstrip().encode(codec) for text in (REFUSED, FIXED)
    )
    table.write_bytes(before)
    assert run_here("check", table, "--fix").exit_code == 0
    assert table.read_bytes() == after


@pytest.mark.parametrize("indent", [None, 2, "\t"])
def test_json_stays_json(indent, table):
    top = {"tileconf": 1, "op": "gemm", "targets": "gfx942", "defaults": GEMM_ROW}
    table.write_text(json.dumps(top | {"rows": [{"layout": "rcc"}]}, indent=indent))
    assert run_here("check", table, "--fix").exit_code == 0
    assert table.read_text() == json.dumps(
        top | {"rows": [{"layout": "rcc", "epilogue": "default"}]}, indent=indent
    )


def test_a_default_is_overridden_in_the_row_that_it_does_not_suit(table):
    rows = (
        "  - {tile: 128x128x64}\n  - {tile: 128x128x64, targets: [gfx90a, gfx1201], dtype: [fp16, bf16]%s}\n"
    )
    table.write_text(HEAD + rows % "")
    assert (
        "t.yaml:7: fixed warp-tile-target: warp_tile: 32x32x16 -> 16x16x16\n"
        in run_here("check", ".", "--fix").stdout
    )
    assert table.read_text() == HEAD + rows % ", warp_tile: 16x16x16"


def test_the_patch_applies_and_nothing_is_written(table):
    table = table.rename("my table.yaml")
    before, after = (text.replace("\n", "\r\n").rstrip().encode() for text in (REFUSED, FIXED))
    table.write_bytes(before)
    shown = run_here("check", table, "--fix", "--diff")
    assert (shown.exit_code, table.read_bytes()) == (1, before)
    assert "would fix 1 row" in shown.stderr
    subprocess.run(["git", "apply", "-p0"], input=shown.stdout.encode(), check=True)
    assert table.read_bytes() == after
    assert run_here("check", table, "--fix", "--diff")[:2] == (0, "")


def test_json_and_annotations(table):
    preview = json.loads(run_here("check", "t.yaml", "--fix", "--diff", "--format", "json").stdout)
    fix = {"file": "t.yaml", "row": 0, "line": 6, "codes": ["lds-capacity"], "fix": {"tile": [256, 64, 64]}}
    assert (preview["fixed"], preview["not_fixed"], len(preview["diagnostics"])) == ([fix], [], 1)
    assert "+  - tile: 256x64x64" in preview["diff"]
    assert run_here("check", "t.yaml", "--fix", "--format", "github").stdout.startswith(
        "::notice file=t.yaml,line=6,title=tileconf fixed lds-capacity::tile: 256x64x128 -> 256x64x64\n"
    )
    assert table.read_text() == FIXED


def test_fixes_that_collide_are_resolved(table):
    table.write_text(COLLIDING)
    assert len(json.loads(run_here("check", table, "--fix", "--format", "json").stdout)["fixed"]) == 2
    report = tileconf.check(table)
    assert report.ok and len({kernel.name for kernel in report.kernels}) == 2
    assert "allow" not in table.read_text()


def test_a_fix_that_would_repeat_a_row_on_a_target_left_out_is_left_with_the_reason(table):
    text = HEAD + "  - {tile: 256x64x64, targets: gfx90a}\n  - {tile: 256x64x128, targets: gfx9}\n"
    table.write_text(text)
    finished = run_here("check", "t.yaml", "--fix", "--targets", "gfx942")
    assert "t.yaml:7: not fixed: {tile: 256x64x64} would give duplicate-row at t.yaml:7" in finished.stdout
    assert (finished.exit_code, table.read_text()) == (1, text)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (HEAD + "  - {tile: 256x64x128, allow: {lds-capacty: fits}}\n", "input error"),
        (HEAD + "  - {tile: 256x64x128, tile: 64x64x64}\n", "input error"),
        (HEAD.replace("pad: true", "tile: 256x64x128") + "  [pad: true]\n", "cannot be edited safely"),
        (HEAD + "  - {tile: 64x64x64, targets: gfx1100, dtype: fp8}\n", "no fix was found for 1 row"),
        (REFUSED + "  - {\n", "not valid YAML"),
    ],
    ids=["misspelt waiver", "duplicate key", "mapping without braces", "no fix", "syntax"],
)
def test_what_is_left_says_why(text, words, table):
    table.write_text(text)
    finished = run_here("check", table, "--fix")
    assert (finished.exit_code, table.read_text()) == (1, text)
    assert words in finished.stdout


def test_a_row_that_cannot_be_read_holds_up_no_other(table):
    table.write_text(REFUSED + "  - tile: large\n")
    assert run_here("check", table, "--fix").exit_code == 1
    assert table.read_text() == FIXED + "  - tile: large\n"


def test_only_the_files_that_are_named_are_edited(table):
    other = write_table(
        table.with_name("u.yaml"), "gemm", [GEMM_ROW | {"dtype": "bf16", "tile": "256x64x128"}]
    )
    assert "u.yaml:2: not fixed" in run_here("check", "t.yaml", "--fix", "--whole-tables").stdout
    assert (table.read_text(), codes(tileconf.check(other))) == (FIXED, ["lds-capacity"])


def test_a_link_stays_a_link_and_the_mode_stays(table):
    table.chmod(0o640)
    os.symlink("t.yaml", "link.yaml")
    assert run_here("check", "link.yaml", "--fix").exit_code == 0
    assert (os.readlink("link.yaml"), table.read_text(), table.stat().st_mode & 0o777) == (
        "t.yaml",
        FIXED,
        0o640,
    )


def test_a_full_disk_leaves_every_file_as_it_was(table, monkeypatch):
    table.with_name("u.yaml").write_text(REFUSED + "name: other\n")
    room = iter([None])

    def fsync(_):
        if next(room, True):
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", fsync)
    assert run_here("check", ".", "--fix") == (
        2,
        "",
        "tileconf: cannot write u.yaml: No space left on device\n",
    )
    assert (sorted(os.listdir()), table.read_text()) == (["t.yaml", "u.yaml"], REFUSED)


def test_a_kill_leaves_the_file_whole(table):
    killed = "import os, runpy; os.fsync = lambda _: os.kill(os.getpid(), 9); runpy.run_module('tileconf')"
    assert subprocess.run([sys.executable, "-c", killed, "check", ".", "--fix"]).returncode == -9
    assert table.read_text() == REFUSED
    assert run_here("check", ".", "--fix").stdout.endswith("1 kernel in 1 file: no faults\n")


def test_an_edit_made_meanwhile_is_not_overwritten(table, monkeypatch):
    monkeypatch.setattr(os, "access", lambda *_: table.write_text(REFUSED + "# mine\n"))
    finished = run_here("check", table, "--fix")
    assert (finished.exit_code, table.read_text()) == (2, REFUSED + "# mine\n")
    assert "changed while it was being checked" in finished.stderr


def test_standard_input_is_fixed_to_standard_output():
    finished = run_cli("check", "--fix", "-", input=REFUSED)
    assert (finished.returncode, finished.stdout) == (0, FIXED)
    assert finished.stderr.startswith("<stdin>:6: fixed lds-capacity")
    assert "not a regular file" in run_cli("check", "--fix", "/dev/stdin", input=REFUSED).stderr
