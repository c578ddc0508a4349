"""What holds for every rule of every op."""

import re
from itertools import product

import pytest
from hypothesis import given, settings

from tileconf._compiler.check import judge
from tileconf._compiler.check.examples import failing_example, repaired_example
from tileconf._ops.registry import OP_NAMES, find_op
from tileconf._views.explain.pages import example_table
from tileconf._views.explain.table_codes import TABLE_CODES

from support import strategies
from support.helpers import check_text, codes

OPS = [find_op(name) for name in OP_NAMES]
RULES = [
    pytest.param(op, rule, id=f"{op.name}-{rule.code}") for op in OPS for rule in op.rules.rules.values()
]


def broken_codes(op, example):
    found = judge.findings(op, judge.revisions_of(op, example.config, example.ck), frozenset())
    return {finding.rule.code for finding in found}


@pytest.mark.parametrize(("op", "rule"), RULES)
def test_example_breaks_its_rule_alone_and_the_repair_mends_it(op, rule, tmp_path):
    failing, repaired = failing_example(op, rule), repaired_example(op, rule)
    assert broken_codes(op, failing) == {rule.code}
    assert broken_codes(op, repaired) == set()
    if failing.is_yaml:
        assert codes(check_text(tmp_path, example_table(op, failing))) == [rule.code]


@pytest.mark.parametrize(("op", "rule"), RULES)
def test_rule_is_documented_and_follows_those_it_depends_on(op, rule):
    assert re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", rule.code)
    assert rule.code not in TABLE_CODES
    assert "\n\n" in rule.reason, "a summary line, then the cause"
    assert rule.evidence
    order = list(op.rules.rules)
    assert set(rule.after) <= set(order[: order.index(rule.code)])


@pytest.mark.parametrize("op", OPS, ids=OP_NAMES)
@given(draw=strategies.GENERATORS)
def test_any_rule_can_run_on_any_config_in_range_and_blames_real_fields(op, draw):
    for config in strategies.draw_configs(op, draw):
        faults = [op.rules.precondition.test(config)]
        if faults == [None]:
            faults = [rule.test(config) for rule in op.rules.rules.values()]
            assert op.lds_bytes(config) >= 0
        for fault in filter(None, faults):
            assert set(fault.fields.split()) <= {*op.fields.model_fields, "ck"}
            assert fault.message


@pytest.mark.parametrize("op", OPS, ids=OP_NAMES)
@settings(max_examples=30)
@given(draw=strategies.GENERATORS)
def test_targets_with_equal_hardware_get_equal_verdicts(op, draw):
    pairs = [pair for pair in judge.STAND_INS.items() if pair[0] != pair[1]]
    for config, pair in product(strategies.draw_configs(op, draw), pairs):
        one, other = (op.rules.faults(config._replace(target=target)) for target in pair)
        assert [rule.code for rule, _ in one] == [rule.code for rule, _ in other]
