"""`verify` compiles kernels in bundles, with the library's flags, and still judges each by itself."""

import signal

import pytest

from tileconf import UsageError

from support.verify_bench import FMHA_ROW, Bench, variants

TOGETHER = ("--bundle-size", "16", "--jobs", "1")
ERROR = "include/ck_tile/a.hpp:1:2: error: no"


@pytest.fixture
def bench(tmp_path):
    bench = Bench(tmp_path)
    bench.rows(variants(4)[0])
    return bench


def sizes(bench):
    return [call["source"].count("hipError_t launch_") for call in bench.compiles()]


def test_one_compile_gives_each_kernel_its_own_figures_and_cache_entry(bench):
    ids = [kernel["id"] for kernel in bench.verify("--cache", bench.folder / "other").kernels]
    bench.script(
        {ids[2]: {"edit_kernel": ids[2], "edit": [(r"(group_segment_fixed_size: +)\d+", r"\g<1>8")]}}
    )
    run = bench.verify(*TOGETHER)
    assert sizes(bench)[4:] == [4]
    assert run.statuses == ["agree", "agree", "disagree", "agree"]
    assert [kernel["cached"] for kernel in bench.verify().kernels] == [True] * 4


def test_bundles_leave_no_core_idle(bench, monkeypatch):
    monkeypatch.setattr("tileconf._verify.local_pool.compiles_for_memory", lambda: 4)
    bench.verify("--bundle-size", "16", "--jobs", "4")
    assert sizes(bench) == [1] * 4


@pytest.mark.parametrize(("names_it", "compiles"), [(True, [4, 1, 3]), (False, [4, 1, 1, 1, 1])])
def test_the_kernel_at_fault_is_named(bench, names_it, compiles):
    faulty = bench.verify("--cache", bench.folder / "other").kernels[1]["id"]
    bench.script({faulty: {"exit": 1, "says": f"{ERROR}\nkernel.hip:1:1: note: in {faulty * names_it}"}})
    run = bench.verify(*TOGETHER)
    assert (run.exit_code, run.statuses) == (1, ["agree", "disagree", "agree", "agree"])
    assert sizes(bench)[4:] == compiles
    assert "bundle" not in run.stderr


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        ({"signal": signal.SIGKILL}, "for want of memory"),
        ({"exit": 1, "says": "LLVM ERROR: out of memory"}, "out of memory"),
        ({"exit": 1, "says": ERROR}, "they compile only apart"),
    ],
)
def test_a_bundle_that_fails_as_a_whole_is_described(bench, step, cause):
    bench.script({"#endif\n// gemm": step})
    run = bench.verify(*TOGETHER)
    assert (run.exit_code, run.statuses) == (0, ["agree"] * 4)
    first, *names, advice = run.stderr[run.stderr.index("tileconf: a bundle of 4") :].splitlines()[:6]
    assert cause in first and "--bundle-size 2" in advice
    assert sorted(names) == sorted(f"    gfx942 {kernel['name']}" for kernel in run.kernels)


def test_the_flags_are_the_manifests_less_what_the_compiler_lacks_or_the_user_sets(bench):
    bench.rows([FMHA_ROW], op="fmha_bwd")
    bench.script({"coerce": {"exit": 1, "says": "Unknown argument '-amdgpu-coerce-illegal-types=1'"}})
    assert bench.verify().statuses == ["agree"]
    bench.verify("--flag=-DCK_TILE_FLOAT_TO_BFLOAT16_DEFAULT=0", "--inline-all")
    usual, own = (set(call["arguments"]) for call in bench.compiles())
    assert {"-O3", "-fgpu-flush-denormals-to-zero", "-mllvm=-enable-post-misched=0"} < usual
    assert usual - own == {"-DCK_TILE_FLOAT_TO_BFLOAT16_DEFAULT=3"}
    assert {"-DCK_TILE_FLOAT_TO_BFLOAT16_DEFAULT=0", "-mllvm=-amdgpu-function-calls=false"} < own


def test_a_compiler_that_breaks_down_is_not_taken_to_lack_a_flag(bench):
    bench.script({"bracket-depth": {"signal": signal.SIGKILL}})
    with pytest.raises(UsageError, match="cannot tell which flags"):
        bench.verify()


def test_a_call_left_in_a_kernel_is_flagged(bench):
    bench.rows(variants(2)[0])
    call = (r"\ts_endpgm", "\ts_swappc_b64 s[30:31], s[0:1]\n\ts_endpgm")
    bench.script({variants(2)[1][0]: {"edit": [call]}})
    calling, inlined = bench.verify().kernels
    assert calling["compiled"]["has_call"] and "has a call left in it" in calling["reason"]
    assert (inlined["compiled"]["has_call"], inlined["reason"]) == (False, None)
