"""Block-scaled kernels, compiled against real CK or a mock, and launched on a stand-in. Nothing runs."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest

import tileconf
from tileconf._verify.assembly import read_kernels

from ops.mx_gemm.test_rules import ROW, TDM_ROW
from support.helpers import write_table
from support.kernel_bench import (
    ASSEMBLY,
    HOST_OBJECT,
    MOCKED_HEADERS,
    SUPPORT,
    Output,
    checked_out_ck,
    only_error,
    succeeded,
)

pytestmark = pytest.mark.hip

ROWS = [
    ROW | {"tile": "32x32x256", "warps": "1x1x1"},
    TDM_ROW | {"tile": "128x128x256", "warps": "4x2x1", "when": {"m": {"min": 128}}},
    TDM_ROW,
    TDM_ROW | {"scale_block": 16, "scale_type": "e4m3", "pipeline": "comp_tdm_v2"},
    TDM_ROW | {"dtype": {"a": "bf8", "b": "fp4", "c": "bf16"}, "scale_type": {"b": "e5m3"}},
    TDM_ROW | {"dtype": "fp6", "warp_tile": "16x16x128", "pipeline": "comp_tdm_v3", "epilogue": "cshuffle"},
    ROW | {"dtype": {"a": "bf8", "b": "fp4"}, "tile": "32x64x256", "pad": [False, True, False]},
]
CLASSIC, TDM, ASYNC = [0], [1, 2, 3, 4, 5], [6]


@pytest.fixture(scope="module")
def out(tmp_path_factory, toolchain):
    """Its kernels go by the number of their row."""
    folder = tmp_path_factory.mktemp("mx")
    table = write_table(folder / "t.yaml", "mx_gemm", ROWS, name="t", targets="gfx950")
    report = tileconf.build(table, folder / "out").report
    listed = {each["id"]: each for each in json.loads((folder / "out/manifest.json").read_text())["kernels"]}
    return Output(folder / "out", {kernel.row: listed[kernel.id] for kernel in report.kernels}, toolchain)


@pytest.fixture(scope="module")
def mock(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ck")
    for header in [*MOCKED_HEADERS, "ops/gemm/kernel/mx_gemm_kernel"]:
        path = folder / "ck_tile" / f"{header}.hpp"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f'#include "{Path(__file__).with_name("ck_2026_mx_mock.hpp")}"\n')
    return folder


def test_compv3_multiplies_in_the_predicted_lds(out):
    """Only the cheapest of its four K loops, to save time."""
    kernel = out.kernels[0]
    variant = f"detail::bridge::ScaledLaunch<{kernel['id']}, true>::variant<false, ck::TailNumber::Odd>()"
    head = (out.folder / kernel["file"]).read_text().partition("hipError_t launch_")[0]
    (out.folder / "variant.hip").write_text(f"{head}auto variant() {{ return {variant}; }} }}\n#endif\n")
    found = read_kernels(succeeded(out.compile("variant.hip", "--offload-arch=gfx950", *ASSEMBLY, "-o", "-")))
    main = [used for symbol, used in found.items() if "scaled_gemm_main" in symbol]
    expected = (kernel["lds_bytes"], ["v_mfma_scale_f32_16x16x128_f8f6f4"])
    assert [(used.lds_bytes, used.matrix_instructions) for used in main] == [expected]


def test_what_ck_2025_lacks_gives_one_message(out):
    for row, lack in ((2, "gfx1250"), (6, "such scaled GEMM pipeline")):
        error = only_error(out.compile_kernel(row, "--cuda-device-only", "-fsyntax-only"))
        assert error.startswith(f"tileconf: this Composable Kernel has no {lack}")


def test_a_tree_without_its_config_header_gives_each_row_its_own_message(out, toolchain, tmp_path):
    include = checked_out_ck(toolchain, tmp_path)
    for row, lack in ((0, "ck/config.h"), (6, "such scaled GEMM pipeline")):
        error = only_error(out.compile_kernel(row, "--cuda-device-only", "-fsyntax-only", ck=include))
        assert error.startswith(f"tileconf: this Composable Kernel has no {lack}")


def test_the_mock_of_2026_gets_each_rows_formats(out, mock):
    """The codes of A, B and their scales, and the block."""
    formats = []
    for rows in (TDM, ASYNC):
        target = f"--offload-arch={out.kernels[rows[0]]['target']}"
        assembly = succeeded(out.compile(out.bundle(rows), target, *ASSEMBLY, "-o", "-", ck=mock))
        formats += re.findall(r"; mock formats (.*)", assembly)
    assert sorted(formats) == [
        "1 4 0 0 32",
        "1 4 0 1 32",
        "2 2 0 0 32",
        "4 4 0 0 32",
        "4 4 0 0 32",
        "4 4 2 2 16",
    ]


MAIN = """
#include "launch_calls.hpp"
#include <tileconf/launch/t.hpp>

void call(void (*change)(GemmMxArgs&))
{
    GemmMxArgs args{.m = 100, .n = 96, .k = 256, .a = buffer(1), .b = buffer(2), .c = buffer(3),
                    .scale_a = buffer(4), .scale_b = buffer(5), .workspace = buffer(6),
                    .workspace_bytes = 1 << 20};
    change(args);
    const hipError_t result = t::launch(args, stream);
    std::printf(R"({"result": %d, "workspace": %zu})" "\\n", result, t::workspaceBytes(args));
}

int main() { CALLS }
"""
INVALID_VALUE, NOT_SUPPORTED = 1, 801
# For each change to the arguments: the row, its K loop, its grid and block, and the workspace.
LAUNCHES = {
    "gfx950:sramecc+:xnack-": {
        "": (0, "false, Odd", 12, 64, (128 + 96) * 8),
        "args.k = 512": (0, "false, Even", 12, 64, (128 + 96) * 16),
        "args.k = 768": (0, "true, Odd", 12, 64, (128 + 96) * 24),
        "args.k = 8192; args.m = 32": (0, "true, Even", 3, 64, (32 + 96) * 256),
        "args.dtype = {DataType::BF8_OCP, DataType::FP4, DataType::FP16}": (
            6,
            "",
            8,
            256,
            (2 * 112 + 96) * 8,
        ),
        "args.k = 384": NOT_SUPPORTED,
        "args.n = 104": NOT_SUPPORTED,
        "args.scales.block = 16": NOT_SUPPORTED,
        "args.workspace_bytes = (128 + 96) * 8 - 1": INVALID_VALUE,
        "args.workspace = buffer<char>(6) + 2": INVALID_VALUE,
        "args.a = buffer<char>(1) + 1": INVALID_VALUE,
        "args.scale_b = nullptr": INVALID_VALUE,
    },
    "gfx1250": {
        "": (2, "", 4, 128, (128 + 96) * 8),
        "args.m = 129": (1, "", 2, 256, (160 + 96) * 8),
        "args.m = 129; args.k = 384": (2, "", 6, 128, (160 + 96) * 12),
        "args.scales = {16, GemmMxScale::e4m3, GemmMxScale::e4m3}": (3, "", 4, 128, (128 + 96) * 16),
        "args.stride_a = 257": NOT_SUPPORTED,
    },
    "gfx942": {"": NOT_SUPPORTED},
}


def outcome(out, events):
    *launches, last = events
    if last["result"]:
        assert launches == []
        return last["result"]
    reorder, main = launches
    (row,) = [row for row, kernel in out.kernels.items() if kernel["id"] in main["kernel"]]
    assert f"reorder_scales<tileconf::t::kernels::{out.kernels[row]['id']}>" in reorder["kernel"]
    assert 4 * reorder["block"] * reorder["grid"][0] * reorder["grid"][1] >= last["workspace"]
    assert (reorder["stream"], main["stream"], main["grid"][1:]) == (99 << 32, 99 << 32, [1, 1])
    loop = re.search(r">, (true|false), .*TailNumber\)([01])>", main["kernel"])
    variant = f"{loop[1]}, {('Odd', 'Even')[int(loop[2])]}" if loop else ""
    return row, variant, main["grid"][0], main["block"], last["workspace"]


def test_launch_reorders_the_scales_and_starts_the_selected_variant(out, mock):
    changes = list(dict.fromkeys(change for calls in LAUNCHES.values() for change in calls))
    calls = "".join(f"call([]([[maybe_unused]] GemmMxArgs& args) {{ {change}; }});\n" for change in changes)
    recorder = f'#include "{SUPPORT / "recording_hip.cpp"}"\n'
    (out.folder / "main.cpp").write_text(recorder + MAIN.replace("CALLS", calls))
    sources = [
        ("main.cpp", None),
        (out.bundle(CLASSIC), None),
        (out.bundle(TDM), mock),
        (out.bundle(ASYNC), mock),
    ]
    for number, (source, ck) in enumerate(sources):
        succeeded(out.compile(source, *HOST_OBJECT, "-I", SUPPORT, "-o", f"{number}.o", ck=ck))
    subprocess.run(
        ["c++", *(f"{n}.o" for n in range(len(sources))), "-o", "program"], cwd=out.folder, check=True
    )

    for gpu, expected in LAUNCHES.items():
        environment = os.environ | {"STAND_IN_GPU": gpu}
        printed = subprocess.check_output([out.folder / "program"], env=environment, text=True)
        by_call = re.findall(r'.*?^{"result.*?\n', printed, re.M | re.S)
        events = dict(zip(changes, ([*map(json.loads, text.splitlines())] for text in by_call), strict=True))
        assert {change: outcome(out, events[change]) for change in expected} == expected
