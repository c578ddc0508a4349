"""What the cache and the pools need to know about a piece of work."""

import os
import tempfile
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from tileconf._verify.process import Watch
from tileconf._verify.toolchain import Toolchain

Record = dict[str, Any]  # a result, as JSON


class NoVerdict(NamedTuple):
    """A result that tells of the machine, not of the kernel. It is never cached."""

    reason: str


Outcome = Record | NoVerdict


class Job(Protocol):
    """It carries all that it needs besides the toolchain, and can be pickled."""

    @property
    def label(self) -> str: ...

    def digest(self) -> str:
        """Of everything in the job that its result depends on."""

    def perform(self, toolchain: Toolchain, folder: Path, watch: Watch) -> Outcome: ...


class Bundle(Job, Protocol):
    """Jobs that cost less together. Its record lists their `outcomes`, in the order of their keys."""

    @property
    def keys(self) -> tuple[str, ...]: ...


# From jobs by their keys, and the most that one bundle may hold.
Bundler = Callable[[Mapping[str, Any], int], Sequence[Bundle]]


def attempt(job: Job, toolchain: Toolchain, watch: Watch) -> Outcome:
    """Performs a job in an empty folder. Raises Cancelled if the watch says so."""
    try:
        with tempfile.TemporaryDirectory(prefix="tileconf-", ignore_cleanup_errors=True) as folder:
            outcome = job.perform(toolchain, Path(os.path.abspath(folder)), watch)
        if not toolchain.is_unchanged():
            return NoVerdict("the compiler or the CK headers changed during the run")
    except OSError as error:
        return NoVerdict(f"could not run the compiler: {error}")
    return outcome
