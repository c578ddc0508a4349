"""Splits the text of an LLVM module into its symbols, and strips what only a GPU understands."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from tileconf._ck.hardware import MAX_BLOCK_THREADS

_MANGLED = re.compile(r"@(?:__const\.)?_Z[\w.$]+")
_SYMBOL = re.compile(r'@([\w.$]+|"[^"]*")')
_ENTITY = re.compile(r"\n(define [^\n]*(?s:.*?)\n\}|declare .*|[@%].*)")
_KERNEL = re.compile(r"\ndefine [\w ]*amdgpu_kernel void @([\w.$]+).* #(\d+)")
_LAUNCH_BOUND = re.compile(r'\nattributes #(\d+) .*"amdgpu-flat-work-group-size"="\d+,(\d+)"')
_LDS_MARK = "lds_global"
_LINKAGE = (
    "private|internal|available_externally|linkonce|weak|linkonce_odr|weak_odr|hidden|protected|dso_local"
    "|externally_initialized"
)

# In this order. Each starts with a fixed text, which `re` finds quickly.
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"addrspace\(3\) (?=(?:externally_initialized )?global )", f"{_LDS_MARK} "),
        (r"inttoptr (i32 %\S+) to ptr addrspace\(3\)", r"call ptr @tileconf_run_lds_at(\1)"),
        (r"ptr addrspace\(8\)", "<4 x i32>"),  # a buffer's descriptor
        (r", addrspace\(\d\)", ""),
        (r" addrspace\(\d\)", ""),
        (r"addrspacecast", "bitcast"),
        (r" syncscope\(\"[^\"]*\"\)", ""),
        (r", comdat(?:\([^)]*\))?", ""),
        (r", ![\w.]+ !\d+", ""),
        (r" #\d+", ""),
        # Promises that would let the optimiser hoist a load, or drop the code that breaks them.
        (r" noundef", ""),
        (r" nonnull", ""),
        (r" dereferenceable\(\d+\)", ""),
        # A GPU needs no vector to be aligned.
        (r"align (?:16|32|64|128|256)\b(?=[^\n])", "align 8"),
        (r"((?:= load|  store) (?!atomic)[^\n]*, align )\d\d+\n", r"\g<1>1\n"),
        (r"  (?:tail )?call void @llvm\.(?:lifetime|experimental\.noalias)[^\n]*\n", ""),
    )
]
# A struct that holds one would change its layout, and copies of it have their sizes built in.
_NARROW_POINTER_MEMBER = re.compile(r"\n%[^\n]* = type [^\n]*ptr addrspace\([2356]\)")


class Symbol(NamedTuple):
    text: str
    uses: frozenset[str]

    @property
    def is_lds(self) -> bool:
        return self.text.startswith("@") and f" {_LDS_MARK} " in self.text

    @property
    def is_declaration(self) -> bool:
        return self.text.startswith("declare")

    @property
    def head(self) -> str:
        return self.text.partition("\n")[0]


class Module:
    """Mangled names are most of the text, so each gets a short one."""

    def __init__(self, text: str) -> None:
        short: dict[str, str] = {}
        text = _MANGLED.sub(lambda name: short.setdefault(name[0], f"@z.{len(short)}"), text)
        self._mangled = {new[1:]: old[1:] for old, new in short.items()}
        self.has_narrow_pointers = _NARROW_POINTER_MEMBER.search(text) is not None
        bounds = dict(_LAUNCH_BOUND.findall(text))
        # Each kernel, with the most threads that it may be started with.
        self.kernels = {
            name: int(bounds.get(group, MAX_BLOCK_THREADS)) for name, group in _KERNEL.findall(text)
        }
        for pattern, replacement in _REWRITES:
            text = pattern.sub(replacement, text)
        self.types: list[str] = []
        self.symbols: dict[str, Symbol] = {}
        for entity in _ENTITY.findall(text):
            if entity.startswith("%"):
                self.types.append(entity)
            else:
                name, *uses = _SYMBOL.findall(entity)
                self.symbols[name] = Symbol(entity, frozenset(uses))

    def original_name(self, name: str) -> str:
        return self._mangled.get(name, name)

    def reached_from(self, roots: Iterable[str]) -> list[str]:
        reached = set(roots)
        waiting = list(reached)
        while waiting:
            new = [name for name in self.symbols[waiting.pop()].uses - reached if name in self.symbols]
            reached.update(new)
            waiting += new
        return [name for name in self.symbols if name in reached]


def as_internal(text: str) -> str:
    """A definition that cannot clash with the host's symbol of the same name.

    As on a GPU, functions are convergent: no pass may copy a call into branches that part a wave's lanes.
    """
    if not text.startswith("define"):
        return re.sub(rf" = (?:(?:{_LINKAGE}) )*", " = internal ", text, count=1)
    head, _, body = text.partition("\n")
    head = re.sub(rf"^define (?:(?:{_LINKAGE}|amdgpu_kernel) )*", "define internal ", head)
    return f"{head[: _end_of_parameters(head) + 1]} convergent {{\n{body}"


def signature(head: str) -> tuple[str, str]:
    """What stands before a function's name, and its parameters."""
    before, _, rest = head[: _end_of_parameters(head)].partition("@")
    return before, rest.partition("(")[2]


def _end_of_parameters(head: str) -> int:
    depth = 0
    for mark in re.compile(r'"[^"]*"|[()]').finditer(head, head.index("@")):
        depth += (mark[0] == "(") - (mark[0] == ")")
        if mark[0] == ")" and depth == 0:
            return mark.start()
    raise ValueError(f"no parameters in {head[:80]}")
