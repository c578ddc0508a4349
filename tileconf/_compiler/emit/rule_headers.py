"""The headers that are the same for every table: hand-written ones, and those translated from Python."""

import inspect
from collections.abc import Iterator
from itertools import chain
from typing import Any

from tileconf._base import vocabulary as vocabulary
from tileconf._base.package import shipped
from tileconf._ck import hardware as hardware
from tileconf._ck import revisions
from tileconf._compiler.emit.fact_headers import fact_headers
from tileconf._compiler.emit.plain_types import OF_EVERY_OP, plain_type_headers
from tileconf._compiler.emit.render import render
from tileconf._ops.op import Op
from tileconf._ops.registry import OP_NAMES, find_op
from tileconf._rules import cpp
from tileconf._rules.rule import Rule
from tileconf._rules.translate import Translator


def error_prefix(rule: Rule) -> str:
    return f"tileconf rule {rule.code}:"


def shared_headers() -> Iterator[tuple[str, str]]:
    root = shipped("cpp_include")
    for path in sorted(root.rglob("*.hpp")):
        yield f"include/{path.relative_to(root).as_posix()}", path.read_text(encoding="utf-8")
    yield from fact_headers()
    yield from plain_type_headers()
    common = _translate_common()
    yield (
        "include/tileconf/hardware.hpp",
        render("hardware.hpp", definitions=common.definitions, targets=hardware.GpuTarget),
    )
    for name in OP_NAMES:
        yield f"include/tileconf/rules/{name}.hpp", _rules_header(find_op(name), common)


def _translate_common() -> Translator:
    """All of it, used or not, so that the ops' headers can share one definition."""
    translator = Translator([*OF_EVERY_OP, vocabulary.DataType, revisions.CkRevision, revisions.facts])
    translator.table("ELEMENT_BYTES", vocabulary.ELEMENT_BYTES)
    translator.table("ELEMENT_BITS", vocabulary.ELEMENT_BITS)
    for module in (vocabulary, hardware):
        for value in vars(module).values():
            if inspect.isfunction(value) and value.__module__ == module.__name__:
                translator.function(value)
    translator.function(revisions.knows_target)
    return translator


def _rules_header(op: Op[Any], common: Translator) -> str:
    translator = Translator(chain(op.cpp.types, *op.cpp.plain_types.values()), common)
    for helper in op.cpp.helpers:
        translator.function(helper)
    entry_points = {
        name: translator.function(getattr(op, name)) for name in ("revision_has", "lds_bytes", "obstacle")
    }
    numbers = {code: number for number, code in enumerate(op.rules.rules)}
    rules = [
        {
            "number": numbers[rule.code],
            "code": rule.code,
            "function": translator.function(rule.test),
            "after": [numbers[code] for code in rule.after],
            "severity": "warning" if rule.warning else "error",
            "message": cpp.string(f"{error_prefix(rule)} {rule.summary}"),
        }
        for rule in op.rules.rules.values()
    ]
    scope = f"{op.name}_rules"
    return render(
        "rules.hpp", op=op, scope=scope, definitions=translator.definitions, rules=rules, **entry_points
    )
