"""Brings an output folder up to date: all of it or none of it, and touching only what changed."""

import os
import shutil
import signal
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from tileconf._base.diagnostics import UsageError
from tileconf._compiler.emit import ownership
from tileconf._compiler.emit.ownership import MANIFEST

_STAGING = ".tileconf-staging"

# A large file is a function that gives its pieces, so that it is never in memory whole.
Content = bytes | Callable[[], Iterable[bytes]]


class Drift(NamedTuple):
    """Paths relative to the output folder."""

    written: tuple[str, ...]
    removed: tuple[str, ...]


def update(out: Path, files: Iterable[tuple[str, Content]], *, dry_run: bool = False) -> Drift:
    created: list[Path] = []
    try:
        if dry_run and not out.exists():
            return Drift(tuple(path for path, _ in files), ())
        if not dry_run:
            _make_folders(out, created)
        if not out.is_dir():
            raise UsageError(f"{out}: not a folder")
        with _locked(out):
            if dry_run:
                return _drift(out, files, lambda _number, _data: None)[0]
            with _staging(out) as staging:
                drift, replaced = _drift(out, files, partial(_stage, staging))
                _refuse_foreign_files(out, replaced.values())
                _apply(out, staging, drift, replaced, created)
            return drift
    except OSError as error:
        verb = "read" if dry_run else "write"
        raise UsageError(f"cannot {verb} {out}: {error.strerror}; it is as it was") from None
    finally:
        for folder in reversed(created):
            with suppress(OSError):
                folder.rmdir()  # Only succeeds where a failure left it empty.


# Paths are text below: with ten thousand files, making Path objects takes longer than writing them.
def _drift(
    out: Path, files: Iterable[tuple[str, Content]], take: Callable[[int, Content], None]
) -> tuple[Drift, dict[int, str]]:
    """Hands each changed file to `take`, with its place in `written`. Also gives the paths already in use."""
    is_folder = cache(lambda name: (out / name).is_dir())
    paths: set[str] = set()
    written: list[str] = []
    replaced: dict[int, str] = {}
    for path, data in files:
        paths.add(path)
        if is_folder(path.rpartition("/")[0]) and os.path.lexists(f"{out}/{path}"):
            if _holds(f"{out}/{path}", data):
                continue
            replaced[len(written)] = path
        take(len(written), data)
        written.append(path)
    return Drift(tuple(written), tuple(sorted(ownership.signed_files(out, but=paths)))), replaced


def _holds(path: str, data: Content) -> bool:
    if not os.path.isfile(path):
        return False
    with open(path, "rb") as stream:
        return all(stream.read(len(piece)) == piece for piece in _pieces(data)) and not stream.read(1)


def _pieces(data: Content) -> Iterable[bytes]:
    return [data] if isinstance(data, bytes) else data()


@contextmanager
def _staging(out: Path) -> Iterator[Path]:
    """The first file that is staged makes the folder, so a build that changes nothing writes nothing."""
    staging = out / _STAGING
    shutil.rmtree(staging, ignore_errors=True)  # A killed build's.
    try:
        yield staging
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def _stage(staging: Path, number: int, data: Content) -> None:
    if number == 0:
        staging.mkdir()
    flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0)
    descriptor = os.open(f"{staging}/{number}.new", flags, 0o666)
    try:
        for rest in _pieces(data):
            while rest:
                rest = rest[os.write(descriptor, rest) :]
    finally:
        os.close(descriptor)


def _refuse_foreign_files(out: Path, paths: Iterable[str]) -> None:
    listed = cache(lambda: ownership.listed_files(out))  # A large manifest is slow to read.

    def is_listed(path: str) -> bool:
        if path == MANIFEST and ownership.has_our_manifest(out):
            return True
        ours = listed()
        # With our sources.cmake, the manifest is ours too, though it may be damaged.
        return ours is not None and (
            path in ours or (path == MANIFEST and ownership.is_signed(out, "sources.cmake"))
        )

    for path in paths:
        if (out / path).is_dir() or not (ownership.is_signed(out, path) or is_listed(path)):
            raise UsageError(
                f"{out / path} is in the way, and tileconf did not write it; move it, or choose another -o"
            )


def _apply(out: Path, staging: Path, drift: Drift, replaced: Mapping[int, str], created: list[Path]) -> None:
    if not drift.written and not drift.removed:
        return
    # Whatever needs space happens first; after it there are only renames.
    staging.mkdir(exist_ok=True)
    for name in sorted({path.rpartition("/")[0] for path in drift.written}):
        _make_folders(out / name, created)
    for number, path in replaced.items():
        if (out / path).exists():
            _keep_copy(out / path, staging / f"{number}.old")
    with _uninterrupted():
        _swap(out, staging, drift)
    for folder in {(out / path).parent for path in drift.removed}:
        with suppress(OSError):
            folder.rmdir()


def _swap(out: Path, staging: Path, drift: Drift) -> None:
    done: list[tuple[str, str]] = []
    try:
        for number, path in enumerate(drift.written):
            os.replace(f"{staging}/{number}.new", place := f"{out}/{path}")
            done.append((f"{staging}/{number}.old", place))
        for number, path in enumerate(drift.removed):
            os.replace(place := f"{out}/{path}", f"{staging}/{number}.removed")
            done.append((f"{staging}/{number}.removed", place))
    except BaseException:
        for previous, place in reversed(done):
            if os.path.lexists(previous):
                os.replace(previous, place)
            else:
                os.unlink(place)
        raise


def _keep_copy(source: Path, copy: Path) -> None:
    try:
        os.link(source, copy)
    except OSError:  # Not every file system has hard links.
        shutil.copy2(source, copy)


def _make_folders(folder: Path, created: list[Path]) -> None:
    for each in reversed([folder, *folder.parents]):
        if not each.exists():
            each.mkdir(exist_ok=True)
            created.append(each)


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """Locks the folder itself, which leaves no file behind and ends with the process."""
    if sys.platform == "win32":
        yield
        return
    import fcntl

    descriptor = os.open(folder, os.O_RDONLY)
    try:
        with suppress(OSError):  # Some network file systems cannot lock a folder.
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


@contextmanager
def _uninterrupted() -> Iterator[None]:
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT, signal.SIGTERM, signal.SIGHUP})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
