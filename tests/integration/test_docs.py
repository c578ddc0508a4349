"""The examples in the README and the manual work, and the rule reference is current."""

import re
import shlex
import shutil
import subprocess
import sys

import pytest

import tileconf
from tileconf._ops.registry import OP_NAMES

from support.helpers import ROOT, compile_cxx, load_tool, run_cli

PAGES = [
    ROOT / "README.md",
    *sorted((ROOT / "docs").rglob("*.md")),
]
OP_PAGES = [f"docs/ops/{name}.md" for name in OP_NAMES]
GEMM_PAGES = ["docs/guides/stream-k.md", "docs/guides/vector-widths.md"]


def blocks(language, *pages):
    found = [
        block
        for page in pages
        for block in re.findall(
            rf"^```{language}\n(.*?)^```", (ROOT / page).read_text(), re.MULTILINE | re.DOTALL
        )
    ]
    assert found
    return found


@pytest.mark.parametrize("text", blocks("yaml", "docs/reference/tables.md", *OP_PAGES, *GEMM_PAGES), ids=len)
def test_tables(text, tmp_path):
    (tmp_path / "t.yaml").write_text(text)
    assert tileconf.build(tmp_path / "t.yaml", tmp_path / "gen").report.diagnostics == ()


@pytest.mark.parametrize(
    "source", blocks("cpp", "README.md", "docs/reference/cpp.md", "docs/ops/mx_gemm.md", *GEMM_PAGES), ids=len
)
def test_cpp(source, cxx, shipped_output):
    compiled = compile_cxx(cxx, source, "-fsyntax-only", "-I", shipped_output / "include")
    assert compiled.returncode == 0, compiled.stderr


def test_python(tmp_path):
    shutil.copytree(ROOT / "configs", tmp_path / "configs")
    (script,) = blocks("python", "docs/reference/cli.md")
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True, stdout=subprocess.DEVNULL)
    assert (tmp_path / "gen" / "manifest.json").exists()


def test_the_readmes_refusal(tmp_path):
    (table,), (transcript,) = blocks("yaml", "README.md"), blocks("console", "README.md")
    command, _, expected = transcript.partition("\n")
    arguments = shlex.split(command.removeprefix("$ tileconf"))
    (tmp_path / arguments[-1]).write_text(table)
    assert run_cli(*arguments, cwd=tmp_path).stdout == expected


def test_the_lookup_transcript():
    (transcript,) = blocks("console", "docs/reference/cli.md")
    command, _, expected = transcript.partition("\n")
    assert run_cli(*shlex.split(command.removeprefix("$ tileconf")), cwd=ROOT).stdout == expected


def test_the_rule_reference_is_current():
    stored = {path.name: path.read_text() for path in (ROOT / "docs/reference/rules").iterdir()}
    assert stored == load_tool("docs/rule_docs").pages(), "run python tools/docs/rule_docs.py"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text(), flags=re.DOTALL)
    for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings
            ]
