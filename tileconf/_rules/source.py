"""The syntax tree of a rule or helper."""

import ast
import linecache
from collections.abc import Callable
from functools import cache
from typing import NamedTuple


class Source(NamedTuple):
    tree: ast.FunctionDef
    first_line: int  # in the file, of the tree's line 1


@cache
def source_of(function: Callable[..., object]) -> Source:
    """Of a module-level function. `inspect.getsource` would take as long as a whole sweep."""
    lines = linecache.getlines(function.__code__.co_filename, function.__globals__)
    start = function.__code__.co_firstlineno - 1
    while start < len(lines) and not lines[start].startswith(f"def {function.__code__.co_name}("):
        start += 1
    if start >= len(lines):
        raise OSError(f"no source for a module-level {function.__name__} in {function.__code__.co_filename}")
    end = start + 1
    while end < len(lines) and lines[end][0] in " )#\n":
        end += 1
    tree = ast.parse("".join(lines[start:end])).body[0]
    assert isinstance(tree, ast.FunctionDef)
    return Source(tree, start + 1)
