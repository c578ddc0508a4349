"""Stream-K's verdicts, against an oracle that shares no code with the rules."""

from itertools import product

import pytest

from tileconf._ck.gemm_problems import GemmProblem
from tileconf._ops.gemm.op import OP

from support.helpers import GEMM_ROW, check_rows, codes

TDM = {
    "targets": "gfx1250",
    "dtype": "bf16",
    "layout": "rcr",
    "tile": "128x128x64",
    "warps": "2x2x1",
    "warp_tile": "16x16x32",
    "pipeline": "comp_tdm",
    "epilogue": "tdm",
    "stream_k": "tree",
}
MATRIX = {
    "pipeline": "mem compv3 compv4 compv6 comp_async comp_tdm comp_tdm_v2 comp_tdm_v3 comp_tdm_pc".split(),  # noqa: SIM905
    "epilogue": ["cshuffle", "default", "tdm", "tdmstaged"],
    "stream_k": ["atomic", "linear", "tree"],
    "pad": [False, True],
    "persistent": [False, True],
    "warps": ["2x2x1", "4x2x1", "1x2x2"],
    "layout": ["rcr", "crr", "rcc"],
}


def upstream_takes(target, ck, pipeline, epilogue, stream_k, pad, persistent, warps, layout):
    """For a 16-bit 128x128x64 tile. Persistence never matters."""
    if warps == "1x2x2":
        return False
    if ck == "2025.11":
        stores = layout[2] == "r" if epilogue == "cshuffle" else (epilogue, stream_k) == ("default", "linear")
        return pipeline in ("mem", "compv3") and stream_k != "tree" and stores
    if layout[2] == "c" or (target, warps) == ("gfx942", "4x2x1"):
        return False
    if pipeline in ("mem", "compv3", "compv4"):
        return epilogue == "cshuffle"
    if pipeline not in ("comp_tdm", "comp_tdm_v2", "comp_tdm_pc") or target != "gfx1250" or pad:
        return False
    if pipeline == "comp_tdm_v2" and warps != "2x2x1":
        return False
    return epilogue == "cshuffle" or (epilogue == "tdm" and stream_k != "atomic")


@pytest.mark.parametrize(
    ("target", "ck"), [("gfx1250", "2026.11"), ("gfx942", "2026.11"), ("gfx942", "2025.11")]
)
def test_the_whole_matrix(target, ck, tmp_path):
    points = [dict(zip(MATRIX, values, strict=True)) for values in product(*MATRIX.values())]
    defaults = TDM | {"targets": target, "dtype": "fp16"}
    report = check_rows(tmp_path, "gemm", points, defaults=defaults, ck=ck, usage="candidates")
    verdicts = [(point, kernel.legal) for point, kernel in zip(points, report.kernels, strict=True)]
    assert [each for each in verdicts if each[1] != upstream_takes(target, ck, **each[0])] == []
    assert sum(legal for _, legal in verdicts) >= 70


def check_one(folder, row, **top):
    return check_rows(folder, "gemm", [row], usage="candidates", **top)


@pytest.mark.parametrize("stream_k", MATRIX["stream_k"])
@pytest.mark.parametrize("pipeline", ["compv3", "comp_tdm", "comp_tdm_v2", "comp_tdm_pc"])
def test_column_major_c_is_refused_for_every_pipeline_and_reduction(pipeline, stream_k, tmp_path):
    epilogue = "tdm" if "tdm" in pipeline and stream_k != "atomic" else "cshuffle"
    row = TDM | {"dtype": "fp16", "pipeline": pipeline, "epilogue": epilogue, "stream_k": stream_k}
    assert codes(check_one(tmp_path, row | {"layout": "rcc"})) == ["stream-k-c-layout"]


@pytest.mark.parametrize("epilogue", ["tdm", "cshuffle"])
def test_four_waves_with_two_along_k_are_refused(epilogue, tmp_path):
    row = TDM | {"pipeline": "comp_tdm_v2", "epilogue": epilogue, "warps": "1x2x2"}
    (fault,) = check_one(tmp_path, row).diagnostics
    assert (fault.code, fault.kind, list(fault.fix)) == ("stream-k-waves", "wrong-result", ["warps"])


def runs(folder, row, **problem):
    (kernel,) = check_one(folder, row).kernels
    assert kernel.legal
    return OP.can_run(kernel._config, GemmProblem(**problem))


@pytest.mark.parametrize("layout", ["rcr", "rrr", "crr", "ccr"])
def test_an_unpadded_tdm_kernel_is_offered_ragged_sizes(layout, tmp_path):
    assert runs(tmp_path, TDM | {"layout": layout}, m=117, n=101, k=1001)


@pytest.mark.parametrize("layout", ["rcr", "crr", "ccr"])
def test_tdm_with_cshuffle_takes_misaligned_operands_but_no_c_tail(layout, tmp_path):
    row = TDM | {"layout": layout, "epilogue": "cshuffle", "stream_k": "atomic"}
    assert runs(tmp_path, row, m=117, n=256, k=1001)
    assert not runs(tmp_path, row, m=128, n=448, k=1024)


def test_atomics_on_an_8_bit_c_need_whole_tiles_and_aligned_rows(tmp_path):
    row = GEMM_ROW | {"stream_k": "atomic", "dtype": {"a": "fp8", "b": "fp8", "c": "fp8"}}
    assert runs(tmp_path, row, m=128, n=128, k=256)
    assert not runs(tmp_path, row, m=100, n=128, k=256)
    assert not runs(tmp_path, row, m=128, n=128, k=256, stride_c=130)


def test_stream_k_takes_no_split_k(tmp_path):
    row = GEMM_ROW | {"stream_k": "linear"}
    assert runs(tmp_path, row, m=128, n=128, k=1024) and not runs(
        tmp_path, row, m=128, n=128, k=1024, split_k=2
    )


@pytest.mark.parametrize(
    ("target", "dtype", "takes"),
    [
        ("gfx942", "fp16", True),
        ("gfx942", "bf16", False),
        ("gfx950", "bf16", True),
        ("gfx1100", "fp16", False),
    ],
)
def test_atomics_through_pointers_take_only_whole_tiles_of_m(target, dtype, takes, tmp_path):
    row = GEMM_ROW | {"targets": target, "dtype": dtype, "tile": "64x64x32", "warp_tile": "16x16x16"}
    assert runs(tmp_path, row | {"stream_k": "atomic"}, m=65, n=64, k=64) == takes


ATOMIC = TDM | {"epilogue": "cshuffle", "stream_k": "atomic"}
LONG_K = {"when": {"k": {"min": 65536}}}


@pytest.mark.parametrize(
    ("rows", "warned"),
    [
        ([ATOMIC], True),
        ([ATOMIC | LONG_K], True),
        ([ATOMIC | {"when": {"k": {"max": 131072}}}], False),
        ([ATOMIC | {"dtype": "fp16"}], False),
        ([TDM | LONG_K, ATOMIC], False),
        ([TDM | {"when": {"k": {"min": 65536}, "m": {"max": 64}}}, ATOMIC], True),
        ([ATOMIC | {"allow": {"stream-k-precision": "our tolerance is wide"}}], False),
    ],
)
def test_bf16_atomics_are_warned_of_if_they_can_win_a_very_large_k(rows, warned, tmp_path):
    report = check_rows(tmp_path, "gemm", rows)
    assert report.ok
    assert set(codes(report)) - {"hole"} == ({"stream-k-precision"} if warned else set())


@pytest.mark.parametrize("feature", [{"stream_k": "tree"}, {"stream_k": "linear", "pipeline": "compv4"}])
def test_what_2025_11_lacks_is_judged_by_2026_11_alone(feature, tmp_path):
    assert codes(check_one(tmp_path, GEMM_ROW | feature)) == []
    assert codes(check_one(tmp_path, GEMM_ROW | feature, ck="2025.11")) == ["ck-revision"]


def test_names_are_upstreams(tmp_path):
    row = TDM | {"layout": "crr", "persistent": True}
    report = check_rows(tmp_path, "gemm", [row, row | ATOMIC], usage="candidates")
    assert [kernel.name for kernel in report.kernels] == [
        "gemm_bf16_crr_comp_tdm_tdm_intrawave_False_False_False_True_128x128x64_2x2x1_16x16x32_streamk_tree",
        "gemm_bf16_rcr_comp_tdm_cshuffle_intrawave_False_False_False_True_128x128x64_2x2x1_16x16x32_streamk",
    ]
