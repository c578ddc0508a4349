"""Writes a comparison as JSON."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from tileconf._base.vocabulary import Mnk
from tileconf._compiler.check.kernel import Kernel
from tileconf._views.diff.kernels import KernelChange
from tileconf._views.diff.moves import Axes, Move, Problems, is_switch
from tileconf._views.diff.tables import TableChange

_KERNEL_KEYS = ("file", "row", "name", "id", "legal", "lds_bytes", "block_size")


def as_json(tables: Sequence[TableChange]) -> str:
    return json.dumps(
        {
            "tables": [
                {"table": t.name, "op": t.op, "change": t.kind, "fields": _fields(t.settings)} for t in tables
            ],
            "kernels": [{"table": t.name, **_change(each)} for t in tables for each in t.kernels],
            "moves": [{"table": t.name, **_move(each)} for t in tables for each in t.moves],
        }
    )


def _kernel(kernel: Kernel | None) -> dict[str, Any] | None:
    if kernel is None:
        return None
    return {"line": kernel._row.span.line, **{key: getattr(kernel, key) for key in _KERNEL_KEYS}}


def _fields(fields: Mapping[str, tuple[Any, Any]]) -> dict[str, Any]:
    return {name: {"old": _value(old), "new": _value(new)} for name, (old, new) in fields.items()}


def _value(value: Any) -> object:
    is_record = hasattr(value, "_asdict") and not isinstance(value, Mnk)
    return value._asdict() if is_record else value


def _change(change: KernelChange) -> dict[str, Any]:
    kernel = change.kernel
    return {
        "change": change.kind,
        "target": kernel.target,
        "dtype": kernel.dtype,
        "key": kernel._op.describe_key(kernel._config),
        "old": _kernel(change.old),
        "new": _kernel(change.new),
        "fields": _fields(change.fields),
    }


def _move(move: Move) -> dict[str, Any]:
    return {
        "target": move.target,
        "dtype": move.dtype,
        "key": move.key,
        "old": _kernel(move.old),
        "new": _kernel(move.new),
        "regions": [_region(region, move.axes) for region in move.regions],
    }


def _region(region: Problems, axes: Axes) -> dict[str, Any]:
    return {
        "example": {
            name: bool(value) if is_switch(axes.get(name)) else value
            for name, value in region.example.items()
        },
        "case": region.case,
        "by_variants": region.by_variants,
        "where": _bounds(region.bounds),
        "except": [_bounds(each) for each in region.exceptions],
    }


def _bounds(bounds: Axes) -> dict[str, Any]:
    return {
        name: {"min": low, "max": high, "multiple_of": step} for name, (low, high, step) in bounds.items()
    }
