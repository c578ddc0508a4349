"""Narrows a sweep to the points that a user asks about, by a kernel's name or by FIELD=VALUE pairs."""

from collections.abc import Iterable
from itertools import islice, product
from typing import Any, NamedTuple

from tileconf._base import readers
from tileconf._base.diagnostics import UsageError
from tileconf._compiler.load import document
from tileconf._compiler.load.choices import Choices, sweep_fields
from tileconf._compiler.load.table_file import Row
from tileconf._compiler.sweep.space import choices_of, first_point
from tileconf._ops.op import Op

_MOST_NAMED = 10_000  # points that are tried for a name


class Narrowed(NamedTuple):
    row: Row  # the sweep, with the values that were asked for
    outside: list[str]  # the fields in which it does not have them


def read_pairs(pairs: Iterable[str]) -> dict[str, Any]:
    fields = {}
    for pair in pairs:
        key, _, text = (part.strip() for part in pair.partition("="))
        try:
            value = document.parse(text)[0].plain if text.startswith(("[", "{")) else text
        except document.DocumentError as error:
            raise UsageError(f"{key}: {error}") from None
        fields[{"target": "targets"}.get(key := key.lower().replace("-", "_"), key)] = value
    return fields


def narrowed(op: Op[Any], sweep: Row, fields: dict[str, Any], name: str | None) -> Narrowed:
    own = {**sweep.values, **choices_of(sweep.values)}
    values, asked = dict(own), {}
    for key, text in fields.items():
        field, _, part = key.partition(".")
        if part:
            values[field] = asked[field] = _with_part(op, field, part, text, values.get(field))
        else:
            asked |= op.expand_shorthands({field: _read(op, field, text)})
            values |= asked
    unset = [field for field in asked if field not in own]
    outside = [field for field in asked if field in own and not _is_within(asked[field], own[field])]
    if name and (spelt_otherwise := _by_name(op, own, values, outside, unset, name)):
        return Narrowed(sweep._replace(values=spelt_otherwise), [])
    # A field that the sweep leaves out has its default, or is derived.
    plain = {field: value for field, value in values.items() if field not in unset}
    outside += [
        field for field in unset if _configs(op, plain | {field: asked[field]}) != _configs(op, plain)
    ]
    return Narrowed(sweep._replace(values=values), outside)


def _read(op: Op[Any], field: str, text: object) -> Any:
    known = sweep_fields(op.fields).readers()
    try:
        if field not in known:
            raise readers.Invalid(readers.unknown(f"{op.name} field", field, known))
        return known[field].read(text)
    except readers.Invalid as error:
        raise UsageError(f"{field}: {error}" if field in known else str(error)) from None


def _with_part(op: Op[Any], field: str, part: str, text: object, old: Any) -> Choices:
    """As for `tile.m=256`."""
    old = old if type(old) is Choices else Choices(([old],))
    names = getattr(sample := next(old.each()), "_fields", ())
    if part not in names:
        raise UsageError(f"{field}.{part}: the sweep has no `{field}` with such a part")
    index = names.index(part)
    wanted = _read(op, field, dict.fromkeys(names, text)).parts[index]
    if old.record:
        return Choices((*old.parts[:index], wanted, *old.parts[index + 1 :]), old.record)
    kept = [value for value in old.each() if value[index] in wanted]
    return Choices((kept or [sample._replace(**{part: value}) for value in wanted],))


def _is_within(asked: Any, own: Any) -> bool:
    if type(asked) is not Choices:
        return bool(asked == own)
    if type(own) is not Choices:
        own = Choices(([own],))
    if not own.record:
        return asked.size <= own.size and set(asked.each()) <= set(own.each())
    parts = asked.parts if asked.record else zip(*asked.parts[0], strict=True)
    return all(set(wanted) <= set(present) for wanted, present in zip(parts, own.parts, strict=True))


def _configs(op: Op[Any], values: dict[str, Any]) -> list[Any]:
    point = first_point(values)
    return list(op.configs(point, point["targets"][0]))


def _by_name(
    op: Op[Any], own: dict[str, Any], values: dict[str, Any], outside: list[str], unset: list[str], name: str
) -> dict[str, Any] | None:
    """A name has the widths that a kernel uses and the fields that it derives, not what the sweep writes."""
    base = {
        field: own[field] if field in outside else value
        for field, value in values.items()
        if field not in unset
    }
    free = [field for field in dict.fromkeys([*outside, "targets"]) if type(base[field]) is Choices]
    found = []
    for combination in islice(
        product(*(islice(base[field].each(), _MOST_NAMED) for field in free)), _MOST_NAMED
    ):
        point = base | {field: Choices(([value],)) for field, value in zip(free, combination, strict=True)}
        if any(op.kernel_name(config, base.get("when", {})) == name for config in _configs(op, point)):
            found.append(point)
    if not found:
        return None
    return found[0] | {
        "targets": Choices((list(dict.fromkeys(each["targets"].parts[0][0] for each in found)),))
    }
