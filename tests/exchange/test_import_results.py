"""Benchmark results become a dispatch table."""

import re

import pytest

import tileconf

from support.import_bench import GFX942, SAMPLES, cli, gemm_name, run_import, sample

SMALL, LARGE = gemm_name("64x64x64"), gemm_name()
WINNERS = """\
tileconf: 1
op: gemm
targets: gfx942
defaults: {dtype: fp16, layout: rcr, warps: 2x2x1, warp_tile: 32x32x16}
rows:
  - {tile: 64x64x64, when: {m: 1024, n: 1024, k: 1024}} # 180.5 TFLOPS
  - {tile: 128x128x64, when: {m: 4096, n: 4096, k: 2048}} # 366.5 TFLOPS
  - {tile: 128x128x64, pad: true} # every other shape
"""


def results(*rows, columns="tflops"):
    return f"kernel,M,N,K,{columns}\n" + "".join(",".join(map(str, row)) + "\n" for row in rows)


def tiles(outcome):
    return [row["tile"] for row in outcome.table["rows"]]


def test_many_warnings_that_differ_only_in_their_numbers_become_one(tmp_path):
    ragged = [(SMALL, 64, 64, 65 + k, 1) for k in range(20)]
    said = run_import(tmp_path, results((SMALL, 64, 64, 64, 1), *ragged), *GFX942).said
    (warning,) = re.findall(".*warning.*", said)
    assert "k=65" in warning and warning.endswith("likewise with other numbers (20 rows: lines 3-22)")


@pytest.mark.parametrize(
    ("file", "line"),
    {
        "dispatcher.csv": 4,
        "tile_engine.csv": 4,
        "driver.csv": 4,
        "tile_engine.json": 11,
        "driver.json": 6,
        "heuristics.json": 11,
    }.items(),
)
def test_the_fastest_legal_kernel_wins_in_every_format(file, line, tmp_path):
    outcome = run_import(tmp_path, sample(file), *GFX942)
    assert outcome.body == WINNERS
    assert re.search(rf"^in:{line}:\d: warning\[illegal\]: on gfx942 it breaks lds-capacity", outcome.said)
    assert "5 rows read: 2 kept, 2 slower than the winner, 1 illegal" in outcome.said
    assert tileconf.check(outcome.path).diagnostics == ()


def test_lookup_finds_the_winners(tmp_path):
    table = run_import(tmp_path, SAMPLES / "tile_engine.csv").path
    key = ("--target", "gfx942", "--dtype", "fp16", "--layout", "rcr")
    assert SMALL in cli("lookup", table, *key, "--m=1024", "--n=1024", "--k=1024").said
    assert (
        "True_True_True_False_128x128x64"
        in cli("lookup", table, *key, "--m=1000", "--n=1000", "--k=1000").said
    )


def test_the_list_of_best_kernels(tmp_path):
    assert tiles(run_import(tmp_path, sample("best_kernels.txt"), *GFX942))[:2] == ["64x64x64", "128x128x64"]


def test_a_damaged_list_of_best_kernels_is_not_taken_for_names(tmp_path):
    assert run_import(tmp_path, sample("best_kernels.txt").replace(",", ";"), *GFX942).code == 1


def test_a_benchmarks_log(tmp_path):
    log = sample("tile_engine.json").replace('{\n "name"', '*****\nCurrent kernel performance is: {\n "name"')
    assert run_import(tmp_path, log, *GFX942).body == WINNERS


def european(text):
    return re.sub(r"(\d)\.(\d)", r"\1,\2", text.replace(",", ";"))


SAVED_AS = {
    "semicolons and decimal commas": european,
    "quoted decimal commas": lambda text: re.sub(r"(\d+)\.(\d+)", r'"\1,\2"', text),
    "grouped thousands": lambda text: european(text).replace(";1024", ";1.024").replace(";4096", ";4 096"),
    "exponents": lambda text: text.replace(",1024", ",1.024E+03"),
    "a Markdown table": lambda text: re.sub(r"\n", "\n---|---\n", text.replace(",", " | "), count=1),
    "whole numbers with decimals": lambda text: text.replace(",1024", ",1024.00"),
    "tabs in UTF-16": lambda text: text.replace(",", "\t").encode("utf-16"),
    "a BOM and CRLF": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "titles in cp1252": lambda text: f"sep=;\nR\u00e9sultats, kernel;;\nName;;\n{european(text)}".encode(
        "cp1252"
    ),
    "blank lines": lambda text: "\n" + text.replace("\n", "\n\n,,,,\n"),
    "booleans in German": lambda text: european(text).replace(";True", ";WAHR"),
    "booleans as numbers": lambda text: text.replace(",True", ",1.0"),
    "terminal colours in a fence": lambda text: "```\n" + text.replace("gemm", "\x1b[1mgemm") + "```\n",
    "upper case": str.upper,
    "lower case": str.lower,
    "spaces and an empty column": lambda text: text.replace(",", " , ").replace("\n", ",\n"),
    "headings with units": lambda text: text.replace("latency_ms", "Latency (ms)").replace(
        "tflops", "TFLOP/s"
    ),
    "no tflops": lambda text: text.replace("tflops", "score"),
    "a header for each row": lambda text: re.sub(r"\n(?=.)", "\n" + text.split()[0] + "\n", text),
    "another order": lambda text: "\n".join([text.split()[0], *reversed(text.split()[1:])]),
}


@pytest.mark.parametrize("save", SAVED_AS.values(), ids=SAVED_AS)
def test_csv_as_spreadsheets_save_it(save, tmp_path):
    outcome = run_import(tmp_path, save(sample("dispatcher.csv")), *GFX942)
    assert outcome.body == WINNERS
    assert "5 rows read: 2 kept, 2 slower than the winner, 1 illegal" in outcome.said


@pytest.mark.parametrize(("slow", "fast"), [("987.5", '"1,234"'), ('"1,234"', '"9,5"'), ('"999,9"', "1.234")])
def test_the_other_cells_settle_what_a_comma_means(slow, fast, tmp_path):
    text = results((SMALL, 128, 128, 128, slow), (LARGE, 128, 128, 128, fast))
    assert tiles(run_import(tmp_path, text, *GFX942))[0] == "128x128x64"


@pytest.mark.parametrize(
    ("cells", "warning"),
    [
        ((128, 128, 128, 9, 0, True, 1), "failed-run]: the kernel wrote only zeros"),
        ((128, 128, 128, 9, 5, False, 1), "failed-run]: the benchmark marks the result as wrong"),
        ((128, 128, 128, -1, 5, True, 1), "failed-run]: the run has no positive"),
        ((128, 128, 128, "inf", 5, True, 1), "failed-run]: the run has no positive"),
        ((128, 128, 128, 9, 5, True, 4), "illegal]: the kernel cannot run m=128, n=128, k=128"),
        ((128, 136, 128, 9, 5, True, 1), "illegal]: the kernel cannot run m=128, n=136, k=128: n=136 is not"),
        ((65536, 65536, 128, 9, 5, True, 1), "illegal]: the kernel cannot run m=65536"),
        ((128, 128, 128, "#DIV/0!", 5, True, 1), "unreadable]: the timing '#DIV/0!'"),
        ((128, "1.000", 128, 9, 5, True, 1), "unreadable]: n '1.000' may be 1 or 1000"),
        ((128, "", 128, 9, 5, True, 1), "unreadable]: the row has no n"),
        ((128, 128, 128, 9, 5, 5, True, 1), "unreadable]: the row has 9 cells, and the header 8"),
        ((128, 128, 128, 9), "unreadable]: the row has 5 cells"),
    ],
)
def test_a_run_that_cannot_win_is_located(cells, warning, tmp_path):
    rows = (SMALL, 128, 128, 128, 1, 5, True, 1), (LARGE, *cells)
    text = results(*rows, columns="tflops,non_zero,verified,split_k")
    outcome = run_import(tmp_path, text, *GFX942)
    assert f"in:3:1: warning[{warning}" in outcome.said
    assert "2 rows read: 1 kept, 1 " in outcome.said
    assert tiles(outcome) == ["64x64x64"] * 2
    assert run_import(tmp_path, text, *GFX942, "--strict").code == 1


def test_duplicates(tmp_path):
    shape = (128, 128, 128)
    rows = [(SMALL, *shape, 5, 1), (SMALL, *shape, 5, 1), (SMALL, *shape, 3, 1)]
    rows += [(LARGE, *shape, 9, 1), (LARGE, *shape, 9, 0)]
    outcome = run_import(tmp_path, results(*rows, columns="tflops,verified"), *GFX942)
    assert tiles(outcome)[0] == "64x64x64"
    assert "in:3:1: warning[repeat]: repeats line 2" in outcome.said
    assert "in:4:1: warning[conflict]: a duplicate of line 2 with another timing" in outcome.said
    assert "in:5:1: warning[conflict]: the same kernel failed on this shape at line 6" in outcome.said
    assert "5 rows read: 1 kept, 2 in conflict, 1 repeated, 1 failed in the benchmark" in outcome.said


def test_columns_that_contradict_the_name(tmp_path):
    text = sample("tile_engine.csv").replace("ColumnMajor", "RowMajor", 1)
    assert "in:2:1: warning[conflict]: layout_b is 'RowMajor'" in run_import(tmp_path, text).said


def test_rows_above_the_header_are_no_titles(tmp_path):
    header, first, *others = sample("dispatcher.csv").split()
    outcome = run_import(tmp_path, "\n".join([first, header, *others]), *GFX942)
    assert "in:1:1: warning[unreadable]: a kernel stands above the header" in outcome.said


def test_an_open_quote_swallows_no_rows(tmp_path):
    outcome = run_import(tmp_path, sample("dispatcher.csv").replace(",True", ',"True', 1), *GFX942)
    assert outcome.code == 1
    assert "in:2:1: error[syntax]: not valid CSV: a quote is not closed" in outcome.said


def test_the_files_target_holds_and_each_key_has_its_own_winners(tmp_path):
    text = sample("tile_engine.csv")
    text += text.partition("\n")[2].replace("gfx942", "gfx950:sramecc+:xnack-")
    outcome = run_import(tmp_path, text, "--targets", "gfx90a")
    assert "the file says gfx950, which holds over --targets" in outcome.said
    first = {
        kernel.target: kernel.name
        for kernel in reversed(outcome.kernels)
        if kernel._when.get("m") == (1024, 1024)
    }
    assert first == {"gfx942": SMALL, "gfx950": gemm_name("256x256x128")}


def test_a_winner_that_cannot_be_padded_still_gets_a_general_row(tmp_path):
    name = "gemm_bf16_rcr_comp_tdm_v2_tdm_intrawave_False_False_False_False_128x128x64_2x2x1_16x16x32"
    outcome = run_import(tmp_path, results((name, 100, 100, 100, 1)), "--targets", "gfx1250")
    assert [kernel.name for kernel in outcome.kernels] == [
        name,
        "gemm_bf16_rcr_compv3_cshuffle_intrawave_True_True_True_False_128x128x64_2x2x1_16x16x32",
    ]
    assert tileconf.check(outcome.path).diagnostics == ()


def test_aiter_is_told_apart(tmp_path):
    outcome = run_import(tmp_path, sample("aiter.csv"))
    assert outcome.code == 0
    assert "in:3:1: warning[other-family]: AITER's CK Tile block-scale" in outcome.said
    assert "in:4:1: warning[other-family]: AITER's Triton" in outcome.said
    assert "3 rows read: 1 kept, 2 of another kernel family" in outcome.said


def test_shapes_without_timings_are_not_ignored_in_silence(tmp_path):
    outcome = run_import(tmp_path, results((SMALL, 128, 128, 128, 1), columns="gflops"), *GFX942)
    assert "in:2:1: warning[no-timings]" in outcome.said


@pytest.mark.parametrize(("size", "tflops"), [("1.000", "2,5"), ("1,000", "2.5"), ("1 000", "2,5")])
def test_a_round_thousand_goes_by_the_files_decimal_mark(size, tflops, tmp_path):
    text = f"kernel;M;N;K;tflops\n{gemm_name()};{size};128;128;{tflops}"
    assert run_import(tmp_path, text, *GFX942, "--strict").table["rows"][0]["when"]["m"] == "1000"
