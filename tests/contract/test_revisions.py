"""Rules, models and bridges read a revision's facts. Only tileconf/_ck/revisions.py goes by its name."""

import ast
import re

import pytest

from tileconf._ck.revisions import DECLARED, FACTS_IN_CPP, CkFacts, CkRevision

from support.helpers import ROOT

MEMBER = re.compile(r"\bv20\d\d_\d\d\b")
SOURCES = {
    path: path.read_text()
    for folder in ("tileconf", "cpp_include")
    for path in (ROOT / folder).rglob("*")
    if path.suffix in (".py", ".hpp", ".hip", ".j2", ".cmake") and path != ROOT / "tileconf/_ck/revisions.py"
}


def lines_that_go_by_name(text, is_python):
    yield from (number for number, line in enumerate(text.splitlines(), 1) if MEMBER.search(line))
    for node in (
        ast.walk(ast.parse(text)) if is_python and re.search(r"20\d\d\.\d\d|NEWEST|_REVISION", text) else ()
    ):
        tested = node if isinstance(node, ast.Compare | ast.MatchValue) else None
        if tested and re.search(r"'20\d\d\.\d\d'|\b(NEWEST|NAMING_REVISION)\b", ast.unparse(tested)):
            yield node.lineno


def test_no_other_file_goes_by_a_revisions_name():
    assert [
        f"{path}:{line}"
        for path, text in SOURCES.items()
        for line in lines_that_go_by_name(text, path.suffix == ".py")
    ] == []


@pytest.mark.parametrize(
    "test",
    ["c.ck == CkRevision.v2025_11", "c.ck in ('2025.11', other)", "c.ck >= '2026.11'", "c.ck is NEWEST"],
)
def test_each_way_to_go_by_a_name_is_noticed(test):
    assert list(lines_that_go_by_name(f"a = 1\nb = {test}\n", is_python=True)) == [2]


def test_each_revision_has_a_record_and_each_fact_that_a_rule_reads_reaches_cpp():
    assert list(DECLARED) == list(CkRevision)
    read = {name for text in SOURCES.values() for name in re.findall(r"\bck\)?\.(\w+)", text)}
    assert "has_tdm" in read
    assert read.isdisjoint(CkFacts._fields[FACTS_IN_CPP:]), "move a fact that no rule reads to the end"
