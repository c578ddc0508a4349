"""Sweeps as users write them, and what the commands make of them."""

import json
import re
from itertools import islice

import jsonschema
import pytest
import yaml

import tileconf
from tileconf._cli.main import main
from tileconf._compiler.load.schema import table_schema
from tileconf._ops.registry import find_op

from support.helpers import ROOT, check_text, codes, run_cli

HEAD = """\
tileconf: 1
op: gemm
targets: gfx942
defaults: {dtype: fp16, layout: rcr, tile: 128x128x64, warps: 2x2x1, warp_tile: 32x32x16}
"""
TILES = """\
sweeps:
  - tile: {m: {min: 64, max: 256, step: 64, exclude: [192]}, n: [128, 136], k: 64}
    pipeline: [compv3, compv4]
"""


def sweep_of(folder, fields, top=""):
    return check_text(folder, f"{HEAD}{top}sweeps:\n  - {{{fields}}}\n")


@pytest.fixture
def table(tmp_path):
    path = tmp_path / "t.yaml"
    path.write_text(HEAD + TILES)
    return path


def test_explain_says_which_of_two_targets_it_takes(table):
    point = ["tile=64x128x64", "pipeline=compv3", "targets=gfx950", "--targets", "gfx942"]
    done = run_cli("explain", table, *point)
    assert "on gfx942" in done.stdout and "--targets replaces" in done.stderr


def test_each_pipeline_has_its_own_lds_budget(table):
    names = run_cli("list", table).stdout.split()
    tiles = {(name.split("_")[3], name.split("_")[10]) for name in names}
    assert len(names) == 5
    assert tiles == {
        *(("compv3", f"{m}x128x64") for m in (64, 128, 256)),
        *(("compv4", f"{m}x128x64") for m in (64, 128)),
    }


def test_the_summary_and_json_count_by_rule(table, monkeypatch):
    monkeypatch.chdir(table.parent)
    assert run_cli("check", "t.yaml").stdout == (
        "t.yaml:6: sweep of 12 points\n"
        "   6 dropped by tile-divisibility\n"
        "   1 dropped by lds-capacity\n"
        "   5 legal\n"
        "5 kernels in 1 file: no faults\n"
    )
    result = json.loads(run_cli("check", "t.yaml", "--format", "json").stdout)
    dropped = {"tile-divisibility": 6, "lds-capacity": 1}
    assert result["sweeps"] == [
        {"file": "t.yaml", "row": 0, "line": 6, "points": 12, "survivors": 5, "dropped": dropped}
    ]
    assert [(kernel["row"], kernel["legal"]) for kernel in result["kernels"]] == [(0, True)] * 5


def test_survivors_build_as_the_same_rows_would(table, tmp_path):
    rows = [
        f"  - {{tile: {c.tile}, pipeline: {c.pipeline}}}\n"
        for c in (kernel._config for kernel in tileconf.check(table).kernels)
    ]
    written = tmp_path / "rows.yaml"
    written.write_text(f"{HEAD}usage: candidates\nrows:\n{''.join(rows)}")
    tileconf.build(table, tmp_path / "out")
    assert tileconf.build(written, tmp_path / "out").written == ()


@pytest.mark.parametrize(
    ("fields", "points"),
    [
        ("tile: 128x128x64", 1),
        ("tile: [128, 128, 64]", 1),
        ("tile: [128x128x64, [64, 64, 64], 128x128x64]", 2),
        ("tile: [128x128x32, {m: [64, 128], n: 64, k: 64}]", 3),
        ("tile: {values: [64x64x64, 128x128x64], exclude: [[64, 64, 64]]}", 1),
        ("tile: {m: [32, {min: 64, max: 200, step: 64}], n: {values: [64, 128]}, k: 64}", 8),
        ("pad: [true, false, true]", 1),
        ("pad: [false, true]", 2),
        ("pad: {m: [false, true], n: [no, yes], k: false}", 4),
        ("blocks_per_cu: {min: 1, max: 4, exclude: 3}", 3),
        ("blocks_per_cu: [1, 2, 3]", 3),
        ("blocks_per_cu: {min: 1, max: 100, exclude: {min: 3, max: 99}}", 3),
        ("targets: [gfx9, gfx942], dtype: 'fp16, bf16'", 4),
        ("vector: [native, [4, 4, 8]], stream_k: [atomic, tree]", 4),
        ("vector: {a: [0, 4]}, vector_fallback: false", 2),
        ("targets: {values: gfx9, exclude: gfx90a}", 1),
        ("dtype: {a: fp8, b: [fp8, bf8]}, pipeline: compv4", 2),
    ],
)
def test_forms_of_a_set(tmp_path, fields, points):
    report = sweep_of(tmp_path, fields)
    assert report.ok
    assert report._sweeps[0].size == points


def test_the_schema_takes_sweeps_and_refuses_sets_in_rows():
    validator = jsonschema.Draft7Validator(json.loads(table_schema()))
    assert validator.is_valid(yaml.safe_load(HEAD + TILES))
    assert not validator.is_valid(yaml.safe_load(HEAD + TILES.replace("sweeps", "rows")))
    assert not validator.is_valid(yaml.safe_load(HEAD + TILES.replace("compv4", "compv9")))
    assert not validator.is_valid(yaml.safe_load(HEAD))


@pytest.mark.parametrize(
    ("fields", "culprit", "message"),
    [
        ("tile: {m: 64, n: 64}", "{m", "missing k"),
        ("tile: {m: [64, big], n: 64, k: 64}", "big", "expected a whole number"),
        ("tile: {m: {min: 0, max: 64}, n: 64, k: 64}", "{min", "'0' is out of range"),
        ("tile: {m: {min: 64, max: 32}, n: 64, k: 64}", "{min", "the range is empty"),
        ("tile: {m: {min: 1, max: 4, step: 0}, n: 64, k: 64}", "0}", "out of range"),
        ("tile: {m: {min: 1, max: 4, stepp: 2}, n: 64, k: 64}", "stepp", "did you mean 'step'"),
        ("tile: {min: 64, max: 128}", "{min", "give one for each part"),
        ("tile: [64, 128]", "[64", "expected three sizes"),
        ("tile: [64x64x64, 64x64]", "64x64]", "expected three sizes"),
        ("blocks_per_cu: {min: 1, max: 1, exclude: [1]}", "{min", "leaves no value"),
        ("blocks_per_cu: {values: [1], max: 2}", "{values", "not both"),
        ("vector_fallback: true", "true", "only rows have fallbacks"),
        ("pipeline: []", "[]", "at least one value"),
        ("pipeline: [mem, compv9]", "compv9", "unknown pipeline"),
    ],
)
def test_a_bad_set_is_one_located_fault(tmp_path, fields, culprit, message):
    (fault,) = sweep_of(tmp_path, fields).diagnostics
    assert message in fault.message
    assert (fault.kind, fault.line, fault.column) == ("input", 6, 6 + fields.index(culprit))


def test_defaults_hold_sets_only_where_there_are_no_rows(tmp_path):
    text = HEAD.replace("layout: rcr", "layout: rcr, pipeline: [mem, compv3]") + "sweeps: [{pad: true}]\n"
    assert len(check_text(tmp_path, text + "rows: []\n").kernels) == 2
    assert codes(check_text(tmp_path, text + "rows: [{}]\n")) == ["bad-value"]


def test_no_survivor_names_the_rule_that_removed_most(tmp_path):
    report = sweep_of(tmp_path, "tile: [136x128x64, 256x256x128, 256x256x256]")
    (fault,) = report.diagnostics
    assert (fault.code, fault.severity) == ("empty-sweep", "error")
    assert "lds-capacity removed the most, 2 of 3" in fault.message


def test_narrowing_the_targets_makes_no_error(tmp_path):
    text = f"{HEAD}sweeps: [{{targets: [gfx942, gfx1100]}}]\n"
    for target, kernels in (("gfx942", 1), ("gfx1100", 0), ("gfx950", 0)):
        report = check_text(tmp_path, text, targets=[target])
        assert (codes(report), len(report.kernels)) == ([], kernels)


def test_overlaps_count_once(tmp_path):
    text = f"{HEAD}rows: [{{}}]\nsweeps: [{{pipeline: [mem, compv3]}}, {{pipeline: [mem, compv4]}}]\n"
    report = check_text(tmp_path, text)
    assert codes(report) == []
    assert [(each.row, each._config.pipeline) for each in report.kernels] == [
        (0, "compv3"),
        (1, "mem"),
        (2, "compv4"),
    ]


def test_points_that_are_one_kernel_count_once(tmp_path):
    report = sweep_of(tmp_path, "vector: [native, [8, 8, 8], [4, 4, 4]], pad: true")
    assert (report._sweeps[0].survivors, report._tables[0].kernel_count, len(report.kernels)) == (3, 2, 2)


def test_a_dispatch_table_holds_survivors_to_the_checks_of_rows(tmp_path):
    usage = "usage: dispatch\n"
    one_each = "targets: [gfx942, gfx1201], warp_tile: [32x32x16, 16x16x16], pad: true"
    (fault,) = sweep_of(tmp_path, one_each, usage).diagnostics
    assert (fault.code, fault.targets) == ("shadowed-row", ("gfx942",))
    assert "usage: candidates" in fault.message
    report = sweep_of(tmp_path, "tile: [256x256x128, 128x128x64], pad: true", usage)
    assert (codes(report), len(report.kernels)) == ([], 1)


def test_waivers_and_warnings(tmp_path):
    large = "tile: [128x128x64, 256x256x256]"
    report = sweep_of(tmp_path, f"{large}, allow: {{lds-capacity: a test}}")
    assert (codes(report), len(report.kernels)) == (["register-spill"], 2)
    assert report.diagnostics[0].message.startswith("in 1 of 2 kernels")
    assert codes(sweep_of(tmp_path, f"{large}, allow: {{scheduler: a test}}")) == ["unused-waiver"]
    assert codes(sweep_of(tmp_path, f"{large}, allow: {{lds: a test}}")) == ["unknown-rule"]


def test_bounds_that_keep_a_warnings_problems_away_silence_it(tmp_path):
    fields = "stream_k: [atomic, tree], dtype: bf16"
    assert "stream-k-precision" in codes(sweep_of(tmp_path, fields))
    assert "stream-k-precision" not in codes(sweep_of(tmp_path, f"{fields}, when: {{k: {{max: 512}}}}"))


def test_fmha_derives_its_fields_for_each_point(tmp_path):
    head = "tileconf: 1\nop: fmha_bwd\ntargets: gfx942\ndefaults: {dtype: fp16, bn0: 128, bk4: 32}\n"
    swept = check_text(tmp_path, head + "sweeps: [{hdim: [32, 128, 512], bm0: 32}]")
    written = check_text(tmp_path, head + "rows: [{hdim: 32, bm0: 32}, {hdim: 128, bm0: 32}]")
    assert swept._sweeps[0].size == 3
    assert [kernel.id for kernel in swept.kernels] == [kernel.id for kernel in written.kernels]


def test_a_costly_rule_waits_for_others_to_prune(tmp_path, monkeypatch):
    sizes = "{min: 4, max: 256, step: 4}"
    fields = f"tile: {{m: {sizes}, n: {sizes}, k: {sizes}}}"
    (in_order,) = sweep_of(tmp_path, fields)._sweeps
    orders = {tuple(in_order.refused)}
    for allowance in (10_000, 20_000, 40_000, 80_000):
        monkeypatch.setattr("tileconf._compiler.sweep.pruned._FIRST_ALLOWANCE", allowance)
        (sweep,) = sweep_of(tmp_path, fields)._sweeps
        orders.add(tuple(sweep.refused))
        assert [each.id for each in sweep.kernels] == [each.id for each in in_order.kernels]
        for code, points in sweep.refused.items():
            for kernel in islice(sweep.kernels_in(points), 0, 200, 20):
                assert code in {finding.rule.code for finding in kernel._findings}
    assert len(orders) > 1


def test_limits(tmp_path, monkeypatch):
    every = "{min: 1, max: 65536}"
    (fault,) = sweep_of(tmp_path, f"tile: {{m: {every}, n: {every}, k: {every}}}").diagnostics
    assert (fault.code, fault.line) == ("limit", 6)
    assert f"has {2**48} points, and the limit is 1000000000" in fault.message
    monkeypatch.setattr("tileconf._compiler.check.sweeps.MAX_SURVIVORS", 4)
    assert "has 5 legal kernels" in check_text(tmp_path, HEAD + TILES).diagnostics[0].message
    monkeypatch.setattr("tileconf._compiler.check.sweeps.WORK_PER_FILE", 1000)
    assert "too many distinct sizes" in check_text(tmp_path, HEAD + TILES).diagnostics[0].message


NAME = "gemm_fp16_rcr_compv4_cshuffle_intrawave_False_False_False_False_256x128x64_2x2x1_32x32x16"
DROPPED = (
    f"t.yaml:6: {NAME} on gfx942: dropped by lds-capacity\n"
    "  error[lds-capacity]: needs 98304 bytes of LDS (compv4 keeps 2 buffers of 49152); gfx942 has 65536\n"
)


@pytest.fixture
def explain(table, capsys, monkeypatch):
    monkeypatch.chdir(table.parent)

    def run(*words):
        assert main(["explain", "t.yaml", *words]) == 0
        return capsys.readouterr().out

    return run


@pytest.mark.parametrize(
    "words",
    [
        NAME,
        "tile=256x128x64 pipeline=compv4",
        "tile.m=256 tile.n=128 pipeline=comp_v4 target=gfx942 pad=[false,false,false]",
    ],
)
def test_explain_says_why_a_point_was_dropped(explain, words):
    assert explain(*words.split()) == DROPPED


def test_explain_tells_survivors_and_points_outside_the_sweep(explain):
    assert explain(NAME.replace("compv4", "compv3")).endswith("on gfx942: legal\n")
    first, *rest = explain("tile=64x64x64", "pipeline=compv3", "persistent=true").splitlines()
    assert "not a point of this sweep, which has other values for `tile` and `persistent`" in first
    assert [line.rpartition(": ")[2] for line in rest] == ["legal"]
    with pytest.raises(tileconf.UsageError, match="did you mean 'pipeline'"):
        explain("pipline=mem")


def test_explain_counts_where_the_fields_leave_many_points(explain, table):
    table.write_text(HEAD + TILES + "    blocks_per_cu: [1, 2, 3, 4]\n")
    lines = [line.partition(",")[0].strip() for line in explain("pipeline=compv4").splitlines()]
    assert lines == [
        "t.yaml:6: 24 points",
        "12 dropped by tile-divisibility",
        "4 dropped by lds-capacity",
        "8 legal",
    ]


@pytest.mark.parametrize(
    "text",
    [
        HEAD + "sweeps: [{vector: {a: [0, 4]}, pad: true, targets: gfx9}]",
        "tileconf: 1\nop: fmha_bwd\ntargets: [gfx942, gfx1201]\n"
        "sweeps: [{dtype: fp16, hdim: [64, 128], bm0: 32, bn0: 64, bk4: 32, features: {mask: [no, causal]}}]",
    ],
    ids=["gemm", "fmha_bwd"],
)
def test_explain_finds_every_name_that_list_prints(explain, table, text):
    table.write_text(text)
    kernels = tileconf.check(table).kernels
    assert len(kernels) > 3
    for kernel in kernels:
        answer = explain(kernel.name)
        assert f"{kernel.name} on {kernel.target}: legal" in answer
        assert "not a point" not in answer


def test_the_manuals_transcripts(tmp_path):
    page = (ROOT / "docs/guides/sweeps.md").read_text()
    (tmp_path / "tune.yaml").write_text(re.search("```yaml\n(.*?)```", page, re.DOTALL)[1])
    transcripts = re.findall(r"```console\n\$ tileconf (.*?)\n(.*?)```", page, re.DOTALL)
    assert len(transcripts) == 2
    for command, expected in transcripts:
        assert run_cli(*command.split(), cwd=tmp_path).stdout == expected


@pytest.mark.parametrize(
    ("op", "fields", "points"),
    [
        ("grouped_gemm", {"k1": [4, 8], "lds_pad": [True, False]}, 4),
        ("grouped_gemm", {"k1": {"a": 4, "b": [4, 8]}, "lds_pad": [True, True]}, 2),
        ("mx_gemm", {"scale_type": {"a": ["e8m0", "e4m3"], "b": "e8m0"}}, 2),
    ],
)
def test_a_list_of_two_values_is_no_pair(op, fields, points, tmp_path):
    sweep = {**find_op(op).example_row, **fields}
    sweep.pop("ck", None)
    (swept,) = check_text(tmp_path, json.dumps({"tileconf": 1, "op": op, "sweeps": [sweep]}))._sweeps
    assert swept.size == points


def test_the_schema_stays_small_enough_to_commit():
    assert len(table_schema()) < 400_000
