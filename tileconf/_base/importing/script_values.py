"""The values that script.py computes with, and the only functions that a file can have it call."""

import ast
import dataclasses
from collections.abc import Callable, Iterable, MappingView, MutableMapping, Sized
from types import SimpleNamespace
from typing import Any

Scope = MutableMapping[str, Any]

_LARGEST_NUMBER = 2**63
_LONGEST = 10_000

CALL = "<call>"  # The attribute of an instance that holds the call which made it.


class NotFollowed(Exception):
    """Also stands in for a value that could not be worked out, and is raised once that is used."""

    def __init__(self, node: ast.AST, message: str) -> None:
        super().__init__(message)
        self.node = node
        self.statement: tuple[ast.AST, Scope] | None = None  # the one at the top level that it cut short


class Class(type):
    """A class of the file. It is a real one, so Python itself does inheritance and binds the methods."""


class Members:
    """A set. Python does not fix the order of its members, so it only answers `in`."""

    def __init__(self, items: Iterable[Any] = ()) -> None:
        self._items = frozenset(map(flat, items))

    def __contains__(self, item: object) -> bool:
        return item in self._items

    def __len__(self) -> int:
        return len(self._items)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Members) and self._items == other._items

    def __or__(self, other: "Members") -> "Members":
        return Members(self._items | other._items)


def is_instance(value: object) -> bool:
    return isinstance(type(value), Class)


def small(value: Any) -> Any:
    """Keeps a loop that doubles a value from filling the memory."""
    size = abs(value) if isinstance(value, int) else len(value) if isinstance(value, Sized) else 0
    if size > (_LARGEST_NUMBER if isinstance(value, int) else _LONGEST):
        raise OverflowError("a value is too large")
    return value


def flat(value: Any, depth: int = 2) -> Any:
    """Comparing or printing lists of lists could take any time."""
    is_sequence = isinstance(value, list | tuple)
    if is_instance(value) or isinstance(value, dict | MappingView) or (is_sequence and depth == 0):
        raise TypeError("only plain values and lists of them can be compared")
    for item in value if is_sequence else ():
        flat(item, depth - 1)
    return value


def _dataclass(made: Any = None, *, slots: bool = False, **options: Any) -> Any:
    if made is None:
        return lambda later: _dataclass(later, **options)
    if not isinstance(made, Class):
        raise TypeError("dataclass needs a class")
    return dataclasses.dataclass(**options)(made)


def _replace(instance: Any, **changes: Any) -> Any:
    changed = dataclasses.replace(instance, **changes)
    vars(changed)[CALL] = vars(instance)[CALL]
    return changed


def _set(items: Any = ()) -> Members:
    return items if isinstance(items, Members) else Members(items)


def _on_flat(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda *arguments: function(*map(flat, arguments))


_DATACLASSES = {"dataclass": _dataclass, "field": dataclasses.field, "replace": _replace}
# What a file may import, by the last part of the module's name. An excerpt may leave the import out.
MODULES: dict[str, dict[str, Any]] = {
    "dataclasses": _DATACLASSES,
    "collections": {"OrderedDict": lambda **pairs: pairs},
    "abc": {"ABC": object, "abstractmethod": lambda function: function},
    "typing": {"Protocol": object, "NamedTuple": tuple},
    "arch": {"ArchTrait": lambda name, *_, **__: SimpleNamespace(name=name)},
}
BUILTINS: dict[str, Any] = {
    "__name__": "",
    **{each.__name__: each for each in (bool, len, list, tuple, any, all, object)},
    **{each.__name__: each for each in (staticmethod, classmethod, property)},
    **{each.__name__: _on_flat(each) for each in (int, str, min, max)},
    **{name: value for members in MODULES.values() for name, value in members.items()},
    "dataclasses": SimpleNamespace(**_DATACLASSES),
    "dict": lambda **pairs: pairs,
    **dict.fromkeys(("set", "frozenset"), _set),
    "zip": lambda *lists, strict=False: iter(list(zip(*lists, strict=strict))),
    "range": lambda *bounds: list(small(range(*bounds))),
    "print": lambda *_, **__: None,
}
CHANGING_METHODS = ("append", "extend", "insert")
METHODS: dict[type, tuple[str, ...]] = {
    str: ("startswith", "endswith", "lower", "strip"),
    list: (*CHANGING_METHODS, "copy"),
    dict: ("get", "items", "keys", "values"),
}
