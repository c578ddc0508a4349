"""Holds each rule's `compiled` and `run` evidence to the stored labels, in both directions."""

from collections import defaultdict

import pytest

from tileconf._base.diagnostics import Kind
from tileconf._ck.revisions import CkRevision
from tileconf._ops.registry import OP_NAMES, find_op
from tileconf._rules.rule import Method

from support.helpers import check_rows, load_tool
from support.labels import read_labels, row_of

OPS = [find_op(name) for name in OP_NAMES]
LABELLED_ON = "2025.11"  # unless a label has a `ck`


def methods_that_confirm(label, rule, kernel, lds_bytes):
    """The ways in which a label shows the fault that the rule foretells for its row."""
    if rule.kind == Kind.PERFORMANCE:
        by_compiler = rule.code == "register-spill" and label.get("vgpr_spills", 0) > 0
    elif rule.kind == Kind.WRONG_RESULT:
        by_compiler = (
            label.get("verdict") == "no_matrix_instruction"
            or label.get("most_threads", kernel.block_size) < kernel.block_size
            or label.get("lds_bytes", lds_bytes) < lds_bytes
        )
    else:
        by_compiler = label.get("verdict", "ok") != "ok" and not rule.warning
    if by_compiler:
        yield Method.COMPILED
    wrong = label.get("wrong", 0)
    is_wrong = any(wrong.values()) if isinstance(wrong, dict) else wrong > 0
    if rule.kind == Kind.WRONG_RESULT and (is_wrong or label.get("outcome", "right") != "right"):
        yield Method.RUN


def confirmations(op, folder):
    """A label confirms a rule only if no other rule could be the cause of what it shows."""
    by_revision = defaultdict(list)
    for label in read_labels(op.name, "*"):
        by_revision[label.get("ck", LABELLED_ON)].append((label, row_of(op.name, label)))
    for ck, labels in by_revision.items():
        report = check_rows(folder, op.name, [row for _, row in labels], ck=ck, usage="candidates")
        for (label, row), kernel in zip(labels, report.kernels, strict=True):
            (config,) = kernel._revisions
            only_in_cpp = {key: label[key] for key in config._fields if key in label.keys() - row.keys()}
            config = config._replace(**only_in_cpp | {"target": config.target, "ck": config.ck})
            # What this CK lacks was compiled as its stand-in.
            broken = [
                rule for rule, _ in op.rules.faults(config, ["ck-revision"]) if rule.code != "ck-revision"
            ]
            for rule in broken:
                if all(other is rule or other.warning for other in broken):
                    for method in methods_that_confirm(label, rule, kernel, op.lds_bytes(config)):
                        yield rule.code, method, ck


@pytest.mark.parametrize("op", OPS, ids=OP_NAMES)
def test_a_rule_says_compiled_or_run_exactly_if_a_label_shows_its_fault(op, tmp_path):
    claimed = {
        (rule.code, each.method, each.ck)
        for rule in op.rules.rules.values()
        for each in rule.evidence
        if each.method in (Method.COMPILED, Method.RUN)
    }
    assert claimed == set(confirmations(op, tmp_path))


@pytest.mark.parametrize("op", OPS, ids=OP_NAMES)
def test_evidence_names_a_declared_revision_and_cites_something(op):
    for rule in op.rules.rules.values():
        assert any(each.cites for each in rule.evidence), rule.code
        for each in rule.evidence:
            assert each.ck in ([""] if each.method == Method.REPORTED else list(CkRevision)), rule.code


def test_the_lists_of_unconfirmed_rules_are_current():
    for path, text in load_tool("docs/rule_docs").evidence_pages().items():
        assert "[`tdm-pc-hang`]" in text
        assert path.read_text() == text, "run python tools/docs/rule_docs.py"
