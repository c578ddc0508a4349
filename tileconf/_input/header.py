"""The top-level keys of a table file."""

import re
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict

from tileconf._diagnostics import quoted
from tileconf._hardware import GpuTarget
from tileconf._input import readers
from tileconf._input.fields import CK, TARGETS
from tileconf._input.readers import Invalid, Reader
from tileconf._ops.registry import OP_NAMES
from tileconf._rules.cpp import KEYWORDS
from tileconf._vocabulary import CkRevision

FORMAT_VERSION = 1
LONGEST_NAME = 48  # keeps generated file names under 100 characters

_IDENTIFIER = "[A-Za-z][A-Za-z0-9_]*"
# Namespaces that generated code refers to, and macros that compilers and their headers define.
_TAKEN = (
    *("tileconf", "std", "detail", "ck_tile", "kernels"),
    *("linux", "unix", "errno", "stdin", "stdout", "stderr", "NULL", "EOF"),
)
# What namespace tileconf holds, apart from its types.
_FUNCTIONS = frozenset(
    ("validate", "canRun", "ldsBytes", "wavefrontSize", "isCDNA", "isRDNA", "workspaceSize")
)
_TYPE_NAMES = re.compile(
    "DataType|GpuTarget|CkRevision|Mnk|Bounds|Waivers|Strictness|Layout|Pipeline|Scheduler|Epilogue|Pad|Ring"
    "|Gemm(Types|Config|Problem|Args)|Fmha(Mode|BiasType|MaskType|MaskKind|Dropout|Bwd[A-Z].*)"
)


def _read_version(value: object) -> int:
    version = readers.integer(1, 10**9).read(value)
    if version > FORMAT_VERSION:
        message = (
            f"format version {version} is newer than this tileconf, which reads {FORMAT_VERSION}; upgrade it"
        )
        raise Invalid(message, "format-version")
    return version


def _require_identifier(word: str) -> None:
    if word in KEYWORDS:
        raise Invalid(f"{quoted(word)} is a C++ keyword; choose another name", "bad-name")
    if not re.fullmatch(_IDENTIFIER, word) or "__" in word:
        rule = "start with a letter, then use ASCII letters, digits and single underscores"
        raise Invalid(f"{quoted(word)} is no C++ identifier that a program may use; {rule}", "bad-name")


def _require_free(word: str, *, in_tileconf: bool) -> None:
    if word in _TAKEN or (in_tileconf and (word in _FUNCTIONS or _TYPE_NAMES.fullmatch(word))):
        raise Invalid(
            f"{quoted(word)} already has a meaning in the generated C++; choose another name", "bad-name"
        )


def _read_name(value: object) -> str:
    name = readers.as_text(value, "a name")
    _require_identifier(name)
    _require_free(name, in_tileconf=True)
    if len(name) > LONGEST_NAME:
        raise Invalid(f"the name has {len(name)} characters; the limit is {LONGEST_NAME}", "bad-name")
    return name


def _read_namespace(value: object) -> str:
    namespace = readers.as_text(value, "a C++ namespace").removeprefix("::")
    parts = namespace.split("::")
    nested = parts[0] == "tileconf" and len(parts) > 1
    for depth, part in enumerate(parts):
        _require_identifier(part)
        is_library_choice = depth > 0 and not nested and part in ("detail", "kernels", "tileconf")
        if not is_library_choice and not (nested and depth == 0) and parts[: depth + 1] != ["ck_tile"]:
            _require_free(part, in_tileconf=nested and depth == 1)
    return namespace


def _unchecked(schema: readers.Schema) -> Reader[Any]:
    """For the keys whose content depends on the op."""
    return Reader(lambda value: value, lambda: schema)


_VERSION = Reader(_read_version, lambda: {"const": FORMAT_VERSION})
_OP = readers.choice("op", {name: name for name in OP_NAMES})
_NAME = Reader(
    _read_name, lambda: {"type": "string", "pattern": f"^{_IDENTIFIER}$", "maxLength": LONGEST_NAME}
)
_NAMESPACE = Reader(
    _read_namespace, lambda: {"type": "string", "pattern": f"^(::)?{_IDENTIFIER}(::{_IDENTIFIER})*$"}
)
_USAGE = readers.choice("usage", {usage: usage for usage in ("dispatch", "candidates")})


class Header(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    tileconf: Annotated[int, _VERSION.about("The format version.")] = FORMAT_VERSION
    op: Annotated[str, _OP.about("The kernel family.")] = ""
    name: Annotated[str, _NAME.about("Files with one name form one table. Default: the op.")] = ""
    namespace: Annotated[str, _NAMESPACE.about("The C++ namespace. Default: tileconf::<name>.")] = ""
    usage: Annotated[
        str, _USAGE.about("dispatch: the first matching row wins. candidates: a tuner's pool.")
    ] = ""
    ck: Annotated[CkRevision | None, CK.about("The CK revision to judge for. Default: both.")] = None
    targets: Annotated[tuple[GpuTarget, ...], TARGETS] = ()
    defaults: Annotated[Any, _unchecked({}).about("Row fields for every row. A row's own value wins.")] = None
    rows: Annotated[Any, _unchecked({}).about("The rows, in the order in which they are tried.")] = None
