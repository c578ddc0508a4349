"""The tile tables of CK's fmha_bwd.py."""

import csv
import re

import pytest

import tileconf

from support.helpers import DATA, ROOT
from support.import_bench import GFX942, run_import, sample

SCRIPT = sample("fmha_bwd.py.txt")
TILE = (
    "FmhaBwdDQDKDVTileSize(32, 128, 64, 32, 64, 32, 32, 64, 64, "
    "1, 4, 1, 4, 1, 1, 1, 4, 1, 16, 16, 32, 16, 16, 16, 1)"
)


def dispatch(kernels):
    """For each key, the kernels and their bounds in the order tried."""
    keys = {}
    for kernel in kernels:
        keys.setdefault((kernel.target, kernel.dtype, kernel._config.hdim_q), []).append(
            (kernel.id, kernel._when)
        )
    return keys


def shipped():
    return dispatch(tileconf.check(sorted((ROOT / "configs").glob("fmha_bwd_*"))).kernels)


def excerpt(*lines):
    return "def get_dq_dk_dv_tiles(dtype, tr_load):\n" + "".join(f"    {line}\n" for line in lines)


def tiles(*calls):
    return excerpt("return [] if tr_load == 't' else [", *(f"    {call}," for call in calls), "]")


def test_upstreams_tiles_give_the_shipped_table(tmp_path):
    families = {}
    with (DATA / "fmha-bwd-tiles.csv").open() as stream:
        for row in csv.DictReader(stream):
            numbers = [{"yes": "True", "no": "False"}.get(cell, cell) for cell in row.values()]
            named = [f"{name}={number}" for name, number in zip(row, numbers, strict=True)]
            families.setdefault(row["family"], []).append(
                f"        if dtype in {row['dtypes']!r} and (tr_load == 't') == {numbers[2]}:\n"
                f"          found.append(FmhaBwdDQDKDVTileSize({', '.join(numbers[3:28] + named[28:-1])}))\n"
            )
    script = "".join(
        f"class Factory{family.title()}:\n    def get_dq_dk_dv_tiles(dtype, tr_load):\n        found = []\n"
        f"{''.join(lines)}        return found\n"
        for family, lines in families.items()
    )
    outcome = run_import(tmp_path, script, "--strict")
    assert "37 rows read: 37 kept" in outcome.said
    assert dispatch(outcome.kernels) == shipped()


def test_the_file_in_ck(toolchain, tmp_path):
    path = toolchain.ck_include.parent / "example/ck_tile/01_fmha/codegen/ops/fmha_bwd.py"
    found, current = dispatch(run_import(tmp_path, path, "--strict").kernels), shipped()
    assert {target for target, _, _ in found} == {"gfx90a", "gfx942", "gfx950", "gfx1200", "gfx1201"}
    # The one tile that has changed since.
    assert {key for key in found if found[key] != current[key]} == {
        ("gfx950", "fp16", 64),
        ("gfx950", "bf16", 64),
    }


def test_classes_keywords_and_conditions(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    outcome = run_import(tmp_path, SCRIPT)
    found = dispatch(outcome.kernels)
    assert not (tmp_path / "ran").exists()
    assert "6 rows read: 6 kept" in outcome.said
    assert found.keys() == {("gfx1250", "fp16", 128)} | {
        (target, dtype, hdim)
        for target in ("gfx90a", "gfx942", "gfx950")
        for dtype in ("fp16", "bf16")
        for hdim in (64, 128)
    }
    assert [when for _, when in found["gfx950", "bf16", 128]] == [
        {"seqlen_q": (1, 16), "mask": (0, 0)},
        {"seqlen_k": (1, 512)},
        {},
    ]
    assert [sorted(when) for _, when in found["gfx1250", "fp16", 128]] == [
        ["grid", "seqlen_q"],
        ["mask", "seqlen_q"],
        [],
    ]


def test_flags_choose_the_tables(tmp_path):
    outcome = run_import(tmp_path, SCRIPT, "--targets", "gfx908,gfx1100", "--dtype", "fp16")
    assert dispatch(outcome.kernels).keys() == {("gfx908", "fp16", 64), ("gfx908", "fp16", 128)}
    assert "the file has no tile for gfx1100" in outcome.said
    assert "6 rows read: 2 kept, 4 for other targets or dtypes" in outcome.said


def test_an_older_file_has_a_dict_and_no_targets(tmp_path):
    script = (
        "def get_fmha_bwd_dq_dk_dv_tile_ppl_dict_from_dtype(dtype):\n"
        f"    if dtype == 'fp16' or dtype == 'bf16':\n        return {{'64': [{TILE}, 'kr_ktr_vr']}}\n"
    )
    assert run_import(tmp_path, script).code == 2
    assert run_import(tmp_path, script, *GFX942).table["rows"] == [
        {"hdim": "64", "bm0": "32", "bn0": "128", "bk4": "32"}
    ]


@pytest.mark.parametrize(
    ("call", "warning"),
    [
        (TILE, "repeat]: repeats line 3"),
        (TILE.replace("128", "64"), "conflict]: never chosen: every problem that it can run goes to line 3"),
        (TILE.replace("128", "100"), "illegal]: on gfx942 it breaks"),
        (TILE.replace("128, 64", "128, 32"), "illegal]: bk0 is 32"),
        (TILE.replace("128", "'wide'"), "unreadable]: the tile's F_bn0 is no whole number"),
    ],
)
def test_a_tile_that_is_left_out_is_located(call, warning, tmp_path):
    outcome = run_import(tmp_path, tiles(TILE, call), *GFX942, "--dtype", "fp16")
    assert f"in:4:9: warning[{warning}" in outcome.said
    assert len(outcome.kernels) == 1


@pytest.mark.parametrize(
    ("old", "new", "warning"),
    [
        ("qdo_slots", "lds_acc", "the tile sets lds_acc, for which a row has no field"),
        ("seqlen_k <=", "nhead_k <=", "`when` cannot state the tile's condition"),
    ],
)
def test_what_a_row_cannot_say_is_not_ignored(old, new, warning, tmp_path):
    assert f"warning[unreadable]: {warning}" in run_import(tmp_path, SCRIPT.replace(old, new)).said


@pytest.mark.parametrize(
    ("script", "error"),
    [
        (excerpt("if os.getenv('WIDE'):", f"    return [{TILE}]"), "2:8: .*'os' is not defined in this file"),
        (f"T = [{TILE}]\nT.reverse()\n" + excerpt("return T"), "2:1: .*the attribute 'reverse'"),
        (tiles(TILE.replace(", 1)", ")")), "3:9: .*is given no F_occupancy"),
        (excerpt(f"return [{TILE}] + get_dq_dk_dv_tiles(dtype, tr_load)"), r"2:\d+: .*RecursionError"),
        (excerpt(f"t = [{TILE}]", "for _ in range(99):", "    t += t"), "4:9: .*too large"),
        (excerpt(f"return [{TILE}"), r"2:12: error\[syntax\]"),
    ],
    ids=range(6),
)
def test_what_cannot_be_worked_out_is_an_error(script, error, tmp_path):
    outcome = run_import(tmp_path, script, *GFX942)
    assert outcome.code == 1
    assert re.match(f"in:{error}", outcome.said)
