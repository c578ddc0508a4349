"""`diff --format markdown`: a short comment, whose count of files to compile is what `build` then writes."""

import json
import re
from pathlib import Path

import pytest

import tileconf

from support.commands import run_here
from support.helpers import FMHA_ROW, GEMM_ROW, ROOT, write_table

SMALL = GEMM_ROW | {"tile": "64x64x64", "when": {"m": {"max": 64}}}


@pytest.fixture
def comment(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def make(old_rows, new_rows, op="gemm", name="new.yaml", **new_top):
        write_table(tmp_path / "old.yaml", op, old_rows)
        write_table(tmp_path / name, op, new_rows, **new_top)
        return run_here("diff", "old.yaml", name, "--format", "markdown").stdout

    return make


def test_the_manuals_comment(comment, tmp_path):
    blocks = re.findall(r"^```(\w+)\n(.*?)^```", (ROOT / "docs/guides/diff.md").read_text(), re.M | re.S)
    for _, table in blocks[:2]:
        (tmp_path / table.split()[1]).write_text(table)
    assert run_here("diff", "old.yaml", "new.yaml", "--format", "markdown").stdout == dict(blocks)["markdown"]


def test_a_removed_table_is_one_item_and_is_lost(comment):
    comment([SMALL, GEMM_ROW], [GEMM_ROW])
    write_table(Path("new.yaml"), "fmha_bwd", [FMHA_ROW])
    text = run_here("diff", "old.yaml", "new.yaml", "--format", "markdown").stdout
    assert re.findall("^- (.*)", text, re.M) == [
        "Every problem of `gemm`",
        "`fmha_bwd` is **added**: 1 kernel",
        "`gemm` is **removed**: 2 kernels",
    ]


def test_no_difference(comment):
    assert (
        comment([GEMM_ROW], [GEMM_ROW])
        == "### Tile tables: no difference\n\n**To compile again:** nothing.\n"
    )


def test_what_is_lost_comes_first(comment):
    text = comment([SMALL, GEMM_ROW], [SMALL])
    assert re.findall(r"^\*\*(\w+)", text, re.M) == ["Lost", "Kernels", "To"]
    assert "- **lost** in `gemm`, `old.yaml:3` → `no row`: for fp16 rcr on gfx942<br>" in text
    assert "`where m >= 65 and " in text


@pytest.mark.parametrize(
    ("op", "old", "new", "top"),
    [
        ("gemm", [SMALL, GEMM_ROW], [SMALL | {"tile": "64x128x64"}, GEMM_ROW], {}),
        ("gemm", [SMALL, GEMM_ROW], [SMALL | {"when": {"m": 1}}, GEMM_ROW], {}),
        ("gemm", [SMALL, GEMM_ROW], [GEMM_ROW], {}),
        ("gemm", [SMALL, GEMM_ROW], [SMALL, GEMM_ROW], {"namespace": "acme"}),
        ("fmha_bwd", [FMHA_ROW], [FMHA_ROW | {"features": {"mask": ["none", "causal", "generic"]}}], {}),
    ],
    ids=["tile", "when", "removed", "namespace", "variants"],
)
def test_what_to_compile_again_is_what_build_writes(op, old, new, top, comment, tmp_path):
    last_line = comment(old, new, op, **top).splitlines()[-1]
    tileconf.build("old.yaml", "gen")
    written = tileconf.build("new.yaml", "gen").written
    manifest = json.loads((tmp_path / "gen/manifest.json").read_text())
    for noun, key in (("kernel file", "kernels"), ("bundle", "bundles")):
        files = [each["file"] for each in manifest[key]]
        changed = len(set(files).intersection(written))
        counts = re.search(rf"(\d+) of (\d+) {noun}", last_line)
        assert counts.groups() == (str(changed), str(len(files))) if counts else changed == 0
    assert f"the headers of `{op}`" in last_line


def test_with_another_ck_everything_is_compiled_again(comment):
    comment([SMALL, GEMM_ROW], [SMALL, GEMM_ROW])
    text = run_here(
        "diff", "new.yaml", "--old-ck", "2025.11", "--ck", "2026.11", "--format", "markdown"
    ).stdout
    assert "2 of 2 kernel files" in text


def test_errors_are_in_the_comment(comment):
    too_large = GEMM_ROW | {"tile": "256x64x128"}
    text = comment([GEMM_ROW], [too_large])
    assert "- `new.yaml:2` lds-capacity: `needs 81920 bytes" in text and "nothing builds" in text
    assert "nothing was compared" in comment([GEMM_ROW], [GEMM_ROW | {"tile": "large"}])
    assert "1 of 1 kernel file" in comment([too_large], [GEMM_ROW])


def test_a_files_name_stays_text(comment):
    text = comment([GEMM_ROW], [SMALL, GEMM_ROW], name="`@all <img>``\n# [x](y).yaml")
    assert "``` `@all <img>``\\n# [x](y).yaml:2 ```" in text
    assert not re.search("[@<]", re.sub(r"(`+).*?\1|<br>", "", text))


def test_a_large_change_is_a_short_comment(comment):
    rows = [SMALL | {"blocks_per_cu": number, "when": {"m": number}} for number in range(1, 100)]
    text = comment([GEMM_ROW], [*rows, GEMM_ROW])
    assert "99 kernels added" in text and "and 93 more" in text and len(text) < 6000
