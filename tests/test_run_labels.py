"""What kernels did under `verify --run` (tests/data/labels/runs.jsonl), replayed through `check`."""

import json
import re
from collections import Counter

from helpers import DATA, ROOT, check_rows, load_tool

import tileconf

LABELS = [json.loads(line) for line in (DATA / "labels" / "runs.jsonl").read_text().splitlines()]


def test_check_accepts_exactly_what_ran_right(tmp_path):
    for op in {label["op"] for label in LABELS}:
        labels = [label for label in LABELS if label["op"] == op]
        report = check_rows(tmp_path, op, [each["row"] for each in labels], ck="2025.11", usage="candidates")
        for label, kernel in zip(labels, report.kernels, strict=True):
            errors = [
                each for each in report.diagnostics if (each.row, each.severity) == (kernel.row, "error")
            ]
            kinds = {each.kind for each in errors} - {"table"}
            assert kinds == (set() if label["outcome"] == "right" else {"wrong-result"}), label


def test_the_manual_gives_these_figures():
    counts = Counter((label["batch"], label["op"], label["outcome"] == "right") for label in LABELS)
    table = re.findall(
        r"^\| `(\w+)` \| `(\w+)` \| (\d+) \| (\d+) \|", (ROOT / "docs" / "run.md").read_text(), re.M
    )
    given = Counter()
    for batch, op, right, failed in table:
        given.update({(batch, op, True): int(right), (batch, op, False): int(failed)})
    assert +given == counts


def test_the_rows_for_settling_rules_are_judged_as_they_say(tmp_path):
    tool = load_tool("wrong_result_rows")
    for op in ("gemm", "fmha_bwd", "grouped_gemm"):
        path = tmp_path / f"{op}.yaml"
        path.write_text(tool.table_text(tool.find_op(op)))
        lines, report = path.read_text().splitlines(), tileconf.check(path)
        found = {(each.line, each.code) for each in report.diagnostics if each.kind == "wrong-result"}
        said = {
            (number, code)
            for number, line in enumerate(lines, 1)
            for code in re.findall(r"breaks ([\w-]+)", line)
        }
        assert found == said != set()
