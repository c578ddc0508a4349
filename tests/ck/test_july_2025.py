"""The CK of ROCm 7.0: what `check` refuses there alone, and one real kernel."""

import pytest

from tileconf._ck.revisions import CkRevision
from tileconf._ck.tree import inspect_tree

from support.helpers import FMHA_ROW, GEMM_ROW, check_rows, codes
from support.verify_bench import Bench

FP8_ON_GFX950 = {"targets": "gfx950", "dtype": "fp8", "layout": "rrr", "tile": "128x128x128"}
MIXED = {"dtype": {"a": "fp8", "b": "bf8", "c": "fp16"}, "pipeline": "compv4"}
DROPOUT = {"features": {"dropout": True}}
SMALL_FMHA = {"bm0": 16, "bn0": 64}


@pytest.mark.parametrize(
    ("op", "changes", "expected"),
    [
        ("gemm", {}, []),
        ("gemm", {"pipeline": "compv4", "persistent": True}, ["persistent-ignored"]),
        ("gemm", MIXED | {"warp_tile": "32x32x32"}, ["warp-tile"]),
        ("gemm", MIXED, []),
        ("gemm", FP8_ON_GFX950 | {"warp_tile": "16x16x128"}, ["transposed-read"]),
        ("gemm", FP8_ON_GFX950 | {"warp_tile": "32x32x64", "pipeline": "compv4"}, ["transposed-read"]),
        ("gemm", FP8_ON_GFX950 | {"warp_tile": "32x32x64", "pipeline": "compv3"}, []),
        ("fmha_bwd", DROPOUT, []),
        ("fmha_bwd", DROPOUT | {"warps0": "1x2x1", "bn0": 32}, []),
        ("fmha_bwd", DROPOUT | {"warps0": "1x2x1", "bn0": 64}, ["dropout-tiling"]),
        ("fmha_bwd", SMALL_FMHA | {"hdim": 256}, []),
        ("fmha_bwd", SMALL_FMHA | {"hdim": 192}, ["early-hdim"]),
        ("fmha_bwd", {"hdim": 96, "warps2": "2x2x1"}, []),
        ("fmha_bwd", {"targets": "gfx950", "trload": True}, ["ck-revision"]),
    ],
)
def test_what_differs_from_2025_11(op, changes, expected, tmp_path):
    row = (GEMM_ROW if op == "gemm" else FMHA_ROW) | changes
    found = {
        ck: codes(check_rows(tmp_path, op, [row], ck=ck, usage="candidates")) for ck in ("2025.07", "2025.11")
    }
    assert found == {"2025.07": expected, "2025.11": []}


@pytest.mark.hip
def test_a_gemm_runs_right_on_the_real_tree(tmp_path, toolchain, run_cache):
    ck = toolchain.hipcxx.parents[1] / "2025.07" / "ck"
    if not ck.exists():
        pytest.skip(f"no CK in {ck}; tools/hip-toolchain --ck 2025.07 {ck.parent} sets it up")
    assert inspect_tree(str(ck)).revision == CkRevision.v2025_07
    bench = Bench(tmp_path)
    bench.compiler, bench.ck, bench.cache = toolchain.hipcxx, ck, run_cache
    # With no split-K for a 2-byte C and this epilogue, there are few variants to compile.
    tiling = {"tile": "16x16x32", "warps": "1x1x1", "warp_tile": "16x16x16"}
    bench.rows([{"dtype": "fp16", "layout": "rcr", "pipeline": "compv3", "epilogue": "default"} | tiling])
    (kernel,) = bench.verify("--run-only").kernels
    assert (kernel["run"]["outcome"], kernel["run"]["variants_run"]) == ("right", kernel["run"]["variants"])
