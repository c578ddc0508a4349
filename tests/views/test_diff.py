"""`tileconf diff`: kernels, tables, wording and exit codes."""

import json
import re
import shlex

import pytest

from tileconf._cli.main import main

from support.helpers import FMHA_ROW, GEMM_ROW, ROOT, run_cli, write_table

SMALL = {**GEMM_ROW, "tile": "64x64x32", "pad": False}
WIDE = {**GEMM_ROW, "tile": "256x128x64"}
REFUSED = {**GEMM_ROW, "tile": "256x256x128"}
NOTHING = {"tables": [], "kernels": [], "moves": []}


def when(row, **bounds):
    return {**row, "when": bounds}


@pytest.fixture
def cli(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: (main(["diff", *map(str, arguments)]), *capsys.readouterr())


@pytest.fixture
def diff(cli, tmp_path):
    def run(old, new, op="gemm", new_top=(), **top):
        write_table(tmp_path / "old.yaml", op, old, **top)
        write_table(tmp_path / "new.yaml", op, new, **{**top, **dict(new_top)})
        return json.loads(cli("old.yaml", "new.yaml", "--format", "json")[1])

    return run


def changes(found):
    return sorted(
        (each["change"], *(side["row"] for side in (each["old"], each["new"]) if side), *each["fields"])
        for each in found["kernels"]
    )


def test_the_manuals_example(tmp_path):
    blocks = re.findall(r"^```\w+\n(.*?)^```", (ROOT / "docs/guides/diff.md").read_text(), re.M | re.S)
    for table in blocks[:2]:
        (tmp_path / table.split()[1]).write_text(table)
    command, _, expected = blocks[2].partition("\n")
    result = run_cli(*shlex.split(command)[2:], cwd=tmp_path)
    assert (result.returncode, result.stdout, result.stderr) == (0, expected, "")


def test_a_changed_kernel_has_its_fields_and_lds(diff):
    (change,) = diff([SMALL, GEMM_ROW], [SMALL, WIDE])["kernels"]
    assert (change["change"], change["target"], change["key"]) == ("changed", "gfx942", "fp16 rcr")
    assert change["fields"] == {"tile": {"old": [128, 128, 64], "new": [256, 128, 64]}}
    assert (change["old"]["lds_bytes"], change["new"]["lds_bytes"]) == (32768, 49152)


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ([GEMM_ROW], [SMALL, GEMM_ROW], [("added", 0)]),
        ([SMALL, GEMM_ROW], [GEMM_ROW], [("removed", 0)]),
        ([GEMM_ROW], [{**GEMM_ROW, "layout": "rrr"}], [("added", 0), ("removed", 0)]),
        ([GEMM_ROW], [{**WIDE, "pipeline": "mem"}], [("changed", 0, 0, "tile", "pipeline")]),
        ([GEMM_ROW], [when(SMALL, m=1), WIDE], [("added", 0), ("changed", 0, 1, "tile")]),
        ([when(SMALL, m=1), GEMM_ROW], [when(WIDE, m=2), GEMM_ROW], [("changed", 0, 0, "tile", "pad")]),
        ([when(SMALL, m=1), GEMM_ROW], [when(SMALL, m=2), GEMM_ROW], []),
        ([REFUSED], [{**REFUSED, "allow": {"lds-capacity": "a trial"}}], [("changed", 0, 0)]),
    ],
)
def test_which_kernels_are_paired(old, new, expected, diff):
    assert changes(diff(old, new)) == expected


def test_a_new_variant_adds_a_kernel_and_gains_its_launches(diff):
    found = diff([FMHA_ROW], [{**FMHA_ROW, "features": {"mask": ["causal", "none"]}}], "fmha_bwd")
    (move,) = found["moves"]
    (region,) = move["regions"]
    assert (changes(found), move["old"], region["by_variants"]) == ([("added", 0)], None, True)
    assert region["example"]["mask"]


def test_without_its_key_a_head_dimension_goes_to_the_next(diff):
    move, loss = diff([{**FMHA_ROW, "hdim": 32, "bk4": 64}, FMHA_ROW], [FMHA_ROW], "fmha_bwd")["moves"]
    assert (loss["new"], loss["regions"][0]["by_variants"]) == (None, True)  # The next has no padded variant.
    assert (move["old"]["row"], move["new"]["row"], move["regions"][0]["example"]["hdim_q"]) == (0, 0, 32)


def test_groups_that_are_ragged_though_their_sum_is_not(diff):
    narrow = when({**SMALL, "pad": True}, m=256, n=64, k=64)
    (move,) = diff([SMALL], [SMALL, narrow], "grouped_gemm")["moves"]
    assert (move["old"], move["regions"][0]["example"]["group_m"]) == (None, [1, 255])


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ([when(SMALL, m=1), when(WIDE, m=2), GEMM_ROW], [when(WIDE, m=2), when(SMALL, m=1), GEMM_ROW]),
        ([when(SMALL, m={"max": 2}), GEMM_ROW], [when(SMALL, m=2), when(SMALL, m=1), GEMM_ROW]),
        ([when(SMALL, n={"max": 64}), GEMM_ROW], [when(SMALL, n={"max": 127}), GEMM_ROW]),
        ([GEMM_ROW], [{**GEMM_ROW, "vector": [8, 8, 0]}]),
        # Between these bounds, A has more bytes than an offset can count.
        (
            [when(WIDE, m={"max": 2**20}, k={"min": 2**12}), GEMM_ROW],
            [when(WIDE, m={"max": 2**21}, k={"min": 2**12}), GEMM_ROW],
        ),
    ],
)
def test_edits_that_mean_nothing(old, new, diff):
    assert diff(old, new) == NOTHING


def test_reformatting_and_splitting_show_no_difference(cli, tmp_path):
    write_table(tmp_path / "old.yaml", "gemm", [SMALL, GEMM_ROW], targets="gfx9")
    (tmp_path / "new").mkdir()
    for target in ("gfx942:xnack-", "gfx90a"):
        (tmp_path / "new" / f"{target[:6]}.yml").write_text(
            f"# Tidied.\r\ntileconf: 1\r\nop: gemm\r\ntargets: ['{target}']\r\n"
            "defaults: {dtype: half, layout: rcr, warps: [2, 2, 1], warp_tile: 32x32x16, vector: native}\r\n"
            "rows:\r\n- tile: 64x64x32\r\n  when: {}\r\n- {pad: [true, true, true], tile: 128x128x64}\r\n"
        )
    assert cli("old.yaml", "new", "--exit-code") == (0, "no difference\n", "")


def test_a_pool_has_no_moves(diff):
    found = diff([SMALL, GEMM_ROW], [GEMM_ROW, WIDE, SMALL], usage="candidates")
    assert (changes(found), found["moves"]) == ([("added", 1)], [])


def test_a_sweep_is_compared_by_its_survivors(diff):
    def sweep(*sizes):
        return [{**GEMM_ROW, "tile": {"m": sizes, "n": 128, "k": 64}}]

    assert diff([GEMM_ROW], [], usage="candidates", new_top={"sweeps": sweep(48, 128)}) == NOTHING
    found = diff([], [], usage="candidates", sweeps=sweep(128), new_top={"sweeps": sweep(64, 256)})
    assert changes(found) == [("added", 0), ("added", 0), ("removed", 0)]


def test_a_renamed_table(diff):
    found = diff([GEMM_ROW], [GEMM_ROW], namespace="acme", new_top={"name": "dense"})
    renamed = {"name": {"old": "gemm", "new": "dense"}}
    assert found == NOTHING | {
        "tables": [{"table": "dense", "op": "gemm", "change": "changed", "fields": renamed}]
    }


def test_tables_that_come_and_go(cli, tmp_path):
    write_table(tmp_path / "old.yaml", "gemm", [GEMM_ROW])
    write_table(tmp_path / "new.yaml", "fmha_bwd", [FMHA_ROW])
    code, out, _ = cli("old.yaml", "new.yaml")
    assert code == 0
    for line in ("table gemm (removed)", "lost     old.yaml:2 -> no row", "gained   no row -> new.yaml:2"):
        assert line in out
    assert out.endswith("1 kernel added, 1 kernel removed; problems move in 2 keys\n")
    assert cli("old.yaml", "new.yaml", "--exit-code")[0] == 1
    assert cli("old.yaml", "new.yaml", "--exit-code", "--targets", "gfx950")[0] == 0


def test_errors(cli, tmp_path):
    for name, row in (("good", GEMM_ROW), ("refused", REFUSED), ("unreadable", {**GEMM_ROW, "tile": "big"})):
        write_table(tmp_path / name, "gemm", [row])
    code, out, err = cli("refused", "good")
    assert (code, "refused -> legal\n           LDS 131072 -> 32768 bytes" in out, "note:" in err) == (
        0,
        True,
        True,
    )
    code, out, err = cli("good", "refused")
    assert (code, "legal -> refused" in out, "error[lds-capacity]" in err) == (1, True, True)
    for pair in (("good", "unreadable"), ("unreadable", "good")):
        code, out, err = cli(*pair)
        assert (code, out, err.startswith("unreadable:2:")) == (1, "", True)
    missing = run_cli("diff", "good", "absent", cwd=tmp_path)
    assert (missing.returncode, missing.stderr) == (2, "tileconf: absent: No such file or directory\n")
