"""The 32-bit offsets of C's last tile, which wrap around into C if they reach too far."""

import pytest

from tileconf._ck.gemm_problems import GemmProblem
from tileconf._ops.grouped_gemm.shapes import GemmGroupedProblem, group_sizes

from ops.mx_gemm.samples import ROW as MX_ROW
from ops.quant_gemm.samples import BLOCKS, BLOCKS_PRESHUFFLED
from ops.quant_gemm.samples import ROW as QUANT_ROW
from support.helpers import GEMM_ROW, check_rows

TILE = {"tile": "64x64x64", "warps": "2x2x1", "warp_tile": "32x32x16"}


def runs(folder, op, row, m, n, stride_c=0):
    (kernel,) = check_rows(folder, op, [row | {"targets": "gfx950"}], usage="candidates").kernels
    assert kernel.legal
    kind, rows = (GemmGroupedProblem, group_sizes([m])) if op == "grouped_gemm" else (GemmProblem, m)
    return kernel._op.can_run(kernel._config, kind(rows, n, 1024, stride_c=stride_c))


@pytest.mark.parametrize(
    ("op", "row", "widest"),
    [
        ("gemm", GEMM_ROW | TILE | {"pad": False}, 2**25),
        ("gemm", GEMM_ROW | TILE, 2**24),
        ("grouped_gemm", GEMM_ROW | TILE, 2**24),
        ("mx_gemm", MX_ROW, 2**24),
        ("quant_gemm", QUANT_ROW, 2**24),
    ],
)
def test_one_row_of_c_needs_room_for_a_tile_of_64(op, row, widest, tmp_path):
    assert runs(tmp_path, op, row, 1, 256, stride_c=widest)
    assert not runs(tmp_path, op, row, 1, 256, stride_c=2 * widest)


def test_a_ragged_m_is_refused_just_below_2_gib(tmp_path):
    """With this N, 2 GiB hold 29,127 rows, which is 455 tiles and 7 rows."""
    row = QUANT_ROW | BLOCKS_PRESHUFFLED
    assert runs(tmp_path, "quant_gemm", row, 29120, 36864)
    assert not runs(tmp_path, "quant_gemm", row, 29121, 36864)


def test_slices_take_any_m(tmp_path):
    assert runs(tmp_path, "quant_gemm", QUANT_ROW | BLOCKS, 1_000_001, 36864)
