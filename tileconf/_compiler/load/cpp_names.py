"""Checks that a table's name and namespace can be C++ identifiers in the generated headers."""

import re

from tileconf._base import readers
from tileconf._base.diagnostics import quoted
from tileconf._base.readers import Invalid, Reader
from tileconf._ops.registry import CPP_PREFIXES
from tileconf._rules.cpp import KEYWORDS

LONGEST_NAME = 48  # keeps generated file names under 100 characters

_IDENTIFIER = "[A-Za-z][A-Za-z0-9_]*"
# Names that generated code must still find, and macros of compilers, the standard library, HIP and CK.
_TAKEN_EVERYWHERE = (
    r"std|hip[A-Z]\w*|linux|unix|errno|stdin|stdout|stderr|NULL|EOF|\w+_(MAX|MIN)|(TILECONF|CK|HIP)_\w*"
)
_TAKEN_GLOBALLY = r"tileconf|main|\w+_t|abs|exp|floor|log|max|min|round|select|time"
_TAKEN_IN_TILECONF = (
    r"tileconf|detail|ck_tile|validate|canRun|ldsBytes|workspaceBytes|wavefrontSize|isCDNA|isRDNA|DataType"
    r"|GpuTarget|CkRevision|Mnk|Bounds|Waivers|Strictness|Layout|Pipeline|Scheduler|Epilogue|Pad|Ring"
    rf"|({'|'.join(CPP_PREFIXES)})[A-Z]\w*"
)
_TABLE_MEMBERS = "select(Kernel)?|candidates|getTileConfig(As)?|makeSpec|waive|launch|kernels|private_rows"


def is_table_member(word: str) -> bool:
    return re.fullmatch(f"{_TABLE_MEMBERS}|{_TAKEN_IN_TILECONF}", word) is not None


def _require_free(word: str, scope: list[str]) -> None:
    if word in KEYWORDS:
        raise Invalid(f"{quoted(word)} is a C++ keyword; choose another name", "bad-name")
    if not re.fullmatch(_IDENTIFIER, word) or "__" in word:
        rule = "start with a letter, then use ASCII letters, digits and single underscores"
        raise Invalid(f"{quoted(word)} is no C++ identifier that a program may use; {rule}", "bad-name")
    taken_here = {(): _TAKEN_GLOBALLY, ("tileconf",): _TAKEN_IN_TILECONF}.get(tuple(scope), "")
    if re.fullmatch(f"{_TAKEN_EVERYWHERE}|{taken_here}", word):
        message = f"{quoted(word)} already has a meaning in the generated C++; choose another name"
        raise Invalid(message, "bad-name")


def _read_name(value: object) -> str:
    name = readers.as_text(value, "a name")
    _require_free(name, ["tileconf"])
    if len(name) > LONGEST_NAME:
        raise Invalid(f"the name has {len(name)} characters; the limit is {LONGEST_NAME}", "bad-name")
    return name


def _read_namespace(value: object) -> str:
    namespace = readers.as_text(value, "a C++ namespace").removeprefix("::")
    parts = namespace.split("::", 32)
    for depth in range(1 if namespace.startswith("tileconf::") else 0, len(parts)):
        _require_free(parts[depth], parts[:depth])
    return namespace


NAME = Reader(
    _read_name, lambda: {"type": "string", "pattern": f"^{_IDENTIFIER}$", "maxLength": LONGEST_NAME}
)
NAMESPACE = Reader(
    _read_namespace, lambda: {"type": "string", "pattern": f"^(::)?{_IDENTIFIER}(::{_IDENTIFIER})*$"}
)
