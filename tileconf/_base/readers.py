"""Parsers for field values. Each turns what people type into one value, and has a JSON Schema."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from enum import Enum
from functools import lru_cache, partial
from typing import Any, Generic, TypeVar

from pydantic_core.core_schema import CoreSchema, no_info_plain_validator_function

from tileconf._base.diagnostics import listing, nearest, quoted
from tileconf._base.vocabulary import LARGEST_SIZE, Mnk

T = TypeVar("T")
E = TypeVar("E", bound=Enum)
Schema = dict[str, Any]

ALTERNATIVES = ("targets", "dtype", "layout")  # the fields for whose every value a row has kernels
MAX_ALTERNATIVES = 64  # in one field's list, as a row stands for their product

_FEW = 8
_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_INTEGER = re.compile(r"[+-]?[0-9]+(?:_[0-9]+)*")
_TIMES = re.compile(r"\s*[xX\u00d7*,]\s*")


class Invalid(ValueError):
    """One bad value, or through `others` several. `path` leads from the field to it."""

    def __init__(self, message: str, code: str = "bad-value", *, at_key: bool = False) -> None:
        super().__init__(message)
        self.code = code
        self.path: tuple[str | int, ...] = ()
        self.at_key = at_key
        self.others: list[Invalid] = []

    def each(self) -> list["Invalid"]:
        return [self, *self.others]


class Reader(Generic[T]):
    """Usable as `Annotated` metadata in a pydantic model."""

    def __init__(self, read: Callable[[Any], T], schema: Callable[[], Schema]) -> None:
        self.read = read
        self.schema = schema

    def about(self, description: str) -> "Reader[T]":
        return Reader(self.read, lambda: {"description": description, **self.schema()})

    def core_schema(self, *_: object) -> CoreSchema:
        return no_info_plain_validator_function(self.read)

    __get_pydantic_core_schema__ = core_schema


def unexpected(value: object, expected: str) -> Invalid:
    if isinstance(value, list):
        found = f"a list of {len(value)}" if value else "an empty list"
    elif isinstance(value, dict):
        found = "a mapping"
    else:
        found = "nothing" if value is None else quoted(str(value))
    return Invalid(f"expected {expected}, found {found}")


def unknown(what: str, word: str, known: Iterable[str]) -> str:
    known = list(known)
    if guess := nearest(word, known):
        others = f" There are {listing(known, 'and')}" if 2 < len(known) <= _FEW else ""
        return f"unknown {what} {quoted(word)}; did you mean '{guess}'?{others}"
    return f"unknown {what} {quoted(word)}; expected {listing(known)}"


def unknown_key(key: str, known: Iterable[str], lacked: Collection[str] = ()) -> Invalid:
    """`lacked` has the keys that CK has and tileconf lacks, which are no typos."""
    if key in lacked:
        message = f"CK has {quoted(key)}, but tileconf has no kernels that use it; remove the key"
    elif ":" in key:
        message = f"{quoted(key)} reads as one key; put a space after the colon"
    elif "\xa0" in key:
        message = f"{quoted(key)} has a no-break space (U+00A0) in it; use plain spaces"
    else:
        message = unknown("key", key, known)
    return Invalid(message, "unknown-key", at_key=True)


def as_text(value: object, expected: str) -> str:
    if not isinstance(value, str | int):
        raise unexpected(value, expected)
    return str(value).strip()


def read_all(parts: Iterable[tuple[str | int, Callable[[Any], T], object]]) -> list[T]:
    """Reads each (step, reader, value), and raises every failure at once."""
    results = []
    failures: list[Invalid] = []
    for step, read, value in parts:
        try:
            results.append(read(value))
        except Invalid as error:
            for failure in error.each():
                failure.path = (step, *failure.path)
                failures.append(failure)
    if failures:
        failures[0].others = failures[1:]
        raise failures[0]
    return results


def can_read(read: Callable[[Any], object], value: object) -> bool:
    try:
        read(value)
    except Invalid:
        return False
    return True


def any_case(words: Iterable[str]) -> str:
    """A JSON Schema pattern, which has no flag for ignoring case."""
    return "|".join(
        "".join(f"[{c.upper()}{c}]" if c.isalpha() else c.replace(".", r"\.") for c in word) for word in words
    )


def integer(low: int, high: int, expected: str = "") -> Reader[int]:
    expected = expected or f"a whole number from {low} to {high}"

    def read(value: object) -> int:
        if (
            type(value) is str
            and len(value) < 20
            and value.isdecimal()
            and value.isascii()
            and low <= int(value) <= high
        ):
            return int(value)
        word = as_text(value, expected)
        if word.lower() in _BOOLEANS:
            raise Invalid(f"expected {expected}, found the boolean {quoted(word)}")
        if not _INTEGER.fullmatch(word):
            raise unexpected(word, expected)
        if len(word) > 30 or not low <= int(word) <= high:
            raise Invalid(f"{quoted(word)} is out of range; expected {expected}")
        return int(word)

    return Reader(read, lambda: {"type": "integer", "minimum": low, "maximum": high})


def choice(
    what: str,
    values: Mapping[str, T],
    synonyms: Mapping[str, T] | None = None,
    is_upstream: Callable[[str], object] | None = None,
) -> Reader[T]:
    """`is_upstream` tells the words that CK has and tileconf lacks from typos."""
    spellings = {**values, **(synonyms or {})}

    def read(value: object) -> T:
        word = as_text(value, listing(values))
        if word.lower() not in spellings:
            if is_upstream and is_upstream(word.lower()):
                known = listing(values, "and")
                raise Invalid(
                    f"CK has the {what} {quoted(word)}, but tileconf has no rules for it; it has {known}"
                )
            raise Invalid(unknown(what, word, values))
        return spellings[word.lower()]

    def schema() -> Schema:
        forms: list[Schema] = [
            {"enum": list(values)},
            {"type": "string", "pattern": f"^({any_case(spellings)})$"},
        ]
        typed = [word == "true" for word in ("true", "false") if word in spellings]
        numbers = [float(word) for word in spellings if re.fullmatch(r"[0-9.]+", word)]
        return {"anyOf": [*forms, {"enum": [*typed, *numbers]}] if typed or numbers else forms}

    return Reader(read, schema)


def member(
    what: str,
    enum: Iterable[E],
    synonyms: Mapping[str, E] | None = None,
    is_upstream: Callable[[str], object] | None = None,
) -> Reader[E]:
    return choice(what, {item.value: item for item in enum}, synonyms, is_upstream)


def one_or_more(item: Reader[T]) -> Reader[tuple[T, ...]]:
    """A list, one value, or values separated by commas or semicolons as in CMake. Repeats count once."""

    def read(value: object) -> tuple[T, ...]:
        if isinstance(value, str):
            value = [part for part in re.split("[,;]", value) if part.strip()] or [value]
        elif not isinstance(value, list):
            return (item.read(value),)
        if not value:
            raise unexpected(value, "at least one value")
        if len(value) > MAX_ALTERNATIVES:
            raise Invalid(f"{len(value)} values, and the limit is {MAX_ALTERNATIVES}", "limit")
        return tuple(dict.fromkeys(read_all((index, item.read, part) for index, part in enumerate(value))))

    def schema() -> Schema:
        several = {"type": "array", "items": item.schema(), "minItems": 1}
        return {"anyOf": [item.schema(), several, {"type": "string", "pattern": "[,;]"}]}

    return Reader(read, schema)


def mapping(
    fields: Mapping[str, Reader[Any]], required: Sequence[str] = (), lacked: Collection[str] = ()
) -> Reader[dict[str, Any]]:
    reads = {key: reader.read for key, reader in fields.items()}

    def refuse(key: str, _: object) -> None:
        raise unknown_key(key, fields, lacked)

    def read(value: object) -> dict[str, Any]:
        if not isinstance(value, dict):
            raise unexpected(value, f"a mapping with {listing(fields, 'and/or' if not required else 'and')}")
        values = read_all(
            [(key, reads.get(key) or partial(refuse, key), item) for key, item in value.items()]
        )
        if required and (missing := [key for key in required if key not in value]):
            raise Invalid(f"missing {listing(missing, 'and')}", "missing-field")
        return dict(zip(value, values))  # noqa: B905

    def schema() -> Schema:
        properties = {key: reader.schema() for key, reader in fields.items()}
        closed = {"type": "object", "properties": properties, "additionalProperties": False}
        return {**closed, "required": list(required)} if required else closed

    return Reader(read, schema)


def either(simple: Reader[Any], shape: type, compound: Reader[Any], make: Callable[[Any], T]) -> Reader[T]:
    """`compound` for a value of type `shape`, else `simple`; `make` unifies the two results."""

    def read_anew(value: object) -> T:
        return make((compound if isinstance(value, shape) else simple).read(value))

    @lru_cache(maxsize=4096)  # Large tables repeat their bounds.
    def read_flat(spelling: str | tuple[tuple[str, str], ...]) -> T:
        return read_anew(spelling if isinstance(spelling, str) else dict(spelling))

    def read(value: object) -> T:
        if type(value) is str:
            return read_flat(value)
        if type(value) is dict and {*map(type, value.values())} == {str}:
            return read_flat(tuple(value.items()))
        return read_anew(value)

    return Reader(read, lambda: {"anyOf": [simple.schema(), compound.schema()]})


def three(item: Reader[T], expected: str) -> Reader[list[T]]:
    def read(value: object) -> list[T]:
        if not isinstance(value, list) or len(value) != 3:
            raise unexpected(value, expected)
        return read_all((index, item.read, part) for index, part in enumerate(value))

    return Reader(read, lambda: {"type": "array", "items": item.schema(), "minItems": 3, "maxItems": 3})


def _read_boolean(value: object) -> bool:
    word = as_text(value, "true or false").lower()
    if word not in _BOOLEANS and word not in ("0", "1"):
        raise unexpected(value, "true or false")
    return _BOOLEANS.get(word, word == "1")


def _read_mnk(value: object) -> Mnk:
    if isinstance(value, str) and len(parts := _TIMES.split(value.strip())) == 3:
        value = parts
    return Mnk(*_THREE_SIZES.read(value))


BOOLEAN = Reader(_read_boolean, lambda: {"anyOf": [{"type": "boolean"}, {"enum": [0, 1]}]})
SIZE = integer(1, LARGEST_SIZE)
SIGNED = integer(-LARGEST_SIZE, LARGEST_SIZE)
_THREE_SIZES = three(SIZE, "three sizes, as MxNxK or [M, N, K]")
MNK = Reader(
    _read_mnk,
    lambda: {
        "anyOf": [{"type": "string", "pattern": "^[0-9]+( *[xX\u00d7*,] *[0-9]+){2}$"}, _THREE_SIZES.schema()]
    },
)
