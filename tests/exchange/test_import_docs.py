"""The loop in docs/guides/import.md runs as shown."""

import re
import shlex

from integration.test_docs import blocks
from support.helpers import run_cli

PAGE = "docs/guides/import.md"


def test_from_a_sweep_to_a_dispatch_table(tmp_path):
    (tmp_path / "sweep.json").write_text(*blocks("json", PAGE))
    for name, text in zip(("results.csv", "shapes.csv"), blocks("csv", PAGE), strict=True):
        (tmp_path / name).write_text(text)
    steps = re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", "".join(blocks("console", PAGE)), re.MULTILINE)
    assert len(steps) == 7
    for command, expected in steps:
        program, *arguments = shlex.split(command)
        if program == "cat":
            assert (tmp_path / arguments[0]).read_text() == expected
        else:
            assert run_cli(*arguments, cwd=tmp_path).stdout == expected
