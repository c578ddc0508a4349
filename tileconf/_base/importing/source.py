"""The text of a file to import, and positions in it."""

import re
from bisect import bisect_right
from functools import cached_property
from typing import NamedTuple


class Place(NamedTuple):
    """Lines and columns count from 1."""

    file: str
    line: int = 1
    column: int = 1

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"

    def seen_from(self, other: "Place") -> str:
        return f"line {self.line}" if self.file == other.file else f"{self.file}:{self.line}"


class BadSource(Exception):
    """A fault that leaves the meaning of a whole file in doubt."""

    def __init__(self, place: Place, message: str, code: str = "unreadable") -> None:
        super().__init__(message)
        self.place = place
        self.code = code


class Source:
    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.text = text

    def place(self, offset: int) -> Place:
        line = bisect_right(self._line_starts, offset)
        return Place(self.path, line, offset - self._line_starts[line - 1] + 1)

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(found.end() for found in re.finditer("\n", self.text))]
