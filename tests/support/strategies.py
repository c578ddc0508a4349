"""Configs near the rules' edges: a known row with a few fields changed."""

from enum import Enum
from functools import cache, reduce

from hypothesis import strategies as st

import tileconf
from tileconf._base.vocabulary import ELEMENT_BITS, ELEMENT_BYTES
from tileconf._compiler.check.examples import failing_example, repaired_example
from tileconf._rules.cpp import is_record

from support.helpers import ROOT

NUMBERS = [
    -2,
    -1,
    0,
    1,
    2,
    3,
    4,
    5,
    6,
    8,
    12,
    16,
    24,
    32,
    48,
    64,
    96,
    128,
    160,
    192,
    256,
    512,
    4096,
    65536,
    65537,
]


def leaves(record, prefix=()):
    """The path and value of every number, boolean and enum in a config."""
    for name, value in record._asdict().items():
        if is_record(value):
            yield from leaves(value, (*prefix, name))
        else:
            yield (*prefix, name), value


def replaced(record, change):
    (name, *rest), value = change
    return record._replace(**{name: replaced(getattr(record, name), (rest, value)) if rest else value})


def values_like(value):
    return (
        list(type(value))
        if isinstance(value, Enum)
        else [False, True]
        if isinstance(value, bool)
        else NUMBERS
    )


@cache
def known_configs(op):
    shipped = {kernel._config for kernel in tileconf.check(ROOT / "configs").kernels if kernel._op is op}
    rules = op.rules.rules.values()
    examples = [make(op, rule) for rule in rules for make in (failing_example, repaired_example)]
    configs = [example.config._replace(ck=example.ck or example.config.ck) for example in examples]
    return configs + sorted(shipped)[::4]


@cache
def possible_changes(op):
    unreadable = () if op.has_block_scales else ELEMENT_BITS.keys() - ELEMENT_BYTES.keys()
    changes = [(path, other) for path, value in leaves(known_configs(op)[0]) for other in values_like(value)]
    return [(path, other) for path, other in changes if other not in unreadable]


def draw_configs(op, draw, count=25):
    picks = [draw.sample(possible_changes(op), draw.choice([0, 1, 1, 2, 3])) for _ in range(count)]
    return [reduce(replaced, picked, draw.choice(known_configs(op))) for picked in picks]


# One generator gives a whole batch: hypothesis's own choices repeat too often to reach thousands of configs.
GENERATORS = st.randoms(use_true_random=True)
