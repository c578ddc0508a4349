"""FMHA backward kernels, compiled against real Composable Kernel and launched on a stand-in."""

import pytest

from support.helpers import FMHA_ROW
from support.kernel_bench import (
    ASSEMBLY,
    WORKSPACE,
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
)

pytestmark = pytest.mark.hip

FMHA_D32 = {"dtype": "fp16", "hdim": 32, "bm0": 32, "bn0": 128, "bk4": 64}
FMHA_RDNA = FMHA_ROW | {"bn0": 64}
FMHA_DECODE = FMHA_ROW | {"bn0": 16, "bk4": 16, "trload": True, "max_seq_q": 32}
FMHA_TDM = FMHA_ROW | {"targets": "gfx1250", "bm0": 64, "tdm_kr_ktr": True}
GROUP_FEATURES = {"mode": "group", "mask": True, "deterministic": True, "pad": 8}


# Real kernels. The slowest come first.

REAL_KERNELS = {
    "fmha_gfx942_features": (
        FMHA_D32
        | {"features": GROUP_FEATURES | {"bias": "elementwise", "dbias": True, "dropout": "store_randval"}},
        "v_mfma_f32_16x16x16_f16",
    ),
    "fmha_gfx950_trload": (FMHA_ROW | {"targets": "gfx950", "trload": True}, "v_mfma_f32_16x16x32_f16"),
    # CK's own choice of pipeline would not compile for this head.
    "fmha_gfx1201": (
        {"targets": "gfx1201", "dtype": "bf16", "hdim": 96, "bm0": 16, "bn0": 32, "bk4": 16}
        | {"warps0": "1x2x1", "warps1": "2x1x1", "warps2": "1x2x1"},
        "v_wmma_f32_16x16x16_bf16",
    ),
}


@pytest.fixture(scope="module")
def real_kernels(request, tmp_path_factory, toolchain):
    rows = {name: row for name, (row, _) in REAL_KERNELS.items()}
    out = build(tmp_path_factory.mktemp("real"), toolchain, "fmha_bwd", rows, ck="2025.11")
    return compile_selected(out, request)


@pytest.mark.parametrize("name", REAL_KERNELS)
def test_kernel_multiplies_in_the_predicted_lds(real_kernels, name):
    kernel, compiled = real_kernels[name]
    found = kernels_in(succeeded(compiled))
    ((code, lds),) = [(code, lds) for symbol, code, lds in found if "DqDkDv" in symbol]
    assert len(found) - 1 == (3 if "_group_" in kernel["name"] else 2), "its companions"
    assert REAL_KERNELS[name][1] in code
    assert lds == kernel["lds_bytes"]


# Launches, on the stand-in.

LAUNCHED_ROWS = {
    "fmha_plain": FMHA_ROW,
    "fmha_causal": FMHA_ROW | {"features": {"mask": "causal"}},
    "fmha_group": FMHA_ROW | {"features": GROUP_FEATURES},
    "fmha_decode": FMHA_DECODE | {"targets": "gfx950"},
    "fmha_wave32": FMHA_RDNA | {"targets": "gfx1201"},
}
ROW_SUMS_BYTES = 4864  # 2 x 6 x 100 floats, rounded up
FMHA_PLAIN = [
    ("zero", WORKSPACE + ROW_SUMS_BYTES, 2 * 6 * 100 * 64 * 4),
    ("DotDoO", 2, 6, 2, 64),
    ("DqDkDv", 3, 6, 2, 256),
    ("ConvertDq", 2, 6, 2, 256),
]
FMHA_PLAIN_CONFIG = "fmha_plain::getTileConfig(64, 64, DataType::FP16, GpuTarget::gfx942)"
FMHA_PLAIN_WORKSPACE = f"args.workspace_bytes = workspaceBytes({FMHA_PLAIN_CONFIG}, args)"

LAUNCHES = {
    ("fmha_plain", FMHA_PLAIN_WORKSPACE): FMHA_PLAIN,
    ("fmha_plain", "args.q.stride = {.row = 6 * 64, .head = 64}"): FMHA_PLAIN,
    ("fmha_causal", "args.mask = FmhaMaskType::TOP_LEFT_CAUSAL"): FMHA_PLAIN,
    ("fmha_group", "make_group(args); args.hdim_q = 40"): [
        ("zero_unpaired", 3, 6, 2, 64),
        ("zero", WORKSPACE + 3840, 3 * 6 * 150 * 40 * 4),
        *FMHA_PLAIN[1:],
    ],
    ("fmha_decode", "args.seqlen_q = 32"): [("DotDoO", 1, 6, 2, 64), ("DqDkDv", 1, 6, 2, 64)],
    ("fmha_wave32", ""): [*FMHA_PLAIN[:2], ("DqDkDv", 5, 6, 2, 128), FMHA_PLAIN[3]],
}
REFUSED = [
    ("fmha_plain", f"{FMHA_PLAIN_WORKSPACE} - 1"),
    ("fmha_plain", "args.workspace = nullptr"),
    ("fmha_plain", "args.dk.data = nullptr"),
    ("fmha_plain", "args.dtype = DataType::BF16"),
    ("fmha_plain", "args.hdim_v = 56"),
    ("fmha_plain", "args.heads_kv = 4"),
    ("fmha_plain", "args.k.stride.row = 63"),
    ("fmha_plain", "args.v.stride.batch = 1LL << 31"),
    # The rows fit 2 GiB, and the rest of their last tile does not.
    ("fmha_plain", "args.batch = args.heads_q = args.heads_kv = 1; args.dq.stride.row = 1 << 23"),
    ("fmha_plain", "args.mask = FmhaMaskType::TOP_LEFT_CAUSAL"),
    ("fmha_plain", "args.bias_type = FmhaBiasType::ALIBI; args.bias.data = buffer(13)"),
    ("fmha_plain", "args.dbias.data = buffer(13)"),
    ("fmha_plain", "args.dropout.probability = 0.1f"),
    ("fmha_plain", "args.deterministic = true"),
    ("fmha_plain", "make_group(args)"),
    ("fmha_plain", "args.sequences_k.cumulative_lengths = buffer<std::int32_t>(13)"),
    ("fmha_causal", "args.mask = FmhaMaskType::GENERIC; args.window_left = 16"),
    ("fmha_group", "make_group(args); args.hdim_q = 44"),
    ("fmha_group", "make_group(args); args.sequences_k.starts = nullptr"),
    ("fmha_decode", "args.seqlen_q = 33"),
]


@pytest.fixture(scope="module")
def launches(tmp_path_factory, toolchain):
    out = build(tmp_path_factory.mktemp("launch"), toolchain, "fmha_bwd", LAUNCHED_ROWS, ck="2025.11")
    return record(out, host_objects(out), [*LAUNCHES, *REFUSED])


@pytest.mark.parametrize("call", LAUNCHES, ids=call_id)
def test_launch_picks_variant_grid_and_block(launches, call):
    result, events = launches[call]
    assert (result, [summary(event) for event in events]) == ("success", LAUNCHES[call])


@pytest.mark.parametrize("call", REFUSED, ids=call_id)
def test_refused_launch_does_nothing(launches, call):
    assert launches[call] == ("invalid value", [])


# Kernels that must not build.

ABSENT_ROWS = {
    "fmha_tdm": (FMHA_TDM, "gfx1250"),
    "fmha_gfx1100": (FMHA_RDNA | {"targets": "gfx1100"}, "such kernel for this target"),
}


@pytest.fixture(scope="module")
def for_2026(tmp_path_factory, toolchain):
    rows = {name: row for name, (row, _) in ABSENT_ROWS.items()}
    return build(tmp_path_factory.mktemp("for_2026"), toolchain, "fmha_bwd", rows, ck="2026.11")


@pytest.mark.parametrize("name", ABSENT_ROWS)
def test_kernel_that_ck_lacks_gives_one_message(for_2026, name):
    error = only_error(for_2026.compile_kernel(name, "-c"))
    assert error.startswith(f"tileconf: this Composable Kernel has no {ABSENT_ROWS[name][1]}")


# CK 2026.11, as a mock of its parameter lists.

MOCKED_ROWS = {
    "fmha_tdm": FMHA_TDM | {"qdo_slots": 2},
    "fmha_group": FMHA_TDM | {"features": GROUP_FEATURES},
    "fmha_decode": FMHA_DECODE | {"targets": "gfx1250", "bn0": 32, "bk4": 32, "tdm_decode": True},
    "fmha_gfx1100": FMHA_RDNA | {"targets": "gfx1100"},
}
MOCKED_LAUNCHES = {
    ("fmha_tdm", ""): [
        ("prepare", 2, 64, 6, 10),
        ("PrepareWorkspace", 1, 1, 1, 1),
        ("zero", WORKSPACE + ROW_SUMS_BYTES + 4096, 2 * 6 * 100 * 64 * 4),
        ("dot_do_o", 64, 6, 100),
        ("DotDoO", 7, 6, 2, 64),
        ("main", 2, 64, 6, 64, 6400, 38400, 1, 0, 2),
        ("DqDkDv", 7, 6, 2, 128),
        ("convert_dq", 2, 6, 64, 6400, 0),
        ("ConvertDq", 2, 6, 2, 256),
    ],
    ("fmha_group", "make_group(args); args.hdim_q = 40"): [
        ("prepare", 2, 64, 6, 10),
        ("PrepareWorkspace", 1, 1, 1, 1),
        ("ZeroDq", 10, 1, 1, 256),
        ("dot_do_o", 64, 6, 150),
        ("DotDoO", 7, 6, 2, 64),
        ("main", 2, 40, 6, 40, 6000, 1, 0, 0),
        ("DqDkDv", 7, 6, 2, 128),
        ("convert_dq", 2, 6, 40, 6000, 1),
        ("ConvertDq", 2, 6, 2, 256),
    ],
    ("fmha_decode", "args.seqlen_q = 1"): [
        ("dot_do_o", 64, 6, 1),
        ("DotDoO", 1, 6, 2, 64),
        ("main", 2, 64, 6, 64, 64, 384, 0, 1, 0),
        ("DqDkDv", 7, 6, 2, 32),
    ],
    ("fmha_decode", "args.seqlen_q = 1; args.batch = 65535; args.workspace_bytes = 1 << 30"): [
        ("dot_do_o", 64, 6, 1),
        ("DotDoO", 1, 6, 65535, 64),
        ("main", 65535, 64, 6, 64, 64, 384, 0, 1, 0),
        ("DqDkDv", 7, 6, 65535, 32),
    ],
    # A grid's z has 16 bits there.
    ("fmha_decode", "args.seqlen_q = 1; args.batch = 65536; args.workspace_bytes = 1 << 30"): [],
}


@pytest.fixture(scope="module")
def mocked(tmp_path_factory, toolchain):
    folder = tmp_path_factory.mktemp("mocked")
    return build(folder, toolchain, "fmha_bwd", MOCKED_ROWS, ck="2026.11"), mock_of_2026(folder / "ck")


@pytest.mark.parametrize(
    ("name", "count"), [("fmha_tdm", 4), ("fmha_group", 5), ("fmha_decode", 2), ("fmha_gfx1100", 4)]
)
def test_mock_of_2026_gets_each_fmha_companion(mocked, name, count):
    out, ck = mocked
    assert len(kernels_in(succeeded(out.compile_kernel(name, *ASSEMBLY, "-o", "-", ck=ck)))) == count


def test_mock_of_2026_is_launched_in_order(mocked):
    out, ck = mocked
    outcomes = record(out, host_objects(out, ck), list(MOCKED_LAUNCHES))
    summaries = {call: [summary(event) for event in events] for call, (_, events) in outcomes.items()}
    assert summaries == MOCKED_LAUNCHES
