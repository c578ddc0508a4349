"""The CK of ROCm 7.0: what `check` refuses there alone, and one real kernel."""

import pytest

import tileconf
from ck.stub_trees import FMHA_POLICY, FORWARD, write_stub
from tileconf._ck.revisions import CkRevision
from tileconf._ck.tree import inspect_tree

from support.helpers import FMHA_ROW, GEMM_ROW, check_rows, codes, write_table
from support.verify_bench import Bench

FP8_ON_GFX950 = {"targets": "gfx950", "dtype": "fp8", "layout": "rrr", "tile": "128x128x128"}
MIXED = {"dtype": {"a": "fp8", "b": "bf8", "c": "fp16"}, "pipeline": "compv4"}
ONE_WAVE = {"layout": "crr", "warps": "1x1x1"}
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
        ("gemm", ONE_WAVE | {"tile": "32x32x16"}, []),
        ("gemm", ONE_WAVE | {"tile": "32x32x64", "dtype": "fp8"}, ["transpose-bytes"]),
        ("gemm", ONE_WAVE | {"tile": "32x32x64", "dtype": "fp8", "targets": "gfx950"}, []),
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


def test_a_tree_that_loads_only_whole_rows_takes_only_heads_that_are_powers_of_two(tmp_path):
    tree = write_stub(tmp_path, "2025-07")
    rows = [FMHA_ROW, FMHA_ROW | {"hdim": 96, "warps2": "2x2x1"}]
    table = write_table(tmp_path / "t.yaml", "fmha_bwd", rows, usage="candidates")
    assert codes(tileconf.check(table, ck=tree)) == []
    policy = tree / "include" / FMHA_POLICY
    policy.write_text(policy.read_text().replace("swap_last2,", ""))
    assert codes(tileconf.check(table, ck=tree)) == ["early-hdim"]


def test_a_tree_that_cannot_copy_v_in_pairs_takes_a_head_of_192_only_with_a_narrower_v(tmp_path):
    tree = write_stub(tmp_path, "2025-07")
    tile = {"targets": "gfx942", "dtype": "fp16", "hdim_q": 192, "bm0": 128, "bn0": 128}
    rows = [tile | {"hdim_v": 128}, tile | {"hdim_v": 192}]
    table = write_table(tmp_path / "t.yaml", "fmha_fwd", rows, usage="candidates")
    assert codes(tileconf.check(table, ck=tree)) == []
    (tree / "include" / f"{FORWARD}qx_ks_vs_custom_policy.hpp").write_text(
        "static_assert(total_pixels % N1 == 0);"
    )
    assert [(each.row, each.code) for each in tileconf.check(table, ck=tree).diagnostics] == [(1, "v-copy")]


@pytest.mark.hip
def test_a_gemm_compiles_and_runs_right_on_the_real_tree(tmp_path, toolchain, older_ck, run_cache):
    assert inspect_tree(str(older_ck)).revision == CkRevision.v2025_07
    bench = Bench(tmp_path)
    bench.compiler, bench.ck, bench.cache = toolchain.hipcxx, older_ck, run_cache
    # With no split-K for a 2-byte C and this epilogue, there are few variants to compile.
    row = {"targets": "gfx950", "dtype": "fp16", "layout": "crr", "pipeline": "compv3", "epilogue": "default"}
    bench.rows([row | {"tile": "16x16x32", "warps": "1x1x1", "warp_tile": "16x16x16"}])
    (kernel,) = bench.verify("--run").kernels
    assert (kernel["status"], kernel["compiled"]["lds_bytes"], kernel["run"]["outcome"]) == (
        "agree",
        2048,
        "right",
    )
