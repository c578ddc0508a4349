"""Generated grouped GEMM kernels, against real Composable Kernel and the recording stand-in for HIP."""

import json
import os
import random
import re
import shutil
import subprocess
from collections import Counter
from math import ceil
from pathlib import Path
from typing import NamedTuple

import pytest

import tileconf

from support.helpers import ROOT, run_cli, write_table
from support.kernel_bench import checked_out_ck

pytestmark = pytest.mark.hip

HERE = Path(__file__).parent
SUPPORT = ROOT / "tests" / "cpp" / "kernels"
HOST_OBJECT = ["--cuda-host-only", "-Xclang", "-fcuda-include-gpubinary", "-Xclang", "/dev/null", "-c"]
WMMA_HEADER = "ck/tensor_operation/gpu/device/impl/device_grouped_gemm_wmma_fixed_nk.hpp"
A, B, C, WORKSPACE = (number << 40 for number in (1, 2, 3, 4))

PLAIN = {"dtype": "fp16", "layout": "rcr", "tile": "64x64x32", "warps": "2x2x1", "pad": True}
XDL = PLAIN | {"targets": "gfx942", "warp_tile": "32x32x16"}
WMMA = PLAIN | {"targets": "gfx1201", "warp_tile": "16x16x16"}
ROWS = {
    "xdl": XDL,
    "xdl_rrr_bf16": XDL | {"dtype": "bf16", "layout": "rrr", "vector": [2, 4, 2]},
    "xdl_unpadded_v2": XDL | {"pad": False, "pipeline": "v2"},
    "wmma": WMMA | {"vector": [2, 4, 8]},
    "wmma_crr_v3": WMMA | {"layout": "crr", "pipeline": "v3", "pad": [True, False, False]},
    "xdl_rcc": XDL | {"layout": "rcc", "dtype": {"a": "fp16", "b": "fp16", "c": "fp32"}},
}
NUMBERS = {name: number for number, name in enumerate(ROWS, 1)}


class Call(NamedTuple):
    row: str
    ms: list
    n: int = 128
    k: int = 256
    split_k: int = 1
    stride_c: int = 0
    workspace: int = WORKSPACE
    shortfall: int = 0
    c: int = C
    gap: int = 0  # bytes between two groups' Cs

    def groups(self):
        """The As and Cs of 2-byte elements follow one another, and each B has a place of its own."""
        before = 0
        for number, m in enumerate(self.ms):
            c = self.c + 2 * before * (self.stride_c or self.n) + number * self.gap
            yield m, A + 2 * before * self.k, B + (number << 32), c
            before += max(m, 0)

    def line(self, command):
        sizes = [*self[2:8], len(self.ms), *(value for group in self.groups() for value in group)]
        return " ".join(map(str, [command, NUMBERS[self.row], *sizes]))


def succeed(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert done.returncode == 0, done.stderr[:4000]
    return done.stdout


@pytest.fixture(scope="module")
def program(tmp_path_factory, toolchain):
    """The host side of every row's generated file. CK 2025.11 is real, but for a mock of the WMMA op."""
    folder = tmp_path_factory.mktemp("grouped")
    rows = [row | {"when": {"cu_count": NUMBERS[name]}} for name, row in ROWS.items()]
    table = write_table(folder / "t.yaml", "grouped_gemm", rows, usage="candidates")
    ids = [kernel.id for kernel in tileconf.build(table, folder / "out").report.kernels]
    (folder / WMMA_HEADER).parent.mkdir(parents=True)
    shutil.copy(HERE / "grouped_wmma_mock.hpp", folder / WMMA_HEADER)
    grid = (
        "ck/tensor_operation/gpu/grid/gridwise_gemm_wmma_cshuffle_v3.hpp"  # with the name that the op needs
    )
    (folder / grid).parent.mkdir()
    (folder / grid).write_text(f"#pragma once\n#include_next <{grid}>\nstruct KInnerA;\n")
    forget = "#undef TILECONF_KERNEL_WMMA\n#undef TILECONF_KERNEL_OCP_FP8\n"
    files = "".join(f'{forget}#include "{path}"\n' for path in sorted(folder.glob("out/kernels/*/*.hip")))
    driver = f'#define KERNELS {", ".join(ids)}\n#include "{HERE}/grouped_gemm_driver.hpp"\n'
    (folder / "main.hip").write_text(files + driver)

    flags = ["-std=c++20", "-O0", "-Wall", "-Wextra", "-Werror", "-Iout/include", *HOST_OBJECT]
    flags += ["-isystem", ".", "-isystem", toolchain.ck_include]
    succeed(toolchain.hipcxx, *flags, "main.hip", SUPPORT / "recording_hip.cpp", cwd=folder)
    succeed("c++", "main.o", "recording_hip.o", "-Wl,--wrap=hipLaunchKernel", "-o", "program", cwd=folder)

    def run(command, *calls, gpu=None):
        """Each call's last line, with the lines before it under "events"."""
        printed = succeed(
            folder / "program",
            input="\n".join(call.line(command) for call in calls),
            env=os.environ | {"STAND_IN_GPU": gpu or ROWS[calls[0].row]["targets"]},
        )
        outcomes, events = [], []
        for event in map(json.loads, printed.splitlines()):
            assert event.pop("stream", 99) == 99
            if "result" in event:
                outcomes.append(event | {"events": events})
                events = []
            else:
                events.append(event)
        assert len(outcomes) == len(calls)
        return outcomes

    return run


def launched(program, call):
    (outcome,) = program("launch", call)
    assert outcome["result"] == "success"
    *before, arguments, kernel = outcome["events"]
    records = [event["record"] for event in before if "record" in event]
    assert [record[0] for record in records] == [WORKSPACE + 64 * place for place in range(len(records))]
    assert 64 * len(records) <= outcome["workspace_bytes"]
    per_slice = kernel["grid"][0] // len(records)
    assert arguments["arguments"] == [WORKSPACE, len(records), per_slice, call.split_k]
    return [event for event in before if "memset" in event], [record[1:] for record in records], kernel


def variant(kernel):
    """The op, and whether it has the main loop and atomic adds, from a name too long to demangle."""
    name = kernel["kernel"]
    op = re.search(r"kernel_grouped_gemm_(xdl|wmma)_fixed_nk", name)[1]
    loop = r"_[0-9a-f]{12}E+Lb(\d)E" if op == "wmma" else r"OperationEnumE\dELb(\d)E"
    return op, re.search(loop, name)[1] == "1", "InMemoryDataOperationEnumE1E" in name


@pytest.mark.parametrize(
    ("call", "expected", "workgroups", "threads"),
    [
        (Call("xdl", [64, 64, 64]), ("xdl", True, False), 3 * 2, 256),
        (Call("xdl", [100, 100], n=200, split_k=4), ("xdl", True, True), 2 * 2 * 4 * 4, 256),
        (Call("wmma", [64, 1]), ("wmma", True, False), 2 * 2, 128),
        (Call("wmma", [64, 1], k=32), ("wmma", False, False), 2 * 2, 128),
        (Call("wmma", [64], k=64, split_k=2), ("wmma", False, True), 2 * 2, 128),
        (Call("wmma", [64], k=72, split_k=2), ("wmma", True, True), 2 * 2, 128),
        (Call("wmma_crr_v3", [64], k=96), ("wmma", True, False), 2, 128),
    ],
)
def test_the_variant_grid_and_block(program, call, expected, workgroups, threads):
    memsets, _, kernel = launched(program, call)
    assert (variant(kernel), kernel["grid"], kernel["block"]) == (expected, [workgroups, 1, 1], threads)
    assert bool(memsets) == (call.split_k > 1)


def test_records_skip_empty_groups_and_slice_long_ones(program):
    _, records, kernel = launched(program, Call("xdl", [10, 0, 150], stride_c=136))
    rest = [128, 256, 256, 256, 136]
    assert records == [
        [A + 512 * row, B + (group << 32), C + 272 * row, m, *rest]
        for group, row, m in [(0, 0, 10), (2, 10, 64), (2, 74, 64), (2, 138, 22)]
    ]
    assert kernel["grid"] == [4 * 2, 1, 1]


def test_a_slice_of_a_column_major_a_keeps_its_groups_stride(program):
    _, records, _ = launched(program, Call("wmma_crr_v3", [128, 0]))
    assert records == [[A + 2 * row, B, C + 256 * row, 64, 128, 256, 128, 128, 128] for row in (0, 64)]


def test_many_uneven_groups_are_covered_once_and_no_workgroup_loops(program):
    draw = random.Random(0)
    ms = [draw.choice([0, 1, 63, 64, 65, 3000]) for _ in range(200)]
    _, records, kernel = launched(program, Call("xdl", ms))
    row = 0
    for a, _, c, m, *_ in records:
        assert (a, c) == (A + 512 * row, C + 256 * row)
        assert ceil(m / 64) * 2 <= kernel["grid"][0] // len(records)
        row += m
    assert row == sum(ms)


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({}, [(C, 30 * 256, 1)]),
        ({"stride_c": 136}, [(C, 256, 30)]),
        ({"gap": 16}, [(C, 10 * 256, 1), (C + 10 * 256 + 32, 20 * 256, 1)]),
    ],
)
def test_split_k_zeroes_each_c_and_nothing_else(program, changes, expected):
    memsets, _, _ = launched(program, Call("xdl", [10, 0, 20], split_k=2, **changes))
    assert [(each["memset"], each["bytes"], each["lines"]) for each in memsets] == expected
    assert {each["value"] for each in memsets} == {0}


def test_split_k_zeroes_a_column_major_c_by_columns(program):
    memsets, _, _ = launched(program, Call("xdl_rcc", [10, 0, 20], split_k=2, stride_c=24))
    assert [(each["bytes"], each["lines"], each["pitch"]) for each in memsets] == [
        (40, 128, 96),
        (80, 128, 96),
    ]


def test_a_refused_launch_enqueues_nothing(program):
    good = Call("xdl", [10, 20], split_k=2)
    no_row = [{"ms": []}, {"ms": [0, 0]}, {"ms": [5, -1]}, {"n": 100}, {"k": 64}, {"stride_c": 129}]
    invalid = [{"workspace": 0}, {"workspace": WORKSPACE + 4}, {"shortfall": 1}, {"c": 0}, {"gap": 2}]
    outcomes = program("launch", *(good._replace(**changes) for changes in no_row + invalid))
    outcomes += program("launch", good, gpu="gfx90a")
    results = ["no row"] * len(no_row) + ["invalid value"] * len(invalid) + ["no row"]
    assert [(each["result"], each["events"]) for each in outcomes] == [(result, []) for result in results]


def stricter_rules(call):
    """What the XDL op's host code lets through, although its kernel would compute wrongly."""
    tiles = ceil(call.k / (32 * call.split_k))
    if call.row == "xdl_unpadded_v2":
        return {
            "every m and n is whole tiles": any(size % 64 for size in [*call.ms, call.n]),
            "each part of K is whole pairs of tiles, two or more": call.k % (64 * call.split_k) or tiles < 4,
        }
    return {"n is whole vectors": call.n % (8 if call.row == "xdl" else 4), "each part has a loop": tiles < 2}


@pytest.mark.parametrize("row", [name for name in ROWS if name != "xdl_rcc"])
def test_select_agrees_with_is_supported_argument(program, row):
    draw = random.Random(row)

    def size():
        return draw.randint(1, 12) * draw.choice([1, 2, 4, 8, 32, 64, 64, 64])

    calls = [
        Call(row, [size(), *draw.choices([0, size()], k=draw.randrange(3))], size(), size(), split_k)
        for split_k in draw.choices([1, 1, 1, 2, 3, 8], k=2000)
    ]
    seen = Counter()
    for call, outcome in zip(calls, program("ask", *calls), strict=True):
        selected, ck_takes = map(bool, outcome["result"])
        reasons = [name for name, holds in stricter_rules(call).items() if holds and row.startswith("xdl")]
        assert selected == (ck_takes and not reasons), (call, reasons)
        seen.update([selected, *(reasons if ck_takes else [])])
    assert min(seen[True], seen[False]) >= 40
    if row in ("xdl", "xdl_unpadded_v2"):
        assert all(seen[name] for name in stricter_rules(calls[0]))


def test_equal_groups_get_the_grid_that_ck_gives_them(program):
    calls = [
        Call("xdl", [m] * 3, n, split_k=split) for m in (1, 64, 130) for n in (8, 200) for split in (1, 3)
    ]
    ours = [outcome["events"][-1]["grid"][0] for outcome in program("launch", *calls)]
    assert ours == [outcome["result"][1] for outcome in program("ask", *calls)]


def test_verify_compiles_xdl_and_only_the_stand_in_of_wmma(toolchain, tmp_path):
    include = checked_out_ck(toolchain, tmp_path)
    small = {"warps": "1x1x1", "warp_tile": "16x16x16", "tile": "16x16x32"}
    rows = [XDL | small | {"dtype": "bf16"}, WMMA | small | {"layout": "rrc", "pad": False}]
    table = write_table(tmp_path / "t.yaml", "grouped_gemm", rows, usage="candidates")
    flags = [
        "--ck",
        include,
        "--compiler",
        toolchain.hipcxx,
        "--cache",
        tmp_path / "cache",
        "--format",
        "json",
    ]
    done = run_cli("verify", table, *flags)
    assert done.returncode == 0, done.stdout + done.stderr

    xdl, wmma = json.loads(done.stdout)["kernels"]
    assert (xdl["status"], xdl["compiled"]["lds_bytes"]) == ("agree", 2 * (16 * 32 + 28) * 2)
    assert (wmma["status"], wmma["compiled"]) == ("skipped", None)
    stand_in = wmma["stand_in"]
    assert (stand_in["status"], stand_in["op"]) == ("agree", "DeviceGemm_Wmma_CShuffleV3")
    assert stand_in["compiled"]["matrix_instructions"] == ["v_wmma_f32_16x16x16_f16"]
