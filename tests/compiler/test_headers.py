"""The lookup headers, through real compilers. Most checks are static_asserts."""

import csv

import pytest

import tileconf
from tileconf._ck.hardware import FAMILIES

from support.helpers import DATA, FMHA_ROW, GEMM_ROW, ROOT, compile_cxx, run_cxx, write_table

PRELUDE = """
#include <tileconf/tables/fmha_bwd.hpp>
#include <tileconf/tables/gemm.hpp>
#include <tileconf/tables/gemm_candidates.hpp>
using tileconf::DataType, tileconf::GpuTarget, tileconf::Layout;
namespace bwd = tileconf::fmha_bwd;
"""
OWN_COLUMNS = ("family", "dtypes", "allow_mask", "in_2025_11")


def assert_compiles(cxx, out, source):
    compiled = compile_cxx(cxx, source, "-fsyntax-only", "-I", out / "include")
    assert compiled.returncode == 0, compiled.stderr


def upstream_rows():
    with open(DATA / "fmha-bwd-tiles.csv", newline="") as stream:
        return list(csv.DictReader(stream))


def test_every_field_of_upstreams_37_rows(cxx, shipped_output):
    rows = upstream_rows()
    assert len(rows) == 37
    lines = [
        "#define COUNT(on, test) [] { int n = 0; for (auto& t : bwd::candidates(on)) n += test; return n; }()"
    ]
    totals = {}
    for row in rows:
        fields = {name: {"yes": "true", "no": "false"}.get(value, value) for name, value in row.items()}
        tests = [
            f"t.{name} == {value}"
            for name, value in fields.items()
            if name not in OWN_COLUMNS and "dispatch" not in name
        ]
        for target in FAMILIES.get(row["family"], [row["family"]]):
            threads = int(row["rn0"]) * (64 if target.startswith("gfx9") else 32)
            for dtype in row["dtypes"].upper().split():
                test = " && ".join(
                    [*tests, f"t.dtype == DataType::{dtype} && t.block_size() == {threads} && !t.is_wg32()"]
                )
                lines.append(f"static_assert(COUNT(GpuTarget::{target}, ({test})) == 1);")
                totals[target] = totals.get(target, 0) + 1
    lines += [
        f"static_assert(bwd::candidates(GpuTarget::{target}).size() == {n});" for target, n in totals.items()
    ]
    assert_compiles(cxx, shipped_output, PRELUDE + "\n".join(lines))


# target, hdim_q, hdim_v, seqlen_q, seqlen_k, grid, masked: hdim, bm0, bn0, trload, qdo_slots
FMHA_ORDER = """
gfx950   64  64   32 4096   1 0:  64 32  16 1 0
gfx950   64  64   32 4096   1 1:  64 32 256 1 0
gfx950   64  64   33 4096   1 0:  64 32 256 1 0
gfx950   40  56   33 4096   1 0:  64 32 256 1 0
gfx950   64  63    1 4096   1 0:  64 32 128 0 0
gfx950  128 128   16 4096   1 0: 128 16  16 1 0
gfx950  128 128   16  256   1 1: 128 32 128 1 0
gfx950  128 128   17  256   1 0: 128 32 128 1 0
gfx950  128 128   17  257   1 0: 128 16 192 1 0
gfx950  100 128    1    1   1 0: 128 16 128 0 0
gfx950   32  32    1    1   1 0:  32 32 128 0 0
gfx950   72  64    1    1   1 0:  96 32 128 0 0
gfx942  128  64  999  999   1 0: 128 16 128 0 0
gfx942  257  64  999  999   1 0: none
gfx1201  96  96  999  999   1 0: 128 16  64 0 0
gfx908   64  64  999  999   1 0: none
gfx1250  64  64   32 4096 768 1:  64 32  32 1 0
gfx1250  64  64   32 4096 767 0:  64 64 128 0 0
gfx1250  64  64   33 4096 768 0:  64 64 128 0 0
gfx1250 128 128   32 4096 768 0: 128 32  32 1 0
gfx1250 127 128   32 4096 768 0: 128 32  64 0 2
gfx1250 128 128   32 4096 767 0: 128 32  64 0 2
gfx1250 128 128   32 4096 767 1: 128 64 128 0 0
gfx1250 128 128   33 4096 768 0: 128 64 128 0 2
gfx1250 128 128 2048 4096 768 0: 128 64 128 0 2
gfx1250 128 128 2049 4096 768 0: 128 64 128 0 0
"""


def test_select_follows_upstreams_order_at_run_time(cxx, shipped_output, tmp_path):
    cases = [line.split(":") for line in FMHA_ORDER.strip().splitlines()]
    calls = []
    for problem, _ in cases:
        target, *sizes, masked = problem.split()
        mask = "TOP_LEFT_CAUSAL" if masked == "1" else "NO_MASK"
        calls.append(f"show({{{', '.join(sizes)}, bwd::FmhaMaskType::{mask}}}, GpuTarget::{target});")
    source = f"""{PRELUDE}#include <cstdio>
    void show(bwd::FmhaBwdProblem problem, GpuTarget target) {{
        const auto* t = bwd::select(problem, DataType::BF16, target);
        if (t) std::printf("%d %d %d %d %d\\n", t->hdim_q, t->bm0, t->bn0, t->trload, t->qdo_slots);
        else std::puts("none");
    }}
    int main() {{ {" ".join(calls)} }}"""
    printed = run_cxx(cxx, source, tmp_path, "-I", shipped_output / "include")
    assert [line.split() for line in printed.splitlines()] == [expected.split() for _, expected in cases]


def test_lookups_and_make_spec(cxx, shipped_output):
    assert_compiles(cxx, shipped_output, (ROOT / "tests" / "cpp" / "lookups.cpp").read_text())


def test_every_shipped_row_passes_validate(cxx, shipped_output):
    targets = ["gfx90a", "gfx942", "gfx950", "gfx1100", "gfx1201", "gfx1250"]
    source = "consteval bool valid(auto rows) { for (auto& r : rows) validate(r); return !rows.empty(); }\n"
    for table in ("fmha_bwd", "gemm", "gemm_candidates"):
        source += "".join(
            f"static_assert(valid(tileconf::{table}::candidates(GpuTarget::{t})));\n" for t in targets
        )
    limit = "-fconstexpr-steps=100000000" if "clang" in cxx else "-fconstexpr-ops-limit=1000000000"
    compiled = compile_cxx(cxx, PRELUDE + source, "-fsyntax-only", limit, "-I", shipped_output / "include")
    assert compiled.returncode == 0, compiled.stderr


def test_gemm_select_applies_the_shape_rules(cxx, tmp_path):
    plain = {**GEMM_ROW, "pad": False}
    tdm = {**plain, "targets": "gfx1250", "warp_tile": "16x16x32", "dtype": "bf16"}
    rows = [
        {**plain, "layout": ["rcr", "rrr", "crr", "ccr"]},
        {**GEMM_ROW, "dtype": "bf16"},
        {**GEMM_ROW, "dtype": "fp8", "epilogue": "default"},
        {**GEMM_ROW, "dtype": "int8", "when": {"m": {"min": 2, "max": 9}, "n": 64, "cu_count": {"max": 304}}},
        {**tdm, "layout": "crr", "pipeline": "comp_tdm_v2", "epilogue": "tdm"},
        {**tdm, "pipeline": "comp_tdm_pc"},
    ]
    write_table(tmp_path / "configs" / "shapes.yaml", "gemm", rows, name="shapes")
    write_table(tmp_path / "configs" / "old.yaml", "gemm", [GEMM_ROW], name="old", ck="2025.11")
    tileconf.build(tmp_path / "configs", tmp_path / "gen")
    assert_compiles(cxx, tmp_path / "gen", (ROOT / "tests" / "cpp" / "shapes.cpp").read_text())


def test_a_waiver_holds_in_cpp_for_its_row_and_rule_only(cxx, tmp_path):
    rows = [{**FMHA_ROW, "hdim_v": 32, "allow": {"hdim-symmetry": 'tested */ "here" \\'}}]
    tileconf.build(write_table(tmp_path / "t.yaml", "fmha_bwd", rows), tmp_path / "gen")
    source = """#include <tileconf/tables/fmha_bwd.hpp>
    using namespace tileconf::fmha_bwd;
    constexpr auto waived = getTileConfig(64, 32, DataType::FP16, GpuTarget::gfx942);
    static_assert(validate(waived) && waived.allow == waive("hdim-symmetry"));
    constexpr auto changed = [] { auto config = waived; CHANGE; return config; }();
    static_assert(validate(changed));"""
    assert_compiles(cxx, tmp_path / "gen", source.replace("CHANGE", "config.occupancy = 2"))
    for change, code in [("config.allow = {}", "hdim-symmetry"), ("config.bn0 = 96", "bn0-multiple")]:
        compiled = compile_cxx(
            cxx, source.replace("CHANGE", change), "-fsyntax-only", "-I", tmp_path / "gen" / "include"
        )
        assert compiled.returncode != 0
        assert f"tileconf rule {code}:" in compiled.stderr


def test_two_libraries_with_tables_of_one_name_share_a_program(cxx, tmp_path):
    source = ""
    for library, tile in (("first", "128x128x64"), ("second", "64x64x64")):
        table = write_table(
            tmp_path / f"{library}.yaml", "gemm", [{**GEMM_ROW, "tile": tile}], namespace=f"{library}::tiles"
        )
        tileconf.build(table, tmp_path / library)
        source += f'#include "{tmp_path / library}/include/tileconf/tables/gemm.hpp"\n'
    source += """#include <cstdio>
    #define M(lib) lib::tiles::select({8, 8, 8}, DataType::FP16, Layout::rcr, GpuTarget::gfx942)->tile.m
    int main() { using namespace tileconf; std::printf("%d %d", M(first), M(second)); }"""
    assert run_cxx(cxx, source, tmp_path, "-I", tmp_path / "first" / "include") == "128 64"


def test_a_table_that_targets_left_empty_still_compiles(cxx, tmp_path):
    tileconf.build(ROOT / "configs", tmp_path, targets="gfx908")
    assert_compiles(cxx, tmp_path, PRELUDE + "static_assert(bwd::candidates(GpuTarget::gfx942).empty());")


@pytest.mark.hip
def test_select_runs_in_device_code(toolchain, shipped_output, tmp_path):
    source = f"""#include <hip/hip_runtime.h>{PRELUDE}
    __global__ void pick(int* p) {{
        constexpr auto general = bwd::getTileConfig(64, 64, DataType::FP16, GpuTarget::gfx942);
        const auto target = static_cast<GpuTarget>(p[0]);
        p[0] = tileconf::gemm::select({{p[1], p[2], p[3]}}, DataType::FP16, Layout::rcr, target)->tile.m +
               bwd::select({{p[1], p[2], p[3], p[4]}}, DataType::FP16, target)->bm0 + general.bn0;
    }}"""
    archs = ["--offload-arch=gfx942", "--offload-arch=gfx1201"]
    flags = ["-O1", "-c", "-o", tmp_path / "pick.o", "-I", shipped_output / "include"]
    compiled = compile_cxx(toolchain.hipcxx, source, *flags, *archs)
    assert compiled.returncode == 0, compiled.stderr
