"""Hashes texts and files, for the cache's keys."""

from collections.abc import Iterable
from hashlib import sha256
from pathlib import Path


def digest_of_texts(texts: Iterable[str]) -> str:
    digest = sha256()
    for text in texts:
        data = text.encode(errors="backslashreplace")
        digest.update(b"%d:%b" % (len(data), data))
    return digest.hexdigest()


def digest_of_file(path: str | Path) -> str:
    return sha256(Path(path).read_bytes()).hexdigest()
