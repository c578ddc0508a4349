"""Parses JSON, keeping each value's position. Scalars stay text until a field says what it expects.

The standard parser keeps no positions, and refuses what the benchmarks write: documents one after another, a
bare `inf`, and Python's spelling of a dict.
"""

import json
import re
from collections.abc import Iterator
from typing import Any

from tileconf._base.diagnostics import quoted
from tileconf._base.importing.source import BadSource, Place, Source
from tileconf._base.limits import MAX_DEPTH

_SPACE = re.compile(r"(?:\s+|(?://|#)[^\n]*|/\*.*?\*/)*", re.DOTALL)
_SCALAR = re.compile(r""""[^"\\\n]*(?:\\.[^"\\\n]*)*"|'[^'\\\n]*(?:\\.[^'\\\n]*)*'|[-+.\w]+""")


class Object(dict[str, Any]):
    """Its keys are in lower case."""

    def __init__(self, place: Place) -> None:
        self.place = place
        self.places: dict[str, Place] = {}


class Array(list[Any]):
    def __init__(self) -> None:
        self.places: list[Place] = []


def starts_as_json(source: Source) -> bool:
    """A log's line may start with a bracket too, as `[12:00:01]` or `[bf16|batch]`."""
    parser = _Parser(source)
    opening = parser.peek()
    parser.at += len(opening)
    return opening == "{" or (opening == "[" and parser.peek() in "{[]\"'")


def documents(source: Source, *, among_other_text: bool = False) -> Iterator[Any]:
    parser = _Parser(source)
    while parser.peek():
        if among_other_text:
            parser.at = source.text.find("{", parser.at)
            if parser.at < 0:
                return
        elif parser.peek() not in "{[":
            raise parser.unexpected("the end of the file")
        yield parser.value(0)


class _Parser:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.text = source.text
        self.at = 0

    def peek(self) -> str:
        space = _SPACE.match(self.text, self.at)
        assert space
        self.at = space.end()
        return self.text[self.at : self.at + 1]

    def here(self) -> Place:
        self.peek()
        return self.source.place(self.at)

    def unexpected(self, expected: str) -> BadSource:
        found = quoted(self.peek()) if self.peek() else "the end of the file"
        if self.text.startswith(("<<<<<<<", "======="), self.at):
            found = "a merge-conflict marker"
        return BadSource(self.here(), f"not valid JSON: expected {expected}, found {found}", "syntax")

    def value(self, depth: int) -> Any:
        if depth > MAX_DEPTH:
            raise BadSource(self.here(), f"nested deeper than the limit of {MAX_DEPTH} levels", "limit")
        opening = self.peek()
        if opening == "{":
            return self.object(depth)
        if opening != "[":
            return self.scalar("a value")
        array = Array()
        for place in self.items("]"):
            array.places.append(place)
            array.append(self.value(depth + 1))
        return array

    def object(self, depth: int) -> Object:
        members = Object(self.here())
        for place in self.items("}"):
            key = str(self.scalar("a key")).strip().lower()
            if self.peek() != ":":
                raise self.unexpected("':'")
            self.at += 1
            value = self.value(depth + 1)
            if members.setdefault(key, value) != value and not key.startswith("_"):
                message = (
                    f"duplicate key {quoted(key)}, with another value on line {members.places[key].line}"
                )
                raise BadSource(place, message, "duplicate-key")
            members.places.setdefault(key, place)
        return members

    def items(self, closing: str) -> Iterator[Place]:
        self.at += 1
        while self.peek() != closing:
            yield self.source.place(self.at)
            if self.peek() == ",":
                self.at += 1
            elif self.peek() != closing:
                raise self.unexpected(f"',' or '{closing}'")
        self.at += 1

    def scalar(self, expected: str) -> str | None:
        found = _SCALAR.match(self.text, self.at)
        if not found:
            raise self.unexpected(expected)
        self.at, word = found.end(), found[0]
        if word[0] not in "'\"":
            return None if word in ("null", "None") else word
        try:
            return str(json.loads(word)) if "\\" in word else word[1:-1]
        except ValueError:
            return word[1:-1]  # A Windows path, typed with single backslashes.
