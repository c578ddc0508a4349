"""Public bug reports as rows (tests/data/cases.jsonl): each gets the verdict that its report showed."""

import json

import pytest

from support.helpers import DATA, check_rows

CASES = [json.loads(line) for line in (DATA / "cases.jsonl").read_text().splitlines()]


@pytest.mark.parametrize("case", [case for case in CASES if "row" in case], ids=lambda case: case["source"])
def test_verdict(case, tmp_path):
    report = check_rows(
        tmp_path, case["op"], [case["row"]], targets=case["target"], ck="2026.11", usage="candidates"
    )
    assert report.ok == (case["expect"] == "accept"), report.diagnostics
    assert ("input" in {each.kind for each in report.diagnostics}) == (case["target"] == "gfx12500")
