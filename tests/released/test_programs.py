"""Builds and runs a CMake project and C++ programs that were written against release 0.1."""

import os
import shutil
import subprocess
import sys

import pytest

from released.surface import STORED
from support.commands import run_here


@pytest.mark.skipif(not shutil.which("cmake"), reason="cmake is not installed")
def test_a_released_project_builds_and_passes_its_tests(tmp_path):
    path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
    package = f"-Dtileconf_DIR={run_here('cmake-dir').stdout.strip()}"
    flags = "-DCMAKE_CXX_FLAGS=-Wall -Wextra -Werror -fno-exceptions"
    for command in (
        ["cmake", "-S", STORED / "programs", "-B", ".", package, flags],
        ["cmake", "--build", "."],
        ["ctest", "--output-on-failure", "-R", "^lookups$|^tiles.no_such_layout"],
    ):
        finished = subprocess.run(
            command, cwd=tmp_path, env=os.environ | {"PATH": path}, capture_output=True, text=True
        )
        assert finished.returncode == 0, finished.stdout + finished.stderr
    assert "0 tests failed out of 2" in finished.stdout
