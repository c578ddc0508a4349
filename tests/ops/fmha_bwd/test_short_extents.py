"""Rows whose bk0 and bk2 are below the head tile, as xFormers has for heads of 96."""

import json

import pytest

import tileconf

from support.helpers import check_rows, codes, compile_cxx, write_table
from support.import_bench import cli, run_import

WIDE = {"dtype": "fp16", "hdim": 128, "bm0": 16, "bn0": 128, "bk4": 32, "features": {"pad": [0, 1]}}
SHORT = WIDE | {"bk0": 96, "bk2": 96, "features": {"pad": 1}}


@pytest.fixture
def table(tmp_path):
    return write_table(tmp_path / "t.yaml", "fmha_bwd", [WIDE, SHORT])


def test_a_short_row_takes_the_heads_that_it_sums_over(table):
    def row_for(hdim):
        problem = f"--dtype fp16 --seqlen-q 64 --seqlen-k 64 --hdim {hdim} --format json"
        return json.loads(cli("lookup", table, *problem.split()).said)["tables"][0]["kernel"]["row"]

    assert codes(tileconf.check(table)) == []
    assert [row_for(hdim) for hdim in (80, 96, 97, 128)] == [1, 1, 0, 0]


def test_so_it_does_in_cpp(table, cxx, tmp_path):
    tileconf.build(table, tmp_path / "out")
    source = """#include <tileconf/tables/fmha_bwd.hpp>
    using namespace tileconf::fmha_bwd;
    constexpr auto on = GpuTarget::gfx942;
    static_assert(selectKernel({96, 96, 64, 64}, {}, DataType::FP16, on)->bk0 == 96);
    static_assert(selectKernel({96, 97, 64, 64}, {}, DataType::FP16, on)->bk0 == 128);
    static_assert(select({80, 80, 64, 64}, DataType::FP16, on)->bk2 == 96);
    static_assert(getTileConfig(96, 96, DataType::FP16, on).hdim_q == 128);
    static_assert(!canRun(getTileConfig(96, 96, DataType::FP16, on), {104, 96, 64, 64}));
    """
    compiled = compile_cxx(cxx, source, "-fsyntax-only", "-I", tmp_path / "out/include")
    assert compiled.returncode == 0, compiled.stderr


def test_its_name_holds_the_extents_and_imports(tmp_path):
    (kernel,) = check_rows(tmp_path, "fmha_bwd", [SHORT]).kernels
    assert "_b16x128x96x16x96x16x32x128x128_" in kernel.name
    imported = run_import(tmp_path, kernel.name, "--targets", "gfx942", "--strict").kernels
    assert [each.id for each in imported] == [kernel.id]


def test_extents_that_equal_the_head_change_no_kernel(tmp_path):
    plain, spelt = (
        [each.id for each in check_rows(tmp_path, "fmha_bwd", [row]).kernels]
        for row in (WIDE, WIDE | {"bk0": 128, "bk2": 128})
    )
    assert plain == spelt != []


@pytest.mark.parametrize(
    ("change", "code"),
    [
        ({"features": {"pad": {"q": 1, "v": 0}}}, "k-extents-cover"),
        ({"bk2": 160}, "k-extents"),
        ({"bk2": 80, "warp_tile0": "16x16x32"}, "k-extents-short"),
        ({"targets": "gfx950", "trload": True, "bm0": 32, "features": {"pad": 8}}, "k-extents-short"),
    ],
)
def test_what_would_leave_part_of_a_head_out_is_refused(change, code, tmp_path):
    assert codes(check_rows(tmp_path, "fmha_bwd", [SHORT | change], usage="candidates")) == [code]
