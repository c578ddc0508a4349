"""`tileconf init` writes only the ops and targets that are asked for."""

import pytest

import tileconf

from support.commands import run_here
from support.helpers import ROOT


def kernels(report, keep=lambda kernel: True):
    return [(each.table, each.id, each._when) for each in report.kernels if keep(each)]


@pytest.fixture(scope="module")
def shipped():
    return tileconf.check(ROOT / "configs")


@pytest.mark.parametrize("targets", ["gfx90a", "gfx942,gfx1201", "gfx950,gfx1151", "gfx1100", "gfx1250"])
def test_targets_keep_exactly_their_kernels(targets, shipped, tmp_path):
    assert run_here("init", tmp_path, "--targets", targets).exit_code == 0
    report = tileconf.check(tmp_path)
    assert not report.diagnostics
    assert kernels(report) == kernels(shipped, lambda kernel: kernel.target in targets.split(","))


def test_a_comment_goes_with_its_rows(tmp_path):
    assert run_here("init", tmp_path, "--op", "gemm", "--targets", "gfx90a").exit_code == 0
    text = (tmp_path / "gemm_candidates_gfx9.yaml").read_text()
    assert "gemm_utils.hpp" in text and "test_gemm_pipeline_kernel_types.hpp" not in text


def test_ops_keep_exactly_their_kernels(shipped, tmp_path):
    assert run_here("init", tmp_path, "--op", "mx_gemm", "--op", "grouped_gemm").exit_code == 0
    expected = kernels(shipped, lambda kernel: kernel.op in ("mx_gemm", "grouped_gemm"))
    assert kernels(tileconf.check(tmp_path)) == expected


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        ("--op mx_gemm --targets gfx942,gfx950", "no row for gfx942 among"),
        ("--preset pytorch --op gemm", "the preset pytorch has no row for gemm"),
        ("--preset flash-attention --targets gfx1100", "no row for gfx1100"),
        ("--targets gfx943", "--targets: "),
    ],
)
def test_what_has_no_row_is_named(flags, said, tmp_path):
    result = run_here("init", tmp_path / "configs", *flags.split())
    assert result.exit_code == 2 and said in result.stderr
    assert not (tmp_path / "configs").exists()
