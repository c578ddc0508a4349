"""Writes a command's files whole or not at all, and replaces none unasked."""

import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from tileconf._base.diagnostics import UsageError


def refuse_standard_output(out: str) -> None:
    if out == "-":
        raise UsageError("-o -: this command writes files, and not standard output; name a file or folder")


def refuse_existing(paths: Iterable[Path], *, force: bool) -> None:
    for path in paths:
        if path.exists() and not path.is_file():
            raise UsageError(f"{path} is not a regular file; choose another -o")
        if os.path.lexists(path) and not force:
            raise UsageError(f"{path} exists, so nothing was written; --force replaces it")


def save(files: Mapping[Path, str | bytes]) -> None:
    # Through links, so that a link stays one.
    places = {path: Path(os.path.realpath(path)) for path in files}
    drafts = {
        path: place.with_name(f".{place.name[:100]}.{os.getpid()}.draft") for path, place in places.items()
    }
    try:
        for path, content in files.items():
            drafts[path].parent.mkdir(parents=True, exist_ok=True)
            with drafts[path].open("wb") as draft_file:
                if places[path].exists():
                    _copy_access(places[path], drafts[path])
                draft_file.write(content.encode() if isinstance(content, str) else content)
                draft_file.flush()
                os.fsync(draft_file.fileno())  # Some file systems report a full disk no sooner.
        for path in files:
            drafts[path].replace(places[path])
    except OSError as error:
        raise UsageError(f"cannot write {path}: {error.strerror}") from None
    finally:
        for draft in filter(os.path.lexists, drafts.values()):
            draft.unlink()


def _copy_access(source: Path, copy: Path) -> None:
    status = source.stat()
    if hasattr(os, "chown"):
        with suppress(OSError):  # Only root may give a file away, as it does in a container.
            os.chown(copy, status.st_uid, status.st_gid)
    copy.chmod(status.st_mode)
