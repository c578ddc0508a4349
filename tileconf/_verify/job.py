"""The interfaces between compile jobs, the pools that run them, and the cache."""

import os
import tempfile
from collections.abc import Hashable, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from tileconf._ops.building import Layer
from tileconf._verify.process import Watch
from tileconf._verify.toolchain import Toolchain

Record = dict[str, Any]  # a result, as JSON


class NoVerdict(NamedTuple):
    """A result that tells of the machine, not of the kernel. It is never cached."""

    reason: str


Outcome = Record | NoVerdict


class Ended(Exception):
    """Ends a task early, with this outcome."""

    def __init__(self, outcome: Outcome, output: str = "") -> None:
        self.outcome = outcome
        self.output = output  # of the compiler


class Kinship(NamedTuple):
    """What decides a job's bundle."""

    kernel_id: str = ""  # which the symbols of its variants contain
    layers: tuple[Layer, ...] = ()  # none for a job that is done alone
    setup: Hashable = None  # what all the jobs of one compile must have in common


class Task(Protocol):
    """Work for a pool. It carries all that it needs besides the toolchain, and can be pickled."""

    def perform(self, toolchain: Toolchain, folder: Path, watch: Watch) -> Outcome: ...


class Job(Task, Protocol):
    """A task whose result is cached."""

    @property
    def label(self) -> str: ...

    @property
    def kinship(self) -> Kinship: ...

    def digest(self) -> str:
        """Of everything in the job that its result depends on."""

    def perform_all(
        self, jobs: Sequence[Any], toolchain: Toolchain, folder: Path, watch: Watch
    ) -> list[Outcome]:
        """Does these jobs of its own class in one compile. Raises Ended if that fails."""


class Pool(Protocol):
    def has_room(self) -> bool: ...

    def width(self) -> int:
        """How many compiles it takes to leave no core idle."""

    def submit(self, key: str, job: Task) -> None: ...

    def take_finished(self) -> tuple[str, Outcome] | None:
        """One job's key and outcome, or None after a short wait."""

    def close(self) -> None:
        """Ends whatever still runs."""


def attempt(job: Task, toolchain: Toolchain, watch: Watch) -> Outcome:
    """Performs a job in an empty folder. Raises Cancelled if the watch says so."""
    try:
        with tempfile.TemporaryDirectory(prefix="tileconf-", ignore_cleanup_errors=True) as folder:
            try:
                outcome = job.perform(toolchain, Path(os.path.abspath(folder)), watch)
            except Ended as early:
                outcome = early.outcome
        if not toolchain.is_unchanged():
            return NoVerdict("the compiler or the CK headers changed during the run")
    except OSError as error:
        return NoVerdict(f"could not run the compiler: {error}")
    return outcome
