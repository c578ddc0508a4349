"""An op that lives only in the tests passes the contract suite and works in every command."""

import os
import re
import subprocess
import sys
from pathlib import Path

from support.helpers import ROOT

HERE = Path(__file__).parent


def test_the_toy_needs_no_edit_to_the_package(tmp_path):
    """In a process of its own, since an op cannot be unregistered."""
    python_path = os.pathsep.join(map(str, [ROOT / "tests", ROOT]))
    options = ["-p", "ops.toy.register", "-p", "no:cacheprovider", "--basetemp", tmp_path, "-q", "-rp"]
    tests = [ROOT / "tests" / "contract", HERE / "commands.py", "-k", "toy and not clang"]
    finished = subprocess.run(
        [sys.executable, "-m", "pytest", *options, *tests],
        env=os.environ | {"PYTHONPATH": python_path, "CPATH": str(HERE / "include")},
        capture_output=True,
        text=True,
        check=False,
    )
    assert finished.returncode == 0, finished.stdout + finished.stderr
    passed = set(re.findall(r"^PASSED \S*?(?:test_)?(\w+)\.py", finished.stdout, re.M))
    assert passed >= {"commands", "cpp_agreement", "fixes", "lookup", "names", "rules", "sweeps", "views"}
