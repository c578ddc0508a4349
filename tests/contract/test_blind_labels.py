"""Replays the blind batches of every op through today's `check`, with no compiler."""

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
    entries = importlib.import_module("stored_results").read_entries(ROOT, ["blind"])
    assert [(fault, each.label) for each in entries if (fault := disagreement(each.kernel, each.label))] == []
