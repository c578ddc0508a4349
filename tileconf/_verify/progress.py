"""Shows progress on stderr."""

import os
import time
from datetime import timedelta
from typing import TextIO

_ERASE_LINE = "\r\x1b[K"


class Progress:
    """A terminal gets one line that updates; a log gets a line for each job."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self._is_terminal = stream.isatty() and os.environ.get("TERM") != "dumb"
        self._shown = ""
        self.begin("", 0)

    def begin(self, activity: str, total: int) -> None:
        self._activity = activity
        self._total = total
        self._done = 0
        self._started = time.monotonic()

    def advance(self, label: str) -> None:
        self._done += 1
        if not self._is_terminal:
            self.note(f"[{self._done}/{self._total}] {label}")

    def refresh(self) -> None:
        if self._is_terminal:
            elapsed = timedelta(seconds=int(time.monotonic() - self._started))
            self._show(f"{self._activity}: {self._done}/{self._total} in {elapsed}")

    def note(self, message: str) -> None:
        self.clear()
        print(message, file=self._stream, flush=True)

    def clear(self) -> None:
        self._show("")

    def _show(self, line: str) -> None:
        if line != self._shown:
            self._shown = line
            print(_ERASE_LINE + line, end="", file=self._stream, flush=True)
