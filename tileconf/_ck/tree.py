"""Reads a Composable Kernel folder's facts from its headers. CK has no version file."""

import os
import re
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from tileconf._base.diagnostics import UsageError, listing
from tileconf._base.files import read_bytes
from tileconf._ck.markers import MARKERS, OLDEST_HEADERS, Behaviour, Name, Text
from tileconf._ck.revisions import DECLARED, DIGESTS, CkRevision, facts, revision_with

_INCLUDE_FOLDERS = ("include", "", "projects/composablekernel/include")
_COMMENT = re.compile(r"//[^\n]*|/\*.*?\*/", re.DOTALL)


class CkTree(NamedTuple):
    include: str  # the folder that holds ck_tile
    revision: CkRevision
    sources: dict[str, str]  # where each fact was found, or why it is unknown


class _Header(NamedTuple):
    path: str  # from the include folder
    code: str | None  # none if the tree has no such header


def include_folder(folder: str) -> str | None:
    places = (os.path.normpath(os.path.join(folder, each)) for each in _INCLUDE_FOLDERS)
    return next((each for each in places if os.path.isfile(os.path.join(each, "ck_tile", "core.hpp"))), None)


def inspect_tree(folder: str, flag: str = "--ck") -> CkTree:
    include = include_folder(folder)
    if include is None:
        revisions = listing(sorted(DECLARED))
        raise UsageError(
            f"{flag} {folder}: neither a revision ({revisions}) nor a folder with include/ck_tile/core.hpp"
        )
    header = cache(lambda pattern: _read(include, pattern))
    if all(header(each).code is None for each in OLDEST_HEADERS):
        raise UsageError(
            f"{flag} {folder}: this Composable Kernel is too old, or incomplete: it has no "
            f"{OLDEST_HEADERS[0]}. tileconf needs one from July 2025 (ROCm 7.0) or later"
        )
    known, sources = {}, {}
    for fact, marker in MARKERS.items():
        found = header(marker.header)
        holds, sources[fact] = (
            _by_digest(fact, found) if isinstance(marker, Behaviour) else _search(marker, found)
        )
        if holds is not None:
            known[fact] = holds
    return CkTree(include, revision_with(known, f"at {folder}"), sources)


def digest(code: str) -> str:
    return sha256(code.encode()).hexdigest()[:12]


def digest_of_tree(include: str) -> str:
    """Of every header, however it is checked out. CMake's config.h and version.h are left out."""
    total = sha256()
    names = (path.relative_to(include).as_posix() for path in Path(include).glob("ck*/**/*.hpp"))
    for name in sorted(name for name in names if name.startswith(("ck/", "ck_tile/"))):
        total.update(
            name.encode(errors="surrogateescape") + read_bytes(Path(include, name)).replace(b"\r", b"")
        )
    return total.hexdigest()[:16]


def _read(include: str, pattern: str) -> _Header:
    path = max(Path(include).glob(pattern), key=lambda each: len(each.parts), default=None)
    if path is None:
        return _Header(pattern.replace("**/", ""), None)
    code = _COMMENT.sub(" ", read_bytes(path).decode("utf-8-sig", errors="replace"))
    return _Header(path.relative_to(include).as_posix(), " ".join(code.split()))


def _search(marker: Name | Text, header: _Header) -> tuple[bool | None, str]:
    if header.code is None:
        # The tree lacks what it would bring, but has not shown that it lacks a fault.
        return False if marker.holds else None, f"there is no {header.path}"
    # A pattern that starts with a literal is searched many times faster, so a name's start is tested last.
    pattern = rf"{marker.pattern}\b(?<!\w{marker.pattern})" if isinstance(marker, Name) else marker.pattern
    return bool(re.search(pattern, header.code)) == marker.holds, header.path


def _by_digest(fact: str, header: _Header) -> tuple[bool | None, str]:
    if header.code is None:
        return False, f"there is no {header.path}"
    own = digest(header.code)
    for revision, digests in DIGESTS.items():
        if own in digests.split():
            return getattr(facts(revision), fact), f"{header.path} is that of CK {revision}"
    return None, f"{header.path} is that of no declared revision"
