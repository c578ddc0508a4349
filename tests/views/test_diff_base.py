"""`diff --base`, in a real git repository."""

import json
import os
import re
import shutil
from pathlib import Path

import pytest

from support.commands import run_here
from support.distribution import git
from support.helpers import GEMM_ROW, ROOT, write_table

BF16 = GEMM_ROW | {"dtype": "bf16"}
WIDER = GEMM_ROW | {"tile": "256x128x64"}


def write(path, *rows, **top):
    write_table(Path(path), "gemm", rows, **top)


def commit():
    git(".", "add", "-A")
    git(".", "commit", "-m", "Change")


def changes(*arguments):
    """What became of each kernel, with its file on each side."""
    finished = run_here("diff", "--base", "HEAD", *arguments, "--format", "json")
    assert finished.exit_code == 0, finished.stderr
    kernels = json.loads(finished.stdout)["kernels"]
    return [
        (each["change"], *(each[side] and each[side]["file"] for side in ("old", "new"))) for each in kernels
    ]


@pytest.fixture(autouse=True)
def repository(tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith("GIT_")]:
        monkeypatch.delenv(name)
    (tmp_path / "my project").mkdir()
    monkeypatch.chdir(tmp_path / "my project")
    write("configs/fp16.yaml", GEMM_ROW)
    write("configs/mehr größen/bf16.YML", BF16)
    git(".", "init")
    commit()


def test_an_edit_staged_or_not_and_the_repository_is_not_touched():
    assert changes() == []
    write("configs/fp16.yaml", WIDER)
    edited = [("changed", "HEAD:configs/fp16.yaml", "configs/fp16.yaml")]
    assert changes() == edited
    git(".", "add", "-A")
    before = {path: path.read_bytes() for path in Path(".git").rglob("*") if path.is_file()}
    assert changes() == edited
    assert {path: path.read_bytes() for path in Path(".git").rglob("*") if path.is_file()} == before
    commit()
    assert run_here("diff", "--base", "HEAD~1", "--exit-code").exit_code == 1
    assert run_here("diff", "--base", "HEAD", "--exit-code").exit_code == 0


def test_the_manuals_workflow_step():
    write("configs/fp16.yaml", WIDER)
    commit()
    step = re.search(r"- run: tileconf (.*) > comment.md", (ROOT / "docs/guides/diff.md").read_text())
    assert run_here(*step[1].split()).stdout.startswith("### Tile tables: 1 kernel changed")


def test_new_and_deleted_files():
    write("configs/new.yaml", GEMM_ROW, targets="gfx950")
    os.remove("configs/fp16.yaml")
    added, removed = ("added", None, "configs/new.yaml"), ("removed", "HEAD:configs/fp16.yaml", None)
    assert changes() == [removed, added]
    assert changes("configs/fp16.yaml") == [removed]


def test_a_folder_that_only_one_side_has():
    write("tables/a.yaml", GEMM_ROW, name="other")
    assert changes("tables") == [("added", None, "tables/a.yaml")]
    shutil.rmtree("configs")
    assert [each[0] for each in changes()] == ["removed", "removed"]
    os.mkdir("configs")
    assert [each[0] for each in changes()] == ["removed", "removed"]


def test_a_renamed_file_or_folder_is_the_same_table():
    os.rename("configs/fp16.yaml", "configs/half.yaml")
    assert changes() == changes("configs/half.yaml") == []
    os.rename("configs", "tables")
    write("tables/half.yaml", WIDER)
    assert changes("tables") == [("changed", "HEAD:configs/fp16.yaml", "tables/half.yaml")]


def test_whole_tables_reads_the_same_other_files_on_both_sides():
    write("configs/new.yaml", GEMM_ROW, targets="gfx950")
    assert changes("configs/new.yaml", "--whole-tables") == [("added", None, "configs/new.yaml")]
    os.remove("configs/new.yaml")
    os.remove("configs/fp16.yaml")
    assert changes("configs/fp16.yaml", "--whole-tables") == [("removed", "HEAD:configs/fp16.yaml", None)]


def test_from_another_folder(tmp_path, monkeypatch):
    write("configs/fp16.yaml", WIDER)
    monkeypatch.chdir("configs")
    assert changes(".") == [("changed", "HEAD:configs/fp16.yaml", "fp16.yaml")]
    monkeypatch.chdir(tmp_path)
    os.symlink("my project", "link")
    assert changes("link/configs") == [("changed", "HEAD:configs/fp16.yaml", "link/configs/fp16.yaml")]


def test_links_lead_to_the_revisions_own_files(tmp_path):
    write("shared/gfx950.txt", GEMM_ROW, targets="gfx950")
    write(tmp_path / "outside/a.yaml", GEMM_ROW, targets="gfx90a")
    os.symlink("../shared/gfx950.txt", "configs/linked.yaml")
    os.symlink("../../outside", "configs/outside")
    os.symlink("configs", "alias")
    commit()
    write("shared/gfx950.txt", WIDER, targets="gfx950")
    assert changes("alias") == [("changed", "HEAD:alias/linked.yaml", "alias/linked.yaml")]


def test_a_fault_at_the_revision_is_located_there():
    write("configs/fp16.yaml", GEMM_ROW | {"tile": "large"})
    commit()
    write("configs/fp16.yaml", GEMM_ROW)
    finished = run_here("diff", "--base", "HEAD")
    assert finished.exit_code == 1 and finished.stderr.startswith("HEAD:configs/fp16.yaml:2:")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--base", "mian"], "git knows no revision 'mian'"),
        (["--base=--all"], "git knows no revision"),
        (["--base", ""], "git knows no revision"),
        (["--base", "HEAD", "confgis"], "confgis: no such file or folder, here or at HEAD"),
        (["--base", "HEAD", "../elsewhere"], "not a git repository"),
        (["--base", "HEAD", "configs", "../elsewhere"], "not in the git repository"),
        (["configs"], "two paths"),
    ],
)
def test_a_wrong_call_is_explained(arguments, words, tmp_path, monkeypatch):
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path))
    monkeypatch.setenv("LC_ALL", "C")
    write(tmp_path / "elsewhere/a.yaml", GEMM_ROW)
    finished = run_here("diff", *arguments)
    assert finished.exit_code == 2 and words in finished.stderr
