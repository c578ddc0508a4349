"""Rows from public bug reports, and from upstream's tests and assertions, each with the verdict shown there.

They are in tests/data/cases.jsonl and upstream-rows.jsonl. The second is model-labelled from the sources that
it cites, and its `stated` says how sure each verdict is.
"""

import json

import pytest

from support.helpers import DATA, check_rows

CASES = [
    json.loads(line)
    for name in ("cases.jsonl", "upstream-rows.jsonl")
    for line in (DATA / name).read_text().splitlines()
]


@pytest.mark.parametrize("case", [case for case in CASES if "row" in case], ids=lambda case: case["source"])
def test_verdict(case, tmp_path):
    report = check_rows(
        tmp_path, case["op"], [case["row"]], targets=case["target"], ck="2026.11", usage="candidates"
    )
    assert report.ok == (case["expect"] == "accept"), report.diagnostics
    assert ("input" in {each.kind for each in report.diagnostics}) == (case["target"] == "gfx12500")
