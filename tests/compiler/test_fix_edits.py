"""Editing rows in a table's text: the exact result for each layout, and random layouts of random rows."""

import json
import random

import pytest
import yaml

import tileconf
from tileconf._compiler.fix.edits import TableText

from support.commands import run_here
from support.helpers import GEMM_ROW

TILE = {"tile": [128, 128, 64]}
PAD = {"pad": False}

# The rows before, the fix of the first, and the rows after.
LAYOUTS = {
    "flow": ("- {tile:   256x128x64 , a: b}  # why", TILE, "- {tile:   128x128x64 , a: b}  # why"),
    "spaced and quoted": ("- tile: '256 X 128 x 64'", TILE, "- tile: '128 X 128 x 64'"),
    "list": ("- tile: [ 256,128, '32' ]", TILE, "- tile: [ 128,128, '64' ]"),
    "block list": ("- tile:\n  - 256 # m\n  - 128\n  - 64", TILE, "- tile:\n  - 128 # m\n  - 128\n  - 64"),
    "block scalar": ("- tile: >-\n    256x128x64\n\n  a: b", TILE, "- tile: >-\n    128x128x64\n\n  a: b"),
    "tag": ("- tile: !!str 256x128x64", TILE, "- tile: !!str 128x128x64"),
    "wide characters": ("- {a: 瓦😀, tile: 256x128x64}", TILE, "- {a: 瓦😀, tile: 128x128x64}"),
    "parts": ("- k1: {b: 2, a: 8}", {"k1": [8, 4]}, "- k1: {b: 4, a: 8}"),
    "mapping": (
        "- features:\n    mask: [none, causal] # why\n    pad: [ 0, '8' ]",
        {"features": {"mask": "none", "pad": [0, 8]}},
        "- features:\n    mask: none # why\n    pad: [ 0, '8' ]",
    ),
    "list to word": ("- {pad: [true, false, true], a: b}", PAD, "- {pad: false, a: b}"),
    "block list to word": ("- pad:\n  - true\n  - true # k\n  a: b", PAD, "- pad: false # k\n  a: b"),
    "its comments": ("- pad: # all\n  - true # m\n  - true", PAD, "- pad: # all\n    # m\n    false"),
    "word to list": ("- vector: 'native'", {"vector": [2, 8, 1]}, "- vector: [2, 8, 1]"),
    "added in flow": ("- {a: b}", TILE | PAD, "- {a: b, tile: 128x128x64, pad: false}"),
    "added to nothing": ("- {}", PAD, "- {pad: false}"),
    "added in block": ("- a: b # why\n  c:\n    d: e", PAD, "- a: b # why\n  pad: false\n  c:\n    d: e"),
    "added at the end": ("- c:\n    d: e\n# next", PAD, "- c:\n    d: e\n  pad: false\n# next"),
    "added after a comma": ("- {\n  a: b, # why\n }", PAD, "- {\n  a: b, # why\n  pad: false,\n }"),
    "added with a comma": ("- {\n  a: b # why\n }", PAD, "- {\n  a: b, # why\n  pad: false\n }"),
    "JSON": ('- {"k1": 8}', {"k1": "auto"} | TILE, '- {"k1": "auto", "tile": [128, 128, 64]}'),
    "compact JSON": ('- {"a":1}', TILE, '- {"a":1,"tile":[128,128,64]}'),
    "unused anchor": ("- &a {tile: &t 64x64x64}", TILE, "- &a {tile: &t 128x128x64}"),
    "anchor of a row that overrides": (
        "- &a {pad: true}\n- {<<: *a, pad: true}",
        PAD,
        "- &a {pad: false}\n- {<<: *a, pad: true}",
    ),
    "shared row": ("- &a {pad: true}\n- *a", PAD, "- {<<: &a {pad: true}, pad: false}\n- *a"),
    "added to a shared row": ("- &a {b: c}\n- <<: [*a]", PAD, "- {<<: &a {b: c}, pad: false}\n- <<: [*a]"),
    "shared value": ("- {pad: &p true}\n- b: *p", PAD, "- {<<: {pad: &p true}, pad: false}\n- b: *p"),
    "shared block": (
        "- &a\n  pad: true # why\n\n  b: c\n- *a",
        PAD,
        "- <<: &a\n    pad: true # why\n\n    b: c\n  pad: false\n- *a",
    ),
    "shared value in a block": (
        "- pad: &p true\n- b: *p",
        PAD,
        "- <<:\n    pad: &p true\n  pad: false\n- b: *p",
    ),
    "alias": ("- pad: *yes", PAD, "- pad: false"),
    "row that is an alias": ("- *all", PAD, "- {<<: *all, pad: false}"),
    "merged": ("- {<<: *all}", PAD, "- {<<: *all, pad: false}"),
}


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"], ids=["LF", "CRLF", "CR"])
@pytest.mark.parametrize(("before", "fix", "after"), LAYOUTS.values(), ids=LAYOUTS)
def test_layouts(before, fix, after, line_end):
    before, after = (
        f"\ufeffdefaults: &all {{pad: &yes true}}\nrows:\n{rows}".replace("\n", line_end)
        for rows in (before, after)
    )
    assert TableText(before).with_fixes({0: fix}) == after


CHOICES = {
    "tile": ["128x128x64", [256, 256, 128], "120x128x64", "124x128x64", [64, 64, 32]],
    "warps": ["2x2x1", [2, 2, 1], "3x1x1"],
    "warp_tile": ["32x32x16", "32x32x16", [16, 16, 16]],
    "targets": ["gfx942", "gfx1201", ["gfx90a", "gfx950"]],
    "dtype": ["bf16", ["fp16", "bf16"]],
    "layout": ["rrr", "rcc"],
    "scheduler": ["interwave"],
    "pad": [False, [True, False, True]],
    "when": [{"m": {"max": 64}}, {"n": 4096}, {"k": {"min": 512}}],
}


def random_table(draw):
    """Rows in block and flow style, with comments, that share values through defaults, anchors and merges."""
    lines = [
        "tileconf: 1",
        "op: gemm",
        "targets: gfx942",
        f"usage: {draw.choice(['dispatch', 'candidates'])}",
    ]
    lines += [f"defaults: {json.dumps(GEMM_ROW | {'tile': draw.choice(CHOICES['tile'])})}", "rows:"]
    tiles = []
    for number in range(6):
        pairs = [f"<<: *row{draw.randrange(number)}"] if number and draw.random() < 0.4 else []
        for name in draw.sample(list(CHOICES), draw.randint(1, 3)):
            value = json.dumps(draw.choice(CHOICES[name])).replace('"', draw.choice(["", "'", '"']))
            if name == "tile":
                value = draw.choice([f"&tile{number} {value}", *tiles])
                tiles += [f"*tile{number}"] * value.startswith("&")
            pairs.append(f"{name}: {value}")
        if draw.random() < 0.5:
            lines.append(f"  - &row{number} {{{', '.join(pairs)}}}  # row {number}")
        else:
            lines += [f"  - &row{number}", *(f"    {pair}  # é {number}" for pair in pairs), ""]
    return draw.choice(["\n", "\r\n"]).join(lines)


def comments(text):
    return [line.partition("#")[2] for line in text.splitlines() if "#" in line]


def test_random_tables_change_in_the_fixed_fields_alone(tmp_path):
    path, fixed_rows = tmp_path / "t.yaml", 0
    for seed in range(40):
        draw = random.Random(seed)
        before, codec = random_table(draw), draw.choice(["utf-8", "utf-8-sig", "utf-16"])
        path.write_bytes(before.encode(codec))
        errors = {
            (each.row, each.code) for each in tileconf.check(path).diagnostics if each.severity == "error"
        }
        result = json.loads(run_here("check", path, "--fix", "--format", "json").stdout)
        saved = path.read_bytes()
        after = saved.decode(codec)

        # Another YAML reader sees the same table, but for the fixes.
        old, new = yaml.safe_load(before), yaml.safe_load(after)
        for entry in result["fixed"]:
            for name in entry["fix"]:
                assert new["rows"][entry["row"]].pop(name) != old["rows"][entry["row"]].pop(name, None), seed
        assert new == old, seed
        assert comments(after) == comments(before), seed
        assert after.count("\r") in (0, after.count("\n")) and ("\r" in after) == ("\r" in before), seed

        report = tileconf.check(path)
        assert {(each.row, each.code) for each in report.diagnostics if each.severity == "error"} <= errors, (
            seed
        )
        rows = {entry["row"] for entry in result["fixed"]}
        assert all(kernel.legal for kernel in report.kernels if kernel.row in rows), seed
        assert not any("cannot be edited" in entry["reason"] for entry in result["not_fixed"]), seed
        run_here("check", path, "--fix")
        assert path.read_bytes() == saved, seed
        fixed_rows += len(rows)
    assert fixed_rows > 80
