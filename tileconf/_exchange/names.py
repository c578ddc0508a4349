"""Finds kernels' names in a text, and the op that each belongs to; or says why there is none."""

import re
from collections.abc import Iterator
from functools import lru_cache

from tileconf._base.diagnostics import quoted
from tileconf._base.importing.ledger import LeftOut
from tileconf._base.readers import Invalid
from tileconf._base.spelling import Spelled
from tileconf._ck import families
from tileconf._ck.hardware import GpuTarget
from tileconf._ops.fields import TARGETS
from tileconf._ops.registry import OP_NAMES, find_op

Named = tuple[str, Spelled, tuple[GpuTarget, ...]]  # the op, the row fields, and any targets

_LONGEST_NAME = 400
_MOST_ADDED_WORDS = 8
_WORD = re.compile(r"(?:[a-z0-9_\u00d7]|(?<=_o)-(?=1))+", re.IGNORECASE)  # `_o-1` is an occupancy
_SHAPE = re.compile(r"[0-9][x\u00d7][0-9]+[x\u00d7][0-9]", re.IGNORECASE)
# Words that would make it another kernel, or another launch, if they were dropped from around a name.
_SETTING = re.compile(
    r"split|batch|pad|vec|persist|spars|stream|atomic|block|occ|wave|warp|tile|scale|bias|trans|permut|lds|register"
    r"|true|false|[0-9]x[0-9]|(^|_)(c?(fp|bf|int)[0-9]+|[rc]{3}|[kso][0-9]+([a-z][0-9]+)?|ra|v[0-9]|bpc[0-9]*)(_|$)"
)


def names_in(text: str) -> Iterator[tuple[int, str]]:
    """Each word that has the look of a kernel's name, with its offset, and with any file name's extension."""
    for word in _WORD.finditer(text):
        if "_" in word[0] and _SHAPE.search(word[0]):
            extension = re.match(r"\.[a-zA-Z]\w*", text[word.end() : word.end() + 10])
            yield word.start(), word[0] + (extension[0] if extension else "")


def text_around_names(text: str) -> str:
    return _WORD.sub(lambda word: " " if _SHAPE.search(word[0]) else word[0], text)


def holds_name(text: str) -> bool:
    return any(names_in(text))


@lru_cache(maxsize=65536)  # Results repeat each name for every shape.
def read_name(text: str) -> Named:
    """The one kernel that the text names. Raises Invalid, or LeftOut for a kernel of another family."""
    found: list[Named] = []
    refusals: list[Invalid] = []
    for word in [word for _, word in names_in(text)] or [re.split(r"[/\\]", text)[-1]]:
        try:
            found += [] if (named := _read_word(word)) in found else [named]
        except Invalid as reason:
            refusals.append(reason)
    # Another family's name may stand beside it, as FMHA's companions do.
    refusals.sort(key=lambda reason: isinstance(reason, LeftOut))
    if not found:
        raise refusals[0]
    if len(found) > 1:
        raise Invalid(f"{quoted(text)} names {len(found)} kernels, where one is expected")
    return found[0]


def _read_word(written: str) -> Named:
    name, _, extension = written[:_LONGEST_NAME].lower().replace("\u00d7", "x").partition(".")
    name = name.removeprefix("benchmark_")
    start = re.search("|".join(f"{op}_" for op in OP_NAMES), name)
    before = name[: start.start()] if start else ""
    if before and not _SETTING.search(before) and not families.family_of(before):
        name = name.removeprefix(before)
    reason = Invalid(f"{quoted(written)} is no kernel name that tileconf knows")
    try:
        if named := _read_whole(name):
            return named
        reason = families.foreign(other) if (other := families.family_of(name)) else reason
    except LeftOut:
        raise  # An op knows every word of it, so none was added.
    except Invalid as fault:
        reason = fault
    # A file's name may add any plain words. Elsewhere an unknown ending may belong to a newer kernel.
    for cut in [each.start() for each in re.finditer("_", name)][: -_MOST_ADDED_WORDS - 1 : -1]:
        added = name[cut:]
        if _SETTING.search(added) or families.family_of(added):
            break
        if (extension or re.fullmatch(r"(_gfx[0-9a-f]+|_)+", added)) and (named := _try_whole(name[:cut])):
            targets = ",".join(re.findall("gfx[0-9a-f]+", added))
            return named[0], named[1], named[2] or (TARGETS.read(targets) if targets else ())
    raise reason


def _try_whole(name: str) -> Named | None:
    try:
        return _read_whole(name)
    except LeftOut:
        raise
    except Invalid:
        return None


def _read_whole(name: str) -> Named | None:
    for op in map(find_op, OP_NAMES):
        if fields := dict(op.read_name(name) or {}):
            return op.name, fields, fields.pop("targets", ())
    return None
