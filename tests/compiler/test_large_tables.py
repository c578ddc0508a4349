"""The short cuts that large tables take give the results of the long way."""

import json

import pytest
import yaml

import tileconf
from tileconf._compiler.load import document

from support.helpers import FMHA_ROW, GEMM_ROW, check_rows, check_text, codes, run_cxx, write_table


def test_one_bad_row_among_many_is_found(tmp_path):
    rows = [{**GEMM_ROW, "blocks_per_cu": count, "when": {"m": {"max": count}}} for count in range(1, 1201)]
    rows[700]["tile"] = "256x256x128"
    rows[900]["when"] = {"m": 5}
    rows[1100]["warps"] = "2x2"
    report = check_rows(tmp_path, "gemm", rows)
    assert [(each.code, each.line) for each in report.diagnostics] == [
        ("lds-capacity", 702),
        ("shadowed-row", 902),
        ("bad-value", 1102),
    ]
    assert "goes to line 6;" in report.diagnostics[1].message
    assert "tile" in report.diagnostics[0].fix


def test_a_value_seen_before_is_still_located_and_still_refused(tmp_path):
    rows = [
        {**GEMM_ROW, "layout": layout, "tile": "64x64", "dtype": ["fp16", "fp17"]}
        for layout in ("rcr", "rrr")
    ]
    text = "tileconf: 1\nop: gemm\ntargets: gfx942\nrows:\n" + "".join(
        f"- {json.dumps(row)}\n" for row in rows
    )
    found = check_text(tmp_path, text).diagnostics
    underlined = [text.splitlines()[each.line - 1][each.column - 1 :][: each._width] for each in found]
    assert underlined == ['"fp17"', '"64x64"'] * 2


def test_a_long_document_reads_as_pyyaml_reads_it():
    text = "base: &base {a: [x, 'y'], b: x}\nrows:\n" + "- {<<: *base, b: 'null', c: &c x, d: *c}\n" * 500
    assert document.parse(text)[0].plain == yaml.safe_load(text.replace("&c ", "").replace("*c", "x"))


def test_reading_stops_after_too_many_faults(tmp_path, monkeypatch):
    monkeypatch.setattr("tileconf._compiler.load.table_file.MAX_FAULTS", 2)
    assert codes(check_rows(tmp_path, "gemm", ["x"] * 9)) == ["bad-value"] * 3 + ["limit"]


LONG_HEADER = """
#include <tileconf/tables/gemm.hpp>
#include <tileconf/tables/pool.hpp>
#include <tileconf/tables/fmha_bwd.hpp>
#include <cstdio>
using namespace tileconf;
constexpr auto on = GpuTarget::gfx942;
constexpr auto rows = gemm::candidates(DataType::FP16, Layout::rcr, on);
// Every `when` admits this problem, and only the last row can run it.
static_assert(gemm::select({.m = 8, .n = 8, .k = 8}, DataType::FP16, Layout::rcr, on) == &rows[9999]);
static_assert(gemm::select({.m = 9000, .n = 128, .k = 64}, DataType::FP16, Layout::rcr, on) == &rows[8999]);
constexpr FmhaBwdProblem narrow{.hdim_q = 40, .hdim_v = 40, .seqlen_q = 8, .seqlen_k = 8};
static_assert(fmha_bwd::select(narrow, DataType::BF16, on)->hdim_q == 64);
static_assert(fmha_bwd::candidates(64, 64, DataType::BF16, on).size() == 70);
int main()
{
    for (const GemmConfig& c : pool::candidates(DataType::BF16, Layout::rrr, on)) {
        const bool is_mem = c.pipeline == Pipeline::mem;
        const bool waives = c.allow == pool::waive("lds-capacity");
        std::printf("%d %d %d %d %d\\n", c.tile.m, c.pad.n, c.blocks_per_cu, is_mem, waives);
    }
}
"""


@pytest.fixture(scope="module")
def long_tables(tmp_path_factory):
    folder = tmp_path_factory.mktemp("long")
    rows = [{**GEMM_ROW, "pad": False, "when": {"m": {"max": m}}} for m in range(1, 10_000)]
    write_table(folder / "gemm.yaml", "gemm", [*rows, GEMM_ROW])
    keys = {"dtype": ["fp16", "bf16"], "layout": ["rcr", "rrr"]}
    sweep = {
        **GEMM_ROW,
        **keys,
        "pad": [False, True],
        "pipeline": ["compv3", "mem"],
        "blocks_per_cu": {"min": 1, "max": 16},
    }
    waived = {**GEMM_ROW, **keys, "tile": "256x256x128", "allow": {"lds-capacity": "a test"}}
    write_table(folder / "pool.yaml", "gemm", [waived], name="pool", sweeps=[sweep])
    attention = {**FMHA_ROW, "dtype": ["fp16", "bf16"], "hdim": [32, 64], "occupancy": {"min": 1, "max": 70}}
    write_table(folder / "fmha.yaml", "fmha_bwd", [], sweeps=[attention])
    return tileconf.build(folder, folder / "out").report, folder / "out" / "include"


def test_long_headers_hold_their_rows_within_the_default_limits(cxx, long_tables, tmp_path):
    report, include = long_tables
    key = [
        each
        for each in report.kernels
        if (each.table, each.dtype) == ("pool", "bf16") and "_rrr_" in each.name
    ]
    expected = [
        f"{c.tile.m} {c.pad.n:d} {c.blocks_per_cu} {c.pipeline == 'mem':d} {c.tile.m == 256:d}"
        for c in (kernel._config for kernel in key)
    ]
    assert len(expected) == 65
    assert run_cxx(cxx, LONG_HEADER, tmp_path, "-I", include).splitlines() == expected
