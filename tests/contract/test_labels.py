"""Rows with the real compiler's verdict (tests/data/labels), replayed through `check` with no compiler."""

import json
import re

import pytest

from support.helpers import DATA, ROOT, check_rows

OPS = ("gemm", "fmha_bwd")
NOT_OF_THE_ROW = {
    "target",
    "verdict",
    "where",
    "message",
    "lds_bytes",
    "vgprs",
    "vgpr_spills",
    "instructions",
}
NOT_OF_THE_ROW |= {"batch", "wrong", "lds_overrun"}


def read(name):
    return [json.loads(line) for line in (DATA / "labels" / f"{name}.jsonl").read_text().splitlines()]


def compiled(op):
    return read(op) + read(f"{op}_edges") + (read("gemm_features") if op == "gemm" else [])


def judge(op, labels, folder):
    """Each label with its kernel, and the rules that it breaks."""
    rows = [
        {
            "targets": label["target"],
            **{key: value for key, value in label.items() if key not in NOT_OF_THE_ROW},
        }
        for label in labels
    ]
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
    if (kernel.op, label["verdict"]) == ("gemm", "ok") and "warp-tile-target" in [
        each.code for each in errors
    ]:
        return "has a matrix instruction"
    if label.get("lds_bytes", kernel.lds_bytes) != kernel.lds_bytes:
        return f"predicted {kernel.lds_bytes} bytes of LDS"
    if label.get("vgpr_spills") == 0 and any(each.code == "register-spill" for each in broken):
        return "does not spill"
    return None


@pytest.mark.parametrize("op", OPS)
def test_check_agrees_with_the_compiler(op, tmp_path):
    judged = judge(op, compiled(op), tmp_path)
    assert [(fault, each[0]) for each in judged if (fault := disagreement(*each))] == []
    warned = [label for label, _, broken in judged if "register-spill" in [each.code for each in broken]]
    assert any(label.get("vgpr_spills") for label in warned)


def test_an_fmha_kernel_that_builds_is_refused_exactly_if_it_computed_wrongly(tmp_path):
    """`wrong` counts the elements that differed from a reference when the kernel ran on the CPU."""
    runs = judge("fmha_bwd", read("fmha_bwd_runs"), tmp_path)
    for run, kernel, _ in runs:
        assert kernel.legal == (not any(run["wrong"].values()) and not run["lds_overrun"]), run
    built = judge("fmha_bwd", [label for label in compiled("fmha_bwd") if label["verdict"] == "ok"], tmp_path)
    refusing = {each.code for *_, broken in built for each in broken if each.kind == "wrong-result"}
    assert refusing <= {each.code for *_, broken in runs for each in broken}


@pytest.mark.parametrize("op", OPS)
def test_the_manual_gives_these_figures(op, tmp_path):
    judged = judge(op, compiled(op), tmp_path)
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
