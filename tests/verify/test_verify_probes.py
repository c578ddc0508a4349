"""Instruction probes and stand-in ops in `tileconf verify`."""

import json
import re
import subprocess
from itertools import product

import pytest

from tileconf._base.vocabulary import DataType, GemmMxScale
from tileconf._ck.hardware import GpuTarget, Isa
from tileconf._ck.instructions import (
    FLOAT8_TYPES,
    FLOAT16_TYPES,
    SCALED_SHAPE,
    SCALED_TYPES,
    instruction_shapes,
    is_scaled_instruction,
)
from tileconf._ck.warp_gemms import CHAINED_WMMA_TILE, WARP_TILES
from tileconf._ops.gemm.proof import GemmProof
from tileconf._ops.proof import Product, StandIn
from tileconf._verify.instructions import KERNEL_NAME, instruction_for, spellings_in

from support.verify_bench import FMHA_ROW, KERNEL, ROW, Bench

GEMM = ROW | {"targets": "gfx1250", "warp_tile": "16x16x32"}
FOREIGN = GEMM | {"warp_tile": "16x16x16"}
SCALED = {
    "targets": "gfx1250",
    "dtype": "fp4",
    "layout": "rcr",
    "tile": "64x64x128",
    "warps": "2x2x1",
    "warp_tile": "32x32x128",
    "scale_block": 16,
    "scale_type": "e4m3",
}
F16 = "v_wmma_f32_16x16x32_f16"
E4M3 = "matrix_a_scale_fmt:MATRIX_SCALE_FMT_E4M3 matrix_b_scale_fmt:MATRIX_SCALE_FMT_E4M3"
SCALE16 = f"v_wmma_scale16_f32_32x16x128_f4 {E4M3}"
UNDECLARED = {"exit": 1, "says": "kernel.hip:6:10: error: use of undeclared identifier '__builtin_amdgcn_x'"}


def emits(spelling):
    """The canned assembly, as that of a probe with this instruction."""
    return {"edit": [[r"_ZN8tileconf\w+", KERNEL_NAME], ["v_mfma.*", spelling]]}


@pytest.fixture
def bench(tmp_path):
    bench = Bench(tmp_path)
    bench.script({KERNEL_NAME: emits(F16)})
    return bench


def probe_sources(bench):
    calls = map(json.loads, (bench.folder / "calls.jsonl").read_text().splitlines())
    return [call["source"] for call in calls if "__builtin_amdgcn" in call["source"]]


def test_a_probe_is_reported_as_one_and_its_kernel_stays_skipped(bench):
    bench.rows([GEMM, GEMM | {"tile": "64x64x64"}, ROW])
    run = bench.verify()
    assert (run.exit_code, run.statuses) == (0, ["skipped", "skipped", "agree"])
    probe = {"status": "agree", "reason": f"found {F16}", "expected": [F16], "found": [F16]}
    assert [(each.get("probe"), each["compiled"] is None) for each in run.kernels] == [
        (probe, True),
        (probe, True),
        (None, False),
    ]
    assert (run.json["summary"]["agree"], run.json["probe_summary"]["agree"]) == (1, 2)
    (source,) = probe_sources(bench)
    assert "#include" not in source

    lines = bench.verify("--format", "text").stdout.splitlines()
    assert f"    probe agree: found {F16}" in lines
    assert lines[-2:] == ["2 probes: 2 agree", "3 kernels: 1 agree, 2 skipped (1 from the cache)"]
    assert len(probe_sources(bench)) == 1


def test_fmha_is_probed_too(bench):
    bench.rows([FMHA_ROW | {"targets": "gfx1250", "hdim": 64, "bm0": 32}], "fmha_bwd")
    assert [kernel["probe"]["found"] for kernel in bench.verify().kernels] == [[F16]]


@pytest.mark.parametrize(
    ("emitted", "status"),
    [
        (SCALE16, "agree"),
        (SCALE16.replace("scale16", "scale"), "disagree"),
        (SCALE16.replace("E4M3", "E5M3", 1), "disagree"),
        (SCALE16.split()[0], "disagree"),
        ("v_mov_b32 v0, 0", "disagree"),
    ],
)
def test_only_the_exact_instruction_agrees(bench, emitted, status):
    bench.rows([SCALED], "mx_gemm")
    bench.script({KERNEL_NAME: emits(emitted)})
    run = bench.verify()
    assert (run.exit_code, run.statuses) == (int(status == "disagree"), ["skipped"])
    assert (run.kernels[0]["probe"]["status"], run.kernels[0]["probe"]["expected"]) == (status, [SCALE16])


@pytest.mark.parametrize(
    ("row", "script", "exit_code", "status"),
    [
        (GEMM, {"gfx1250": {"exit": 1, "says": "clang++: error: invalid target ID"}}, 0, "skipped"),
        (GEMM, {"__builtin": UNDECLARED}, 0, "skipped"),
        (GEMM, {"__builtin": {"signal": 9}}, 2, "no-verdict"),
        (GEMM, {"__builtin": {"exit": 1, "says": "kernel.hip:6:10: error: no such feature"}}, 1, "disagree"),
        (FOREIGN, {"__builtin": UNDECLARED}, 0, "agree"),
        (GEMM | {"tile": "24x32x32"}, {}, 0, "undecided"),
    ],
)
def test_what_a_probe_says_when_it_fails_or_its_row_is_refused(bench, row, script, exit_code, status):
    bench.rows([row])
    bench.script(script | {KERNEL_NAME: emits(F16)})
    run = bench.verify("--refused")
    assert (run.exit_code, run.statuses, run.kernels[0]["probe"]["status"]) == (
        exit_code,
        ["skipped"],
        status,
    )


def test_a_refused_row_is_not_probed_unasked(bench):
    bench.rows([FOREIGN])
    assert "probe" not in bench.verify().kernels[0]


@pytest.mark.parametrize(("script", "status"), [({}, "agree"), ({"edit": [["v_mfma", "v_mov"]]}, "disagree")])
def test_a_stand_in_is_reported_as_one(bench, monkeypatch, script, status):
    monkeypatch.setattr(GemmProof, "stand_in", lambda *_: StandIn("Other", ("-DOTHER",), "gemm_kernel"))
    lacking = ROW | {"epilogue": "tdm", "allow": {"pipeline-epilogue": "a test"}}
    bench.rows([lacking, lacking | {"tile": "24x32x32"}])
    bench.script({KERNEL: script})
    run = bench.verify()
    assert (run.exit_code, run.statuses) == (int(status == "disagree"), ["skipped"] * 2)
    proven, refused = run.kernels
    assert (proven["compiled"], proven["stand_in"]["op"], proven["stand_in"]["status"]) == (
        None,
        "Other",
        status,
    )
    assert "stand_in" not in refused
    assert ["-DOTHER" in call["arguments"] for call in bench.compiles()] == [True]


def every_instruction():
    for dtype in (DataType.FP32, *FLOAT16_TYPES, DataType.I8):
        for tile in instruction_shapes(Isa.gfx1250, dtype):
            yield "gfx1250", Product(dtype, dtype, tile)
    for a, b in product(FLOAT8_TYPES, repeat=2):
        for tile in (*instruction_shapes(Isa.gfx1250, a), CHAINED_WMMA_TILE):
            yield "gfx1250", Product(a, b, tile)
    for a, b in product(SCALED_TYPES, repeat=2):
        for tile in WARP_TILES:
            if is_scaled_instruction(Isa.gfx950, tile):
                yield "gfx950", Product(a, b, tile, 32)
        formats = [list(GemmMxScale) if each == "fp4" else [GemmMxScale.e8m0] for each in (a, b)]
        for rest in product((SCALED_SHAPE, CHAINED_WMMA_TILE), (16, 32), *formats):
            yield "gfx1250", Product(a, b, *rest)


@pytest.mark.hip
@pytest.mark.parametrize("target", ["gfx950", "gfx1250"])
def test_the_compiler_makes_each_instruction_as_spelt(toolchain, target):
    wanted = {instruction_for(GpuTarget(on), each) for on, each in every_instruction() if on == target}
    wanted = sorted(wanted)
    source = "".join(
        f"namespace n{number} {{ {each.source.replace(KERNEL_NAME, f'probe_{number}')} }}\n"
        for number, each in enumerate(wanted)
    )
    command = [
        toolchain.hipcxx,
        f"--offload-arch={target}",
        "-O3",
        "--cuda-device-only",
        "-S",
        "-",
        "-o",
        "-",
    ]
    assembly = subprocess.run(command, input=source, capture_output=True, text=True, check=True).stdout
    bodies = re.split(r"^probe_\d+:", assembly, flags=re.M)[1:]
    assert [spellings_in(body) for body in bodies] == [[each.spelling] for each in wanted]
    assert len({each.spelling for each in wanted}) == len(wanted) >= 50


@pytest.mark.hip
def test_the_compiler_fails_a_wrong_probe(bench, toolchain):
    bench.compiler = toolchain.hipcxx
    bench.rows([SCALED, SCALED | {"warp_tile": "32x32x64", "allow": {"warp-tile": "a test"}}], "mx_gemm")
    run = bench.verify()
    assert (run.exit_code, run.statuses) == (1, ["skipped"] * 2)
    right, wrong = (kernel["probe"] for kernel in run.kernels)
    assert (right["status"], right["found"]) == ("agree", [SCALE16])
    assert (wrong["status"], wrong["found"]) == ("disagree", [])
    assert "v_wmma_scale16_f32_32x32x64" in wrong["reason"]
