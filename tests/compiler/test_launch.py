"""A table's `launch`, with its real kernel objects, on a stand-in for the HIP runtime. Nothing runs."""

import json

import pytest

import tileconf

from support.helpers import FMHA_ROW, write_table
from support.kernel_bench import (
    HOST_OBJECT,
    SUPPORT,
    WORKSPACE,
    C,
    Output,
    run_on_stand_in,
    succeeded,
    summary,
    two_at_a_time,
)

pytestmark = pytest.mark.hip

GEMM = {"dtype": "fp16", "layout": "rcr", "tile": "64x64x32", "warps": "2x2x1", "warp_tile": "16x16x16"}
DENSE = [
    {"stream_k": "linear", "pad": True, "when": {"m": {"max": 256}, "k": {"min": 4096}}},
    {"stream_k": "atomic", "persistent": True, "when": {"k": {"min": 4096}, "cu_count": {"max": 16}}},
    {"tile": "128x64x32", "pipeline": "compv4", "when": {"m": {"min": 1024}}},
    {"epilogue": "default", "vector_fallback": True},
]
ATTENTION = [FMHA_ROW | {"features": {"mask": ["simplified", "causal", "none"]}}]
# Each has a key of its own, so that `select` says whether it can run a problem.
SHAPES = {
    "rcr": {},
    "rrr padded": {"layout": "rrr", "pad": True},
    "crr": {"layout": "crr"},
    "ccr, N unpadded": {"layout": "ccr", "pad": [True, False, True], "tile": "32x64x16"},
    "rcc": {"layout": "rcc", "epilogue": "default", "pad": True},
    "default epilogue": {"dtype": "bf16", "layout": "crr", "epilogue": "default", "pad": True},
    "int8": {"dtype": "int8", "tile": "64x64x64", "warp_tile": "16x16x32", "pad": True},
    "fixed widths": {"dtype": "bf16", "vector": [2, 4, 1], "pad": True},
    "linear": {"dtype": "bf16", "layout": "rrr", "stream_k": "linear", "pad": True},
    "atomic": {"dtype": "fp32", "layout": "ccr", "stream_k": "atomic", "warp_tile": "16x16x4"},
    "wave32": {"targets": "gfx1201", "layout": "rrr", "tile": "32x32x16", "pad": True},
}
PROBLEMS = 4000

HAS_WORKSPACE = "args.workspace = buffer(10); args.workspace_bytes = dense::workspaceBytes(args)"
LONG_K = f"args.k = 8192; {HAS_WORKSPACE}"
ZERO_FLAGS = ("zero", WORKSPACE, 512)
FMHA_PASS = [
    ("zero", WORKSPACE + 4864, 2 * 6 * 100 * 64 * 4),
    ("DotDoO", 2, 6, 2, 64),
    ("DqDkDv", 3, 6, 2, 256),
    ("ConvertDq", 2, 6, 2, 256),
]

# The device, the table and changes to a 128x192x256 problem: the end of the kernel's name, and the HIP calls.
# The stand-in has 10 CUs, with room for two workgroups each.
LAUNCHES = {
    ("gfx942", "dense", ""): ("False_64x64x32_2x2x1_16x16x16", [("hot+1", 6, 1, 1, 256)]),
    ("gfx942:sramecc+:xnack-", "dense", "args.k = 64"): (
        "False_64x64x32_2x2x1_16x16x16",
        [("2", 6, 1, 1, 256)],
    ),
    ("gfx1201", "dense", "args.k = 32"): ("False_64x64x32_2x2x1_16x16x16", [("1", 6, 1, 1, 128)]),
    ("gfx942", "dense", "args.m = 1024; args.k = 96"): ("128x64x32_2x2x1_16x16x16", [("3", 24, 1, 1, 256)]),
    ("gfx1201", "dense", "args.m = 1024"): ("128x64x32_2x2x1_16x16x16", [("hot+2", 24, 1, 1, 128)]),
    ("gfx942", "dense", "args.k = 1001"): ("_vec1_1_1", [("hot+1", 6, 1, 1, 256)]),
    ("gfx1201", "dense", "args.k = 36; args.n = 7"): ("_vec4_4_1", [("2", 2, 1, 1, 128)]),
    ("gfx942", "dense", LONG_K): ("_streamk_linear", [ZERO_FLAGS, ("stream-k", 20, 1, 1, 256)]),
    ("gfx1201", "dense", f"args.cu_count = 4; {LONG_K}"): (
        "_streamk_linear",
        [("zero", WORKSPACE, 256), ("stream-k", 8, 1, 1, 128)],
    ),
    # More workgroups than fit would wait for each other for ever.
    ("gfx942", "dense", f"args.cu_count = 304; {LONG_K}"): (
        "_streamk_linear",
        [ZERO_FLAGS, ("stream-k", 20, 1, 1, 256)],
    ),
    # CK 2025.11 cannot share a tile of a ragged K.
    ("gfx942", "dense", f"args.k = 8200; {HAS_WORKSPACE}"): (
        "_streamk_linear",
        [ZERO_FLAGS, ("stream-k", 6, 1, 1, 256)],
    ),
    ("gfx942", "dense", "args.m = 4096; args.k = 4096"): (
        "_streamk",
        [("zero", C, 4096 * 192 * 2), ("stream-k", 20, 1, 1, 256)],
    ),
    ("gfx942", "dense", "args.m = 4096; args.k = 4096; args.cu_count = 17"): (
        "128x64x32_2x2x1_16x16x16",
        [("hot+2", 96, 1, 1, 256)],
    ),
    ("gfx942", "attention", ""): ("_nmask_ndropout_ndeterministic_ntl", FMHA_PASS),
    ("gfx942", "attention", "args.mask = FmhaMaskType::TOP_LEFT_CAUSAL"): (
        "_mc_ndropout_ndeterministic_ntl",
        FMHA_PASS,
    ),
    ("gfx942", "attention", "args.mask = FmhaMaskType::GENERIC; args.window_left = 9"): (
        "_mask_ndropout_ndeterministic_ntl",
        FMHA_PASS,
    ),
}
REFUSALS = {
    ("gfx950", "dense", ""): "not supported",
    ("gfx9421", "dense", ""): "not supported",
    ("", "dense", ""): "other",
    ("gfx942", "dense", "args.dtype = DataType::BF16"): "not supported",
    ("gfx942", "dense", "args.m = 0"): "not supported",
    ("gfx942", "dense", "args.split_k = 2"): "not supported",
    ("gfx942", "dense", "args.k = 8192"): "invalid value",
    ("gfx942", "dense", f"{LONG_K} - 1"): "invalid value",
    ("gfx942", "dense", f"{LONG_K}; args.workspace = buffer<char>(10) + 4"): "invalid value",
    ("gfx942", "dense", f"{LONG_K}; args.b = buffer<char>(2) + 1"): "invalid value",
    ("gfx942", "dense", "args.m = 4096; args.k = 4096; args.c = buffer<char>(3) + 2"): "invalid value",
    ("gfx942", "attention", "args.hdim_q = args.hdim_v = 128"): "not supported",
    ("gfx942", "attention", "args.dropout.probability = 0.1f"): "not supported",
    ("gfx1201", "attention", ""): "not supported",
}
# A flag and a 64x64 tile of floats for each of the 8 workgroups that a CU could hold.
WORKSPACES = {
    ("gfx942", "dense", ""): 0,
    ("gfx950", "dense", "args.k = 8192"): 0,
    ("gfx942", "dense", "args.k = 8192"): 512 + 80 * 64 * 64 * 4,
    ("gfx942", "attention", ""): 4864 + 2 * 6 * 100 * 64 * 4 + 4096,
}


def statement(function, device, table, changes):
    choose = f'setenv("STAND_IN_GPU", "{device}", 1)' if device else 'unsetenv("STAND_IN_GPU")'
    arguments = "fmha_bwd_args()" if table == "attention" else "gemm_args()"
    return f"{choose}; auto args = {arguments}; {changes}; report({table}::{function});"


def host_objects(out, shapes):
    """One for each op and target. Those of GEMM also define `compare_<id>` for each kernel of `shapes`."""
    groups = {}
    for id_, kernel in out.kernels.items():
        groups.setdefault((id_[:4], kernel["target"]), []).append(id_)

    def compile_group(ids):
        with out.bundle(ids).open("a") as source:
            for id_ in (kernel.id for kernel in shapes if f"{kernel.id} shapes" in ids):
                print('#include "supported_arguments.hpp"', file=source)
                call = f"compare_with_ck<tileconf::shapes::kernels::{id_}>({PROBLEMS})"
                print(f"void compare_{id_}() {{ {call}; }}", file=source)
        succeeded(out.compile(source.name, *HOST_OBJECT, "-I", SUPPORT, "-o", f"{ids[0]}.o"))
        return f"{ids[0]}.o"

    return two_at_a_time(compile_group, groups.values())


@pytest.fixture(scope="module")
def program(tmp_path_factory, toolchain):
    """The manifest's kernels, and the outcome of each statement."""
    folder = tmp_path_factory.mktemp("launch")
    for name, op, rows, top in (
        ("dense", "gemm", DENSE, {"defaults": GEMM, "targets": ["gfx942", "gfx1201"]}),
        ("shapes", "gemm", list(SHAPES.values()), {"defaults": GEMM}),
        ("attention", "fmha_bwd", ATTENTION, {}),
    ):
        write_table(folder / "tables" / f"{name}.yaml", op, rows, name=name, ck="2025.11", **top)
    shapes = [
        kernel
        for kernel in tileconf.build(folder / "tables", folder / "out").report.kernels
        if kernel.table == "shapes"
    ]
    kernels = json.loads((folder / "out" / "manifest.json").read_text())["kernels"]
    out = Output(
        folder / "out", {f"{kernel['id']} {kernel['table']}": kernel for kernel in kernels}, toolchain
    )

    statements = {call: statement("launch(args, stream)", *call) for call in (*LAUNCHES, *REFUSALS)}
    statements |= {("bytes", call): statement("workspaceBytes(args)", *call) for call in WORKSPACES}
    for name, kernel in zip(SHAPES, shapes, strict=True):
        function = f"compare_{kernel.id}()"
        statements[name] = f'setenv("STAND_IN_GPU", "{kernel.target}", 1); void {function}; {function};'
    headers = ["tileconf/launch/dense.hpp", "tileconf/launch/attention.hpp"]
    outcomes = run_on_stand_in(out, host_objects(out, shapes), headers, statements.values())
    return kernels, dict(zip(statements, outcomes, strict=True))


def call_id(call):
    return ":".join(call).replace("args.", "").replace(" ", "")[:80]


@pytest.mark.parametrize("call", LAUNCHES, ids=call_id)
def test_launch_starts_the_winning_rows_kernel(program, call):
    kernels, outcomes = program
    result, events = outcomes[call]
    ending, calls = LAUNCHES[call]
    assert (result, [summary(event) for event in events]) == ("success", calls)
    # FMHA's last kernel is a companion that several variants share, and may carry any of their ids.
    main = events[-2 if call[1] == "attention" else -1]["kernel"]
    started = {(each["target"], each["name"]) for each in kernels if each["id"] in main}
    assert [(target, name.endswith(ending)) for target, name in started] == [
        (call[0].partition(":")[0], True)
    ], started


@pytest.mark.parametrize("call", REFUSALS, ids=call_id)
def test_a_refused_launch_enqueues_nothing(program, call):
    assert program[1][call] == (REFUSALS[call], [])


@pytest.mark.parametrize("call", WORKSPACES, ids=call_id)
def test_workspace_size(program, call):
    assert program[1]["bytes", call] == (WORKSPACES[call], [])


@pytest.mark.parametrize("name", SHAPES)
def test_select_takes_what_ck_supports(program, name):
    counts, _ = program[1][name]
    assert (counts["only select"], counts["only CK"]) == (0, 0)
    assert min(counts["both"], counts["neither"]) >= 200
