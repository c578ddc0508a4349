"""Runs jobs on a Dask cluster."""

import logging
import os
import time
import warnings
from concurrent.futures import CancelledError
from functools import partial
from typing import Any

from distributed import Client, KilledWorker

from tileconf._base.diagnostics import UsageError
from tileconf._verify.dask_worker import Order, Unfit, perform
from tileconf._verify.job import NoVerdict, Outcome, Task
from tileconf._verify.progress import Progress
from tileconf._verify.toolchain import Toolchain

_CONNECT_SECONDS = 15
_WAIT_SECONDS = 0.1
_CENSUS_SECONDS = 3
# The scheduler holds each waiting job's sources, so it gets only enough to keep its workers busy, and for
# an adaptive cluster to see that it should grow.
_SPARE_JOBS = 200
_USUAL_THREADS = 64


class DaskPool:
    def __init__(
        self, address: str, toolchain: Toolchain, timeout: float, jobs: int | None, progress: Progress
    ) -> None:
        # Dask and Tornado log a traceback for each loss, which is either made good or told in our words.
        logging.disable()
        warnings.filterwarnings("ignore", module="distributed")
        try:
            self._client = Client(address, timeout=min(timeout, _CONNECT_SECONDS), set_as_default=False)
        except (OSError, ValueError, RuntimeError, TypeError, AssertionError) as error:
            raise UsageError(f"--scheduler {address}: cannot reach a Dask scheduler: {error}") from None
        self._address = address
        self._order = Order(os.urandom(8).hex(), toolchain, timeout)
        self._jobs = jobs
        self._progress = progress
        self._futures: dict[str, Any] = {}
        self._threads: int | None = None
        self._next_census = 0.0

    def has_room(self) -> bool:
        return len(self._futures) < (self._jobs or (self._threads or 0) + _SPARE_JOBS)

    def width(self) -> int:
        """An adaptive cluster has yet to grow."""
        return self._jobs or max(self._threads or 0, _USUAL_THREADS)

    def submit(self, key: str, job: Task) -> None:
        self._require_scheduler()
        name = f"tileconf-{self._order.run}{key[:24]}"
        # Dask would look inside tuples that are given as arguments, and rebuild them.
        self._futures[key] = self._client.submit(partial(perform, self._order, job), key=name)

    def take_finished(self) -> tuple[str, Outcome] | None:
        self._require_scheduler()
        for key, future in self._futures.items():
            if future.done() and (outcome := self._outcome(future)) is not None:
                del self._futures[key]
                return key, outcome
        self._count_threads()
        time.sleep(_WAIT_SECONDS)
        return None

    def close(self) -> None:
        """The scheduler cancels the tasks of a client that leaves."""
        self._client.close()

    def _outcome(self, future: Any) -> Outcome | None:
        try:
            result: Outcome | Unfit = future.result(timeout=_CONNECT_SECONDS)
        except KilledWorker:
            return NoVerdict("each worker that took this kernel was lost")
        except Exception as error:
            if future.status in ("lost", "pending"):  # Its worker went, with the result; another redoes it.
                return None
            if isinstance(error, CancelledError | OSError):
                raise self._lost() from None
            raise UsageError(
                f"--scheduler {self._address}: the cluster could not run a job ({error!r}); "
                "the scheduler and the workers need this version of tileconf"
            ) from None
        if isinstance(result, Unfit):
            raise UsageError(f"--scheduler {self._address}: {result.reason}")
        return result

    def _count_threads(self) -> None:
        if time.monotonic() < self._next_census:
            return
        self._next_census = time.monotonic() + _CENSUS_SECONDS
        try:
            threads = sum(self._client.nthreads().values())
        except (OSError, AttributeError):  # The client drops its handle on a scheduler that it has lost.
            raise self._lost() from None
        if threads == 0 and self._threads != 0:
            self._progress.note("tileconf: the cluster has no workers; waiting for some")
        self._threads = threads

    def _require_scheduler(self) -> None:
        if self._client.status != "running":
            raise self._lost()

    def _lost(self) -> UsageError:
        return UsageError(f"--scheduler {self._address}: lost the scheduler; what finished is in the cache")
