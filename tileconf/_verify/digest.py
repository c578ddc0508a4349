"""Hashes of content."""

from collections.abc import Iterable
from hashlib import sha256


def digest_of_texts(texts: Iterable[str]) -> str:
    digest = sha256()
    for text in texts:
        data = text.encode(errors="backslashreplace")
        digest.update(b"%d:%b" % (len(data), data))
    return digest.hexdigest()


def digest_of_file(path: str) -> str:
    digest = sha256()
    with open(path, "rb") as stream:
        while block := stream.read(1 << 20):
            digest.update(block)
    return digest.hexdigest()
