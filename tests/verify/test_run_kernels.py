"""`verify --run` on a few real kernels, each of which stands for a family."""

import pytest

from tileconf._verify.bundles import bundle
from tileconf._verify.emulator.jobs import problems_for, run_job
from tileconf._verify.job import attempt
from tileconf._verify.process import Watch
from tileconf._verify.toolchain import inspect_toolchain

from support.helpers import check_rows
from support.verify_bench import Bench

pytestmark = pytest.mark.hip

SMALL = {"dtype": "fp16", "layout": "rcr", "tile": "16x16x32", "warps": "1x1x1", "warp_tile": "16x16x16"}


@pytest.fixture
def bench(tmp_path, toolchain, run_cache):
    bench = Bench(tmp_path)
    bench.compiler, bench.ck, bench.cache = toolchain.hipcxx, toolchain.ck_include, run_cache
    return bench


def test_a_stream_k_gemm_and_its_cache(bench):
    bench.rows([SMALL | {"targets": "gfx1100", "stream_k": "linear", "pad": True}])
    run = bench.verify("--run-only")
    assert (run.exit_code, run.statuses, run.json["run_summary"]["agree"]) == (0, ["agree"], 1)
    ran = run.kernels[0]["run"]
    assert (ran["outcome"], ran["variants_run"], ran["variants"]) == ("right", 1, 1)
    assert bench.verify("--run-only").kernels[0]["run"] == ran | {"cached": True}


def test_a_bridge_without_a_tail_variant_is_caught(tmp_path, toolchain, run_cache):
    """It is caught in the one kernel of a bundle that needs that variant."""
    rows = [SMALL | {"targets": "gfx950", "stream_k": "linear"}, SMALL | {"targets": "gfx950"}]
    kernels = check_rows(tmp_path, "gemm", rows, ck="2025.11", usage="candidates").kernels

    def without_the_tail(job):
        headers = dict(job.recipe.kernel.headers)
        name, both_tails = "tileconf/gemm/bridge/variants.hpp", "KLoop{false, tail_of(2)}"
        assert headers[name].count(both_tails) == 1
        headers[name] = headers[name].replace(both_tails, "KLoop{false, 1}")
        kernel = job.recipe.kernel._replace(headers=tuple(headers.items()))
        return job._replace(recipe=job.recipe._replace(kernel=kernel, cache_folder=str(run_cache)))

    (both,) = bundle({each.id: without_the_tail(run_job(each, problems_for(each))) for each in kernels}, 2)
    tools = inspect_toolchain(str(toolchain.hipcxx), str(toolchain.ck_include), 60)
    outcomes = dict(zip(both.jobs, attempt(both, tools, Watch(1800))["outcomes"], strict=True))
    stream_k, tiled = (outcomes[each.id] for each in kernels)
    assert (stream_k["ending"], len(stream_k["kernels"])) == ("right", 1)
    assert tiled["ending"] == "wrong"
    assert [each["k"] for each in problems_for(kernels[1])[: tiled["problem"] + 1]] == [32, 64]


def test_fmha_backward_with_and_without_a_mask(bench):
    row = {"dtype": "fp16", "hdim": 32, "bm0": 16, "bn0": 32, "bk4": 32}
    bench.rows([row | {"warps0": "1x2x1", "features": {"mask": "causal"}}], op="fmha_bwd")
    (kernel,) = bench.verify("--run-only").kernels
    assert (kernel["status"], kernel["run"]["outcome"], kernel["run"]["problems"]) == ("agree", "right", 9)
