"""Replays each op's blind batches and other generated kernels through today's `check`, with no compiler."""

import importlib

from tileconf._base.diagnostics import Kind
from tileconf._verify.comparison import kinds_of_refusal

from support.helpers import ROOT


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
