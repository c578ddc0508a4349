"""Runs a job on a Dask worker, after making sure that it has the client's toolchain."""

import os
import threading
from functools import lru_cache
from typing import NamedTuple

from distributed import Reschedule, get_worker
from distributed.core import Status

from tileconf._base.diagnostics import UsageError
from tileconf._verify.capacity import compiles_for_memory
from tileconf._verify.job import Outcome, Task, attempt
from tileconf._verify.process import Cancelled, Watch
from tileconf._verify.toolchain import Toolchain, inspect_toolchain

_PARTS = ("compiler", "CK", "version of tileconf")
_inspecting = threading.Lock()


class Order(NamedTuple):
    """What the jobs of one run share."""

    run: str
    toolchain: Toolchain  # the client's
    timeout: float


class Unfit(NamedTuple):
    """The worker cannot do this run's jobs. A value, as Dask would log an exception with its traceback."""

    reason: str


class _Bench(NamedTuple):
    toolchain: Toolchain
    seats: threading.Semaphore


def perform(order: Order, job: Task) -> Outcome | Unfit:
    worker = get_worker()
    key = worker.get_current_task()

    # Dask cannot interrupt a thread; it only marks the task.
    def is_cancelled() -> bool:
        task = worker.state.tasks.get(key)
        return task is None or task.state == "cancelled" or worker.status in (Status.closing, Status.closed)

    try:
        with _inspecting:
            bench = _bench(order)
    except UsageError as error:
        return Unfit(f"worker {worker.address} {error}")
    with bench.seats:
        try:
            return attempt(job, bench.toolchain, Watch(order.timeout, is_cancelled))
        except Cancelled:
            raise Reschedule from None


@lru_cache(maxsize=8)
def _bench(order: Order) -> _Bench:
    """Once for each run, since a worker may outlive an update of its toolchain."""
    wanted = order.toolchain
    for path in (wanted.compiler, wanted.ck_include):
        if not os.path.exists(path):
            raise UsageError(f"has no {path}; workers need the compiler and CK at the same paths")
    own = inspect_toolchain(wanted.compiler, wanted.ck_include, order.timeout)
    for part, found, expected in zip(_PARTS, own.identity, wanted.identity, strict=True):
        if found != expected:
            raise UsageError(f"has another {part} than this machine")
    return _Bench(own, threading.Semaphore(compiles_for_memory()))
