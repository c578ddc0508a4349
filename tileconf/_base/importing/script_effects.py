"""Finds what a Python statement that could not be followed might have changed, had it been run.

That is each name that it binds, each global that a function it reaches declares, and each list, dict or
class that any of them can get at.
"""

import ast
from collections.abc import Iterator
from typing import Any

from tileconf._base.importing.script_values import BUILTINS, Class, NotFollowed, Scope, is_instance

# Through these, code can get at any name.
_BACK_DOORS = {"globals", "locals", "vars", "exec", "eval", "modules", "f_globals", "__globals__", "__main__"}
_DEFINITIONS = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef


class Effects:
    def __init__(self, statement: ast.stmt, scope: Scope) -> None:
        self.bound = set(_bound_names(statement))  # in the statement's own scope
        self.globals: set[str] = set()
        self.objects: dict[int, Any] = {}  # by identity
        self.reaches_all = False
        self._seen: set[int] = set()
        if isinstance(statement, _DEFINITIONS):
            for decorator in statement.decorator_list:  # The body is not run.
                self._scan(decorator, scope)
        elif not _only_binds(statement):
            self._scan(statement, scope)

    def _scan(self, code: ast.AST, scope: Scope) -> None:
        if id(code) in self._seen:
            return
        self._seen.add(id(code))
        nodes = list(_walk(code))
        callees = {node.func for node in nodes if isinstance(node, ast.Call)}
        for node in nodes:
            word = getattr(node, "id", None) or getattr(node, "attr", None) or getattr(node, "name", None)
            self.reaches_all |= word in _BACK_DOORS
            if isinstance(node, ast.Global | ast.Nonlocal):
                self.globals.update(node.names)
            elif isinstance(node, ast.Name) and (value := scope.get(node.id)) is not BUILTINS.get(node.id):
                self._reach(value, is_called=node in callees)

    def _reach(self, value: Any, *, is_called: bool = False) -> None:
        function = getattr(value, "fget", None) or getattr(value, "__func__", value)
        if is_called and isinstance(value, Class):  # Making an instance leaves the class as it is.
            parts = [getattr(value, name, None) for name in ("__init__", "__post_init__")]
        elif id(value) in self.objects:
            return
        elif isinstance(value, Class) or is_instance(value):
            self.objects[id(value)] = value
            others = value.__bases__ if isinstance(value, Class) else [getattr(type(value), "__call__", None)]  # noqa: B004
            parts = [*vars(value).values(), *others]
        elif isinstance(value, list | tuple | dict):
            self.objects[id(value)] = value
            parts = list(value.values() if isinstance(value, dict) else value)
        elif isinstance(value, NotFollowed) and value.statement:  # It may be another name for anything there.
            return self._scan(*value.statement)
        elif callable(function) and hasattr(function, "node"):
            return self._scan(function.node, function.scope)
        else:
            return
        for part in parts:
            self._reach(part)


def _only_binds(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Assign | ast.AnnAssign) and not any(
        isinstance(node, ast.Call) or (isinstance(node, ast.Attribute | ast.Subscript) and _is_stored(node))
        for node in _walk(statement)
    )


def _is_stored(node: ast.AST) -> bool:
    return isinstance(getattr(node, "ctx", None), ast.Store | ast.Del)


def _walk(node: ast.AST) -> Iterator[ast.AST]:
    """Less the type annotations."""
    left = [node]
    while left:
        yield (node := left.pop())
        types = getattr(node, "annotation", None), getattr(node, "returns", None)
        left += [child for child in ast.iter_child_nodes(node) if child not in types]


def _bound_names(statement: ast.AST) -> Iterator[str]:
    left = [statement]
    while left:
        node = left.pop()
        if isinstance(node, ast.Name) and _is_stored(node):
            yield node.id
        elif name := getattr(node, "asname", None) or getattr(node, "name", None):
            yield str(name).partition(".")[0]
        if not isinstance(node, _DEFINITIONS):
            left += ast.iter_child_nodes(node)
