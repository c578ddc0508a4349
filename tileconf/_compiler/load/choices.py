"""Parses a sweep's fields. Each takes what a row takes, a list, a range, or one of those for each part."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import product
from math import prod
from typing import Any, NamedTuple, get_args

from tileconf._base import readers
from tileconf._base.diagnostics import listing
from tileconf._base.readers import ALTERNATIVES, BOOLEAN, SIGNED, SIZE, Invalid, Reader, Schema, can_read
from tileconf._ops.fields import Fields

ROWS_ONLY = ("vector_fallback",)  # What `defaults` says of these is not for the sweeps.

_NEVER_SWEPT = ("allow", "when", "features")
_SET_KEYS = ("min", "max", "step", "values", "exclude")
_CHECKED_OF_A_RANGE = 64

Read = Callable[[Any], Any]


class Choices(NamedTuple):
    """The values of one field: those of its only part, or each `record` that its parts combine to."""

    parts: tuple[Sequence[Any], ...]
    record: Any = None

    @property
    def size(self) -> int:
        return prod(map(len, self.parts))

    def each(self) -> Iterator[Any]:
        return map(self.record._make, product(*self.parts)) if self.record else iter(self.parts[0])


@cache
def sweep_fields(fields: type[Fields]) -> type[Fields]:
    """The model of a sweep, from that of a row."""
    row_readers = fields.readers()
    swept = {
        name: _field(name, reader, _record_of(fields.model_fields[name].annotation))
        for name, reader in row_readers.items()
        if name not in _NEVER_SWEPT
    }

    swept |= dict.fromkeys(swept.keys() & ROWS_ONLY, Reader(_refuse_in_sweep, dict).about("Only for rows."))

    class SweepFields(fields):  # type: ignore[valid-type, misc]
        @classmethod
        def readers(cls) -> dict[str, Reader[Any]]:
            return row_readers | swept

    return SweepFields


def _refuse_in_sweep(value: object) -> Any:
    if not can_read(BOOLEAN.read, value) or BOOLEAN.read(value):
        raise Invalid("only rows have fallbacks; a sweep lists the widths that it wants in `vector`")
    return False


def _record_of(annotation: Any) -> Any:
    return next((each for each in (annotation, *get_args(annotation)) if hasattr(each, "_fields")), None)


def _field(name: str, row: Reader[Any], record: Any) -> Reader[Choices]:
    is_list = name in ALTERNATIVES

    def read_one(value: object) -> list[Any]:
        if not (isinstance(value, dict) and record):
            return [(item,) for item in row.read(value)] if is_list else [row.read(value)]
        if not is_list:
            return list(_few(_by_parts(value, row.read, record)).each())
        return [
            item for mapping in _mappings(value, row.read) for item in zip(row.read(mapping), strict=True)
        ]

    def read(value: object) -> Choices:
        if record and not is_list and isinstance(value, dict) and not _is_set(value):
            return _by_parts(value, row.read, record)
        if record and not is_list and isinstance(value, list) and _is_one_value(value, row.read):
            return Choices(([row.read(value)],))
        if record and isinstance(value, dict) and value.keys() & {"min", "max"} and not is_list:
            parts = ", ".join(f"{part}: ..." for part in record._fields)
            raise Invalid(f"a range is for one number; give one for each part, as {{{parts}}}")
        return Choices((_set(value, read_one),))

    def schema() -> Schema:
        one = row.schema()
        about = {"description": one.pop("description")} if "description" in one else {}
        if record:
            part = _set_schema({"type": ["integer", "boolean", "string"]})
            parts = {"properties": dict.fromkeys(record._fields, part), "additionalProperties": False}
            one = {"anyOf": [one, {"type": "object", **parts}]}
        return about | _set_schema(one)

    return Reader(read, schema)


def _is_set(value: dict[str, Any]) -> bool:
    return not value.keys().isdisjoint(_SET_KEYS)


def _is_one_value(items: list[Any], read: Read) -> bool:
    """As `[128, 128, 64]` is, but not `[4, 8]` where 4 and 8 are values too.

    In a list that cannot be read, the first item says what was meant.
    """
    if len(set(map(str, items))) == len(items) and all(can_read(read, item) for item in items):
        return False
    return can_read(read, items) or (
        bool(items) and isinstance(items[0], str) and items[0].isdigit() and not can_read(read, items[0])
    )


def _set(value: object, read_one: Callable[[object], list[Any]]) -> Sequence[Any]:
    """One value, a list of values and ranges, a range, or `values`; the last two less `exclude`."""
    if isinstance(value, list):
        if not value:
            raise readers.unexpected(value, "at least one value")

        def read_item(item: object) -> Sequence[Any]:
            return _short(_set(item, read_one), len(value)) if isinstance(item, dict) else read_one(item)

        groups = readers.read_all((index, read_item, item) for index, item in enumerate(value))
        return list(dict.fromkeys(item for group in groups for item in group))
    if not isinstance(value, dict) or not _is_set(value):
        return read_one(value)
    several: Reader[Sequence[Any]] = Reader(lambda items: _set(items, read_one) if items != [] else (), dict)
    keys: dict[str, Reader[Any]] = {
        "min": SIGNED,
        "max": SIGNED,
        "step": SIZE,
        "values": several,
        "exclude": several,
    }
    given = readers.mapping(keys, () if "values" in value else ("min", "max")).read(value)
    if "values" in given and given.keys() - {"values", "exclude"}:
        raise Invalid("give either `values` or a range with `min` and `max`, not both")
    values: Sequence[Any] = given["values"] if "values" in given else _range(given, read_one)
    if excluded := set(given.get("exclude", ())):
        values = [item for item in values if item not in excluded]
    if not values:
        raise Invalid("`exclude` leaves no value" if excluded else "`values` is empty")
    return values


def _range(given: dict[str, int], read_one: Callable[[object], list[Any]]) -> Sequence[Any]:
    numbers = range(given["min"], given["max"] + 1, given.get("step", 1))
    if not numbers:
        raise Invalid(f"min {given['min']} is above max {given['max']}, so the range is empty")
    # Fields that take long ranges take all numbers between two bounds.
    checked = dict.fromkeys([*numbers[:_CHECKED_OF_A_RANGE], numbers[-1]])
    values = [item for number in checked for item in read_one(str(number))]
    return numbers if len(numbers) > len(checked) else list(dict.fromkeys(values))


def _by_parts(value: dict[str, Any], read: Read, record: Any) -> Choices:
    """`{m: ..., n: ..., k: ...}`. The row's reader reads a part as a value that has it in every place."""

    def read_part(index: int, item: object) -> list[Any]:
        if not isinstance(item, str):
            raise readers.unexpected(item, "a value, a list or a range")
        as_mapping = dict.fromkeys(record._fields, item)
        try:
            return [read(as_mapping if can_read(read, as_mapping) else list(as_mapping.values()))[index]]
        except Invalid as error:
            raise Invalid(str(error), error.code) from None

    parts = {
        name: Reader(partial(_set, read_one=partial(read_part, index)), dict)
        for index, name in enumerate(record._fields)
    }
    given = readers.mapping(parts).read(value)
    some = {name: str(values[0]) for name, values in given.items()}
    if can_read(read, some):  # A row may leave parts of this field out.
        given = {name: [part] for name, part in read(some)._asdict().items()} | given
    if missing := [name for name in record._fields if name not in given]:
        raise Invalid(f"missing {listing(missing, 'and')}", "missing-field")
    return Choices(tuple(given[name] for name in record._fields), record)


def _mappings(value: dict[str, Any], read: Read) -> Iterator[dict[str, Any]]:
    """`{a: [fp8, bf8], b: fp8}` as the mappings that a row would write."""
    lists = [item if isinstance(item, list) and item else [item] for item in value.values()]
    for combination in product(*_few(Choices(tuple(lists))).parts):
        yield dict(zip(value, combination, strict=True))


def _few(choices: Choices) -> Choices:
    if choices.size > 4096:
        raise Invalid(
            f"{choices.size} combinations, and the limit here is 4096; write another sweep", "limit"
        )
    return choices


def _short(values: Sequence[Any], siblings: int) -> Sequence[Any]:
    if len(values) * siblings > 65536:
        raise Invalid("too many values for one list; write one range, or several sweeps", "limit")
    return values


def _set_schema(one: Schema) -> Schema:
    number = {"type": "integer"}
    listed = {"anyOf": [one, {"type": "array", "items": one}]}
    keys = {"min": number, "max": number, "step": SIZE.schema(), "values": listed, "exclude": listed}
    described = {
        "type": "object",
        "properties": keys,
        "additionalProperties": False,
        "oneOf": [{"required": ["min", "max"]}, {"required": ["values"]}],
    }
    return {"anyOf": [one, described, {"type": "array", "items": {"anyOf": [one, described]}, "minItems": 1}]}
