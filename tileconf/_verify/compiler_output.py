"""Tells a compile error from a compiler crash, and shortens the error to one line."""

import re
import signal
from typing import NamedTuple

from tileconf._base.diagnostics import blanked
from tileconf._verify.job import NoVerdict
from tileconf._verify.process import Finished

_LONGEST_MESSAGE = 200
_LONGEST_CONDITION = 70
_SHELL_SIGNAL_BASE = 128

_ERROR = re.compile(r"^(?:(?P<place>.+?:\d+):\d+: )?(?:fatal )?error: (?P<message>.+)$", re.M)
# The back end puts its place after the word.
_INNER_PLACE = re.compile(r"(?P<place>\S+:\d+):\d+: (?P<message>.+)")
_MACHINE_TROUBLE = re.compile(
    r"out of memory|bad_alloc|cannot allocate memory|no space left|disk quota|file too large|IO failure"
    r"|input/output error|too many open files|permission denied|stale file handle|unable to execute command"
    r"|unable to open output|cannot open file|error reading|' file not found",
    re.I,
)
_CRASH = re.compile(r"PLEASE (?:submit|ATTACH)|Stack dump:|command failed (?:due to signal|with exit code)")
# The back end reports an instruction that the target lacks by aborting.
_MISSING_INSTRUCTION = "Cannot select"
_LDS_OVERFLOW = re.compile(r"local memory \((\d+)\) exceeds limit \(\d+\)")
_ASSERTION = re.compile(r"static.assert(?:ion)? failed(?: due to requirement '(.*?)')?(?::? (.+))?")
# A comparison has a space before its `<`.
_INNERMOST_ARGUMENTS = re.compile(r"(?<=\w)<[^<>]*>")
_ELIDED = "\0"


class Failure(NamedTuple):
    where: str  # file:line, or empty
    message: str
    is_from_ck: bool  # else CK may never have seen the config
    lds_bytes: int | None  # if too much of it was the cause

    def __str__(self) -> str:
        return f"{self.where}: {self.message}" if self.where else self.message


def read_failure(finished: Finished) -> Failure | NoVerdict:
    """For a compiler that did not succeed."""
    if name := _signal_name(finished.exit_code):
        hint = ", perhaps for want of memory" if name == "SIGKILL" else ""
        return NoVerdict(f"the compiler was ended by {name}{hint}")
    lines = finished.output.splitlines()
    for line in lines:
        if _MACHINE_TROUBLE.search(line) and not _ASSERTION.search(line) and ": note: " not in line:
            return NoVerdict(f"the compiler broke down: {_cut(line)}")
    first = _ERROR.search(finished.output)
    if _CRASH.search(finished.output) and not (first and _MISSING_INSTRUCTION in first["message"]):
        return NoVerdict("the compiler crashed")
    if first is None:
        said = next((line for line in lines if "error" in line), lines[0] if lines else "it printed nothing")
        return NoVerdict(f"the compiler exited with code {finished.exit_code}: {_cut(said)}")

    second = _ERROR.search(finished.output, first.end())
    with_notes = finished.output[first.start() : second.start() if second else None]
    located = first if first["place"] else _INNER_PLACE.fullmatch(first["message"]) or first
    if overflow := _LDS_OVERFLOW.search(located["message"]):
        return Failure("", overflow[0], True, int(overflow[1]))
    message = _shortened(located["message"])
    if "note: division by zero" in with_notes:
        message += " (division by zero)"
    where = _without_folder(located["place"] or "")
    is_ours = where.startswith(("tileconf/", "kernel.hip")) and "ck_tile" not in with_notes
    return Failure(where, message, not is_ours, None)


def _signal_name(exit_code: int) -> str | None:
    """A wrapper script passes a signal on as an exit code."""
    number = -exit_code if exit_code < 0 else exit_code - _SHELL_SIGNAL_BASE
    return next((each.name for each in signal.Signals if each == number), None)


def _without_folder(place: str) -> str:
    inside = re.search(r".*(?:^|/)include/(.+)", place)
    return "" if place.startswith("<unknown>") else inside[1] if inside else place


def _shortened(message: str) -> str:
    message = message.replace("ck_tile::", "")
    if assertion := _ASSERTION.fullmatch(message):
        condition, text = assertion.groups("")
        if text.startswith("tileconf"):
            return _cut(text)
        condition = _cut(_elided(condition, _LONGEST_CONDITION), _LONGEST_CONDITION)
        detail = f"{text} ({condition})" if text and condition else text or condition
        return _cut(f"static assertion failed: {detail}")
    return _cut(_elided(message, _LONGEST_MESSAGE))


def _elided(text: str, room: int) -> str:
    """Drops template arguments from the inside out, until the text fits."""
    dropped = 1
    while dropped and len(text.replace(_ELIDED, "<...>")) > room:
        text, dropped = _INNERMOST_ARGUMENTS.subn(_ELIDED, text)
    return text.replace(_ELIDED, "<...>")


def _cut(text: str, room: int = _LONGEST_MESSAGE) -> str:
    text = blanked(text).strip()
    return text if len(text) <= room else f"{text[: room - 3]}..."
