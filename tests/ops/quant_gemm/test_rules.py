"""Quantised GEMM rows: what is derived, the compiler's labels, the preshuffle, and the page."""

import re
import subprocess
from itertools import product

import pytest

import tileconf

from ops.quant_gemm.samples import BLOCKS, FAMILIES, ROW, ROWWISE_PRESHUFFLED
from support.helpers import ROOT, check_rows, codes, compile_cxx
from support.labels import read_labels

PAGE = (ROOT / "docs/ops/quant_gemm.md").read_text()


def check(folder, *rows, **top):
    rows = [{"targets": "gfx942"} | row for row in rows]
    return check_rows(folder, "quant_gemm", rows, **{"usage": "candidates", **top})


def test_derived_copies_break_no_rule_of_their_own(tmp_path):
    tiles = product((16, 48, 64, 128), (64, 128, 256), (128, 256))
    rows = [ROW | family | {"tile": tile} for tile, family in product(tiles, FAMILIES)]
    assert set(codes(check(tmp_path, *rows))) <= {"lds-capacity"}


@pytest.mark.parametrize(
    ("row", "ck", "expected"),
    [
        (ROW, "2025.11", 2 * 64 * 128),
        (ROW | {"targets": "gfx950"}, "2025.11", 2 * (64 * 128 + 112)),
        (ROW | {"targets": "gfx950"}, "2025.07", 2 * 64 * 128),
        (ROW | {"pipeline": "v4"}, "2025.11", 4 * 64 * 128),
        (ROW | ROWWISE_PRESHUFFLED, "2025.11", 64 * 128),
    ],
)
def test_lds(row, ck, expected, tmp_path):
    assert [kernel.lds_bytes for kernel in check(tmp_path, row, ck=ck).kernels] == [expected]


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ([ROW | {"pad": True}], []),
        ([ROW], ["hole"]),
        ([ROW | {"pad": True, "pipeline": "v3"}], ["hole"]),
        ([ROW | ROWWISE_PRESHUFFLED], []),
        ([ROW | ROWWISE_PRESHUFFLED | {"tile": "64x128x128"}], ["hole"]),
        ([ROW | {"pad": True}, ROW | BLOCKS | {"pad": True}], []),
        ([ROW | {"pad": True}, ROW | {"tile": "32x64x128"}], ["shadowed-row"]),
    ],
)
def test_faults_of_the_table(rows, expected, tmp_path):
    assert codes(check(tmp_path, *rows, usage="dispatch")) == expected


def test_check_accepts_aiters_kernels_and_knows_their_lds(tmp_path):
    labels = read_labels("quant_gemm", "compiled")
    for label, kernel in zip(
        labels, check(tmp_path, *(each["row"] for each in labels), ck="2025.11").kernels, strict=True
    ):
        assert kernel.legal == (label["verdict"] == "ok"), label
        assert not kernel.legal or kernel.lds_bytes == label["lds_bytes"], label


def test_the_pages_lookups(tmp_path):
    table, lookups = (re.search(rf"```{kind}\n(.*?)```", PAGE, re.DOTALL)[1] for kind in ("yaml", "cpp"))
    (tmp_path / "linear.yaml").write_text(table)
    tileconf.build(tmp_path / "linear.yaml", tmp_path / "gen")
    compiled = compile_cxx("c++", lookups, "-fsyntax-only", "-I", tmp_path / "gen" / "include")
    assert compiled.returncode == 0, compiled.stderr


def test_the_preshuffle_is_aiters(tmp_path):
    source = """
        #include <cstdio>
        #include <tileconf/quant_gemm/preshuffle.hpp>
        int main() {
            unsigned char from[32 * 80], to[32 * 64];
            for (int i = 0; i < 32 * 80; ++i) from[i] = static_cast<unsigned char>(i % 251);
            if (tileconf::GemmPreshuffle{24, 64}.apply(to, from)) return 1;
            if (!tileconf::GemmPreshuffle{32, 64}.apply(to, from, 80)) return 1;
            std::fwrite(to, 1, sizeof to, stdout);
        }
    """
    assert compile_cxx("c++", source, "-I", ROOT / "cpp_include", "-o", tmp_path / "shuffle").returncode == 0
    # shuffle_weight views B as [n / 16][16][k / 32][2][16], and moves the second axis to the fourth place.
    order = product(range(2), range(2), range(2), range(16), range(16))
    expected = bytes(((16 * strip + n) * 80 + 32 * k0 + 16 * k1 + k2) % 251 for strip, k0, k1, n, k2 in order)
    assert subprocess.run([tmp_path / "shuffle"], capture_output=True, check=True).stdout == expected
