"""A refused row gets the nearest legal one."""

import random

import pytest

from tileconf._compiler.check.examples import failing_example
from tileconf._ops.registry import OP_NAMES, find_op
from tileconf._views.explain.pages import example_table

from support.helpers import check_rows, check_text, codes, fixes
from support.samples import samples_of


@pytest.mark.parametrize("op", OP_NAMES)
def test_random_rows_are_fixed_and_no_change_is_needless(op, tmp_path):
    draw, samples = random.Random(0), samples_of(op)
    rows = [{name: draw.choice(values) for name, values in samples.fix_choices.items()} for _ in range(200)]
    found = fixes(check_rows(tmp_path, op, rows, usage="candidates"))
    assert len(found) > 150
    assert all(found.values())
    assert not any(fix.keys() & {"targets", *samples.key_fields} for fix in found.values())

    fixed = check_rows(tmp_path, op, [{**rows[row], **fix} for row, fix in found.items()], usage="candidates")
    assert all(kernel.legal for kernel in fixed.kernels)
    assert "input" not in {each.kind for each in fixed.diagnostics}

    lacking_one = [
        {**rows[row], **{k: v for k, v in fix.items() if k != name}}
        for row, fix in found.items()
        for name in fix
    ]
    still_at_fault = {
        each.row for each in check_rows(tmp_path, op, lacking_one, usage="candidates").diagnostics
    }
    assert len(still_at_fault) >= 0.99 * len(lacking_one)


@pytest.mark.parametrize("op", OP_NAMES)
def test_a_lone_refused_row_with_a_bad_key_gets_both_errors_and_no_fix(op, tmp_path):
    op = find_op(op)
    table = example_table(op, failing_example(op, op.rules.rules["lds-capacity"]))
    report = check_text(tmp_path, table.replace("  - {", "  - {colour: red, "))
    assert sorted(codes(report)) == ["lds-capacity", "unknown-key"]
    assert not any(each.fix for each in report.diagnostics)


@pytest.mark.parametrize(
    ("op", "row", "fix"), [(op, *case) for op in OP_NAMES for case in samples_of(op).obvious_fixes]
)
def test_the_obvious_fix(op, row, fix, tmp_path):
    assert fixes(check_rows(tmp_path, op, [row])) == {0: fix}
