"""Write each wrong-result rule's failing example, and its repair, as tables for CK 2025.11.

python tools/evidence/wrong_result_rows.py rows
tileconf verify rows --refused --run-only --ck DIR

Every kernel should `agree`. Left out are warnings, rows that this CK lacks, and those that only C++ can say.
"""

import argparse
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tileconf._base.diagnostics import Kind
from tileconf._ck.revisions import CkRevision
from tileconf._compiler.check.examples import failing_example, repaired_example
from tileconf._ops.op import Op
from tileconf._ops.registry import OP_NAMES, find_op

REVISION = CkRevision.v2025_11


def rows_of(op: Op[Any]) -> Iterator[tuple[str, dict[str, object]]]:
    """Each row, with what it is."""
    for rule in op.rules.rules.values():
        if rule.kind != Kind.WRONG_RESULT or rule.warning:
            continue
        examples = {"breaks": failing_example(op, rule), "obeys": repaired_example(op, rule)}
        for role, example in examples.items():
            if not example.is_yaml or example.ck not in (None, REVISION):
                break
            if not op.revision_has(example.config._replace(ck=REVISION)) and example.ck != REVISION:
                break
            yield f"{role} {rule.code}", example.row


def table_text(op: Op[Any]) -> str:
    roles: dict[str, list[str]] = {}
    for role, row in rows_of(op):
        roles.setdefault(json.dumps(row, sort_keys=True), []).append(role)
    lines = [f"  - {row} # {', '.join(said)}\n" for row, said in roles.items()]
    header = f'tileconf: 1\nop: {op.name}\nusage: candidates\nck: "{REVISION}"\nrows:\n'
    return header + "".join(lines) if lines else ""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    folder.mkdir(parents=True, exist_ok=True)
    for name in OP_NAMES:
        if text := table_text(find_op(name)):
            (folder / f"{name}.yaml").write_text(text)


if __name__ == "__main__":
    main()
