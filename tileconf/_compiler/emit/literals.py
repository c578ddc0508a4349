"""Writes configs and `when` conditions as C++ designated initializers."""

from collections.abc import Collection
from functools import lru_cache
from typing import Any

from tileconf._base.boxes import UNBOUNDED, Bounds
from tileconf._ck.revisions import CkRevision
from tileconf._ops.fields import When
from tileconf._ops.op import Op
from tileconf._rules import cpp


@lru_cache(maxsize=4096, typed=True)
def _designator(name: str, value: Any, scope: str) -> str:
    return f".{name} = {cpp.literal(value, scope)}"


def config_fields(
    op: Op[Any], config: Any, *, ck: CkRevision | None = None, waived: Collection[str] = (), scope: str = ""
) -> list[str]:
    """Of a kernel, which rows that differ only in how they launch it share."""
    return row_fields(op, op.compiled(config), ck=ck, waived=waived, scope=scope)


def row_fields(
    op: Op[Any], config: Any, *, ck: CkRevision | None = None, waived: Collection[str] = (), scope: str = ""
) -> list[str]:
    """Leaves out the fields that have their default, so that a new field changes no existing file."""
    defaults = config._field_defaults
    fields = []
    for name, value in zip(config._fields, config, strict=True):
        if name != "ck":
            if name not in defaults or value != defaults[name]:
                fields.append(_designator(name, value, scope))
            continue
        if ck is not None:
            fields.append(f".ck = {cpp.literal(ck, scope)}")
        # `allow` follows `ck` in every config.
        if waived and (codes := ", ".join(cpp.string(code) for code in op.rules.rules if code in waived)):
            fields.append(f".allow = ::tileconf::detail::waivers_of<{scope}{op.cpp.config}>({{{codes}}})")
    return fields


def when_fields(op: Op[Any], when: When) -> list[str]:
    return [
        f".{name} = {{{bounds.min}, {'INT64_MAX' if bounds.max == UNBOUNDED else bounds.max}}}"
        for name in op.conditions
        if (bounds := when.get(name, Bounds())) != Bounds()
    ]
