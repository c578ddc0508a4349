"""`--ck-facts FILE`, and `diff` of one table against two CKs."""

import json

import pytest

import tileconf
from ck.stub_trees import write_facts, write_stub
from tileconf._cli.main import COMMANDS

from support.commands import run_here
from support.helpers import GEMM_ROW, codes, write_table
from support.import_bench import GFX942, gemm_name, run_import

ODD = {**GEMM_ROW, "tile": "192x128x64"}  # wrong where cshuffle groups large warp tiles


@pytest.fixture
def tree(tmp_path):
    return write_stub(tmp_path, "2026-03")


@pytest.fixture
def table(tmp_path):
    return write_table(tmp_path / "configs/t.yaml", "gemm", [{**ODD, "when": {"m": {"min": 512}}}, GEMM_ROW])


@pytest.mark.parametrize("beside", [False, True])
def test_the_file_settles_what_the_headers_leave_open(tree, table, tmp_path, beside):
    for holds, expected in [(True, ["cshuffle-repeat"]), (False, [])]:
        facts = write_facts(tmp_path / "facts.yaml", tree, cshuffle_groups_large=holds)
        assert codes(tileconf.check(table, ck=tree if beside else None, ck_facts=facts)) == expected
    facts = write_facts(tmp_path / "facts.yaml", tree)
    assert codes(tileconf.check(table, ck=tree if beside else None, ck_facts=facts)) == ["unknown-fact"]


@pytest.mark.parametrize("flag", ["--ck", "--ck-facts"])
def test_import_keeps_what_only_that_tree_runs(tree, tmp_path, flag):
    ck = tree if flag == "--ck" else write_facts(tmp_path / "facts.yaml", tree, cshuffle_groups_large=False)
    outcome = run_import(tmp_path, gemm_name(ODD["tile"]), *GFX942, flag, ck, "--strict")
    assert outcome.code == 0 and "that tree's --ck or --ck-facts" in outcome.body
    assert not tileconf.check(outcome.path).ok


def test_the_file_alone_builds_what_it_builds_beside_its_tree(tree, table, tmp_path):
    facts = write_facts(tmp_path / "facts.yaml", tree, cshuffle_groups_large=False)
    tileconf.build(table, tmp_path / "out", ck=tree, ck_facts=facts)
    assert not tileconf.build(table, tmp_path / "out", ck_facts=facts, check_only=True).written


def test_a_kernel_file_carries_the_facts_unless_they_are_a_declared_revisions(tree, tmp_path):
    table = write_table(tmp_path / "t.yaml", "gemm", [GEMM_ROW])

    def kernel_file(**ck):
        tileconf.build(table, tmp_path / "out", **ck)
        return next((tmp_path / "out/kernels").rglob("*.hip")).read_text()

    assert kernel_file(ck="2025.11") == kernel_file()
    with_it, without = (
        kernel_file(ck_facts=write_facts(tmp_path / "f.yaml", tree, compv6_takes_one_tile=holds))
        for holds in (True, False)
    )
    assert with_it != without and ".ck = ::tileconf::CkRevision{0x" in with_it


def test_every_command_that_takes_ck_takes_the_file(tree, table, tmp_path):
    facts = write_facts(tmp_path / "facts.yaml", tree)
    (tree / "include/ck_tile/core.hpp").write_text("// bumped")
    rest = {
        "build": [table, "-o", tmp_path / "out"],
        "report": [table, "-o", tmp_path / "r.html"],
        "export": [table, "-o", tmp_path / "e"],
        "import": [table, "-o", tmp_path / "i.yaml"],
        "emulate": [table, "--source", table, "-o", tmp_path / "program"],
        "diff": [table, table],
        "explain": [],
    }
    taking = [name for name in COMMANDS if name != "calibrate" and "--ck " in run_here(name, "--help").stdout]
    assert {"check", "verify", "list", "lookup", *rest} <= set(taking)
    for name in taking:
        finished = run_here(name, *rest.get(name, [table]), "--ck", tree, "--ck-facts", facts)
        assert finished.exit_code == 2 and "made for another CK tree" in finished.stderr, name


def test_the_file_may_lie_among_the_tables_and_be_saved_on_windows(tree, table):
    facts = write_facts(table.with_name("ck-facts.yaml"), tree, cshuffle_groups_large=True)
    facts.write_bytes(b"\xef\xbb\xbf" + facts.read_bytes().replace(b"\n", b"\r\n").replace(b"true", b"True"))
    for header in tree.rglob("*.hpp"):
        header.write_bytes(header.read_bytes().replace(b"\n", b"\r\n"))
    assert codes(tileconf.check(table.parent, ck=tree, ck_facts=facts)) == ["cshuffle-repeat"]


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("ck_facts: 1", "ck_facts: 2", ":3:11: this tileconf reads only `ck_facts: 1`"),
        ("has_gfx1153:", "has_gfx1135:", ":6:3: this tileconf has no fact 'has_gfx1135'; did you mean"),
        ("has_gfx1153: true", "has_gfx1153: [1]", ":6:16: has_gfx1153 must be true, false or unknown"),
        ("has_gfx1250: false", "has_gfx1153: false", ":7:3: "),
        ("headers:", "digest:", "a facts file has the keys"),
        ("\nfacts:", "\n<<<<<<< HEAD\nfacts:", ":5:1: merge-conflict marker"),
    ],
)
def test_a_fault_in_the_file_is_located(tree, table, tmp_path, old, new, said):
    facts = write_facts(tmp_path / "facts.yaml", tree)
    facts.write_text(facts.read_text().replace(old, new))
    with pytest.raises(tileconf.UsageError) as error:
        tileconf.check(table, ck_facts=facts)
    assert str(error.value).startswith(str(facts)) and said in str(error.value)


def test_other_wrong_uses_get_one_message(tree, table, tmp_path):
    (tmp_path / "empty").touch()
    for arguments, said in [
        (["--ck-facts", tmp_path / "none"], "No such file"),
        (["--ck-facts", tmp_path / "empty"], "empty:1:1: "),
        (["--ck-facts", table], "a facts file has the keys"),
        (
            ["--ck-facts", write_facts(tmp_path / "f.yaml", tree), "--ck", "2025.11"],
            "alone or beside --ck DIR",
        ),
    ]:
        finished = run_here("check", table, *arguments)
        assert (finished.exit_code, finished.stderr.count("\n")) == (2, 1) and said in finished.stderr


def test_diff_says_what_a_bump_does(tree, table, tmp_path):
    old = write_facts(tmp_path / "old.yaml", tree, cshuffle_groups_large=False)
    new = write_facts(tmp_path / "new.yaml", tree, cshuffle_groups_large=True)
    for sides in (["--old-ck-facts", old, "--ck-facts", new], ["--old-ck", "2025.11", "--ck", "2026.11"]):
        finished = run_here("diff", table, *sides)
        assert finished.exit_code == 1 and "cshuffle-repeat" in finished.stderr
        assert "legal -> refused" in finished.stdout and "moved" in finished.stdout
    same = run_here("diff", table, "--old-ck-facts", old, "--ck-facts", old, "--format", "json")
    assert (same.exit_code, json.loads(same.stdout)["tables"]) == (0, [])
    doubtful = run_here("diff", table, "--old-ck", "2025.11", "--ck", tree)
    assert doubtful.exit_code == 0 and "cshuffle_groups_large" in doubtful.stderr
    assert "--old-ck nowhere: " in run_here("diff", table, "--old-ck", "nowhere").stderr
