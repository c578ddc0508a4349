"""Caches results on disk, one file for each, under a hash of all that they depend on."""

import json
import os
from contextlib import suppress
from pathlib import Path

from tileconf._base.diagnostics import UsageError
from tileconf._verify.digest import digest_of_texts
from tileconf._verify.job import Record


def default_folder() -> str:
    base = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    return os.path.join(base, "tileconf")


class Cache:
    def __init__(self, folder: str) -> None:
        self.folder = Path(folder)
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            message = f"cannot keep a cache in {folder}: {error.strerror}; --cache names another folder"
            raise UsageError(message) from None

    def get(self, key: str) -> Record | None:
        """A damaged entry is a miss."""
        try:
            checksum, _, text = self._path(key).read_text(encoding="ascii").partition("\n")
        except (OSError, ValueError):
            return None
        return json.loads(text) if checksum == digest_of_texts([key, text]) else None

    def put(self, key: str, record: Record) -> None:
        path = self._path(key)
        text = json.dumps(record)
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_name(f"{path.name}.{os.urandom(8).hex()}.partial")
        try:
            partial.write_text(f"{digest_of_texts([key, text])}\n{text}", encoding="ascii")
            partial.replace(path)
        finally:
            with suppress(OSError):
                partial.unlink()

    def _path(self, key: str) -> Path:
        return self.folder / key[:2] / key[2:]
