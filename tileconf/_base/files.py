"""Reads the files that a user names."""

from pathlib import Path

from tileconf._base.diagnostics import UsageError


def read_bytes(path: str | Path, most: int = -1) -> bytes:
    try:
        with open(path, "rb") as stream:
            return stream.read(most)
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}") from None
