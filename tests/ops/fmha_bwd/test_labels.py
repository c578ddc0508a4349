"""Rows with the real compiler's verdict, replayed through `check` with no compiler."""

import pytest

from support.labels import assert_agreement, assert_figures_in_manual, judge, read_labels


@pytest.fixture(scope="module")
def judged(tmp_path_factory):
    return judge("fmha_bwd", read_labels("fmha_bwd", "compiled*"), tmp_path_factory.mktemp("labels"))


def test_check_agrees_with_the_compiler(judged):
    assert_agreement(judged)


def test_the_manual_gives_these_figures(judged):
    assert_figures_in_manual("fmha_bwd", judged)


def test_a_kernel_that_builds_is_refused_exactly_if_it_computed_wrongly(judged, tmp_path):
    """`wrong` counts the elements that differed from a reference when the kernel ran on the CPU."""
    runs = judge("fmha_bwd", read_labels("fmha_bwd", "run_by_harness"), tmp_path)
    for run, kernel, _ in runs:
        assert kernel.legal == (not any(run["wrong"].values()) and not run["lds_overrun"]), run
    built = [each for each in judged if each[0]["verdict"] == "ok"]
    refusing = {each.code for *_, broken in built for each in broken if each.kind == "wrong-result"}
    assert refusing <= {each.code for *_, broken in runs for each in broken}
