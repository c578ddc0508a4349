"""Turn the JSON of `tileconf verify --run` into labels.

tileconf verify drawn.yaml --run-only --format json --ck DIR | python tools/evidence/label_runs.py BATCH

This gives lines for tests/ops/<op>/labels/runs.jsonl. Each row of the table must be one kernel, with no
`defaults`, as the tools here write them. The batch `shipped` gives the ids that ran right, for
tests/data/labels/shipped_runs.txt.
"""

import json
import sys
from functools import cache
from pathlib import Path
from typing import Any

import yaml


@cache
def rows_in(path: str) -> list[dict[str, Any]]:
    return yaml.safe_load(Path(path).read_text())["rows"]


def outcome_of(kernel: dict[str, Any]) -> dict[str, str]:
    """Empty if the kernel was not put to the test."""
    if kernel["error"]:
        return {"outcome": "no-build", "reason": kernel["error"]["message"]}
    run = kernel.get("run") or {"outcome": None}
    if run["outcome"] in (None, "no-model", "time-out"):
        return {}
    return {"outcome": run["outcome"]} | ({} if run["outcome"] == "right" else {"reason": run["reason"]})


def main() -> None:
    if len(sys.argv) != 2 or sys.argv[1].startswith("-"):
        sys.exit(__doc__)
    batch, kernels = sys.argv[1], json.load(sys.stdin)["kernels"]
    if batch == "shipped":
        print(*sorted({each["id"] for each in kernels if outcome_of(each) == {"outcome": "right"}}), sep="\n")
        return
    for kernel in filter(outcome_of, kernels):
        row = rows_in(kernel["file"])[kernel["row"]]
        print(json.dumps({"batch": batch, "op": kernel["op"], "row": row, **outcome_of(kernel)}))


if __name__ == "__main__":
    main()
