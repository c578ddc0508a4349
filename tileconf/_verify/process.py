"""Runs a program in a process group of its own, so that it can be ended with all that it started."""

import os
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

_POLL_SECONDS = 0.1
_LONGEST_OUTPUT = 8 << 20


class Watch(NamedTuple):
    """When to give a program up."""

    timeout: float
    is_cancelled: Callable[[], bool] = lambda: False

    def for_jobs(self, count: int) -> "Watch":
        return self._replace(timeout=self.timeout * count)


class TimedOut(Exception):
    pass


class Cancelled(Exception):
    pass


class Finished(NamedTuple):
    exit_code: int  # negative for a signal
    output: str  # stdout and stderr


def run_program(command: Sequence[str], folder: str, watch: Watch) -> Finished:
    """`folder` is the working folder, and takes the program's temporary files too."""
    deadline = time.monotonic() + watch.timeout
    # A file, since a pipe stays open for as long as any grandchild lives.
    with tempfile.TemporaryFile(dir=folder) as output:
        process = subprocess.Popen(
            command,
            cwd=folder,
            env=os.environ | {"TMPDIR": folder, "LC_ALL": "C"},
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
        try:
            while not _ends_soon(process):
                if watch.is_cancelled():
                    raise Cancelled
                if time.monotonic() > deadline:
                    raise TimedOut
        finally:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
        output.seek(0)
        return Finished(process.returncode, output.read(_LONGEST_OUTPUT).decode(errors="replace"))


def _ends_soon(process: subprocess.Popen[bytes]) -> bool:
    try:
        process.wait(_POLL_SECONDS)
    except subprocess.TimeoutExpired:
        return False
    return True
