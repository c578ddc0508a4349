"""`tileconf verify` with the real compiler and CK."""

import pytest

from support.verify_bench import ROW, Bench

pytestmark = pytest.mark.hip


def test_real_verdicts_and_their_cache(tmp_path, toolchain):
    bench = Bench(tmp_path)
    bench.compiler, bench.ck = toolchain.hipcxx, toolchain.ck_include
    foreign_warp_tile = ROW | {"targets": "gfx1201", "warp_tile": "32x32x8"}
    bench.rows([ROW, ROW | {"warps": "2x2x1"}, foreign_warp_tile])
    run = bench.verify("--refused")
    assert (run.exit_code, run.statuses) == (0, ["agree"] * 3)

    built, failed, empty = run.kernels
    assert built["compiled"]["lds_bytes"] == 4096
    assert built["compiled"]["matrix_instructions"] == ["v_mfma_f32_32x32x8_f16"]
    assert all(built["compiled"][figure] > 0 for figure in ("vgprs", "sgprs", "occupancy"))
    assert failed["error"]["where"].startswith("ck_tile/ops/gemm/block/")
    assert "Warps should cover all Block tile" in failed["error"]["message"]
    assert empty["compiled"]["matrix_instructions"] == []

    assert bench.verify("--refused").kernels == [kernel | {"cached": True} for kernel in run.kernels]
