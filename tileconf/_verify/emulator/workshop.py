"""Caches what many runs share: the compiled runtime and drivers, and precompiled headers.

They are kept beside the cache, a folder for each. Unlike results, they depend on absolute paths.
"""

import fcntl
import os
import shutil
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from tileconf._verify.digest import digest_of_texts
from tileconf._verify.process import Cancelled, Watch
from tileconf._verify.toolchain import Toolchain

_DONE = "done"
_IDLE_SECONDS = 2 * 24 * 3600
_POLL_SECONDS = 0.2


class Workshop:
    def __init__(self, cache_folder: str, toolchain: Toolchain, spare_folder: Path, watch: Watch) -> None:
        """`spare_folder` serves, for one job, if the cache cannot be written."""
        self._root = Path(os.path.abspath(cache_folder), "run")
        with suppress(OSError):
            self._root.mkdir(parents=True, exist_ok=True)
        if not os.access(self._root, os.W_OK):
            self._root = spare_folder
        self._identity = [str(self._root), toolchain.identity.compiler, toolchain.ck_include, toolchain.stamp]
        self._watch = watch

    def has(self, digest: str) -> bool:
        return (self._folder(digest) / _DONE).exists()

    def made(self, digest: str, make: Callable[[Path], None]) -> Path:
        """The folder that `make` filled, now or earlier. Jobs that want the same one wait for the first."""
        folder = self._folder(digest)
        with open(f"{folder}.lock", "w") as lock:
            self._take(lock.fileno())
            if not (folder / _DONE).exists():
                self._remove_idle()
                shutil.rmtree(folder, ignore_errors=True)
                folder.mkdir()
                make(folder)
            (folder / _DONE).touch()
        return folder

    def _folder(self, digest: str) -> Path:
        return self._root / digest_of_texts([*self._identity, digest])[:32]

    def _take(self, lock: int) -> None:
        while True:
            with suppress(BlockingIOError):
                return fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            if self._watch.is_cancelled():
                raise Cancelled
            time.sleep(_POLL_SECONDS)

    def _remove_idle(self) -> None:
        """Each use rewrites the lock file."""
        for lock in self._root.glob(f"{'[0-9a-f]' * 32}.lock"):
            with suppress(OSError):
                if time.time() - lock.stat().st_mtime > _IDLE_SECONDS:
                    (lock.with_suffix("") / _DONE).unlink(missing_ok=True)
                    shutil.rmtree(lock.with_suffix(""), ignore_errors=True)
                    lock.unlink()
