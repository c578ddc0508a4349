"""The hooks, under the real pre-commit and configured as the manual shows."""

import re
import sys

import pytest
import yaml

from support.distribution import (
    attempt,
    git,
    manual_example,
    repository,
    require_modules,
    require_package_index,
    succeed,
)
from support.helpers import GEMM_ROW, ROOT, write_table

TOO_LARGE = GEMM_ROW | {"tile": "256x256x128"}
OTHER_YAML = {
    "broken.yaml": "a: [\n\tb: }\n",
    "documents.yml": "kind: one\n---\nkind: two\n",
    "empty.yaml": "",
    ".github/workflows/ci.yml": "jobs:\n  tileconf:\n    steps:\n      - run: tileconf check\n",
    "configs/training.yaml": "rate: !custom 0.1\n",
}


class Scratch:
    """A repository that uses the hooks as the manual shows, with one commit that passes them."""

    def __init__(self, folder, hooks, home):
        self.folder = folder
        self.hooks = hooks
        self.home = home
        revision = git(hooks, "rev-parse", "HEAD").strip()
        config = manual_example("yaml", "repos:").replace("/path/to/tileconf", str(hooks))
        config += "      - {id: tileconf-check}\n      - {id: tileconf-build-check}\n"
        folder.mkdir()
        (folder / ".pre-commit-config.yaml").write_text(config.replace("COMMIT", f'"{revision}"'))
        self.write_table("configs/fp16.yaml", GEMM_ROW)
        self.write_table("configs/more/bf16.yaml", GEMM_ROW | {"dtype": "bf16"})
        self.regenerate()
        git(folder, "init")
        self.commit()

    def write_table(self, file, *rows, **top):
        write_table(self.folder / file, "gemm", rows, **top)

    def regenerate(self):
        command = [sys.executable, "-B", "-m", "tileconf", "build", "-o", "gen"]
        succeed(*command, cwd=self.folder, env={"PYTHONPATH": self.hooks})

    def commit(self):
        git(self.folder, "add", ".")
        git(self.folder, "commit", "-m", "Change")

    def run(self, hook):
        """Stages everything. Returns pre-commit's verdict on the hook, and its output."""
        git(self.folder, "add", ".")
        command = [sys.executable, "-m", "pre_commit", "run", hook, "--color=never"]
        finished = attempt(*command, cwd=self.folder, env={"PRE_COMMIT_HOME": self.home})
        verdict = re.search(r"^tileconf .*(Passed|Failed|Skipped)$", finished.stdout, re.MULTILINE)
        assert verdict, finished.stdout
        assert (finished.returncode != 0) == (verdict[1] == "Failed"), finished.stdout
        return verdict[1], finished.stdout


@pytest.fixture
def scratch(tmp_path, tmp_path_factory):
    require_modules("pre_commit")
    require_package_index(tmp_path_factory)
    home = tmp_path_factory.getbasetemp() / "pre-commit-home"  # Shared, so the hooks are installed once.
    return Scratch(tmp_path / "my repository", repository(tmp_path_factory), home)


def test_check_fails_on_a_bad_row_until_it_is_fixed(scratch):
    scratch.write_table("elsewhere/My Table.YML", TOO_LARGE)
    verdict, output = scratch.run("tileconf-check")
    assert verdict == "Failed"
    assert "elsewhere/My Table.YML:2:" in output
    assert "lds-capacity" in output
    scratch.write_table("elsewhere/My Table.YML", GEMM_ROW)
    assert scratch.run("tileconf-check")[0] == "Passed"


def test_check_finds_a_fault_across_files_when_one_is_staged(scratch):
    scratch.write_table("configs/more/bf16.yaml", GEMM_ROW | {"tile": "256x128x64"})
    verdict, output = scratch.run("tileconf-check")
    assert git(scratch.folder, "diff", "--cached", "--name-only") == "configs/more/bf16.yaml\n"
    assert verdict == "Failed"
    assert "configs/fp16.yaml" in output
    assert "configs/more/bf16.yaml" in output


def test_check_reports_once_however_many_files_are_staged(scratch):
    for number in range(12):
        scratch.write_table(f"configs/{number}.yaml", GEMM_ROW, name=f"t{number}")
    scratch.write_table("configs/bad.yaml", TOO_LARGE, name="t0", targets="gfx90a")
    scratch.write_table("configs/last.yaml", GEMM_ROW, name="t0", targets="gfx950")
    verdict, output = scratch.run("tileconf-check")
    assert verdict == "Failed"
    assert output.count("configs/bad.yaml:") == 1


def test_check_leaves_other_yaml_and_other_tables_alone(scratch):
    scratch.write_table("configs/bad.yaml", TOO_LARGE, name="another")
    scratch.commit()
    (scratch.folder / "notes.txt").write_text("tileconf: 1\n")
    assert scratch.run("tileconf-check")[0] == "Skipped"
    for name, text in OTHER_YAML.items():
        (scratch.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (scratch.folder / name).write_text(text)
    assert scratch.run("tileconf-check")[0] == "Passed"
    scratch.write_table("configs/fp16.yaml", GEMM_ROW | {"tile": "256x128x64"})
    assert scratch.run("tileconf-check")[0] == "Passed"


CHANGES = {
    "edited row": (
        "stale",
        lambda scratch: scratch.write_table("configs/fp16.yaml", GEMM_ROW | {"tile": "256x128x64"}),
    ),
    "deleted table": ("obsolete", lambda scratch: (scratch.folder / "configs/more/bf16.yaml").unlink()),
    "deleted output": (
        "missing",
        lambda scratch: (scratch.folder / "gen/include/tileconf/types.hpp").unlink(),
    ),
}


@pytest.mark.parametrize(("state", "change"), CHANGES.values(), ids=CHANGES)
def test_build_check_fails_until_the_output_is_regenerated(scratch, state, change):
    change(scratch)
    verdict, output = scratch.run("tileconf-build-check")
    assert verdict == "Failed"
    assert f"{state}: gen/" in output
    assert git(scratch.folder, "diff", "--name-only") == ""
    scratch.regenerate()
    assert scratch.run("tileconf-build-check")[0] == "Passed"


def test_fix_and_build_mend_the_commit_and_stop_it_once(scratch):
    scratch.write_table("configs/fp16.yaml", TOO_LARGE)
    verdict, output = scratch.run("tileconf-fix")
    assert verdict == "Failed" and "configs/fp16.yaml:2: fixed lds-capacity" in output
    assert scratch.run("tileconf-fix")[0] == "Passed"
    assert [scratch.run("tileconf-build")[0] for _ in range(2)] == ["Failed", "Passed"]
    assert scratch.run("tileconf-build-check")[0] == "Passed"


def test_build_stops_a_commit_for_which_it_writes_only_new_files(scratch):
    git(scratch.folder, "rm", "-r", "gen")
    assert [scratch.run("tileconf-build")[0] for _ in range(2)] == ["Failed", "Passed"]


def hooks():
    return {hook["id"]: hook for hook in yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())}


def test_the_file_pattern():
    matching = ["a.yaml", "configs/a.yml", "deep/er/A.YAML"]
    others = ["a.yaml.bak", "a.yaml/notes.txt", "ayaml", "gen/manifest.json"]
    pattern = hooks()["tileconf-check"]["files"]
    assert [path for path in matching + others if re.search(pattern, path)] == matching


def test_the_manual_shows_every_hook_with_its_default_arguments():
    [shown] = yaml.safe_load(manual_example("yaml", "repos:"))["repos"]
    assert [hook.get("args") for hook in shown["hooks"]] == [
        hooks()[hook["id"]].get("args") for hook in shown["hooks"]
    ]
    page = (ROOT / "docs/guides/integration.md").read_text()
    assert set(re.findall(r"^\| `(tileconf-[\w-]+)`", page, re.MULTILINE)) == hooks().keys()


def test_the_manuals_workflow_step_annotates_the_bad_line(tmp_path):
    [step] = yaml.safe_load(manual_example("yaml", "--format github"))
    write_table(tmp_path / "configs/bad.yaml", "gemm", [TOO_LARGE])
    finished = attempt(sys.executable, "-m", *step["run"].split(), cwd=tmp_path)
    assert finished.returncode == 1
    assert finished.stdout.startswith("::error file=configs/bad.yaml,line=2,")
