"""Follows the tutorial as a reader would: saves its files, types its commands, and checks their output."""

import json
import os
import re
import shlex

import pytest

from support.distribution import (
    attempt,
    git,
    install_offline,
    repository,
    require_modules,
    require_package_index,
    tool,
    user_environment,
    wheel,
)
from support.helpers import ROOT
from support.kernel_bench import HOST_OBJECT, SUPPORT

pytestmark = pytest.mark.hip

PAGE = (ROOT / "docs/guides/tutorial.md").read_text()

# Stands in for hipcc. It compiles only the host pass, with no split-K, and links the recording HIP runtime.
# Other sources are CMake's probes, which need no HIP headers.
HIPCC = """#!/bin/sh
quick="-O0 -DTILECONF_NO_SPLIT_K -Qunused-arguments"
case "$*" in
  *.hip | *multiply.cpp) exec {hipcxx} --offload-arch=gfx942 "$@" {host_object} $quick;;
  *multiply.cpp.o*)
    {hipcxx} -std=c++20 -I tiles_tileconf/include {host_object} {runtime} -o hip.o && exec c++ "$@" hip.o;;
  *-xhip*) exec {hipcxx} --cuda-host-only "$@";;
  *) exec c++ "$@";;
esac
"""


def as_pattern(shown):
    """A line of three dots is any number of lines."""
    lines = shown.splitlines(keepends=True)
    return "".join(r"(?:.*\n)*" if line == "...\n" else re.escape(line) for line in lines)


def follow(page, folder, env):
    """Returns what each command of the console blocks printed."""
    printed = {}
    for language, block in re.findall(r"^```(\w+)\n(.*?)^```", page, re.M | re.S):
        if language == "sh":
            finished = attempt("sh", "-ec", f"{block}pwd", cwd=folder, env=env)
            assert finished.returncode == 0, finished.stdout
            folder /= finished.stdout.splitlines()[-1]
        elif language == "console":
            for command, shown in re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", block, re.M):
                finished = attempt("sh", "-c", command, cwd=folder, env=env)
                assert re.fullmatch(as_pattern(shown), finished.stdout), f"{command}\n{finished.stdout}"
                stops = "error[" in shown or ("git commit" in command and "fixed" in shown)
                assert (finished.returncode != 0) == stops, f"{command}\n{finished.stdout}"
                printed[command] = finished.stdout
        else:
            (folder / block.split()[1]).write_text(block)
    return printed


def test_the_tutorial(tmp_path, tmp_path_factory, toolchain):
    require_modules("pre_commit")
    require_package_index(tmp_path_factory)
    programs = install_offline(tmp_path / "env", wheel(tmp_path_factory)) / "bin"
    for name in ("cmake", "make", "pre-commit"):
        (programs / name).symlink_to(tool(name))
    (programs / "hipcc").write_text(
        HIPCC.format(
            hipcxx=shlex.quote(str(toolchain.hipcxx)),
            host_object=shlex.join(HOST_OBJECT),
            runtime=shlex.quote(str(SUPPORT / "tutorial_hip.cpp")),
        )
    )
    (programs / "hipcc").chmod(0o755)
    hooks = repository(tmp_path_factory)
    page = (
        PAGE.replace("/path/to/tileconf", str(hooks))
        .replace("rev: COMMIT", f'rev: "{git(hooks, "rev-parse", "HEAD").strip()}"')
        .replace("/path/to/ck", shlex.quote(str(toolchain.ck_include.parent)))
    )
    env = {
        "PATH": f"{programs}{os.pathsep}{user_environment()['PATH']}",
        "PRE_COMMIT_HOME": tmp_path_factory.getbasetemp() / "pre-commit-home",
        "STAND_IN_GPU": "gfx942",
        **{f"GIT_{who}_NAME": "Test" for who in ("AUTHOR", "COMMITTER")},
        **{f"GIT_{who}_EMAIL": "test@example.invalid" for who in ("AUTHOR", "COMMITTER")},
    }

    printed = follow(page, tmp_path, env)

    (launch,) = map(json.loads, printed["build-hip/multiply"].splitlines()[:-1])
    assert re.search(r"wins, as (\w+)", PAGE)[1] in launch["kernel"]
    assert (launch["grid"], launch["block"], launch["k"]) == ([2 * 64, 1, 1], 256, 1024)
