"""A file to import, and places in it."""

import re
import sys
from bisect import bisect_right
from functools import cached_property
from typing import NamedTuple
from unicodedata import normalize

from tileconf._base.diagnostics import UsageError
from tileconf._compiler.load.document import decode

MAX_SOURCE_BYTES = 256 * 1024 * 1024
STANDARD_INPUT = "-"

# What joining, logging and pasting leave behind: byte-order marks, terminal colours and Markdown fences.
_DEBRIS = re.compile(r"[\ufeff\u200b\x1a]|\x1b\[[0-9;]*m|^```\w*$", re.MULTILINE)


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
    def __init__(self, path: str, data: bytes) -> None:
        self.path = path
        if len(data) > MAX_SOURCE_BYTES:
            message = f"the file is larger than the limit of {MAX_SOURCE_BYTES} bytes; split it"
            raise BadSource(Place(path), message, "limit")
        if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\x1f\x8b")):
            raise BadSource(
                Place(path), "a workbook or an archive; save the sheet as CSV, or unpack the file"
            )
        # All that is read is ASCII, so a title or comment in a legacy encoding does no harm.
        self.text = _DEBRIS.sub("", normalize("NFKC", decode(data, "replace"))).replace("\x00", " ")

    def place(self, offset: int) -> Place:
        line = bisect_right(self._line_starts, offset)
        return Place(self.path, line, offset - self._line_starts[line - 1] + 1)

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(found.end() for found in re.finditer("\n", self.text))]


def read_file(path: str) -> tuple[str, bytes]:
    """The name to show, and the content."""
    if path == STANDARD_INPUT:
        return "<stdin>", sys.stdin.buffer.read(MAX_SOURCE_BYTES + 1)
    try:
        with open(path, "rb") as stream:
            return path, stream.read(MAX_SOURCE_BYTES + 1)
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}") from None
