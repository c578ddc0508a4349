"""Block-scaled GEMM: formats, defaults, the compiler's labels, and the order of the scales."""

import json
import re
from itertools import product

import pytest

import tileconf
from tileconf._ck.revisions import supposing
from tileconf._cli.main import main
from tileconf._ops.mx_gemm.shapes import k_step, m_step, n_step

from ops.mx_gemm.samples import ROW, TDM_ROW
from support.helpers import FMHA_ROW, GEMM_ROW, ROOT, check_rows, check_text, codes, run_cxx, write_table
from support.labels import read_labels

ELEMENTS = ("fp8", "bf8", "fp6", "bf6", "fp4")
SCALES = ("e8m0", "e5m3", "e4m3")
MANUAL = (ROOT / "docs/ops/mx_gemm.md").read_text()


def check(folder, rows, **top):
    return check_rows(folder, "mx_gemm", rows, **{"targets": "gfx950", "usage": "candidates", **top})


def upstream_takes(a, b, scale_a, scale_b, block, warp_tile):
    narrow_scales = {(a, scale_a), (b, scale_b)} - {(each, "e8m0") for each in ELEMENTS}
    if any(element != "fp4" for element, _ in narrow_scales) or (a == b and scale_a != scale_b):
        return False
    if {a, b} & {"fp6", "bf6"}:
        return (a, b, block, warp_tile) == ("fp6", "fp6", 32, "16x16x128")
    if warp_tile != "16x16x128":
        return warp_tile == "32x32x128"
    if block == 16:
        return {a, b} <= {"fp8", "bf8"}
    return not narrow_scales and ({a, b} == {"fp8"} or "fp4" in (a, b))


def test_every_pair_of_formats_on_gfx1250(tmp_path):
    points = list(
        product(ELEMENTS, ELEMENTS, SCALES, SCALES, (16, 32), ("16x16x128", "32x16x128", "32x32x128"))
    )
    rows = [
        TDM_ROW
        | {
            "dtype": {"a": a, "b": b},
            "scale_type": {"a": sa, "b": sb},
            "scale_block": block,
            "warp_tile": tile,
        }
        for a, b, sa, sb, block, tile in points
    ]
    verdicts = [kernel.legal for kernel in check(tmp_path, rows).kernels]
    assert verdicts == [upstream_takes(*point) for point in points]


def test_a_waiver_can_leave_no_warp_tile_to_advise(tmp_path):
    row = TDM_ROW | {"dtype": "fp6", "scale_block": 16, "allow": {"tdm-six-bit": "a trial"}}
    (diagnostic,) = check(tmp_path, [row]).diagnostics
    assert diagnostic.code == "warp-tile"
    assert diagnostic.message.endswith("on gfx1250; CK has none for these")


@pytest.mark.parametrize(
    ("change", "name"),
    [
        ({}, "fp4_rcr_compv3_cshuffle"),
        ({"dtype": "MXFP8"}, "fp8_rcr_compv3_cshuffle"),
        ({"dtype": {"a": "fp8", "b": "fp4"}}, "fp8_fp4_rcr_comp_async_cshuffle"),
        ({"targets": "gfx1250"}, "fp4_rcr_comp_tdm_tdm"),
        ({"targets": "gfx1250", "pipeline": "comp_tdm_v2", "layout": "crr"}, "fp4_crr_comp_tdm_v2_tdm"),
    ],
)
def test_pipeline_and_epilogue_default_to_what_works(change, name, tmp_path):
    report = check(tmp_path, [ROW | change])
    suffix = "intrawave_False_False_False_False_64x64x256_2x2x1_16x16x128"
    assert (codes(report), report.kernels[0].name) == ([], f"mx_gemm_{name}_{suffix}")


def test_scales_and_c_tell_kernels_and_keys_apart(tmp_path):
    changes = [
        {},
        {"scale_block": 16},
        {"scale_type": "e4m3"},
        {"dtype": {"a": "fp4", "b": "fp4", "c": "bf16"}},
    ]
    report = check(tmp_path, [TDM_ROW | change for change in changes], usage="dispatch")
    assert codes(report) == []
    assert [kernel.name.partition("32x32x128")[2] for kernel in report.kernels] == [
        "",
        "_scale16_e8m0",
        "_scale32_e4m3",
        "_cbf16",
    ]
    assert [kernel.dtype for kernel in report.kernels] == ["fp4"] * 3 + ["fp4_cbf16"]


@pytest.mark.parametrize(
    ("change", "lds_bytes"),
    [
        ({"dtype": "fp8"}, 2 * 2 * (64 * 128 + 16 * 31)),
        ({"dtype": "fp4"}, 2 * 2 * (64 * 64 + 16 * 15)),
        ({"dtype": "fp6"}, 2 * 2 * 64 * 96),
        ({"tile": "256x256x128"}, 256 * 256 * 2),
    ],
)
def test_lds_on_gfx1250(change, lds_bytes, tmp_path):
    assert check(tmp_path, [TDM_ROW | change]).kernels[0].lds_bytes == lds_bytes


@pytest.mark.parametrize(
    ("change", "code", "fix"),
    [
        (TDM_ROW | {"warp_tile": "32x16x128"}, "warp-tile", {"warp_tile": [16, 16, 128]}),
        (TDM_ROW | {"warp_tile": "16x16x128", "scale_block": 16}, "warp-tile", {"warp_tile": [32, 32, 128]}),
        (TDM_ROW | {"pad": True}, "tdm-pad", {"pad": False}),
        (TDM_ROW | {"scale_type": {"a": "e4m3"}}, "scale-formats", None),
        (TDM_ROW | {"dtype": "fp6"}, "warp-tile", {"warp_tile": [16, 16, 128]}),
        (TDM_ROW | {"dtype": "bf6"}, "tdm-six-bit", None),
        (
            TDM_ROW | {"pipeline": "comp_tdm_v3", "epilogue": "cshuffle", "layout": "rcc"},
            "tdm-v3-layout",
            None,
        ),
        ({"pipeline": "comp_async", "layout": "rrr"}, "direct-copy-layout", {"warp_tile": [32, 32, 64]}),
        ({"pad": True}, "pad-k", {"pad": [True, True, False]}),
        ({"tile": "64x64x128"}, "tile-depth", {"tile": [64, 64, 256]}),
        ({"pipeline": "comp_tdm"}, "scaled-pipeline", {"pipeline": "compv3"}),
        ({"scale_block": 16}, "mfma-scales", None),
    ],
)
def test_one_mistake_gives_one_message_and_a_fix_that_keeps_the_data(change, code, fix, tmp_path):
    assert [(each.code, each.fix) for each in check(tmp_path, [ROW | change]).diagnostics] == [(code, fix)]


@pytest.mark.parametrize(
    ("change", "steps"),
    [
        ({"layout": "rcr"}, (1, 128)),
        ({"layout": "crr"}, (128, 128)),
        ({"layout": "crr", "pad": [True, True, False]}, (32, 32)),
        ({"layout": "ccr", "dtype": "fp8", "pad": [True, True, False]}, (16, 8)),
    ],
)
def test_comp_async_loads_whole_vectors_along_m_and_n(change, steps, tmp_path):
    row = ROW | {"tile": "128x128x256", "warp_tile": "32x32x64", "pipeline": "comp_async"} | change
    (kernel,) = check(tmp_path, [row]).kernels
    assert (kernel.legal, m_step(kernel._config), n_step(kernel._config)) == (True, *steps)


@pytest.mark.parametrize(
    ("change", "step"),
    [
        ({"dtype": "fp8"}, 1),
        ({"dtype": {"a": "fp8", "b": "fp4"}}, 2),
        ({"dtype": "fp6", "warp_tile": "16x16x128"}, 16),
        ({"dtype": "bf8"}, 128),
        ({"layout": "rrr"}, 128),
        ({"scale_block": 16}, 128),
        ({"pipeline": "comp_tdm_v3", "epilogue": "cshuffle"}, 128),
    ],
)
def test_a_ragged_k_needs_a_ck_that_takes_it(change, step, tmp_path):
    config = check(tmp_path, [TDM_ROW | change]).kernels[0]._config
    later = config._replace(ck=supposing(config.ck, {"mx_takes_ragged_k": True}))
    assert (k_step(config), k_step(later)) == (128, step)


def test_a_key_needs_a_row_for_the_shallowest_k(tmp_path):
    (hole,) = check(tmp_path, [TDM_ROW | {"tile": "64x64x256"}], usage="dispatch").diagnostics
    assert (hole.code, "k=128" in hole.message) == ("hole", True)


@pytest.mark.parametrize("dtype", ["fp4", "FP6", "e3m2"])
def test_other_ops_point_here(dtype, tmp_path):
    for op, row in (
        ("gemm", GEMM_ROW | {"dtype": dtype}),
        ("gemm", GEMM_ROW | {"dtype": {"a": "fp8", "b": "fp8", "c": dtype}}),
        ("grouped_gemm", GEMM_ROW | {"dtype": dtype}),
        ("fmha_bwd", FMHA_ROW | {"dtype": dtype}),
    ):
        (fault,) = check_rows(tmp_path, op, [row]).diagnostics
        assert (fault.code, "`op: mx_gemm`" in fault.message) == ("bad-value", True)


# The real compiler's verdicts, replayed.

ROW_KEYS = {*ROW, "pad", "scheduler"}


def judged_labels(folder):
    labels = read_labels("mx_gemm", "compiled")
    rows = [
        {
            "targets": label["target"],
            "pipeline": "compv3",
            **{key: label[key] for key in label.keys() & ROW_KEYS},
        }
        for label in labels
    ]
    report = check(folder, rows, ck="2025.11")
    errors = [each for each in report.diagnostics if each.severity == "error"]
    return [
        (label, kernel, {each.kind for each in errors if each.row == kernel.row})
        for label, kernel in zip(labels, report.kernels, strict=True)
    ]


def test_check_agrees_with_the_compiler(tmp_path):
    """`wrong` counts the elements of C that differed from a reference when the kernel ran on the CPU."""
    for label, kernel, kinds in judged_labels(tmp_path):
        starts = label["verdict"] == "ok" and kernel.block_size <= label["most_threads"]
        assert kernel.legal == (starts and not label.get("wrong")), label
        assert label["verdict"] == "error" or kinds <= {"wrong-result"}, label
        assert label["verdict"] != "ok" or label["lds_bytes"] == kernel.lds_bytes, label


def test_the_manual_gives_these_figures(tmp_path):
    judged = judged_labels(tmp_path)
    verdicts = [label["verdict"] for label, *_ in judged]
    built = [kernel.legal for label, kernel, _ in judged if label["verdict"] == "ok"]
    counts = [len(judged), *map(verdicts.count, ("error", "no_matrix_instruction"))]
    assert f"| {' | '.join(map(str, [*counts, built.count(False), built.count(True)]))} |" in MANUAL


def test_the_manuals_table(tmp_path):
    (table,) = re.findall(r"^```yaml\n(.*?)^```", MANUAL, re.M | re.S)
    assert codes(check_text(tmp_path, table)) == []


# `lookup` and C++.

DISPATCH_ROWS = [
    ROW | {"tile": "128x128x512", "when": {"m": {"min": 128}, "cu_count": {"min": 256}}},
    ROW | {"tile": "128x128x128", "warp_tile": "32x32x64", "when": {"k": {"max": 1024}}},
    ROW | {"tile": "64x128x128", "pipeline": "comp_async"},
    ROW | {"pipeline": "comp_async", "pad": [False, True, False], "when": {"n": {"max": 256}}},
    ROW | {"dtype": ["fp4", "fp6"], "warps": "1x2x1"},
    TDM_ROW | {"tile": "128x128x256", "layout": ["rcr", "crr"]},
    TDM_ROW | {"layout": ["rcr", "crr"]},
    TDM_ROW | {"scale_block": 16, "scale_type": "e4m3"},
    TDM_ROW | {"dtype": "fp6", "warp_tile": "16x16x128"},
]


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mx")
    table = write_table(folder / "t.yaml", "mx_gemm", DISPATCH_ROWS, name="t", targets="gfx950")
    return folder, tileconf.build(table, folder / "out").report


def test_lookup_says_why_each_earlier_row_lost(built, capsys):
    problem = "--target gfx950 --dtype fp4 --layout rcr --m 100 --n 288 --k 512"
    assert main(["lookup", str(built[0] / "t.yaml"), *problem.split(), "--format", "json"]) == 0
    (table,) = json.loads(capsys.readouterr().out)["tables"]
    assert [each["reason"] for each in table["lost"]] == [
        "`when` asks for m >= 128, not 100",
        "m=100 is not a multiple of 64 (compv3 reads A's scales two warp tiles at a time)",
        "n=288 is not a multiple of 128 (the tile; N is not padded)",
        "`when` asks for n <= 256, not 288",
    ]
    assert table["kernel"]["row"] == 4


def place_on_gfx950(row, block, blocks, lanes, pack_rows, pack_blocks):
    """Upstream's host shuffle goes from a scale to its place; `launch` goes the other way."""
    group, in_group = divmod(row, lanes * pack_rows)
    step, in_step = divmod(block, 64 // lanes * pack_blocks)
    word = (
        group * blocks // pack_blocks + step * (64 // lanes) + in_step % (64 // lanes)
    ) * lanes + row % lanes
    return 4 * word + in_step // (64 // lanes) * pack_rows + in_group // lanes


def place_on_gfx1250(row, block, blocks, lanes):
    return 4 * ((row // lanes * blocks // 4 + block // 4) * lanes + row % lanes) + block % 4


ORDERS = {
    ".tile = {64, 64, 256}, .warp_tile = {16, 16, 128}": lambda *at: place_on_gfx950(*at, 16, 16, 2, 2),
    ".tile = {128, 128, 128}, .warp_tile = {32, 32, 64}": lambda *at: place_on_gfx950(*at, 16, 32, 2, 2),
    ".tile = {96, 64, 256}, .warp_tile = {16, 16, 128}": lambda *at: place_on_gfx950(*at, 16, 16, 1, 2),
    ".tile = {64, 64, 128}, .warp_tile = {16, 16, 128}": lambda *at: place_on_gfx950(*at, 16, 16, 2, 1),
    ".target = GpuTarget::gfx1250, .warp_tile = {16, 16, 128}": lambda *at: place_on_gfx1250(*at, 16, 16),
    ".target = GpuTarget::gfx1250, .warp_tile = {32, 32, 128}": lambda *at: place_on_gfx1250(*at, 16, 32),
}
ORDER_PROGRAM = """
#include <cstdio>
#include <tileconf/mx_gemm/table.hpp>
using namespace tileconf;

int main()
{
    for (GemmMxConfig config : {CONFIGS}) {
        config.warps = {2, 2, 1};
        const auto order = detail::scale_order(config, &Mnk::m, 70, 512);
        for (int byte = 0; byte < 4 * order.words(); ++byte) {
            std::printf("%d ", static_cast<int>(order.source_of(byte / 4, byte % 4)));
        }
        std::puts("");
    }
}
"""


def test_scales_are_put_in_upstreams_order(built):
    folder, _ = built
    source = ORDER_PROGRAM.replace("CONFIGS", ", ".join(f"GemmMxConfig{{{fields}}}" for fields in ORDERS))
    printed = run_cxx("c++", source, folder, "-I", folder / "out/include").splitlines()
    for line, place in zip(printed, ORDERS.values(), strict=True):
        found = {at: int(source) for at, source in enumerate(line.split()) if source != "-1"}
        assert found == {place(*divmod(source, 16)): source for source in range(70 * 16)}
