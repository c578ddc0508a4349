"""CK's own example program, on the CPU. tools/evidence/ck_example.py runs the cases that take minutes."""

import re
from collections import Counter

import pytest

import tileconf

from support.ck_example import Case, cases, stored_results
from support.helpers import ROOT

RESULTS = stored_results("fmha_bwd")
COUNTED = r"^\| (2025\.\d\d) \| (gfx\w+) \| [^|]* \| (\d+) \|$"


@pytest.mark.hip
def test_the_example_finds_its_gradients_right(toolchain, run_cache, tmp_path):
    case, program = Case("fmha_bwd", "2025.11", "smallest"), tmp_path / "example"
    case.build(toolchain.hipcxx, toolchain.ck_include.parent, program, "--cache", run_cache, "-j", 1)
    (result,) = case.run(program)
    assert result["valid"] and "_group_b16x32x" in result["kernel"]


def test_every_stored_line_is_valid_and_none_is_missing():
    stored = [(each["ck"], each["case"], each["arguments"]) for each in RESULTS if each["valid"]]
    assert stored == [(case.ck, case.name, line) for case in cases("fmha_bwd") for line in case.lines()]


@pytest.mark.parametrize("case", cases("fmha_bwd"), ids=lambda case: f"{case.ck}-{case.name}")
def test_the_lines_start_each_kernel_of_their_table(case):
    started = {each["kernel"] for each in RESULTS if (each["ck"], each["case"]) == (case.ck, case.name)}
    assert started == {kernel.name for kernel in tileconf.check(case.table, ck=case.ck).kernels}


def test_the_guide_counts_the_lines():
    page = (ROOT / "docs/guides/replacing-generate-py.md").read_text()
    counts = Counter((each["ck"], each["case"]) for each in RESULTS if each["case"] != "smallest")
    assert {(ck, case): int(lines) for ck, case, lines in re.findall(COUNTED, page, re.M)} == counts
