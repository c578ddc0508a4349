"""Replays each op's blind batches and other generated kernels through today's `check`, with no compiler."""

import importlib
import re

import pytest

from tileconf._base.diagnostics import Kind
from tileconf._ops.registry import OP_NAMES
from tileconf._verify.comparison import kinds_of_refusal

from support.helpers import ROOT
from support.labels import read_labels


def disagreement(kernel, label):
    if label["verdict"] != "ok":
        return "false accept" if kernel.legal else None
    if Kind.COMPILE in kinds_of_refusal(kernel):
        return "false reject"
    return "wrong LDS size" if kernel.legal and kernel.lds_bytes != label["lds_bytes"] else None


def test_every_disagreement_has_been_mended(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "tools/evidence")
    entries = importlib.import_module("stored_results").read_entries(ROOT, ["blind", "compiles"])
    generated = [each for each in entries if "row" in each.label]  # Each op's test_labels.py has the others.
    assert [(fault, e.label) for e in generated if (fault := disagreement(e.kernel, e.label))] == []


@pytest.mark.parametrize("ck", ["2025.11", "2025.07"])
def test_the_readme_gives_the_batches_score(ck):
    labels = [
        each for op in OP_NAMES for each in read_labels(op, "blind*") if each.get("ck", "2025.11") == ck
    ]
    agreed = sum("disagreed" not in each for each in labels)
    assert re.search(rf" {agreed} of {len(labels)} (rows )?for CK {ck}", (ROOT / "README.md").read_text())
