"""Where jobs run."""

from typing import Protocol

from tileconf._verify.job import Job, Outcome


class Pool(Protocol):
    def has_room(self) -> bool: ...

    def largest_bundle(self, jobs: int) -> int:
        """How many of that many jobs may share one compile, leaving no core idle and no memory short."""

    def submit(self, key: str, job: Job) -> None: ...

    def take_finished(self) -> tuple[str, Outcome] | None:
        """One job's key and outcome, or None after a short wait."""

    def close(self) -> None:
        """Ends whatever still runs."""
