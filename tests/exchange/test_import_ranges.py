"""`import --ranges` serves the values of M that nobody timed."""

import random
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

import tileconf
from tileconf._exchange.ranges import ranges_of
from tileconf._ops.registry import OP_NAMES, find_op

from support.helpers import write_table
from support.import_bench import GFX942, SAMPLES, gemm_name, run_import

SMALL, LARGE = gemm_name("64x64x64"), gemm_name()


def results(*rows, columns="tflops"):
    return f"kernel,M,N,K,{columns}\n" + "".join(",".join(map(str, row)) + "\n" for row in rows)


def first_row(kernels, **problem):
    return next(
        k for k in kernels if all(low <= problem[name] <= high for name, (low, high) in k._when.items())
    )


@given(st.dictionaries(st.integers(1, 40), st.sampled_from([1, 4, 8])))
def test_a_winner_keeps_its_last_tile_and_other_ms_go_to_the_next_timed_one_up(tiles):
    ranges = ranges_of(tiles, lambda tile: tile)
    found = {m: tiles[timed] for timed, each in ranges.items() for m in each}
    assert [m for each in ranges.values() for m in each] == list(range(1, len(found) + 1))
    assert len(found) >= 2 * max(tiles, default=0)
    for m, tile in found.items():
        below = max((timed for timed in tiles if timed <= m), default=0)
        above = min((timed for timed in tiles if timed >= m), default=below)
        shares_tile = below and (m - 1) // tiles[below] == (below - 1) // tiles[below]
        assert tile == tiles[below if shares_tile else above]
    assert all(tiles[a] != tiles[b] for a, b in pairwise(ranges))


def test_a_range_ends_where_a_matrix_would_pass_2_gib(tmp_path):
    outcome = run_import(tmp_path, results((SMALL, 20000, 32768, 512, 9)), *GFX942, "--ranges")
    assert outcome.kernels[0]._when["m"] == (1, 32767)


def test_the_table(tmp_path):
    rows = [(SMALL, 1, 1, 8), (SMALL, 16, 9, 8), (LARGE, 16, 5, 1), (SMALL, 17, 9, 1), (LARGE, 512, 90, 1)]
    text = results(*((name, m, 1024, 4096, *rest) for name, m, *rest in rows), columns="tflops,split_k")
    outcome = run_import(tmp_path, text, *GFX942, "--ranges", "--strict")
    assert outcome.body.partition("rows:\n")[2] == (
        "  - {tile: 64x64x64, split_k: 8, when: {m: {max: 16}, n: 1024, k: 4096}} # 9 TFLOPS at m=16\n"
        "  - {tile: 64x64x64, when: {m: {min: 17, max: 64}, n: 1024, k: 4096}} # 9 TFLOPS at m=17\n"
        "  - {tile: 128x128x64, when: {m: {min: 65, max: 1024}, n: 1024, k: 4096}} # 90 TFLOPS at m=512\n"
        "  - {tile: 64x64x64, pad: true} # every other shape\n"
    )


@pytest.mark.parametrize("seed", range(4))
def test_timed_shapes_keep_their_winners_and_ranges_hold_only_what_runs(seed, tmp_path):
    draw = random.Random(seed)
    # Atomic adds of bf16 would run past C, so the Stream-K kernel needs whole tiles of M.
    names = [gemm_name(tile, key="bf16_rcr") for tile in ("64x64x64", "128x128x64")]
    names.append(names[0] + "_streamk")
    runs, best = [], {}
    for shape in {
        (draw.choice([1, 2, 3, 64, 128, 192, 200]), draw.choice([128, 256]), draw.choice([0, 80]))
        for _ in range(20)
    }:
        m, n, cus = shape
        able = draw.sample(names if m % 64 == 0 else names[:2], draw.choice([1, 2]))
        runs += [(name, m, n, 512, 9 - at, cus or "") for at, name in enumerate(able)]
        best[shape] = able[0]
    outcome = run_import(tmp_path, results(*runs, columns="tflops,cu_num"), *GFX942, "--ranges", "--strict")
    kernels = outcome.kernels
    assert {(m, n, cus): first_row(kernels, m=m, n=n, k=512, cu_count=cus).name for m, n, cus in best} == best
    for kernel in kernels[:-1]:
        for m in range(kernel._when["m"].min, kernel._when["m"].max + 1):
            assert not kernel._op.lookup.obstacle(
                kernel._config, {"m": m, "n": kernel._when["n"].min, "k": 512}
            )


def test_a_kernel_that_failed_gets_no_range(tmp_path):
    rows = (SMALL, 8, 512, 512, 9, 0), (SMALL, 64, 512, 512, 9, 1), (LARGE, 64, 512, 512, 5, 1)
    outcome = run_import(tmp_path, results(*rows, columns="tflops,passed"), *GFX942, "--ranges")
    assert "in:3:1: note[exact-shape]" in outcome.said
    assert [first_row(outcome.kernels, m=m, n=512, k=512).name for m in (8, 63, 64)] == [LARGE, LARGE, SMALL]


@pytest.mark.parametrize("op", [name for name in OP_NAMES if find_op(name).importer.ranks_timings])
def test_every_gemm_op_has_ranges_and_a_general_row(op, tmp_path):
    row = find_op(op).example_row
    (kernel,) = tileconf.check(write_table(tmp_path / "t.yaml", op, [row])).kernels
    text = results(*((kernel.name, m, 1024, 1024, 9) for m in (256, 1024)))
    outcome = run_import(tmp_path, text, "--targets", row["targets"], "--ranges", "--strict")
    ranged, *_, general = outcome.kernels
    assert (ranged.name, ranged._when["m"], general._when) == (kernel.name, (1, 2048), {})
    assert tileconf.check(outcome.path).diagnostics == ()


def test_ranges_need_timings(tmp_path):
    outcome = run_import(tmp_path, SAMPLES / "gemm_names.txt", *GFX942, "--ranges")
    assert (outcome.code, "--ranges is for benchmark results" in outcome.said) == (2, True)
