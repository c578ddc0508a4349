"""The loop in docs/guides/import.md, and the README's ways in, run as shown."""

import re
import shlex
from pathlib import Path

from integration.test_docs import blocks
from support.commands import run_here
from support.helpers import ROOT, run_cli
from support.import_bench import sample

PAGE = "docs/guides/import.md"


def test_from_a_sweep_to_a_dispatch_table(tmp_path):
    (tmp_path / "sweep.json").write_text(*blocks("json", PAGE))
    for name, text in zip(("results.csv", "shapes.csv"), blocks("csv", PAGE), strict=True):
        (tmp_path / name).write_text(text)
    follow(PAGE, 7, tmp_path)


def test_from_aiters_file_to_a_dispatch_table(tmp_path):
    page = "docs/guides/aiter.md"
    (tmp_path / "tuned.csv").write_text(*blocks("csv", page))
    follow(page, 3, tmp_path)


def follow(page, count, tmp_path):
    steps = re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", "".join(blocks("console", page)), re.MULTILINE)
    assert len(steps) == count
    for command, expected in steps:
        program, *arguments = shlex.split(command)
        if program == "cat":
            assert (tmp_path / arguments[0]).read_text() == expected
        else:
            assert run_cli(*arguments, cwd=tmp_path).stdout == expected


def test_each_of_the_readmes_ways_in_gives_tables(tmp_path, monkeypatch):
    files = {
        "sweep.json": blocks("json", PAGE)[0],
        "results.csv": blocks("csv", PAGE)[0],
        "fmha_bwd.py": sample("fmha_bwd.py.txt"),
        "kernels.txt": sample("fmha_names.txt"),
        "tuned.csv": blocks("csv", "docs/guides/aiter.md")[0],
    }
    commands = re.findall(r"\| `tileconf (.*?)` \|", (ROOT / "README.md").read_text())
    assert len(commands) == 6
    for number, command in enumerate(commands):
        (tmp_path / str(number)).mkdir()
        monkeypatch.chdir(tmp_path / str(number))
        for name, text in files.items():
            Path(name).write_text(text)
        assert run_here(*command.split()).exit_code == 0, command
        assert run_here("check").exit_code == 0, command
