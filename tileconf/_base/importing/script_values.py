"""The values that script.py computes with, and the only functions that a file can have it call."""

import ast
from collections.abc import Callable, Sequence, Sized
from dataclasses import dataclass
from typing import Any

from tileconf._base.diagnostics import listing

_LARGEST_NUMBER = 2**63
_LONGEST = 10_000


class NotFollowed(Exception):
    def __init__(self, node: ast.AST, message: str) -> None:
        super().__init__(message)
        self.node = node


class Class:
    """Every class is taken for a dataclass."""

    def __init__(self, node: ast.ClassDef, parents: list["Class"]) -> None:
        self.node = node
        self.parents = parents
        self.members: dict[str, Any] = {}
        self.lineage: list[Class] = list(dict.fromkeys([self, *(c for p in parents for c in p.lineage)]))

    def has(self, name: str) -> bool:
        return any(name in each.members for each in self.lineage)

    def member(self, name: str, node: ast.AST) -> Any:
        if not self.has(name):
            raise NotFollowed(node, f"{self.node.name} has no {name}")
        return next(each.members[name] for each in self.lineage if name in each.members)

    def instantiate(self, node: ast.AST, arguments: Sequence[Any], named: dict[str, Any]) -> "Instance":
        declared = (line for each in reversed(self.lineage) for line in each.node.body)
        names = list(
            dict.fromkeys(ast.unparse(line.target) for line in declared if type(line) is ast.AnnAssign)
        )
        fields = dict(zip(names, arguments, strict=False))
        if len(arguments) > len(names):
            fault = f"{len(arguments)} values, and it has {len(names)} fields"
        elif stray := [name for name in named if name in fields or name not in names]:
            fault = f"{listing(stray, 'and')} twice, or has no such field"
        elif missing := [name for name in names if name not in fields | named and not self.has(name)]:
            fault = f"no {listing(missing)}"
        else:
            defaults = {name: self.member(name, node) for name in names if self.has(name)}
            return Instance(self, node, defaults | fields | named)
        raise NotFollowed(node, f"{self.node.name} is given {fault}")


@dataclass(frozen=True, eq=False)
class Instance:
    of: Class
    node: ast.AST  # the call that made it
    fields: dict[str, Any]


def small(value: Any) -> Any:
    """Keeps a loop that doubles a value from filling the memory."""
    if abs(value) > _LARGEST_NUMBER if isinstance(value, int) else _is_long(value):
        raise OverflowError("a value is too large")
    return value


def _is_long(value: object) -> bool:
    return isinstance(value, Sized) and len(value) > _LONGEST


def flat(value: Any, depth: int = 2) -> Any:
    """Comparing or printing lists of lists could take any time."""
    if isinstance(value, Instance | dict) or (isinstance(value, list | tuple) and depth == 0):
        raise TypeError("only plain values and lists of them can be compared")
    if isinstance(value, list | tuple):
        for item in value:
            flat(item, depth - 1)
    return value


def _replace(instance: object, **changes: Any) -> Instance:
    if not isinstance(instance, Instance):
        raise TypeError("replace needs a dataclass")
    return instance.of.instantiate(instance.node, [], instance.fields | changes)


def _namespace(**members: Any) -> Instance:
    node = ast.parse("class module: pass").body[0]
    assert isinstance(node, ast.ClassDef)
    return Instance(Class(node, []), node, members)


def _on_flat(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda *arguments: function(*map(flat, arguments))


BUILTINS: dict[str, Any] = {
    "__name__": "",
    **{function.__name__: function for function in (bool, len, list, tuple, any, all)},
    **{function.__name__: _on_flat(function) for function in (int, str, min, max)},
    **dict.fromkeys(("dict", "OrderedDict"), lambda **pairs: pairs),
    "range": lambda *bounds: list(small(range(*bounds))),
    "replace": _replace,
    "dataclasses": _namespace(replace=_replace),
    "field": lambda default=None, **_: default,
    "ArchTrait": lambda name, *_, **__: _namespace(name=name),
}
METHODS: dict[type, dict[str, Callable[..., Any]]] = {
    str: {
        "startswith": lambda text, start: text.startswith(start),
        "endswith": lambda text, end: text.endswith(end),
        "lower": lambda text: text.lower(),
    },
    list: {
        "append": lambda items, item: items.append(item),
        "extend": lambda items, more: small(items).extend(more),
        "insert": lambda items, at, item: items.insert(at, item),
        "copy": lambda items: list(items),
    },
    dict: {
        "get": lambda pairs, key, default=None: pairs.get(flat(key), default),
        "items": lambda pairs: list(pairs.items()),
        "keys": lambda pairs: list(pairs),
        "values": lambda pairs: list(pairs.values()),
    },
}
