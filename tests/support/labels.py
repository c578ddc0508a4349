"""Reads the compiler's stored verdicts, in tests/ops/<op>/labels/, and replays them through `check`."""

import json
import re

from support.helpers import OPS_FOLDER, ROOT, check_rows, load_tool

row_of = load_tool("evidence/stored_results").row_of


def read_labels(op, pattern):
    paths = sorted((OPS_FOLDER / op / "labels").glob(f"{pattern}.jsonl"))
    return [json.loads(line) for path in paths for line in path.read_text().splitlines()]


def judge(op, labels, folder):
    """Each label with its kernel, and the rules that it breaks."""
    rows = [row_of(op, label) for label in labels]
    report = check_rows(folder, op, rows, ck="2025.11", usage="candidates")
    broken = [each for each in report.diagnostics if each.kind != "table"]
    return [
        (label, kernel, [each for each in broken if each.row == kernel.row])
        for label, kernel in zip(labels, report.kernels, strict=True)
    ]


def disagreement(label, kernel, broken):
    errors = [each for each in broken if each.severity == "error"]
    # Without an elementwise bias CK builds the kernel, and ignores the setting.
    kinds = {each.kind for each in errors if each.code != "dbias-needs-bias"}
    if label["verdict"] != "ok" and kernel.legal:
        return "false accept"
    if label["verdict"] != "error" and kinds - {"wrong-result"}:
        return "false reject"
    if label.get("lds_bytes", kernel.lds_bytes) != kernel.lds_bytes:
        return f"predicted {kernel.lds_bytes} bytes of LDS"
    if label.get("vgpr_spills") == 0 and any(each.code == "register-spill" for each in broken):
        return "does not spill"
    return None


def assert_agreement(judged):
    assert [(fault, each[0]) for each in judged if (fault := disagreement(*each))] == []
    warned = [label for label, _, broken in judged if "register-spill" in [each.code for each in broken]]
    assert any(label.get("vgpr_spills") for label in warned)


def assert_figures_in_manual(op, judged):
    verdicts = [label["verdict"] for label, *_ in judged]
    counts = [len(judged), *map(verdicts.count, ("error", "no_matrix_instruction"))]
    counts += [
        sum(label["verdict"] == "ok" and kernel.legal == legal for label, kernel, _ in judged)
        for legal in (False, True)
    ]
    line = re.search(
        rf"^\| `{op}` \|(.*)\|$", (ROOT / "docs/evidence/agreement.md").read_text(), re.MULTILINE
    )
    assert line and [int(cell) for cell in line[1].split("|")] == counts, counts
