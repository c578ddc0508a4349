"""AITER's names and tuned CSVs, into a table and back."""

import csv
import json

import pytest

import tileconf

from ops.quant_gemm.samples import FAMILIES, ROW
from support.helpers import check_rows, write_table
from support.import_bench import cli, gemm_name, run_import

ROWWISE = "a8w8_rowwise_256x128x128x128_32x32_2x2_8x32x1_8x32x1_1x32x1x8_8x8x1_1x1_intrawave_v3"
SMALL = "a8w8_rowwise_256x16x64x512_16x16_1x1_32x8x1_32x8x1_1x16x1x16_4x4x1_1x1_intrawave_v1"
SHUFFLED = "a8w8_bpreshuffle_256x32x64x128_16x16_16x16_8x32x1_8x32x1_1x32x1x8_8x8x1_2x1_intrawave_v1"
BLOCKS = (
    "a8w8_blockscale_1x128x128_256x16x64x256_16x16_16x16_1x1_16x16x1_16x16x1_1x16x1x16_4_1x1_intrawave_v1"
)
BOTH = (
    "a8w8_blockscale_bpreshuffle_1x128x128_"
    "256x64x64x128_16x16_16x16_8x32x1_8x32x1_1x32x1x8_8_2x1_intrawave_v1"
)
USUAL = {"gfx": "gfx942", "cu_num": 304, "M": 64, "N": 1024, "K": 4096, "kernelId": 0, "splitK": 0, "us": 20}


def tuned(*rows, without=()):
    """Each row is a name, or a name and the columns that differ."""
    pairs = [(row, {}) if isinstance(row, str) else row for row in rows]
    lines = [USUAL | {"kernelName": name, "errRatio": 0} | columns for name, columns in pairs]
    keys = [key for key in lines[0] if key not in without]
    return "".join(",".join(map(str, line)) + "\n" for line in [keys, *(map(row.get, keys) for row in lines)])


def answers(table, folder, text, *flags):
    (folder / "shapes.csv").write_text(text)
    said = cli("lookup", table, "--problems", folder / "shapes.csv", "--format", "csv", *flags).said
    return [(row["status"], row["kernel"], row["split_k"]) for row in csv.DictReader(said.splitlines())]


def exported(table, out, *flags):
    outcome = cli("export", table, "-o", out, "--force", *flags)
    assert outcome.code == 0, outcome.said
    return list(csv.DictReader(out.read_text().splitlines())), outcome.said


@pytest.mark.parametrize("name", [ROWWISE, SMALL, SHUFFLED, BLOCKS, BOTH])
def test_a_name_becomes_a_short_row_with_that_name(name, tmp_path):
    outcome = run_import(tmp_path, name, "--targets", "gfx942,gfx950", "--dtype", "fp8,bf16")
    assert outcome.names == {name}
    assert "cluster" not in outcome.body


def test_the_waves_of_a_name_without_them_follow_from_the_store(tmp_path):
    wide = "a8w8_bpreshuffle_256x64x64x128_16x16_16x16_8x32x1_8x32x1_1x16x1x16_4x4x1_1x1_intrawave_v1"
    square = wide.replace("1x16x1x16", "1x32x1x8")
    for name, waves in ((wide, "1x4x1"), (square, "2x2x1")):
        assert f"warps: {waves}" in run_import(tmp_path, name, "--targets", "gfx942").body


def test_a_block_scale_name_of_2025_is_written_as_in_2026(tmp_path):
    assert run_import(tmp_path, tuned(BLOCKS.replace("_1x1_16x16x1", "_16x16x1"))).names == {BLOCKS}


@pytest.mark.parametrize("name", [ROWWISE[:-3], ROWWISE.replace("256x", "0x"), ROWWISE.replace("2x2", "3x2")])
def test_a_broken_name_is_located(name, tmp_path):
    assert "in:3:1: warning[unreadable]" in run_import(tmp_path, tuned(SMALL, (name, {"M": 1}))).said


def test_the_gpu_its_compute_units_and_the_operands_are_part_of_the_key(tmp_path):
    int8, fp8 = {"q_dtype_w": "torch.int8"}, {"q_dtype_w": "torch.float8_e4m3fnuz"}
    text = tuned(
        (ROWWISE, int8),
        (SMALL, fp8),
        (SMALL, int8 | {"cu_num": 80, "splitK": 2}),
        (SMALL, int8 | {"gfx": "gfx950", "cu_num": 256, "splitK": 1}),
    )
    outcome = run_import(tmp_path, text)
    assert "4 rows read: 4 kept" in outcome.said
    shapes = "\n".join(",".join([*line.split(",")[:5], line.split(",")[-1]]) for line in text.splitlines())
    assert answers(outcome.path, tmp_path, shapes, "--dtype", "fp8") == [
        ("tuned", name, split) for name, split in ((ROWWISE, "1"), (SMALL, "1"), (SMALL, "4"), (SMALL, "2"))
    ]


def test_without_gfx_the_target_is_a_guess_that_says_so(tmp_path):
    outcome = run_import(tmp_path, tuned(SMALL, (SMALL, {"cu_num": 256}), without=["gfx"]))
    assert "note[guessed-target]" in outcome.said
    assert {kernel.target for kernel in outcome.kernels} == {"gfx942", "gfx950"}


def test_an_unknown_number_of_compute_units_costs_only_its_own_rows(tmp_path):
    text = tuned(SMALL, (SMALL, {"cu_num": 64}), without=["gfx"])
    assert "in:3:1: warning[unreadable]: the file names no GPU" in run_import(tmp_path, text).said
    assert "2 rows read: 2 kept" in run_import(tmp_path, text, "--targets", "gfx942").said


def test_a_column_that_says_whether_b_is_preshuffled_is_held_to_the_name(tmp_path):
    def with_column(text):
        return "\n".join(map(",".join, zip(text.splitlines(), ("preshuffleB", "False", "True"), strict=True)))

    said = run_import(tmp_path, with_column(tuned(SMALL, (SMALL, {"M": 99})))).said
    assert "in:3:1: warning[conflict]: preshuffle is 'True', but the name says false" in said
    timings = f"kernel,M,N,K,us\n{gemm_name()},128,128,128,9\n{gemm_name()},256,128,128,9"
    said = run_import(tmp_path, with_column(timings), "--targets", "gfx942").said
    assert "in:3:1: warning[other-family]: preshuffled-B" in said


def test_the_faster_of_two_rows_wins_by_its_time_and_a_wrong_one_never(tmp_path):
    rows = [
        (SMALL, {"tflops": 90}),
        (ROWWISE, {"tflops": 50, "us": 10}),
        (SMALL, {"tflops": 99, "us": 5, "splitK": 1, "errRatio": 0.06}),
    ]
    outcome = run_import(tmp_path, tuned(*rows))
    assert "in:2:1: warning[conflict]" in outcome.said
    assert "in:4:1: warning[failed-run]" in outcome.said
    flags = "--dtype", "fp8", "--cu-count", 304
    assert answers(outcome.path, tmp_path, "M,N,K\n64,1024,4096", *flags) == [("tuned", ROWWISE, "1")]


def test_the_shape_of_another_back_end_counts_as_not_timed(tmp_path):
    outcome = run_import(tmp_path, tuned(BLOCKS, ("_ZN5aiter10fp8gemm_bf16E", {"M": 128})))
    assert "1 kept, 1 of another kernel family" in outcome.said
    found = answers(outcome.path, tmp_path, "M,N,K\n128,1024,4096", "--dtype", "fp8", "--cu-count", 304)
    assert found[0][0] == "general"


def test_only_a_ragged_k_is_padded(tmp_path):
    outcome = run_import(tmp_path, tuned(ROWWISE, (ROWWISE, {"K": 4112})))
    assert [row.get("pad", outcome.table["defaults"].get("pad")) for row in outcome.table["rows"][:2]] == [
        None,
        "true",
    ]


def test_families_share_a_table_and_a_lookup_must_say_which(tmp_path):
    table = run_import(tmp_path, tuned(SMALL, SHUFFLED, BLOCKS, BOTH)).path
    asked = ["--dtype", "fp8", "--m", 64, "--n", 1024, "--k", 4096, "--cu-count", 304]
    assert "give --scale and --preshuffle" in cli("lookup", table, *asked).said
    for family, name in zip(FAMILIES, (SMALL, SHUFFLED, BLOCKS, BOTH), strict=True):
        kind = ["--scale", family["scale"], "--preshuffle", json.dumps(family["preshuffle"])]
        assert name in cli("lookup", table, *asked, *kind).said
    assert "name a folder" in cli("export", table, "-o", tmp_path / "one.csv").said
    assert cli("export", table, "-o", tmp_path / "all").code == 0
    assert sorted(path.name for path in (tmp_path / "all").iterdir()) == [
        f"a8w8{family}_tuned_gemm.csv"
        for family in ("_blockscale_bpreshuffle", "_blockscale", "_bpreshuffle", "")
    ]


@pytest.mark.parametrize("flags", [(), ("--ranges",)])
def test_an_export_has_every_timed_shape_and_imports_again(flags, tmp_path):
    text = tuned((BLOCKS, {"M": 1, "splitK": 3}), (BLOCKS, {"M": 40, "splitK": 1}), (BLOCKS, {"M": 100}))
    first, _ = exported(run_import(tmp_path, text, *flags).path, tmp_path / "back.csv")
    splits = {int(row["M"]): row["splitK"] for row in first if row["kernelName"] == BLOCKS}
    for m, split in ((1, "3"), (40, "1"), (100, "0")):
        # AITER rounds an M that its file lacks up to a multiple of 16.
        assert splits.get(m, splits.get(m + -m % 16)) == split
    again, _ = exported(run_import(tmp_path, tmp_path / "back.csv").path, tmp_path / "again.csv")
    assert again == first


def test_ids_come_from_aiters_list_and_a_kernel_that_it_lacks_is_left_out(tmp_path):
    (tmp_path / "common.py").write_text(
        "raise SystemExit('a8w8_rowwise')\n"
        "kernels = {7: K(256, 128, 128, 128, 32, 32, 2, 2, [8, 32, 1], [8, 32, 1], [1, 32, 1, 8], [8, 8, 1],"
        " 1, 1, 'Intrawave', 3)}\n"
    )
    table = run_import(tmp_path, tuned(ROWWISE, (SMALL, {"M": 1})), "--dtype", "int8").path
    rows, said = exported(table, tmp_path / "back.csv", "--instances", tmp_path / "common.py")
    assert [(row["kernelId"], row["kernelName"], row["q_dtype_w"]) for row in rows] == [
        ("7", ROWWISE, "torch.int8")
    ]
    assert f"left out 1 shape of {SMALL}" in said


def test_what_the_csv_cannot_say_is_not_exported(tmp_path):
    rows = [
        ROW | {"targets": "gfx950", "when": {"m": m, "n": 64, "k": 768}} | change
        for m, change in enumerate([{}, {"split_k": 3}, {"lds_pad": True}], 1)
    ]
    table = write_table(tmp_path / "t.yaml", "quant_gemm", [*rows, ROW | {"targets": "gfx950", "pad": True}])
    written, said = exported(table, tmp_path / "back.csv")
    assert ({row["M"] for row in written}, said.count("warning[not-exported]")) == ({"1"}, 3)


def test_a_row_for_no_known_gpu_and_a_pool_are_left_out_with_a_warning(tmp_path):
    row, shape = ROW | {"targets": "gfx950"}, {"n": 64, "k": 768}
    rows = [row | {"when": {"m": 1, **shape}}, row | {"when": {"m": 2, "cu_count": {"max": 10}, **shape}}]
    write_table(tmp_path / "in/t.yaml", "quant_gemm", [*rows, row | {"pad": True}])
    pool = [row | {"when": {"m": 3, **shape}}]
    write_table(tmp_path / "in/p.yaml", "quant_gemm", pool, name="pool", usage="candidates")
    written, said = exported(tmp_path / "in", tmp_path / "back.csv")
    assert {each["M"] for each in written} == {"1"}
    assert "no known gfx950 has a `cu_count`" in said and "candidates are in no order" in said


def test_export_reads_dtype_as_import_does(tmp_path):
    table = run_import(tmp_path, tuned(BLOCKS), "--dtype", "bf16").path
    for dtype in ("bf16", "fp8", "fp8,bf16"):
        written, _ = exported(table, tmp_path / f"{dtype}.csv", "--dtype", dtype)
        assert [each["kernelName"] for each in written] == [BLOCKS]
    for dtype in ("fp16", "int8,bf16"):
        outcome = cli("export", table, "-o", tmp_path / "none.csv", "--dtype", dtype)
        assert outcome.code == 1 and "--dtype or --layout left out" in outcome.said


def test_diff_and_report_show_a_changed_split(tmp_path):
    old, new = (
        run_import(tmp_path, tuned((BLOCKS, {"splitK": each})), "--name", "t").path for each in (0, 2)
    )
    assert "split_k" in cli("diff", old, new).said
    assert cli("report", new, "-o", tmp_path / "report.html").code == 0
    assert BLOCKS in (tmp_path / "report.html").read_text()


def test_every_legal_kernel_with_derived_fields_survives_its_name(tmp_path):
    rows = [
        ROW | family | {"targets": "gfx950", "tile": [m, n, k], "pipeline": pipeline}
        for family in FAMILIES
        for m, n, k in ((16, 64, 256), (48, 128, 128), (64, 64, 128), (128, 128, 128), (32, 256, 512))
        for pipeline in ("v1", "v3")
    ]
    legal = [
        each for each in check_rows(tmp_path, "quant_gemm", rows, usage="candidates").kernels if each.legal
    ]
    names = "\n".join(kernel.name for kernel in legal)
    back = run_import(tmp_path, names, "--targets", "gfx950", "--dtype", "fp8,fp16").path
    assert len(legal) > 20
    assert {kernel.id for kernel in tileconf.check(back).kernels} == {kernel.id for kernel in legal}


def test_a_row_with_neither_a_name_nor_a_back_end_is_not_put_down_to_another_family(tmp_path):
    said = run_import(tmp_path, tuned(SMALL, ("", {"M": 1}))).said
    assert "in:3:1: warning[unreadable]: the row has no name" in said


def test_a_mixture_of_experts_file_is_counted_as_another_family(tmp_path):
    stages = ",".join(f"moe_ck2stages_gemm{stage}_256x32x64x128_1x4_TypeCast_v1" for stage in (1, 2))
    outcome = run_import(tmp_path, f"cu_num,token,kernelName1,kernelName2,us\n80,16,{stages},31.5\n")
    assert "mixture-of-experts" in outcome.said and "1 of another kernel family" in outcome.said
