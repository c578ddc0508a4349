"""What kernels did under `verify --run` (tests/ops/<op>/labels/runs.jsonl), replayed through `check`."""

import json
import re
from collections import Counter

import pytest

import tileconf
from tileconf._base.grouping import grouped
from tileconf._ops.registry import OP_NAMES, find_op

from support.helpers import DATA, ROOT, check_rows, load_tool
from support.labels import read_labels

LABELS = [label for op in OP_NAMES for label in read_labels(op, "runs")]


def test_check_accepts_exactly_what_ran_right(tmp_path):
    for (op, ck), labels in grouped(LABELS, lambda label: (label["op"], label.get("ck", "2025.11"))).items():
        report = check_rows(tmp_path, op, [each["row"] for each in labels], ck=ck, usage="candidates")
        for label, kernel in zip(labels, report.kernels, strict=True):
            errors = [
                each for each in report.diagnostics if (each.row, each.severity) == (kernel.row, "error")
            ]
            kinds = {each.kind for each in errors} - {"table"}
            assert kinds == (set() if label["outcome"] == "right" else {"wrong-result"}), label


def test_the_manual_gives_these_figures():
    counts = Counter((label["batch"], label["op"], label["outcome"] == "right") for label in LABELS)
    table = re.findall(
        r"^\| `(\w+)` \| `(\w+)` \| (\d+) \| (\d+) \|", (ROOT / "docs/evidence/run.md").read_text(), re.M
    )
    given = Counter()
    for batch, op, right, failed in table:
        given.update({(batch, op, True): int(right), (batch, op, False): int(failed)})
    assert +given == counts


@pytest.mark.parametrize("op", OP_NAMES)
def test_each_wrong_result_rules_example_failed_and_its_twin_ran_right(op):
    outcomes = {
        json.dumps(each["row"], sort_keys=True): each["outcome"] for each in LABELS if each["op"] == op
    }
    rows = list(load_tool("evidence/wrong_result_rows").rows_of(find_op(op)))
    assert rows
    for role, row in rows:
        assert (outcomes[json.dumps(row, sort_keys=True)] == "right") == role.startswith("obeys"), role


@pytest.mark.parametrize("op", OP_NAMES)
def test_the_rows_for_settling_rules_are_judged_as_they_say(op, tmp_path):
    path = tmp_path / f"{op}.yaml"
    path.write_text(load_tool("evidence/wrong_result_rows").table_text(find_op(op)))
    lines, report = path.read_text().splitlines(), tileconf.check(path)
    found = {(each.line, each.code) for each in report.diagnostics if each.kind == "wrong-result"}
    said = {
        (number, code)
        for number, line in enumerate(lines, 1)
        for code in re.findall(r"breaks ([\w-]+)", line)
    }
    assert found == said != set()


def test_the_shipped_kernels_that_this_ck_builds_ran_right():
    kernels = tileconf.check(ROOT / "configs", ck="2025.11").kernels
    buildable = {each.id for each in kernels if each.legal}
    lines = (DATA / "labels" / "shipped_runs.txt").read_text().splitlines()
    ran = {line.split()[0] for line in lines}
    assert buildable == ran, "run tools/evidence/renew.py --renew --missing --set shipped-runs"
    for page in ("README.md", "docs/evidence/run.md"):
        said = f"All {len(ran)} shipped kernels that CK 2025.11 builds"
        assert said in " ".join((ROOT / page).read_text().split())
