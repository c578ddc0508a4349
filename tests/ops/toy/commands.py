"""Each command on a table of the toy. test_toy.py runs these, in a process in which the toy is registered."""

import json

from tileconf._cli.main import main

from ops.toy.samples import ROW, SAMPLES
from support.helpers import compile_cxx, report_data, write_table

TABLE = SAMPLES.shipped_tables


def call(capsys, *arguments):
    return main(list(map(str, arguments))), capsys.readouterr().out


def test_check_refuses_a_row_and_gives_its_fix(tmp_path, capsys):
    assert call(capsys, "check", TABLE) == (0, "8 kernels in 1 file: no faults\n")
    code, said = call(
        capsys, "check", write_table(tmp_path / "t.yaml", "toy", [ROW | {"waves": 3, "pad": True}])
    )
    assert (
        code == 1 and "error[whole-lines]: 3 waves cannot share 4 lines" in said and "fix: waves: 4" in said
    )


def test_a_sweep_is_pruned_and_reported(tmp_path, capsys):
    sweep = ROW | {"height": [2, 4], "width": [64, 16384], "waves": [1, 4]}
    table = write_table(tmp_path / "t.yaml", "toy", [], sweeps=[sweep])
    names = ["2x64_w1", "2x16384_w1", "4x64_w1", "4x64_w4"]
    assert sorted(call(capsys, "list", table)[1].split()) == sorted(f"toy_fp16_sum_{each}" for each in names)
    assert call(capsys, "report", table, "-o", tmp_path / "r.html")[0] == 0
    data = report_data(tmp_path / "r.html")
    assert [(each["axes"], each["survivors"]) for each in data["sweeps"]] == [(["height", "width"], 4)]
    assert data["keyTitle"] == "Layout, head dim or reduction"


def test_the_built_header_selects_at_compile_time(tmp_path, capsys):
    assert call(capsys, "build", TABLE, "-o", tmp_path)[0] == 0
    source = """#include <tileconf/tables/toy.hpp>
    using namespace tileconf::toy;
    constexpr auto* wide = select({100, 512}, DataType::FP32, ToyReduction::sum, GpuTarget::gfx950);
    static_assert(validate(*wide) && ldsBytes(*wide) == 8 * 256 * 4);
    static_assert(select({100, 500}, DataType::FP32, ToyReduction::sum, GpuTarget::gfx950)->pad);"""
    compiled = compile_cxx("g++", source, "-fsyntax-only", "-I", tmp_path / "include")
    assert compiled.returncode == 0, compiled.stderr


def test_lookup_takes_the_toys_flags(capsys):
    flags = "--target gfx942 --dtype fp16 --reduction sum --lines 100 --length 500 --format json"
    (table,) = json.loads(call(capsys, "lookup", TABLE, *flags.split())[1])["tables"]
    assert table["kernel"]["name"] == "toy_fp16_sum_4x64_w1_pad"
    assert [each["reason"] for each in table["lost"]] == ["length=500 is not a multiple of 256"]


def test_diff_names_the_problems_that_move(tmp_path, capsys):
    (tmp_path / "new.yaml").write_text(TABLE.read_text().replace("min: 64", "min: 128"))
    assert (
        "where 64 <= lines <= 127 and length % 256 == 0"
        in call(capsys, "diff", TABLE, tmp_path / "new.yaml")[1]
    )


def test_explain_and_the_schema_know_the_toy(capsys):
    assert "Each wave reduces whole lines." in call(capsys, "explain", "whole-lines")[1]
    assert '"reduction"' in call(capsys, "schema")[1]
