"""Picks out the configs of a long table that break no rule, by evaluating the rules on all at once."""

import operator
from collections.abc import Iterator, Sequence
from itertools import compress
from math import prod
from typing import Any

from tileconf._ck.revisions import CkRevision
from tileconf._compiler.sweep.space import MOST_BITS, MOST_JOINED, depth_of
from tileconf._compiler.sweep.verdicts import Points, Verdicts, revision_count
from tileconf._ops.op import Op
from tileconf._rules.diagram import Budget, Diagrams, Fork, OverBudgetError, by_field

_WORK_PER_CONFIG = 2000  # about what it takes to judge one alone

Column = tuple[Any, ...]  # a field's value in each config


def clean_configs(op: Op[Any], configs: Sequence[Any], ck: CkRevision | None) -> set[Any] | None:
    """Those that break no rule, not even a warning; or None, if their values are too many to gain by this."""
    if not configs:
        return set()
    # Fields that are equal throughout, as derived ones often are, share an axis.
    axes = {column: list(dict.fromkeys(column)) for column in _columns(tuple(configs), most_joined=0)}
    columns = [column for column, values in axes.items() if len(values) > 1]
    columns.sort(key=lambda column: depth_of(axes[column]))
    levels = {column: level for level, column in enumerate(columns, 1)}
    sizes = [revision_count(ck), *(len(axes[column]) for column in columns)]
    first_bit = next(level for level in range(1, len(sizes) + 1) if prod(sizes[level:]) <= MOST_BITS // 8)
    diagrams = Diagrams(sizes, Budget(_WORK_PER_CONFIG * len(configs)))

    def field(column: Column) -> Any:
        if column in levels:
            return by_field(lambda values: diagrams.fork(levels[column], tuple(values)), axes[column])
        if column in axes:
            return column[0]
        return tuple.__new__(type(column[0]), map(field, zip(*column, strict=True)))

    faulty: Points = 0
    try:
        verdicts = Verdicts(op, ck, diagrams, first_bit, field(tuple(configs)))
        for rule in op.rules.rules.values():
            if breaking := verdicts.breaking(rule):
                faulty = diagrams.apply(operator.or_, faulty, breaking)
    except OverBudgetError:
        return None
    reached, bits = [faulty] * len(configs), [0] * len(configs)
    for column, level in levels.items():
        indexes = map({value: index for index, value in enumerate(axes[column])}.__getitem__, column)
        if level < first_bit:
            reached = [
                each.children[index] if type(each) is Fork and each.level == level else each
                for each, index in zip(reached, indexes, strict=True)
            ]
        else:
            bits = [bit * sizes[level] + index for bit, index in zip(bits, indexes, strict=True)]
    return set(compress(configs, [not mask >> bit & 1 for mask, bit in zip(reached, bits, strict=True)]))


def _columns(column: Column, most_joined: int = MOST_JOINED) -> Iterator[Column]:
    if isinstance(column[0], tuple) and (not most_joined or len(set(column)) > most_joined):
        for part in zip(*column, strict=True):
            yield from _columns(part)
    else:
        yield column
