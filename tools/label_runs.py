"""Turn the JSON of `tileconf verify --run` into lines for tests/data/labels/runs.jsonl.

tileconf verify drawn.yaml --run-only --format json --ck DIR | python tools/label_runs.py BATCH

Each row of the table must be one kernel, with no `defaults`, as the tools here write them.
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


def label(batch: str, op: str, row: dict[str, Any], run: dict[str, Any]) -> str:
    said = {} if run["outcome"] == "right" else {"reason": run["reason"]}
    return json.dumps({"batch": batch, "op": op, "row": row, "outcome": run["outcome"], **said})


def main() -> None:
    if len(sys.argv) != 2 or sys.argv[1].startswith("-"):
        sys.exit(__doc__)
    for kernel in json.load(sys.stdin)["kernels"]:
        run = kernel.get("run")
        if run and run["outcome"] not in (None, "no-model", "time-out"):
            print(label(sys.argv[1], kernel["op"], rows_in(kernel["file"])[kernel["row"]], run))


if __name__ == "__main__":
    main()
