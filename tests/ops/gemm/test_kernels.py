"""GEMM kernels, compiled against real Composable Kernel and launched on a stand-in."""

import struct

import pytest

from support.kernel_bench import (
    ASSEMBLY,
    HOST_OBJECT,
    WORKSPACE,
    A,
    B,
    C,
    build,
    call_id,
    compile_selected,
    host_objects,
    kernels_in,
    mock_of_2026,
    only_error,
    record,
    succeeded,
    summary,
    two_at_a_time,
)

pytestmark = pytest.mark.hip


GEMM = {"dtype": "fp16", "layout": "rcr", "tile": "64x64x32", "warps": "2x2x1", "warp_tile": "16x16x16"}
GEMM_1250 = GEMM | {"targets": "gfx1250", "tile": "128x128x64", "warp_tile": "16x16x32"}


# Real kernels. The slowest come first.

REAL_KERNELS = {
    "gemm_gfx942": (GEMM | {"pipeline": "compv4", "pad": True}, "v_mfma_f32_16x16x16_f16"),
    "gemm_gfx950": (
        GEMM | {"targets": "gfx950", "dtype": "fp8", "tile": "64x64x128", "warp_tile": "32x32x64"},
        "v_mfma_f32_32x32x64_f8f6f4",
    ),
    "gemm_gfx1100": (
        GEMM | {"targets": "gfx1100", "layout": "crr", "persistent": True},
        "v_wmma_f32_16x16x16_f16",
    ),
    "gemm_gfx1201": (
        GEMM
        | {
            "targets": "gfx1201",
            "dtype": "bf16",
            "tile": "64x64x64",
            "pipeline": "mem",
            "epilogue": "default",
        },
        "v_wmma_f32_16x16x16_bf16",
    ),
}


@pytest.fixture(scope="module")
def real_kernels(request, tmp_path_factory, toolchain):
    rows = {name: row for name, (row, _) in REAL_KERNELS.items()}
    out = build(tmp_path_factory.mktemp("real"), toolchain, "gemm", rows, ck="2025.11")
    return compile_selected(out, request)


@pytest.mark.parametrize("name", REAL_KERNELS)
def test_kernel_multiplies_in_the_predicted_lds(real_kernels, name):
    kernel, compiled = real_kernels[name]
    found = kernels_in(succeeded(compiled))
    # compv4 has five K loops and compv3 three, each with an atomic twin. This mem has four and no twins.
    assert len(found) == {"gemm_gfx942": 10, "gemm_gfx1201": 4}.get(name, 6)
    for symbol, code, lds in found:
        assert "gemm_kernel" in symbol
        assert REAL_KERNELS[name][1] in code.replace("mfma_scale", "mfma")
        assert lds == kernel["lds_bytes"]


# Launches, on the stand-in.

LAUNCHED_ROWS = {
    "gemm_v3": GEMM | {"pad": True},
    "gemm_v4": GEMM | {"pipeline": "compv4"},
    "gemm_v6": GEMM | {"pipeline": "compv6", "warp_tile": "32x32x16"},
    "gemm_mem": GEMM | {"pipeline": "mem"},
    "gemm_bf16": GEMM | {"dtype": "bf16"},
    "gemm_fp8": GEMM | {"dtype": "fp8", "tile": "64x64x64", "warp_tile": "16x16x32"},
    "gemm_persistent": GEMM | {"persistent": True},
    # At 64 lanes a wave, which is what CK's host pass assumes, this tile has too few elements to go round.
    "gemm_wave32": GEMM | {"targets": "gfx1201", "tile": "16x32x16", "warps": "1x2x1"},
    "gemm_deep32": GEMM | {"targets": "gfx1201", "tile": "16x32x64", "warps": "1x2x1"},
}

# For 1, 2, 3... tiles of K. A hot loop's step is one tile in compv3, four in this mem, and otherwise two.
K_LOOPS = {
    "gemm_v3": ["1", "2", "hot+1", "hot+1", "hot+1"],
    "gemm_v4": ["1", "2", "3", "hot+2", "hot+3", "hot+2", "hot+3"],
    "gemm_v6": ["1", "2", "3", "hot+2", "hot+3", "hot+2"],
    "gemm_mem": ["1", "2", "3", "4", "hot+1", "hot+2", "hot+3", "hot+4", "hot+1"],
}
ZERO_C = ("zero", C, 128 * 192 * 2)
LAST_PART_APART = ("gemm_v3", "args.k = 136; args.split_k = 2")
STRIDED_SPLIT = ("gemm_v3", "args.split_k = 2; args.stride_c = 200")

LAUNCHES = {
    **{
        (name, f"args.k = {32 * tiles}"): [(loop, 6, 1, 1, 256)]
        for name, loops in K_LOOPS.items()
        for tiles, loop in enumerate(loops, 1)
    },
    ("gemm_v3", "args.m = 129; args.k = 40"): [("2", 9, 1, 1, 256)],
    ("gemm_wave32", ""): [("hot+1", 48, 1, 1, 64)],
    # A grid's z has 16 bits there, and 65,535 parts would not be whole tiles.
    ("gemm_deep32", "args.m = 16; args.n = 32; args.k = 1 << 22; args.split_k = 1 << 16"): [
        ("hot+1", 1, 1, 1, 64)
    ],
    ("gemm_fp8", "args.dtype = DataType::FP8"): [("hot+1", 6, 1, 1, 256)],
    ("gemm_fp8", "args.dtype = DataType::FP8_FNUZ"): [("hot+1", 6, 1, 1, 256)],
    ("gemm_persistent", ""): [("hot+1", 6, 1, 1, 256)],
    ("gemm_persistent", "args.m = 4096"): [("hot+1", 20, 1, 1, 256)],
    ("gemm_persistent", "args.m = 4096; args.cu_count = 4"): [("hot+1", 8, 1, 1, 256)],
    ("gemm_v4", "args.split_k = 4"): [ZERO_C, ("2 atomic", 6, 1, 4, 256)],
    LAST_PART_APART: [ZERO_C, ("hot+1 atomic", 6, 1, 1, 256), ("2 atomic", 6, 1, 1, 256)],
    STRIDED_SPLIT: [("zero", C, 192 * 2), ("hot+1 atomic", 6, 1, 2, 256)],
    # Four parts of 32 would leave nothing for the last.
    ("gemm_v3", "args.k = 80; args.split_k = 4"): [ZERO_C, ("1 atomic", 6, 1, 3, 256)],
    # gfx942 adds bf16 through plain pointers, which would reach past C's last row.
    ("gemm_bf16", "args.dtype = DataType::BF16; args.m = 100; args.split_k = 2"): [("hot+1", 6, 1, 1, 256)],
}
REFUSED = [
    ("gemm_v4", "args.k = 40"),
    ("gemm_v3", "args.k = 33"),
    ("gemm_v3", "args.m = 0"),
    ("gemm_v3", "args.split_k = 0"),
    ("gemm_v3", "args.a = nullptr"),
    ("gemm_v3", "args.c = static_cast<char*>(args.c) + 1"),
    ("gemm_v3", "args.stride_b = 255"),
    ("gemm_v3", "args.m = 1 << 22"),
    ("gemm_v3", "args.k = (1LL << 32) + 256"),
    ("gemm_v3", "args.layout = Layout::rrr"),
    ("gemm_bf16", ""),
    ("gemm_fp8", "args.dtype = DataType::FP8_OCP"),
]


@pytest.fixture(scope="module")
def launches(tmp_path_factory, toolchain):
    out = build(tmp_path_factory.mktemp("launch"), toolchain, "gemm", LAUNCHED_ROWS, ck="2025.11")
    return record(out, host_objects(out), [*LAUNCHES, *REFUSED])


@pytest.mark.parametrize("call", LAUNCHES, ids=call_id)
def test_launch_picks_variant_grid_and_block(launches, call):
    result, events = launches[call]
    assert (result, [summary(event) for event in events]) == ("success", LAUNCHES[call])


@pytest.mark.parametrize("call", REFUSED, ids=call_id)
def test_refused_launch_does_nothing(launches, call):
    assert launches[call] == ("invalid value", [])


def test_two_launches_of_a_split_cover_k_once(launches):
    _, (_, first, last) = launches[LAST_PART_APART]
    assert (first["a"], first["b"], first["k"]) == (A, B, 80)
    assert (last["a"], last["b"], last["k"]) == (A + 160, B + 160, 56)


def test_split_k_leaves_the_gaps_of_a_strided_c(launches):
    _, (zeroed, _) = launches[STRIDED_SPLIT]
    assert (zeroed["lines"], zeroed["pitch"]) == (128, 400)


# Several targets in one build.


def code_objects(path):
    """The device code in an object file, by target. Clang lists an offset, size and name for each."""
    data = path.read_bytes()
    bundle = data[data.index(b"__CLANG_OFFLOAD_BUNDLE__") :]
    (count,), at, found = struct.unpack_from("<Q", bundle, 24), 32, {}
    for _ in range(count):
        offset, size, length = struct.unpack_from("<3Q", bundle, at)
        name = bundle[at + 24 : at + 24 + length].decode()
        at += 24 + length
        if "amdgcn" in name:
            found[name.rpartition("-")[2]] = bundle[offset : offset + size]
    return found


def test_mixed_build_has_each_kernel_for_its_own_target_only(tmp_path, toolchain):
    targets = ["gfx942", "gfx1201"]
    small = GEMM | {"tile": "32x32x32", "epilogue": "default"}
    out = build(
        tmp_path, toolchain, "gemm", {f"gemm_{target}": small | {"targets": target} for target in targets}
    )
    # CK's CMake would define these for such a build; they are wrong for gfx942.
    flags = ["-O2", "-c", "-DCK_TILE_USE_WMMA=1", "-DCK_TILE_USE_OCP_FP8", "-DTILECONF_NO_SPLIT_K"]
    flags += [f"--offload-arch={target}" for target in targets]
    for done in two_at_a_time(
        lambda n: out.compile(out.kernels[n]["file"], *flags, "-o", f"{n}.o"), out.kernels
    ):
        succeeded(done)

    for name, kernel in out.kernels.items():
        holders = {
            target: b"gemm_kernel" in code for target, code in code_objects(out.folder / f"{name}.o").items()
        }
        assert holders == {target: target == kernel["target"] for target in targets}

    split = ("gemm_gfx942", "args.split_k = 2")
    outcomes = record(
        out, [f"{name}.o" for name in out.kernels], [*((name, "") for name in out.kernels), split]
    )
    for name, block in zip(map("gemm_{}".format, targets), (256, 128), strict=True):
        _, (event,) = outcomes[name, ""]
        assert out.kernels[name]["id"] in event["kernel"]
        assert event["block"] == block
    assert outcomes[split] == ("invalid value", [])


# Kernels that must not build.

ABSENT_ROWS = {
    "gemm_gfx1250": (GEMM_1250, "gfx1250"),
    "gemm_tdm": (GEMM_1250 | {"pipeline": "comp_tdm", "epilogue": "tdm"}, "gfx1250"),
    "gemm_gfx1153": (GEMM | {"targets": "gfx1153"}, "gfx1153"),
}
# Right in 2026.11. CK 2025.11 builds it, and gets half of C wrong.
WRONG_IN_2025 = GEMM | {"tile": "96x64x64"}


@pytest.fixture(scope="module")
def for_2026(tmp_path_factory, toolchain):
    rows = {name: row for name, (row, _) in ABSENT_ROWS.items()} | {"gemm_wrong": WRONG_IN_2025}
    return build(tmp_path_factory.mktemp("for_2026"), toolchain, "gemm", rows, ck="2026.11")


@pytest.mark.parametrize("name", ABSENT_ROWS)
def test_kernel_that_ck_lacks_gives_one_message(for_2026, name):
    error = only_error(for_2026.compile_kernel(name, "-c"))
    assert error.startswith(f"tileconf: this Composable Kernel has no {ABSENT_ROWS[name][1]}")


def test_missing_ck_gives_one_message(for_2026, tmp_path):
    compiled = for_2026.compile_kernel("gemm_wrong", "-c", ck=tmp_path)
    if "ck_tile/" in compiled.stderr:
        pytest.skip("this compiler has a Composable Kernel of its own on its include path")
    assert only_error(compiled).startswith("tileconf: Composable Kernel is not on the include path")


def test_kernel_is_judged_for_the_ck_at_hand(for_2026):
    compiled = for_2026.compile_kernel("gemm_wrong", "-c")
    only_error(compiled)
    assert "cshuffle-repeat" in compiled.stderr
    succeeded(for_2026.compile_kernel("gemm_wrong", *HOST_OBJECT, "-DTILECONF_SKIP_VALIDATION"))


# CK 2026.11, as a mock of its parameter lists.

MOCKED_ROWS = {
    "gemm_v3": GEMM_1250,
    "gemm_v4": GEMM_1250 | {"pipeline": "compv4", "epilogue": "default", "persistent": True},
    "gemm_async": GEMM_1250 | {"pipeline": "comp_async", "pad": True},
    "gemm_tdm": GEMM_1250 | {"pipeline": "comp_tdm", "epilogue": "tdm"},
    "gemm_tdm_v2": GEMM_1250 | {"pipeline": "comp_tdm_v2", "epilogue": "tdmstaged"},
    "gemm_tdm_v3": GEMM_1250 | {"pipeline": "comp_tdm_v3", "pad": [True, True, False], "vector": [0, 0, 2]},
    "gemm_tdm_pc": GEMM_1250 | {"pipeline": "comp_tdm_pc_s3l1", "epilogue": "tdm"},
    "gemm_narrow": GEMM_1250 | {"vector": [2, 4, 1]},
    "gemm_tree": GEMM_1250
    | {"pipeline": "comp_tdm_v2", "epilogue": "tdm", "stream_k": "tree", "persistent": True},
    "gemm_atomic": GEMM_1250 | {"pipeline": "comp_tdm", "stream_k": "atomic"},
}
MOCKED_LAUNCHES = {
    ("gemm_v3", "args.n = 256; args.k = 64"): [("hot+0", 2, 1, 1, 128)],
    ("gemm_v3", "args.n = 256; args.split_k = 2"): [("zero", C, 128 * 256 * 2), ("hot+0", 2, 1, 2, 128)],
    ("gemm_tdm_pc", "args.k = 77"): [("hot+0", 2, 1, 1, 192)],
    ("gemm_tree", "args.k = 77777; args.workspace = buffer(10); args.workspace_bytes = 1 << 30"): [
        ("zero", WORKSPACE, 256),
        ("stream-k", 20, 1, 1, 128),
    ],
    (
        "gemm_tree",
        "args.workspace = buffer(10); args.workspace_bytes = 1 << 30; args.a = buffer<char>(1) + 1",
    ): [],
    ("gemm_atomic", "args.n = 256; args.k = 77"): [("zero", C, 128 * 256 * 2), ("stream-k", 20, 1, 1, 128)],
    ("gemm_atomic", "args.n = 448"): [],
}


@pytest.fixture(scope="module")
def mocked(tmp_path_factory, toolchain):
    folder = tmp_path_factory.mktemp("mocked")
    return build(folder, toolchain, "gemm", MOCKED_ROWS, ck="2026.11"), mock_of_2026(folder / "ck")


def test_mock_of_2026_gets_one_variant_of_each_gemm(mocked):
    out, ck = mocked
    names = list(MOCKED_ROWS)
    found = kernels_in(
        succeeded(out.compile(out.bundle(names), "--offload-arch=gfx1250", *ASSEMBLY, "-o", "-", ck=ck))
    )

    assert len(found) == len(names)
    assert ["gemm_tdm_pc" in symbol for symbol, code, _ in found if "mock ring 3 1" in code] == [True]
    widths = {"narrow": "widths 2 4 1 4", "tdm_v3": "widths 0 0 2 16"}
    for name, note in (widths | {"tree": "reduction 2", "atomic": "reduction 0"}).items():
        assert [f"gemm_{name}" in symbol for symbol, code, _ in found if f"mock {note}" in code] == [True]


def test_mock_of_2026_is_launched_in_order(mocked):
    out, ck = mocked
    outcomes = record(out, host_objects(out, ck), list(MOCKED_LAUNCHES))
    summaries = {call: [summary(event) for event in events] for call, (_, events) in outcomes.items()}
    assert summaries == MOCKED_LAUNCHES
