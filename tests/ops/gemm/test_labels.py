"""Rows with the real compiler's verdict, replayed through `check` with no compiler."""

import pytest

from support.labels import assert_agreement, assert_figures_in_manual, judge, read_labels


@pytest.fixture(scope="module")
def judged(tmp_path_factory):
    return judge("gemm", read_labels("gemm", "compiled*"), tmp_path_factory.mktemp("labels"))


def test_check_agrees_with_the_compiler(judged):
    assert_agreement(judged)


def test_the_manual_gives_these_figures(judged):
    assert_figures_in_manual("gemm", judged)


def test_no_warp_tile_with_a_matrix_instruction_is_refused(judged):
    built = [broken for label, _, broken in judged if label["verdict"] == "ok"]
    assert "warp-tile-target" not in {each.code for broken in built for each in broken}
