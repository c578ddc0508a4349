"""Records what became of each row that was read, so that none is dropped in silence."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from enum import Enum
from itertools import groupby

from tileconf._base.diagnostics import counted
from tileconf._base.importing.source import Place
from tileconf._base.readers import Invalid


class Fate(Enum):
    """A code, and its words in the summary. A row with several fates counts under the first."""

    KEPT = "kept", "kept"
    SLOWER = "slower", "slower than the winner"
    COMPANION = "companion", "for companion kernels"
    UNLISTED = "unlisted", "with no kernel in the list"
    NOT_ASKED = "not-asked", "for other targets or dtypes"
    OTHER_FAMILY = "other-family", "of another kernel family"
    ILLEGAL = "illegal", "illegal"
    CONFLICT = "conflict", "in conflict"
    REPEAT = "repeat", "repeated"
    FAILED = "failed-run", "failed in the benchmark"
    OTHER_LAUNCH = "other-launch", "timed with other launch settings"
    UNREADABLE = "unreadable", "unreadable"

    def __init__(self, code: str, words: str) -> None:
        self.code = code
        self.words = words


# What importing is for, and so no cause for a warning.
_EXPECTED = (Fate.KEPT, Fate.SLOWER, Fate.COMPANION, Fate.UNLISTED)
_RANK = {fate: rank for rank, fate in enumerate(Fate)}
_NUMBER = re.compile(r"\b[0-9][0-9.]*")
_MOST_ALIKE = 10  # More messages than this that differ only in their numbers would bury the others.

_Notes = dict[tuple[str, str, str], dict[Place, None]]  # the places of each file, code and message


class LeftOut(Invalid):
    """One row cannot be taken. The rest of its file can."""

    def __init__(self, fate: Fate, message: str) -> None:
        super().__init__(message)
        self.fate = fate


class Ledger:
    def __init__(self) -> None:
        self.noun = "row"
        self._fates: dict[Place, Fate] = {}
        self._remarks: set[str] = set()  # the codes of notes
        self._notes: _Notes = {}

    def record(self, place: Place, fate: Fate, message: str = "") -> None:
        self._fates[place] = min(fate, self._fates.get(place, fate), key=_RANK.__getitem__)
        if fate not in _EXPECTED:
            self.warn(place, fate.code, message)

    def refuse(self, place: Place, reason: Invalid) -> None:
        self.record(place, reason.fate if isinstance(reason, LeftOut) else Fate.UNREADABLE, str(reason))

    def warn(self, place: Place, code: str, message: str) -> None:
        """For what is lost of a row that may still be kept."""
        self._notes.setdefault((place.file, code, message), {})[place] = None

    def note(self, place: Place, code: str, message: str) -> None:
        """For what the user should know, though nothing was lost."""
        self._remarks.add(code)
        self.warn(place, code, message)

    @property
    def has_losses(self) -> bool:
        harmless = (Fate.REPEAT.code, Fate.NOT_ASKED.code, "unused-flag", "vector-pads", *self._remarks)
        return any(code not in harmless for _, code, _ in self._notes)

    def counts(self) -> Counter[Fate]:
        return Counter(self._fates.values())

    def summary(self) -> str:
        counts = self.counts()
        parts = [f"{counts[fate]} {fate.words}" for fate in Fate if counts[fate]]
        return f"{counted(len(self._fates), self.noun)} read: {', '.join(parts) or 'none kept'}"

    def first_warning(self) -> tuple[Place, str] | None:
        warnings = (note for note in self._notes.items() if note[0][1] not in self._remarks)
        return min(((min(places), message) for (*_, message), places in warnings), default=None)

    def warnings(self) -> Iterator[str]:
        """One for each cause in each file, with all of its lines. Notes come last."""

        def order(note: tuple[tuple[str, str, str], dict[Place, None]]) -> tuple[bool, Place]:
            return note[0][1] in self._remarks, min(note[1])

        for (_, code, message), places in sorted(_folded(self._notes).items(), key=order):
            lines = sorted({place.line for place in places})
            where = f"lines {_ranges(lines)}" if len(lines) > 1 else f"line {lines[0]}"
            others = f" ({len(places)} {self.noun}s: {where})" if len(places) > 1 else ""
            severity = "note" if code in self._remarks else "warning"
            yield f"{min(places)}: {severity}[{code}]: {message}{others}"


def _folded(notes: _Notes) -> _Notes:
    alike: dict[tuple[str, str, str], _Notes] = {}
    for (file, code, message), places in notes.items():
        alike.setdefault((file, code, _NUMBER.sub("", message)), {})[file, code, message] = places
    folded: _Notes = {}
    for some in alike.values():
        if len(some) > _MOST_ALIKE:
            file, code, message = min(some, key=lambda note: min(notes[note]))
            places = {place: None for each in some.values() for place in each}
            folded[file, code, f"{message}; likewise with other numbers"] = places
        else:
            folded |= some
    return folded


def _ranges(numbers: Iterable[int]) -> str:
    runs = ([number for _, number in run] for _, run in groupby(enumerate(numbers), lambda p: p[1] - p[0]))
    return ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else f"{run[0]}" for run in runs)
