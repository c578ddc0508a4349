"""Checks that a row's columns agree with its kernel's name, and adds the fields that the name lacks."""

import re
from collections.abc import Mapping
from typing import Any

from pydantic import ValidationError

from tileconf._base.diagnostics import quoted
from tileconf._base.importing.ledger import Fate, LeftOut
from tileconf._base.readers import Invalid
from tileconf._base.spelling import Spelled, flow
from tileconf._base.vocabulary import DataType
from tileconf._ck import families
from tileconf._exchange import numerals
from tileconf._exchange.columns import NAME_PARTS, is_true
from tileconf._ops.fields import dtype_reader
from tileconf._ops.op import Op
from tileconf._ops.tile_engine_names import spell_types

_SETTINGS = ("blocks_per_cu", "split_k")
COLUMNS = (
    *NAME_PARTS,
    *_SETTINGS,
    *(f"{kind}{of}" for kind in ("dtype", "layout") for of in ("", "_a", "_b", "_c")),
)
_ELEMENT = dtype_reader(list(DataType))


def with_columns(op: Op[Any], fields: Spelled, cells: Mapping[str, str]) -> Spelled:
    """Raises LeftOut if a column contradicts the name."""
    _check_layout(fields, cells)
    _check_parts(op, fields, cells)
    fields = {**fields, "dtype": _dtype(fields, cells) if "dtype" in fields else _said_types(cells)}
    for name in filter(cells.__contains__, _SETTINGS):
        if (count := numerals.whole_number(cells[name], name)) > 1:
            if name not in op.fields.readers():
                raise LeftOut(Fate.OTHER_LAUNCH, f"timed with {name} {count}, which no {op.name} row can say")
            fields[name] = count
    return fields


def element(cell: str) -> str:
    """A type as PyTorch spells it, in the words of a table. fp8 stands for the target's own encoding."""
    return re.sub(r"^torch\.|(fn)?(uz)?$", "", cell.lower())


def _conflict(column: str, cell: str, named: object) -> LeftOut:
    return LeftOut(Fate.CONFLICT, f"{column} is {quoted(cell)}, but the name says {flow(named)}")


def _dtype(fields: Spelled, cells: Mapping[str, str]) -> Any:
    """A name need not give the type of C."""
    dtype = fields["dtype"]
    types = dtype if isinstance(dtype, dict) else {"a": dtype, "b": dtype}
    if "dtype" in cells:
        try:
            said = [_ELEMENT.read(element(cells["dtype"]))] * 2
        except Invalid:
            said = [_ELEMENT.read(element(word)) for word in re.split(r"[\s_,/x]+", cells["dtype"])]
        if said[:2] != [types["a"], types["b"]]:
            raise _conflict("dtype", cells["dtype"], dtype)
    for operand in types:
        if (cell := cells.get(f"dtype_{operand}")) and _ELEMENT.read(element(cell)) != types[operand]:
            raise _conflict(f"dtype_{operand}", cell, types[operand])
    if "dtype_c" not in cells or "layout" not in fields:
        return dtype
    return spell_types(types["a"], types["b"], element(cells["dtype_c"]), _ELEMENT)


def _said_types(cells: Mapping[str, str]) -> dict[str, DataType]:
    """For a name that gives no type: those that the columns give, by their names less `dtype_`."""
    columns = (column for column in cells if column.startswith("dtype"))
    return {column.removeprefix("dtype_"): _ELEMENT.read(element(cells[column])) for column in columns}


def _check_layout(fields: Spelled, cells: Mapping[str, str]) -> None:
    layout = fields.get("layout", "")
    if layout and cells.get("layout", layout).lower() != layout:
        raise _conflict("layout", cells["layout"], layout)
    for operand, letter in zip("abc", layout, strict=False):
        if (cell := cells.get(f"layout_{operand}")) and cell[0].lower() != letter:
            raise _conflict(f"layout_{operand}", cell, layout)


def _check_parts(op: Op[Any], fields: Spelled, cells: Mapping[str, str]) -> None:
    for column in filter(cells.__contains__, NAME_PARTS):
        name, part = NAME_PARTS[column]
        if name not in fields:
            if (
                name == "preshuffle"
                and name not in fields.get("pipeline", "")
                and is_true(cells[column], column)
            ):
                raise families.foreign(families.PRESHUFFLE)
            continue
        try:
            named = op.importer.read({name: fields[name]})[name]
        except ValidationError:  # The verdict says why.
            continue
        named, cell = getattr(named, part) if part else named, cells[column]
        if isinstance(named, bool):
            said: object = is_true(cell, column)
        else:
            said = numerals.whole_number(cell, column) if part else op.fields.readers()[name].read(cell)
        if said != named:
            raise _conflict(column, cell, named if part else fields[name])
