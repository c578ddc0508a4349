"""Standard streams: closed ones, `-o -`, and logs that a CI runner reads commands from."""

import os
import re
import subprocess
import sys

import pytest

from tileconf._cli.main import COMMANDS

from support.commands import run_here
from support.helpers import GEMM_ROW, write_table

HOSTILE = ["a\n::error::b", "::stop-commands::b", "  ::error::b", "a\r::error::b", "a##[error]b"]
# Each command's arguments, and its exit code when nobody listens.
CALLS = {
    "check": ("--fix", 0),
    "build": ("-o gen", 0),
    "verify": ("--ck nowhere", 2),
    "list": ("", 0),
    "lookup": ("--dtype fp16 --layout rcr --m 8 --n 8 --k 8", 0),
    "diff": ("configs -", 1),
    "report": ("-o -", 0),
    "import": ("-", 1),
    "export": ("-o out.txt", 0),
    "explain": ("", 0),
    "init": ("starters", 0),
    "schema": ("", 0),
    "cmake-dir": ("", 0),
}


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_table(tmp_path / "configs/t.yaml", "gemm", [GEMM_ROW])


@pytest.mark.parametrize("command", COMMANDS)
def test_closed_streams_are_no_traceback(command):
    arguments, exit_code = CALLS.get(command, ("--help", 0))
    script = f'"$0" -m tileconf {command} {arguments} <&- >&-'
    finished = subprocess.run(["sh", "-c", script, sys.executable], capture_output=True, text=True)
    assert finished.returncode == exit_code and "Traceback" not in finished.stderr, finished.stderr


def test_with_standard_error_closed_notes_stay_out_of_the_output():
    script = '"$0" -m tileconf list --targets gfx950 2>&-'
    finished = subprocess.run(["sh", "-c", script, sys.executable], capture_output=True, text=True)
    assert (finished.returncode, finished.stdout) == (0, "")


def test_a_dash_is_standard_output_and_never_a_new_file(tmp_path):
    run_here("report", "-o", "page.html")
    assert run_here("report", "-o", "-").stdout == (tmp_path / "page.html").read_text()
    assert [run_here(command, "-o", "-").exit_code for command in ("build", "export")] == [2, 2]
    assert not os.path.lexists("-")


def commands_in(log):
    """Those that GitHub's runner would find, in either of its two forms."""
    found = (re.match(r"\s*::([\w-]+)", line) or re.search(r"##\[(\w+)", line) for line in log.splitlines())
    return [each[1] for each in found if each]


@pytest.mark.parametrize("name", HOSTILE)
def test_a_files_name_is_no_workflow_command(name, tmp_path):
    row = GEMM_ROW | {"tile": "256x64x128"}
    write_table(tmp_path / f"{name}.yaml", "gemm", [row], sweeps=[GEMM_ROW])
    assert commands_in(run_here("check", f"{name}.yaml", "--format", "github").stdout) == ["error"]
    assert commands_in(run_here("check", f"{name}.yaml").stdout) == []
    assert commands_in(run_here("check", f"{name}.yaml", "--fix").stdout) == []
    assert commands_in(run_here("check", f"{name}.absent", "--format", "github").stderr) == []


def test_one_mistake_is_one_annotation(tmp_path):
    rows = [{"dtype": "fp16"}, {"dtype": "bf16"}]
    write_table(tmp_path / "t.yaml", "gemm", rows, defaults=GEMM_ROW | {"tile": "256x64x128"})
    annotation, summary = run_here("check", "t.yaml", "--format", "github").stdout.splitlines()
    assert annotation.count("%0AFix for the row on line") == 2 and summary.endswith("1 error")
