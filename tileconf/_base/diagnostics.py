"""A diagnostic, which is one located error or warning, and helpers for wording its message."""

from collections.abc import Callable, Iterable, Mapping
from operator import attrgetter
from typing import Literal, NamedTuple

from tileconf._base.grouping import grouped
from tileconf._base.vocabulary import Word


class Kind(Word):
    """What would happen if the diagnostic were ignored."""

    COMPILE = "compile"
    WRONG_RESULT = "wrong-result"
    UNSUPPORTED = "unsupported"
    PERFORMANCE = "performance"
    TABLE = "table"
    INPUT = "input"


class UsageError(Exception):
    """The call or the environment is at fault, not a table."""


class Span(NamedTuple):
    """Lines and columns count from 1."""

    line: int = 1
    column: int = 1
    width: int = 1


class Diagnostic:
    """One fault. The attributes without an underscore are those of `check --format json`."""

    def __init__(
        self,
        code: str,
        kind: Kind,
        message: str,
        file: str,
        span: Span,
        *,
        row: int | None = None,
        targets: Iterable[str] = (),
        warning: bool = False,
        find_fix: Callable[[], Mapping[str, object] | None] | None = None,
    ) -> None:
        self.code = code
        self.severity: Literal["error", "warning"] = "warning" if warning else "error"
        self.kind = str(kind)
        self.file = file
        self.row = row
        self.line = span.line
        self.column = span.column
        self.targets = tuple(map(str, targets))
        self.message = message
        self._width = span.width
        self._find_fix = find_fix

    @property
    def fix(self) -> Mapping[str, object] | None:
        """The fewest field changes that make the whole row legal, if any were found."""
        return self._find_fix() if self._find_fix else None

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}: {self.severity}[{self.code}]: {self.message}"

    def __repr__(self) -> str:
        return f"<Diagnostic {self}>"


def mistakes(diagnostics: Iterable[Diagnostic]) -> list[list[Diagnostic]]:
    """One value in `defaults` may break several rows in the same way. That is one mistake."""
    return list(grouped(diagnostics, attrgetter("file", "line", "column", "code", "message")).values())


def targets_of(mistake: Iterable[Diagnostic]) -> list[str]:
    return list(dict.fromkeys(target for each in mistake for target in each.targets))


def listing(items: Iterable[object], conjunction: str = "or") -> str:
    """`a`, `a or b`, `a, b or c`."""
    *first, last = map(str, items)
    return f"{', '.join(first)} {conjunction} {last}" if first else last


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"


def quoted(text: str) -> str:
    """Users' text, short and with nothing invisible in it."""
    return repr(text if len(text) <= 60 else f"{text[:57]}...")


def printable(text: str) -> str:
    """Users' text on one line, with escapes for whatever a terminal would not show."""
    return text if text.isprintable() else "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


def blanked(text: str) -> str:
    """With a space for each character that cannot be shown, so that columns stay where they are."""
    return "".join(c if c.isprintable() else " " for c in text)


def nearest(word: str, known: Iterable[str], cutoff: float = 0.55) -> str | None:
    from difflib import get_close_matches

    matches = get_close_matches(word[:60].lower(), list(known), n=1, cutoff=cutoff)
    return matches[0] if matches else None
