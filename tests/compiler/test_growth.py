"""The short cuts that keep cost in step with size give exact results, and say where they stop."""

import json
import random

import pytest

import tileconf
from tileconf._base.first_match import uncovered_point
from tileconf._compiler.check import fixes, judge, limits
from tileconf._compiler.check.dispatch import kernel_reach, reach
from tileconf._compiler.load import document
from tileconf._compiler.sweep import space

from support.helpers import FMHA_ROW, GEMM_ROW, check_rows, check_text, codes, write_table

TILES = ["64x64x64", "128x64x64", "128x128x32"]
TOO_LARGE = {**GEMM_ROW, "tile": "256x256x128"}


def draw_when(draw):
    def bounds():
        size = draw.choice([4, 8, 62, 64, 100])
        return draw.choice([size, {"max": size}, {"min": size}])

    return {axis: bounds() for axis in draw.sample("mnk", draw.choice([0, 1, 2]))}


def fallbacks_one_by_one(written):
    boxes, found = list(map(reach, written)), []
    offers = [
        (*offer, each) for each in written for offer in each._op.fallbacks(each._config, each._row.values)
    ]
    for _, config, parent in sorted(offers, key=lambda offer: offer[0]):
        op = parent._op
        if uncovered_point(box := kernel_reach(op, config, None, parent._when), *boxes):
            broken = judge.findings(op, judge.revisions_of(op, config, None), frozenset())
            if {each.rule.code for each in broken} <= parent._codes:
                boxes.append(box)
                found.append((parent.row, config))
    return found


@pytest.mark.parametrize("seed", range(6))
def test_fallbacks_equal_trying_each_offer_in_turn(seed, tmp_path, monkeypatch):
    draw = random.Random(seed)
    monkeypatch.setattr(judge, "MANY", [1, 10**9][seed % 2])
    plain = {**GEMM_ROW, "layout": ["rcr", "rrr", "ccr"][seed // 2]}
    rows = [
        plain
        | {"tile": draw.choice(TILES), "pad": draw.random() < 0.5, "when": draw_when(draw)}
        | {"vector_fallback": draw.random() < 0.8}
        for _ in range(4)
    ]
    rows.append(plain | {"vector_fallback": True})
    kernels = check_rows(tmp_path, "gemm", rows).kernels
    expected = fallbacks_one_by_one([each for each in kernels if each.legal and not each._is_fallback])
    assert [(each.row, each._config) for each in kernels if each._is_fallback] == expected != []


def test_the_limit_on_kernels_counts_only_the_fallbacks_that_a_repeated_row_can_get(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "FREE_KERNELS", 0)
    rows = [{**GEMM_ROW, "vector_fallback": True, "when": {"m": {"max": m}}} for m in range(1, 11)]
    report = check_rows(tmp_path, "gemm", [*rows, GEMM_ROW])
    assert (codes(report), len(report.kernels)) == ([], 161)
    distinct = [{**row, "blocks_per_cu": count} for count, row in enumerate(rows, 1)]
    assert codes(check_rows(tmp_path, "gemm", distinct)) == ["limit"]


GEMM_VALUES = {
    "dtype": ["fp16", "bf16"],
    "pipeline": ["compv3", "mem", "compv4"],
    "blocks_per_cu": [1, 2, 3],
    "tile": ["64x64x64", "128x128x32", "256x256x128"],
}
FMHA_VALUES = {"dtype": ["fp16", "bf16"], "hdim": [32, 64], "bn0": [64, 128, 48], "occupancy": [1, 2, 3]}


@pytest.mark.parametrize("seed", range(10))
def test_counting_overlapping_sweeps_and_rows_equals_listing_them(seed, tmp_path, monkeypatch):
    draw = random.Random(seed)
    op, base, values = ("gemm", GEMM_ROW, GEMM_VALUES) if seed % 3 else ("fmha_bwd", FMHA_ROW, FMHA_VALUES)
    monkeypatch.setattr(space, "MOST_BITS", draw.choice([2, 65536]))

    def entry(pick):
        extras = [{}, {}, {"allow": {"lds-capacity": "a test"}}]
        extras += [{"when": {"m": 5}}] if op == "gemm" else [{"features": {"mask": ["none", "causal"]}}] * 2
        return base | {name: pick(each) for name, each in values.items()} | draw.choice(extras)

    for name, top in (("a.yaml", {}), ("b.yaml", draw.choice([{}, {"ck": "2025.11"}]))):
        sweeps = [entry(lambda each: draw.sample(each, draw.randint(2, len(each)))) for _ in range(2)]
        write_table(tmp_path / name, op, [entry(draw.choice) for _ in range(3)], sweeps=sweeps, **top)
    (table,) = tileconf.check(tmp_path)._tables
    count = table.kernel_count
    assert not any("kernels" in vars(sweep) for sweep in table.sweeps), "the survivors were listed"
    assert count == len(table.kernels) < len(table.listed) + sum(sweep.survivors for sweep in table.sweeps)


def test_rows_that_differ_only_in_when_share_one_search_for_a_fix(tmp_path, monkeypatch):
    searches, search = [], fixes.FixSearch
    monkeypatch.setattr(fixes, "FixSearch", lambda *a, **k: searches.append(1) or search(*a, **k))
    (alone,) = check_rows(tmp_path, "gemm", [TOO_LARGE]).diagnostics
    report = check_rows(tmp_path, "gemm", [{**TOO_LARGE, "when": {"m": m}} for m in range(1, 60)])
    assert [each.fix for each in report.diagnostics] == [alone.fix] * 59
    assert alone.fix
    assert len(searches) == 2


def test_a_search_for_fixes_that_is_cut_short_says_so(tmp_path, monkeypatch):
    for module in (fixes, limits):
        monkeypatch.setattr(module, "MAX_FIX_SEARCHES", 2)
    rows = [{**TOO_LARGE, "blocks_per_cu": n, "when": {"m": m}} for m, n in enumerate([1, 2, 3, 1, 4], 1)]
    found = check_rows(tmp_path, "gemm", rows).diagnostics
    assert [bool(each.fix) for each in found if each.code == "lds-capacity"] == [
        True,
        True,
        False,
        True,
        False,
    ]
    (cut,) = (each for each in found if each.code == "fix-limit")
    assert (cut.row, cut.severity) == (2, "warning")
    assert "leaves 2 rows without one; apply the fixes so far, and check again" in cut.message
    assert "fix-limit" not in codes(check_rows(tmp_path, "gemm", rows[:2]))


@pytest.mark.parametrize("layout", ["block", "indented block", "flow"])
def test_one_row_past_the_limit_is_refused_there(layout, tmp_path, monkeypatch):
    monkeypatch.setattr(document, "MAX_ITEMS", 20)

    def text(count):
        rows = [json.dumps({**GEMM_ROW, "blocks_per_cu": n}) for n in range(1, count + 1)]
        if layout == "flow":
            listed = "[\n# rows\n" + ",\n".join(rows) + "]\n"
        else:
            listed = "\n# rows\n" + "".join(f"{'  ' * (layout != 'block')}- {row}\n" for row in rows)
        return f"tileconf: 1\nop: gemm\nusage: candidates\nrows: {listed}targets:\n- gfx942\n"

    assert codes(check_text(tmp_path, text(20))) == []
    if layout != "flow":
        monkeypatch.setattr(document, "events", lambda _: pytest.fail("the rows were parsed"))
    assert [(each.code, each.line) for each in check_text(tmp_path, text(21)).diagnostics] == [("limit", 26)]
