"""A B of packed int4. Its runs are among the labels, in the batch `int4`."""

import json

import pytest

from support.commands import run_here
from support.helpers import GEMM_ROW, check_rows, codes, write_table

ROW = GEMM_ROW | {"dtype": {"a": "fp16", "b": "int4"}, "pad": True}


def verdicts(folder, change):
    reports = (
        check_rows(folder, "gemm", [ROW | change], ck=ck, usage="candidates")
        for ck in ("2025.07", "2025.11", "2026.11")
    )
    return [" ".join(codes(each)) for each in reports]


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({}, ["", "", ""]),
        ({"dtype": {"a": "fp16", "b": "pk_int4_t"}}, ["", "", ""]),
        ({"dtype": {"a": "bf8", "b": "int4"}}, ["int4-revision", "", ""]),
        ({"dtype": {"a": "int8", "b": "int4"}}, ["operand-types"] * 3),
        ({"pipeline": "compv4", "tile": "128x128x32"}, ["int4-pipeline", "int4-pipeline", ""]),
        ({"stream_k": "linear"}, ["ck-revision", "int4-pipeline", "int4-pipeline"]),
        ({"split_k": 2}, ["split-k"] * 3),
        ({"layout": "rrr"}, ["int4-layout", "int4-layout", ""]),
        ({"warp_tile": "32x32x8"}, ["int4-groups", "int4-groups", ""]),
        ({"vector": [0, 4, 0]}, ["", "", "int4-groups"]),
        ({"vector": [0, 1, 0]}, ["int4-groups"] * 3),
    ],
)
def test_each_revision_unpacks_in_its_own_way(change, expected, tmp_path):
    assert verdicts(tmp_path, change) == expected


def test_b_takes_a_byte_of_lds_for_each_value_or_as_much_as_a(tmp_path):
    row = ROW | {"tile": "128x128x64"}
    sizes = [check_rows(tmp_path, "gemm", [row], ck=ck).kernels[0].lds_bytes for ck in ("2025.11", "2026.11")]
    assert sizes == [128 * 64 * 3, 128 * 64 * 4]


@pytest.mark.parametrize("dtype", ["int4", {"a": "int4", "b": "fp16"}, {"a": "fp16", "b": "fp16", "c": "i4"}])
def test_only_b_may_be_int4(dtype, tmp_path):
    (fault,) = check_rows(tmp_path, "gemm", [ROW | {"dtype": dtype}]).diagnostics
    assert "only as the B" in fault.message


@pytest.mark.parametrize(
    ("flags", "found"),
    [
        (["--k", "72"], True),
        (["--k", "68"], False),
        (["--k", "72", "--stride-b", "80"], True),
        (["--k", "72", "--stride-b", "76"], False),
        (["--k", "128", "--split-k", "2"], False),
    ],
)
def test_no_word_of_b_may_be_cut(flags, found, tmp_path):
    table = write_table(tmp_path / "t.yaml", "gemm", [ROW | {"vector": [2, 2, 0]}], ck="2025.11")
    problem = ["--target", "gfx942", "--dtype", "fp16,int4", "--layout", "rcr", "--m", "8", "--n", "8"]
    answer = json.loads(run_here("lookup", table, *problem, *flags, "--format", "json").stdout)
    assert (answer["tables"][0]["kernel"] is not None) == found


def test_its_name_imports_as_the_same_row(tmp_path):
    (kernel,) = check_rows(tmp_path, "gemm", [ROW]).kernels
    assert kernel.name.startswith("gemm_fp16_int4_rcr_")
    names, table = tmp_path / "names.txt", tmp_path / "imported.yaml"
    names.write_text(f"{kernel.name}\n")
    assert run_here("import", names, "--targets", "gfx942", "-o", table).exit_code == 0
    assert run_here("list", table).stdout.split() == [kernel.name]
