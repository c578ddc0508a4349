"""What `build` does to its output folder."""

import errno
import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import tileconf

from support.helpers import FMHA_ROW, GEMM_ROW, ROOT, run_cli, write_table

FIRST = {**GEMM_ROW, "tile": "64x64x64", "when": {"m": {"max": 64}}}
EDITED = {**FIRST, "tile": "64x128x64"}

# Runs the command line, and sends itself a signal at the Nth rename.
SIGNALLED = """
import os, signal, sys
from tileconf._cli.main import run
signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job inherits it ignored.
number, countdown, replace = int(sys.argv.pop(1)), int(sys.argv.pop(1)), os.replace
def counting(*paths):
    global countdown
    if (countdown := countdown - 1) == 0:
        os.kill(os.getpid(), number)
    replace(*paths)
os.replace = counting
run()
"""


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def stamps(folder):
    return {
        path: (path.stat().st_mtime_ns, path.stat().st_ino) for path in folder.rglob("*") if path.is_file()
    }


class Project:
    def __init__(self, folder):
        self.table, self.out = folder / "t.yaml", folder / "gen"

    def edit(self, *rows):
        write_table(self.table, "gemm", [*rows, GEMM_ROW])

    def build(self, **options):
        return tileconf.build(self.table, self.out, **options)

    def fresh_contents(self):
        tileconf.build(self.table, self.out.with_name("fresh"))
        return contents(self.out.with_name("fresh"))


@pytest.fixture
def project(tmp_path):
    project = Project(tmp_path)
    project.edit(FIRST)
    project.build()
    return project


def test_same_bytes_from_any_folder_order_and_hash_seed(shipped_output, tmp_path):
    shutil.copytree(ROOT / "configs", tmp_path / "other place")
    files = sorted((path.name for path in (tmp_path / "other place").iterdir()), reverse=True)
    environment = {**os.environ, "PYTHONHASHSEED": "7"}
    assert (
        run_cli("build", *files, "-o", "../gen", cwd=tmp_path / "other place", env=environment).returncode
        == 0
    )
    assert contents(tmp_path / "gen") == contents(shipped_output)


def test_the_manifest_lists_everything(shipped_output):
    manifest = json.loads((shipped_output / "manifest.json").read_text())
    assert {*manifest["files"], "manifest.json"} == contents(shipped_output).keys()
    assert {kernel["file"] for kernel in manifest["kernels"] + manifest["bundles"]} == {
        str(path.relative_to(shipped_output)) for path in shipped_output.rglob("*.hip")
    }


def test_file_names_stay_short(tmp_path):
    row = {
        **FMHA_ROW,
        "bn0": 64,
        "features": {"bias": "elementwise", "dbias": True, "dropout": "store_randval"},
    }
    table = write_table(tmp_path / "t.yaml", "fmha_bwd", [row], name="n" * 48, targets="gfx1201")
    assert max(map(len, tileconf.build(table, tmp_path / "gen").written)) < 100


def test_editing_a_row_touches_no_other_kernel(project):
    before = stamps(project.out)
    assert (project.build().written, stamps(project.out)) == ((), before)
    project.edit(EDITED)
    result = project.build()
    touched = {
        str(path.relative_to(project.out))
        for path, stamp in stamps(project.out).items()
        if before.get(path) != stamp
    }
    bundle, new_kernel = sorted(
        touched
        - {
            "include/tileconf/tables/gemm.hpp",
            "include/tileconf/kernels/gemm.hpp",
            "include/tileconf/launch/gemm.hpp",
            "manifest.json",
            "sources.cmake",
        }
    )
    assert all("64x128x64" in (project.out / path).read_text() for path in (bundle, new_kernel))
    assert set(result.written) == touched
    assert len([path for path in result.removed if path.startswith("kernels/")]) == 1
    assert contents(project.out) == project.fresh_contents()


def test_rows_that_differ_only_in_when_share_a_kernel(project):
    project.edit(FIRST, {**FIRST, "when": {"n": 64}})
    assert project.build().written == ("include/tileconf/tables/gemm.hpp", "include/tileconf/launch/gemm.hpp")


def test_only_our_own_files_are_deleted(project):
    (kernel,) = (path for path in project.out.glob("kernels/*/*") if "64x64x64" in path.read_text())
    theirs = [kernel.with_name("my_copy.hip"), project.out / "notes.txt", project.out.parent / "outside.txt"]
    for path in theirs:
        shutil.copy(kernel, path)
    manifest = json.loads((project.out / "manifest.json").read_text())
    manifest["files"] += ["notes.txt", "../outside.txt"]
    (project.out / "manifest.json").write_text(json.dumps(manifest))
    project.edit()
    project.build()
    assert not kernel.exists()
    assert all(path.exists() for path in theirs)


def behind_a_link(folder):
    folder.rename(folder.parents[2] / "elsewhere")
    folder.symlink_to(folder.parents[2] / "elsewhere")
    (folder / "loop").symlink_to(".")


def with_a_licence(folder):
    for path in folder.iterdir():
        path.write_text("\ufeff/* SPDX-License-Identifier: MIT */\n\n" + path.read_text(), newline="\r\n")


def with_wrapped_comments(folder):
    for path in folder.iterdir():
        path.write_text(path.read_text().replace(" by tileconf", "\n// by tileconf"))


@pytest.mark.parametrize("change", [behind_a_link, with_a_licence, with_wrapped_comments])
def test_an_obsolete_kernel_is_found_however_it_is_kept(project, change):
    (kernel,) = (path for path in project.out.glob("kernels/*/*") if "64x64x64" in path.read_text())
    change(kernel.parent)
    shutil.copy(kernel, mine := kernel.with_name("my_copy.hip"))
    project.edit()
    assert kernel.relative_to(project.out).as_posix() in project.build(check_only=True).removed
    project.build()
    assert not kernel.exists() and mine.exists()


@pytest.mark.parametrize("path", ["manifest.json", "sources.cmake", "include/tileconf/tables/gemm.hpp"])
def test_a_foreign_file_in_the_way_is_not_overwritten(path, tmp_path):
    project = Project(tmp_path)
    project.edit()
    (project.out / path).parent.mkdir(parents=True, exist_ok=True)
    (project.out / path).write_text("{}")
    with pytest.raises(tileconf.UsageError, match="did not write it"):
        project.build()
    assert contents(project.out) == {path: b"{}"}


@pytest.mark.parametrize(
    "path", ["manifest.json", "include/tileconf/tables/gemm.hpp", "include/tileconf/types.hpp"]
)
@pytest.mark.parametrize(
    "damage", [Path.unlink, lambda path: path.write_text("junk")], ids=["deleted", "overwritten"]
)
def test_check_finds_damage_and_build_mends_it(project, path, damage):
    clean = contents(project.out)
    damage(project.out / path)
    damaged = contents(project.out)
    assert project.build(check_only=True).written == (path,)
    assert contents(project.out) == damaged
    project.build()
    assert contents(project.out) == clean


def test_a_bad_table_changes_nothing(project):
    before = stamps(project.out)
    project.edit({**FIRST, "tile": "256x256x128"})
    with pytest.raises(tileconf.TableError, match=r"t.yaml:2:\d+: error\[lds-capacity\]"):
        project.build()
    assert stamps(project.out) == before


@pytest.mark.parametrize(
    ("operation", "code", "calls"),
    [("os.write", errno.ENOSPC, (0, 4)), ("os.replace", errno.EROFS, (0, 2, 5))],
)
def test_a_full_disk_or_read_only_folder_changes_nothing(project, operation, code, calls, monkeypatch):
    before = stamps(project.out)
    project.edit(EDITED)
    real = os.replace if operation == "os.replace" else os.write
    for failing_call in calls:
        outcomes = iter([False] * failing_call + [True])

        def failing(*arguments, outcomes=outcomes):
            if next(outcomes, False):
                raise OSError(code, os.strerror(code))
            return real(*arguments)

        monkeypatch.setattr(operation, failing)
        with pytest.raises(tileconf.UsageError, match=os.strerror(code)):
            project.build()
        assert stamps(project.out) == before


def signalled_build(project, number, rename):
    command = [
        sys.executable,
        "-c",
        SIGNALLED,
        str(int(number)),
        str(rename),
        "build",
        project.table,
        "-o",
        project.out,
    ]
    return subprocess.run(command, capture_output=True, text=True, check=False)


@pytest.mark.parametrize("rename", [1, 3, 6])
def test_after_a_kill_check_sees_it_and_build_finishes(project, rename):
    project.edit(EDITED)
    assert signalled_build(project, signal.SIGKILL, rename).returncode == -signal.SIGKILL
    drift = project.build(check_only=True)
    assert drift.written or drift.removed
    project.build()
    assert contents(project.out) == project.fresh_contents()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_waits_until_the_output_is_whole(project, number):
    project.edit(EDITED)
    result = signalled_build(project, number, rename=2)
    assert (result.returncode != 0, result.stderr) == (True, "")
    drift = project.build(check_only=True)
    assert (drift.written, drift.removed) == ((), ())


def test_builds_at_once_leave_one_of_their_outputs(tmp_path):
    tables = [
        write_table(tmp_path / f"{n}.yaml", "gemm", [GEMM_ROW], name=f"t{n}", targets="gfx9")
        for n in range(3)
    ]
    command = [sys.executable, "-m", "tileconf", "build", "-o", tmp_path / "gen"]
    processes = [subprocess.Popen([*command, table], stdout=subprocess.DEVNULL) for table in tables]
    assert [process.wait() for process in processes] == [0, 0, 0]
    drifts = [tileconf.build(table, tmp_path / "gen", check_only=True) for table in tables]
    assert sum(not drift.written and not drift.removed for drift in drifts) == 1
