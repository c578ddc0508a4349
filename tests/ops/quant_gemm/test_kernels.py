"""Generated quantised GEMM kernels, against real Composable Kernel and the recording stand-in for HIP."""

import json
import os
import random
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import pytest

import tileconf

from ops.grouped_gemm.test_kernels import HOST_OBJECT, SUPPORT, succeed
from ops.quant_gemm.samples import BLOCKS, BLOCKS_PRESHUFFLED, ROW, ROWWISE_PRESHUFFLED
from support.helpers import write_table

pytestmark = pytest.mark.hip

DATA, SCALES = 1 << 40, 2 << 40
SMALL = ROW | {"targets": "gfx942", "tile": "16x32x128", "warps": "1x2x1"}
ROWS = {
    "padded": SMALL | {"pad": True, "dtype": {"a": "int8", "b": "int8", "c": "bf16"}},
    "v3": SMALL | {"pipeline": "v3", "split_k": 2},
    "preshuffled": SMALL | ROWWISE_PRESHUFFLED,
    "preshuffled_padded": SMALL | ROWWISE_PRESHUFFLED | {"pad": True, "pipeline": "v2"},
    "blocks": SMALL | BLOCKS | {"pad": True, "split_k": 4},
    "blocks_v3": SMALL | BLOCKS | {"pipeline": "v3"},
    "blocks_preshuffled": SMALL | BLOCKS_PRESHUFFLED,
}
NUMBERS = {name: number for number, name in enumerate(ROWS, 1)}


class Call(NamedTuple):
    row: str
    m: int = 40
    n: int = 64
    k: int = 1536
    split_k: int = 1
    stride_b: int = 0
    stride_c: int = 0
    data: int = DATA
    scales: int = SCALES
    bias: int = 0


@pytest.fixture(scope="module")
def program(tmp_path_factory, toolchain):
    """The host side of every row's generated file."""
    folder = tmp_path_factory.mktemp("quant")
    rows = [row | {"when": {"cu_count": NUMBERS[name]}} for name, row in ROWS.items()]
    table = write_table(folder / "t.yaml", "quant_gemm", rows, usage="candidates")
    ids = [kernel.id for kernel in tileconf.build(table, folder / "out").report.kernels]
    forget = "#undef TILECONF_KERNEL_WMMA\n#undef TILECONF_KERNEL_OCP_FP8\n"
    files = "".join(f'{forget}#include "{path}"\n' for path in sorted(folder.glob("out/kernels/*/*.hip")))
    driver = f'#define KERNELS {", ".join(ids)}\n#include "{Path(__file__).parent}/quant_gemm_driver.hpp"\n'
    (folder / "main.hip").write_text(files + driver)
    flags = ["-std=c++20", "-O0", "-Wall", "-Wextra", "-Werror", "-Iout/include", *HOST_OBJECT]
    flags += ["-isystem", toolchain.ck_include]
    succeed(toolchain.hipcxx, *flags, "main.hip", SUPPORT / "recording_hip.cpp", cwd=folder)
    succeed("c++", "main.o", "recording_hip.o", "-o", "program", cwd=folder)

    def run(command, *calls):
        """Each call's result, and what it enqueued."""
        lines = (" ".join(map(str, [command, NUMBERS[call.row], *call[1:]])) for call in calls)
        printed = succeed(
            folder / "program", input="\n".join(lines), env=os.environ | {"STAND_IN_GPU": "gfx942"}
        )
        outcomes, events = [], []
        for event in map(json.loads, printed.splitlines()):
            assert event.pop("stream", 99) == 99
            if "result" in event:
                outcomes.append((event["result"], events))
                events = []
            else:
                events.append(event)
        assert len(outcomes) == len(calls)
        return outcomes

    return run


@pytest.mark.parametrize(
    ("call", "parts"),
    [
        (Call("padded", bias=SCALES), 1),
        (Call("padded", split_k=3, stride_c=72), 3),
        (Call("v3"), 2),
        (Call("preshuffled", split_k=4), 4),
        (Call("blocks"), 1),
        (Call("blocks_preshuffled", split_k=2), 1),
    ],
)
def test_a_split_zeroes_c_and_with_block_scales_is_left_out(program, call, parts):
    ((result, (*memsets, kernel)),) = program("launch", call)
    assert (result, kernel["grid"], kernel["block"]) == ("success", [3 * 2, 1, parts], 128)
    zeroed = [(each["memset"], each["value"], each["bytes"] * each["lines"]) for each in memsets]
    assert zeroed == [(DATA, 0, 40 * 64 * 2)] * (parts > 1)


@pytest.mark.parametrize("row", ["v3", "preshuffled", "blocks"])
def test_a_c_of_over_2_gib_is_launched_in_slices(program, row):
    """A row of C takes 32 MiB, so 2 GiB hold three tiles of 16 rows and not quite a fourth."""
    ((result, events),) = program("launch", Call(row, m=100, stride_c=1 << 24))
    assert (result, [each["grid"][0] for each in events if "grid" in each]) == ("success", [6, 6, 2])
    zeroed = [(each["memset"] - DATA >> 25, each["lines"]) for each in events if "memset" in each]
    assert zeroed == [(0, 48), (48, 48), (96, 4)] * (row == "v3")


@pytest.mark.parametrize("row", ROWS)
def test_select_agrees_with_ck_at_2_gib_unless_a_slice_cannot_address_the_scales(program, row):
    split = 2 if row == "v3" else 1
    calls = [Call(row, m, n=32768, split_k=split) for m in (32000, 32768, 32769, 49152)]
    selected, ck_takes = zip(*(result for result, _ in program("ask", *calls)), strict=True)
    assert ck_takes == ((1, 1, 0, 0) if row in ("padded", "v3") else (1, 1, 1, 1))
    assert selected == ((1, 0, 0, 0) if row == "blocks_preshuffled" else ck_takes)


def test_a_refused_launch_enqueues_nothing(program):
    no_row = [Call("padded", m=0), Call("v3", k=512), Call("v3", stride_c=65), Call("preshuffled", n=48)]
    invalid = [
        *(Call("v3", **{pointer: value}) for pointer in ("data", "scales") for value in (0, DATA + 1)),
        *(Call(row, bias=SCALES) for row in ("preshuffled", "blocks")),
        Call("preshuffled", stride_b=2048),
    ]
    results = ["no row"] * len(no_row) + ["invalid value"] * len(invalid)
    assert program("launch", *no_row, *invalid) == [(result, []) for result in results]


@pytest.mark.parametrize("row", ROWS)
def test_select_agrees_with_is_supported_argument(program, row):
    """CK is asked about the split that would be launched."""
    draw = random.Random(row)

    def size():
        return draw.randint(1, 12) * draw.choice([1, 2, 4, 16, 32, 128, 128, 256])

    splits = [1] if "blocks" in row else [2, 3, 8] if row == "v3" else [1, 1, 1, 2, 3, 8]
    calls = [Call(row, size(), size(), size(), draw.choice(splits)) for _ in range(1500)]
    seen = Counter()
    for call, ((selected, ck_takes), _) in zip(calls, program("ask", *calls), strict=True):
        is_uneven = row == "preshuffled_padded" and call.k % (64 * call.split_k) != 0
        assert selected == (ck_takes and not is_uneven), call
        seen[selected] += 1
    assert min(seen[0], seen[1]) >= 40
