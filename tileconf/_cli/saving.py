"""Writes a command's files whole or not at all, and replaces none unasked."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from tileconf._base.diagnostics import UsageError


def refuse_existing(paths: Iterable[Path], *, force: bool) -> None:
    for path in paths:
        if path.exists() and not path.is_file():
            raise UsageError(f"{path} is not a regular file; choose another -o")
        if os.path.lexists(path) and not force:
            raise UsageError(f"{path} exists, so nothing was written; --force replaces it")


def save(files: Mapping[Path, str]) -> None:
    # Through links, so that a link stays one.
    places = {path: Path(os.path.realpath(path)) for path in files}
    drafts = {
        path: place.with_name(f".{place.name[:100]}.{os.getpid()}.draft") for path, place in places.items()
    }
    try:
        for path, text in files.items():
            drafts[path].parent.mkdir(parents=True, exist_ok=True)
            drafts[path].write_bytes(text.encode())
            if places[path].exists():
                drafts[path].chmod(places[path].stat().st_mode)
        for path in files:
            drafts[path].replace(places[path])
    except OSError as error:
        raise UsageError(f"cannot write {path}: {error.strerror}") from None
    finally:
        for draft in filter(os.path.lexists, drafts.values()):
            draft.unlink()
