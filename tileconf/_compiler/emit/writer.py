"""Brings an output folder up to date: all of it or none of it, and touching only what changed."""

import os
import shutil
import signal
import sys
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from tileconf._base.diagnostics import UsageError
from tileconf._compiler.emit import ownership
from tileconf._compiler.emit.ownership import MANIFEST

_STAGING = ".tileconf-staging"


class Drift(NamedTuple):
    """Paths relative to the output folder."""

    written: tuple[str, ...]
    removed: tuple[str, ...]


def update(out: Path, files: Mapping[str, str], *, dry_run: bool = False) -> Drift:
    contents = {path: text.encode() for path, text in files.items()}
    created: list[Path] = []
    try:
        if dry_run and not out.exists():
            return Drift(tuple(contents), ())
        if not dry_run:
            _make_folders(out, created)
        if not out.is_dir():
            raise UsageError(f"{out}: not a folder")
        with _locked(out):
            present = _present(out, contents)
            drift = _drift(out, contents, present)
            if not dry_run:
                _refuse_foreign_files(out, [path for path in drift.written if path in present])
                _apply(out, contents, drift, present, created)
            return drift
    except OSError as error:
        verb = "read" if dry_run else "write"
        raise UsageError(f"cannot {verb} {out}: {error.strerror}; it is as it was") from None
    finally:
        for folder in reversed(created):
            with suppress(OSError):
                folder.rmdir()  # Only succeeds where a failure left it empty.


# Paths are text below: with ten thousand files, making Path objects takes longer than writing them.
def _drift(out: Path, contents: Mapping[str, bytes], present: set[str]) -> Drift:
    written = [
        path for path, data in contents.items() if path not in present or _read(f"{out}/{path}") != data
    ]
    return Drift(tuple(written), tuple(sorted(ownership.signed_files(out, but=contents))))


def _read(path: str) -> bytes | None:
    if not os.path.isfile(path):
        return None
    with open(path, "rb", buffering=0) as stream:
        return stream.read()


def _write(path: str, data: bytes) -> None:
    descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0), 0o666)
    try:
        while data:
            data = data[os.write(descriptor, data) :]
    finally:
        os.close(descriptor)


def _folders_of(paths: Iterable[str]) -> set[str]:
    return {path.rpartition("/")[0] for path in paths}


def _present(out: Path, paths: Collection[str]) -> set[str]:
    folders = {folder for folder in _folders_of(paths) if (out / folder).is_dir()}
    return {path for path in paths if path.rpartition("/")[0] in folders and os.path.lexists(f"{out}/{path}")}


def _refuse_foreign_files(out: Path, paths: list[str]) -> None:
    ours = ownership.listed_files(out)
    if ours is not None and ownership.is_signed(out, "sources.cmake"):
        ours.add(MANIFEST)  # Damaged, perhaps, but this is our folder.
    for path in paths:
        is_ours = (ours is not None and path in ours) or ownership.is_signed(out, path)
        if (out / path).is_dir() or not is_ours:
            raise UsageError(
                f"{out / path} is in the way, and tileconf did not write it; move it, or choose another -o"
            )


def _apply(
    out: Path, contents: Mapping[str, bytes], drift: Drift, present: set[str], created: list[Path]
) -> None:
    staging = out / _STAGING
    shutil.rmtree(staging, ignore_errors=True)  # A killed build's.
    if not drift.written and not drift.removed:
        return
    staging.mkdir()
    try:
        # Whatever needs space happens first; after it there are only renames.
        for number, path in enumerate(drift.written):
            _write(f"{staging}/{number}.new", contents[path])
        for name in sorted(_folders_of(drift.written)):
            _make_folders(out / name, created)
        for number, path in enumerate(drift.written):
            if path in present and (out / path).exists():
                _keep_copy(out / path, staging / f"{number}.old")
        with _uninterrupted():
            _swap(out, staging, drift)
    finally:
        shutil.rmtree(staging, ignore_errors=True)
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
