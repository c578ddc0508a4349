"""Runs jobs on this machine. A thread waits for each compiler."""

import threading
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait

from tileconf._verify.capacity import compiles_for_cores, compiles_for_memory
from tileconf._verify.job import Outcome, Task, attempt
from tileconf._verify.process import Watch
from tileconf._verify.progress import Progress
from tileconf._verify.toolchain import Toolchain

_WAIT_SECONDS = 0.2


class LocalPool:
    def __init__(self, toolchain: Toolchain, timeout: float, jobs: int | None, progress: Progress) -> None:
        wanted = jobs or compiles_for_cores()
        self._width = min(wanted, compiles_for_memory())
        if self._width < wanted:
            progress.note(f"tileconf: the free memory allows {self._width} at a time, not {wanted}")
        self._toolchain = toolchain
        self._closing = threading.Event()
        self._watch = Watch(timeout, self._closing.is_set)
        self._threads = ThreadPoolExecutor(self._width)
        self._keys: dict[Future[Outcome], str] = {}

    def has_room(self) -> bool:
        return len(self._keys) < self._width

    def width(self) -> int:
        return self._width

    def submit(self, key: str, job: Task) -> None:
        self._keys[self._threads.submit(attempt, job, self._toolchain, self._watch)] = key

    def take_finished(self) -> tuple[str, Outcome] | None:
        for future in wait(self._keys, _WAIT_SECONDS, FIRST_COMPLETED).done:
            return self._keys.pop(future), future.result()
        return None

    def close(self) -> None:
        self._closing.set()
        self._threads.shutdown(cancel_futures=True)
