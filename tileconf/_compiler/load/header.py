"""The pydantic model of the top-level keys of a table file."""

from typing import Annotated, Any

from tileconf._base import readers
from tileconf._base.diagnostics import nearest
from tileconf._base.model import Model
from tileconf._base.readers import Invalid, Reader
from tileconf._ck.families import family_of
from tileconf._ck.hardware import GpuTarget
from tileconf._ck.revisions import CkRevision
from tileconf._compiler.load.cpp_names import NAME, NAMESPACE
from tileconf._ops.fields import CK, TARGETS
from tileconf._ops.registry import OP_NAMES

FORMAT_VERSION = 1


def _read_version(value: object) -> int:
    version = readers.integer(1, 10**9).read(value)
    if version > FORMAT_VERSION:
        message = (
            f"format version {version} is newer than this tileconf, which reads {FORMAT_VERSION}; upgrade it"
        )
        raise Invalid(message, "format-version")
    return version


_UNCHECKED: Reader[Any] = Reader(lambda value: value, dict)  # for the keys whose content depends on the op


def _is_other_family(word: str) -> bool:
    return bool(family_of(word)) and not nearest(word, OP_NAMES, cutoff=0.9)


_VERSION = Reader(_read_version, lambda: {"const": FORMAT_VERSION})
_OP = readers.choice("op", {name: name for name in OP_NAMES}, is_upstream=_is_other_family)
_USAGE = readers.choice("usage", {usage: usage for usage in ("dispatch", "candidates")})


class Header(Model):
    tileconf: Annotated[int, _VERSION.about("The format version.")] = FORMAT_VERSION
    op: Annotated[str, _OP.about("The kernel family.")] = ""
    name: Annotated[str, NAME.about("Files with one name form one table. Default: the op.")] = ""
    namespace: Annotated[str, NAMESPACE.about("The C++ namespace. Default: tileconf::<name>.")] = ""
    usage: Annotated[
        str,
        _USAGE.about("dispatch: the first matching row wins. candidates: a tuner's pool, as with sweeps."),
    ] = ""
    ck: Annotated[
        CkRevision | None, CK.about("The CK revision to judge for. Default: 2025.11 and 2026.11.")
    ] = None
    targets: Annotated[tuple[GpuTarget, ...], TARGETS] = ()
    defaults: Annotated[Any, _UNCHECKED.about("Row fields for every row. A row's own value wins.")] = None
    rows: Annotated[Any, _UNCHECKED.about("The rows, in the order in which they are tried.")] = None
    sweeps: Annotated[
        Any, _UNCHECKED.about("Like rows, but each field is a set of values. Illegal points are dropped.")
    ] = None
