"""Features are part of dispatch: in `lookup`, `selectKernel`, `check`, fixes and `diff`."""

import json
import random
from itertools import product

import tileconf
from tileconf._ops.registry import find_op
from tileconf._views.diff.as_json import as_json
from tileconf._views.diff.tables import compare
from tileconf._views.lookup import answer, read_problem

from support.helpers import FMHA_ROW, ROOT, check_rows, codes, compile_cxx, fixes, write_table
from support.import_bench import cli

OP = find_op("fmha_bwd")
WIDE = {"targets": "gfx950", "dtype": "bf16", "hdim": 128, "bm0": 16, "bn0": 128, "bk4": 32}
SHORT = WIDE | {"bm0": 32, "trload": True, "when": {"seqlen_k": {"max": 256}}}
GENERAL = WIDE | {"features": {"mask": ["none", "causal"], "pad": [0, 1]}}
LARGEST = WIDE | {"hdim": 256, "bn0": 64, "features": {"mask": ["none", "simplified"], "pad": [0, 8]}}


def look_up(table, flags):
    call = ["lookup", table, *f"--dtype bf16 --seqlen-q 256 --seqlen-k 256 {flags}".split()]
    return json.loads(cli(*call, "--format", "json").said)["tables"][0], cli(*call).said


def test_the_next_row_takes_what_the_first_has_no_variant_for(tmp_path):
    table = write_table(tmp_path / "t.yaml", "fmha_bwd", [SHORT, GENERAL])
    assert codes(tileconf.check(table)) == []
    assert look_up(table, "--hdim 128")[0]["kernel"]["row"] == 0
    found, text = look_up(table, "--hdim 128 --mask causal")
    assert (found["kernel"]["row"], found["launches"]) == (1, True)
    assert "_npad_nbias_ndbias_mc_" in found["kernel"]["name"]
    assert "lost: it has no variant for a mask" in text


def test_a_larger_head_dimension_goes_on_serving(tmp_path):
    old = write_table(tmp_path / "old.yaml", "fmha_bwd", [LARGEST])
    new = write_table(tmp_path / "new.yaml", "fmha_bwd", [LARGEST, WIDE | {"hdim": 192, "bn0": 64}])
    before, after = (look_up(table, "--hdim 160 --mask causal")[0] for table in (old, new))
    assert before["kernel"]["id"] == after["kernel"]["id"] and after["launches"]
    assert "lost" not in cli("diff", old, new).said


def test_with_no_variant_lookup_gives_the_row_and_says_so():
    found, text = look_up(
        ROOT / "configs" / "fmha_bwd_gfx9.yaml", "--target gfx942 --hdim 80 --deterministic"
    )
    assert (found["kernel"]["row"], found["launches"]) == (2, False)
    assert "no kernel serves this problem" in text and "fmha_bwd_d96" not in text
    assert "`select` gives this row, but it has no variant for a deterministic dQ" in text


def test_select_kernel_is_constexpr(cxx, tmp_path):
    tileconf.build(write_table(tmp_path / "t.yaml", "fmha_bwd", [SHORT, GENERAL, LARGEST]), tmp_path / "out")
    source = """#include <tileconf/tables/fmha_bwd.hpp>
    using namespace tileconf::fmha_bwd;
    constexpr FmhaBwdProblem masked{128, 128, 256, 256, 1, FmhaMaskType::TOP_LEFT_CAUSAL};
    constexpr auto on = GpuTarget::gfx950;
    constexpr auto ask(FmhaBwdNeeds needs) { return selectKernel(masked, needs, DataType::BF16, on); }
    static_assert(select(masked, DataType::BF16, GpuTarget::gfx950)->trload);
    static_assert(!ask({})->trload && ask({})->features == FmhaBwdFeatures{.mask = FmhaMaskKind::CAUSAL});
    static_assert(ask({.left_window = true})->hdim_q == 256);
    static_assert(ask({.left_window = true})->features.pad_hdim_q == 8);
    static_assert(!ask({.deterministic = true}) && validate(*ask({})));"""
    compiled = compile_cxx(cxx, source, "-fsyntax-only", "-I", tmp_path / "out" / "include")
    assert compiled.returncode == 0, compiled.stderr


def test_rows_that_differ_only_in_features_stand_together(tmp_path):
    def faults(*masks):
        return codes(
            check_rows(tmp_path, "fmha_bwd", [FMHA_ROW | {"features": {"mask": each}} for each in masks])
        )

    assert faults("none", ["none", "causal"], "simplified") == []
    assert faults("simplified", "causal") == ["shadowed-row"]
    assert faults(["none", "causal"], ["causal", "none"]) == ["duplicate-row"]


def test_a_hole_is_a_launch_that_other_sizes_have(tmp_path):
    rows = [SHORT | {"features": {"mask": ["none", "causal"]}}, WIDE]
    (hole,) = check_rows(tmp_path, "fmha_bwd", rows).diagnostics
    assert "hdim_q=128, hdim_v=128, seqlen_q=1, seqlen_k=257, grid=1, mask=true" in hole.message
    assert codes(check_rows(tmp_path, "fmha_bwd", [*rows, LARGEST])) == []


def test_a_decode_row_is_fixed_by_dropping_the_masks_that_when_rules_out(tmp_path):
    decode = WIDE | {"bn0": 16, "bk4": 16, "max_seq_q": 16, "trload": True, "when": {"mask": False}}
    features = {"features": {"mask": ["none", "simplified"], "pad": [0, 8], "deterministic": True}}
    found = fixes(check_rows(tmp_path, "fmha_bwd", [decode, WIDE], defaults=features))
    assert found == {0: {"features": {"mask": "none", "pad": [0, 8], "deterministic": True}}}
    assert codes(check_rows(tmp_path, "fmha_bwd", [decode | found[0], WIDE], defaults=features)) == []


def test_a_row_that_only_its_features_keep_alive_gets_a_fix(tmp_path):
    rows = [FMHA_ROW, FMHA_ROW | {"bk4": 48, "features": {"mask": "causal"}}]
    assert fixes(check_rows(tmp_path, "fmha_bwd", rows)) == {1: {"bk4": 64}}


# Random tables, against trying one launch of each sort.

LAUNCHES = [
    read_problem(OP, {"dtype": "fp16", "seqlen_q": "1", **dict(zip(names, values, strict=True))})
    for names in [("hdim", "seqlen_k", "mask", "left_window", "deterministic")]
    for values in product(["7", "8", "32", "33", "40", "64"], ["64", "65"], *[["false", "true"]] * 3)
    if values[2:4] != ("false", "true")
]


def draw_rows(draw):
    def row():
        masks = draw.sample(["none", "causal", "simplified"], draw.randint(1, 2))
        features = {"mask": masks, "pad": draw.choice([0, 8, 1]), "deterministic": draw.random() < 0.3}
        when = draw.choice([{}, {}, {"seqlen_k": {"max": 64}}, {"seqlen_k": {"min": 65}}])
        tile = draw.choice([{"hdim": 32, "bk4": 64}, {}, {}])
        return FMHA_ROW | tile | {"occupancy": draw.randint(1, 9999), "features": features, "when": when}

    return [row() for _ in range(draw.randint(2, 5))]


def started(table, asked):
    found = answer(table, "gfx942", asked)
    return None if found.lack else found.winner


def test_shadows_and_holes_equal_trying_launches(tmp_path):
    draw, seen = random.Random(2), set()
    for _ in range(40):
        report = check_rows(tmp_path, "fmha_bwd", draw_rows(draw))
        (table,) = report._tables
        winners = [started(table, asked) for asked in LAUNCHES]
        # A row is judged within its key, so a smaller key takes nothing from it.
        for hdim in (32, 64):
            table.kernels = [kernel for kernel in report.kernels if kernel._config.hdim_q == hdim]
            alive = {kernel.row for asked in LAUNCHES if (kernel := started(table, asked))}
            rows = {kernel.row for kernel in table.kernels}
            said = {each.code: each for each in report.diagnostics if each.row in rows}
            shadowed = {each.row for each in report.diagnostics if each.code == "shadowed-row"} & rows
            assert shadowed == rows - alive
            if "hole" not in said or "variant" in said["hole"].message:
                offered = (
                    any(not OP.lookup.lack(k._config, asked) for k in table.kernels) for asked in LAUNCHES
                )
                has_hole = any(each and not winner for each, winner in zip(offered, winners, strict=True))
                assert has_hole == ("hole" in said)
                seen.add((has_hole, bool(shadowed)))
    assert len(seen) == 4


def test_diff_tells_of_every_row_that_loses_a_launch(tmp_path):
    draw, losses = random.Random(4), 0
    for _ in range(25):
        old = draw_rows(draw)
        new = [
            row if draw.random() < 0.6 else row | {"features": draw_rows(draw)[0]["features"]} for row in old
        ]
        reports = [check_rows(tmp_path, "fmha_bwd", rows) for rows in (old, new)]
        moves = json.loads(as_json(compare(*reports)))["moves"]

        def rows_for(asked, reports=reports):
            return tuple(
                kernel and kernel.row for kernel in (started(each._tables[0], asked) for each in reports)
            )

        told = {tuple(move[side] and move[side]["row"] for side in ("old", "new")): move for move in moves}
        assert {pair for pair in map(rows_for, LAUNCHES) if pair[0] != pair[1]} <= told.keys()
        for pair, move in told.items():
            for region in move["regions"]:
                flags = {name: str(value) for name, value in region["example"].items()}
                assert rows_for(read_problem(OP, {"dtype": "fp16", **flags})) == pair
        losses += any(after is None for _, after in told)
    assert losses >= 5
