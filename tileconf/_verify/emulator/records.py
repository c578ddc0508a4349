"""Reads the outcome of a run from the report that cpp/report.cpp writes."""

import math
import signal
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from tileconf._base.vocabulary import Word
from tileconf._verify.job import NoVerdict, Outcome, Record
from tileconf._verify.process import Finished

_REPORT = "report.txt"


class Ending(Word):
    RIGHT = "right"
    WRONG = "wrong"
    OUT_OF_BOUNDS = "out-of-bounds"
    DEADLOCK = "deadlock"
    FAULT = "fault"  # a trap, an instruction used against its rules, or a launch that fails
    TIME_OUT = "time-out"
    NO_MODEL = "no-model"


class OutOfTime(NoVerdict):
    """Like any NoVerdict it is not cached, since a faster machine may finish."""

    problem: int | None = None


def unmodelled(names: Sequence[str]) -> Record:
    return {"ending": Ending.NO_MODEL.value, "message": ", ".join(names)}


def discard_report(folder: Path) -> None:
    (folder / _REPORT).unlink(missing_ok=True)


def timed_out(folder: Path, seconds: float) -> OutOfTime:
    outcome = OutOfTime(f"it did not finish in {seconds:g} s; --timeout allows more")
    outcome.problem = _problem(_lines(folder))
    return outcome


def read_report(folder: Path, finished: Finished, kernels: Sequence[str]) -> Outcome:
    lines = _lines(folder)
    started = {fields[1] for fields in lines if fields[0] == "started"}
    record: Record = {"kernels": {symbol: symbol in started for symbol in kernels}}
    kind, *fields = lines[-1] if lines and finished.exit_code == 0 else [""]
    if kind == "right" and not started & set(kernels):
        return NoVerdict("the program reported success, but never started this kernel")
    if kind == "right":
        return record | {"ending": Ending.RIGHT.value}
    record["problem"] = _problem(lines)
    if kind == "wrong":
        wrong = [_wrong_tensor(*each[1:]) for each in lines if each[0] == "wrong"]
        return record | {"ending": Ending.WRONG.value, "wrong": wrong}
    if kind == "stop" and fields[0] != "broken-machine":
        return record | {"ending": Ending(fields[0]).value, "message": fields[1]}
    return NoVerdict(f"the kernel's process broke down: {fields[1] if kind == 'stop' else _death(finished)}")


def _lines(folder: Path) -> list[list[str]]:
    try:
        text = (folder / _REPORT).read_text(encoding="utf-8", errors="replace")
    except FileNotFoundError:
        return []
    return [line.split("\t") for line in text.split("\n")[:-1]]


def _problem(lines: Sequence[Sequence[str]]) -> int | None:
    return next((int(fields[1]) for fields in reversed(lines) if fields[0] == "problem"), None)


def _wrong_tensor(
    tensor: str, count: str, of: str, row: str, column: str, found: str, expected: str, written: str
) -> dict[str, Any]:
    def number(text: str) -> float | str:  # JSON has no NaN
        return float(text) if math.isfinite(float(text)) else str(float(text))

    return {
        "tensor": tensor,
        "count": int(count),
        "of": int(of),
        "first": [int(row), int(column)],
        "found": number(found) if written == "1" else None,
        "expected": number(expected),
    }


def _death(finished: Finished) -> str:
    if finished.exit_code < 0:
        return signal.strsignal(-finished.exit_code) or f"signal {-finished.exit_code}"
    return f"exit code {finished.exit_code} {finished.output.strip()[:200]}".strip()
