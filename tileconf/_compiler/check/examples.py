"""Builds a rule's failing example and its repair, as table rows and as configs."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from tileconf._base.vocabulary import Mnk
from tileconf._ck.revisions import CkRevision
from tileconf._ops.fields import CK
from tileconf._ops.op import Op
from tileconf._rules.rule import Rule


class Example(NamedTuple):
    row: dict[str, object]  # as in YAML, with `targets`
    ck: CkRevision | None
    config: Any
    is_yaml: bool  # else only a config written in C++ can be like this


def failing_example(op: Op[Any], rule: Rule) -> Example:
    return _example(op, {**op.example_row, **rule.example})


def repair_of(op: Op[Any], rule: Rule) -> Mapping[str, object]:
    return rule.repair or {key: op.example_row.get(key) for key in rule.example}


def repaired_example(op: Op[Any], rule: Rule) -> Example:
    return _example(op, {**op.example_row, **rule.example, **repair_of(op, rule)})


def _example(op: Op[Any], changed: Mapping[str, object]) -> Example:
    row = {key: value for key, value in changed.items() if value is not None}
    ck = CK.read(row.pop("ck")) if "ck" in row else None
    values: dict[str, Any] = {}
    direct: dict[str, object] = {}
    for key, value in row.items():
        try:
            values |= op.fields.read({key: value}).written()
        except ValueError:
            direct[key] = Mnk(*map(int, value.split("x"))) if isinstance(value, str) else value
            if key in op.example_row:
                values |= op.fields.read({key: op.example_row[key]}).written()
    values = op.expand_shorthands(values)
    config = next(op.configs(values, values["targets"][0]))._replace(**direct)
    return Example(row, ck, config, not direct)
