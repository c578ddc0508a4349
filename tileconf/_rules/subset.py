"""Defines the Python subset that rules are written in, and parses a function into its syntax tree.

Both back ends read that tree, and never the source: translate.py makes C++ of it, and evaluate.py runs it on
a whole sweep. The subset has:

- annotated module-level functions over int, bool, enums and NamedTuples, called positionally;
- a Protocol as a parameter's type, for any record with those fields;
- `+ - * // %`, `min`, `max`, `abs`, comparisons, `in` on tuples, `and`, `or`, `not` and conditionals;
- `while`, and `for` over a tuple or range; module-level constants, and dicts keyed by an enum.

Integers are 64 bits wide and division floors. A `Fault | None` becomes a bool, so messages, `str` parameters
and the locals that only feed them are dropped, and may be any Python. A local that outlives the block that
first assigns it must be an int.
"""

import ast
import linecache
from collections.abc import Callable, Iterable
from enum import Enum, EnumMeta
from functools import cache
from inspect import get_annotations, isfunction
from itertools import filterfalse
from typing import Any, NamedTuple, NoReturn, get_type_hints

from tileconf._rules.cpp import is_record
from tileconf._rules.rule import Fault

_OPERATORS: dict[type, str] = {
    **{ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.FloorDiv: "//", ast.Mod: "%", ast.USub: "negative"},
    **{ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="},
    **{ast.In: "in", ast.NotIn: "not in", ast.And: "and", ast.Or: "or", ast.Not: "not"},
}
TRUTH_TYPES = (bool, Fault, Fault | None)


class Node(NamedTuple):
    """An expression or a statement. A block is a list of statements.

    | kind | parts |
    | --- | --- |
    | constant, local | the value, or the name |
    | field | a record, the field's name |
    | entry | a dict's name, the dict, the key |
    | call, record | the function or class, then the arguments that are no text |
    | an operator, min, max, abs, range | the operands; for `in`, the subject and then the items |
    | conditional | the test, the value if true, the value if false |
    | assign, return | for assign the name; the value |
    | if, while | the test, the block; for if, the other block too |
    | for | the name, a range or a tuple node, the block |
    | break, continue | none |
    """

    kind: str
    parts: tuple[Any, ...] = ()


class Function(NamedTuple):
    parameters: dict[str, type]  # without those that are text
    result: Any
    body: list[Node]
    assigned: set[str]
    callees: list[Callable[..., object]]


class SubsetError(SyntaxError):
    """Python that a rule may not use. As with any SyntaxError, a traceback shows its file and line."""


@cache
def parse(function: Callable[..., object]) -> Function:
    """Raises SubsetError for the function's own code. Its callees are parsed when they are asked for."""
    return _Parser(function).function()


def is_protocol(hint: type) -> bool:
    return getattr(hint, "_is_protocol", False)


@cache
def _is_value_type(hint: Any) -> bool:
    if is_record(hint) and hint is not Fault:
        return all(map(_is_value_type, get_type_hints(hint).values()))
    return hint is int or hint in TRUTH_TYPES or isinstance(hint, EnumMeta)


def _is_value(value: object) -> bool:
    return isinstance(value, int | Enum) or (
        isinstance(value, tuple) and is_record(value) and all(map(_is_value, value))
    )


class _Parser:
    def __init__(self, function: Callable[..., object]) -> None:
        self.python = function
        self.code = code = function.__code__
        self.locals = {*code.co_varnames, *code.co_cellvars}
        self.read: set[str] = set()
        self.assigned: set[str] = set()
        self.dropped: set[str] = set()
        self.callees: list[Callable[..., object]] = []
        self.lines = linecache.getlines(code.co_filename, function.__globals__)
        self.start = code.co_firstlineno - 1

    def definition(self) -> ast.FunctionDef:
        """`inspect.getsource` would take as long as a whole sweep."""
        lines, head = self.lines, f"def {self.code.co_name}("
        start = next((at for at in range(self.start, len(lines)) if lines[at].startswith(head)), None)
        if start is None or self.python.__qualname__ != self.code.co_name:
            self.refuse(ast.Pass(lineno=1, col_offset=0), "a function that is not at a module's top level")
        end = next((at for at in range(start + 1, len(lines)) if lines[at][0] not in " )#\n"), None)
        self.start, tree = start, ast.parse("".join(lines[start:end])).body[0]
        assert isinstance(tree, ast.FunctionDef)
        return tree

    def refuse(self, node: ast.stmt | ast.expr, what: str = "") -> NoReturn:
        what = what or f"`{ast.unparse(node).splitlines()[0]}`"
        path, line = self.code.co_filename, self.start + node.lineno
        place = path, line, node.col_offset + 1, linecache.getline(path, line)
        raise SubsetError(f"{self.code.co_name} leaves the Python subset of rules with {what}", place)

    def function(self) -> Function:
        tree, hints = self.definition(), get_annotations(self.python, eval_str=True)
        if list(hints) != [*self.code.co_varnames[: self.code.co_argcount], "return"]:
            self.refuse(tree, "parameters that lack annotations, or are not positional")
        result = hints.pop("return")
        parameters = {name: hint for name, hint in hints.items() if hint is not str}
        for hint in (*filterfalse(is_protocol, parameters.values()), result):
            if not _is_value_type(hint):
                self.refuse(tree, f"the type {hint}")
        self.locals -= hints.keys() - parameters.keys()
        while True:  # A loop may read a local above the place where it is assigned.
            self.dropped.clear()
            body = self.block(tree.body)
            if self.dropped.isdisjoint(self.read):
                return Function(parameters, result, body, self.assigned, self.callees)

    def block(self, statements: list[ast.stmt]) -> list[Node]:
        """Goes backwards, so that it is known at an assignment whether the verdict needs the local."""
        return list(filter(None, map(self.statement, reversed(statements))))[::-1]

    def statement(self, node: ast.stmt) -> Node | None:
        match node:
            case ast.Return(ast.expr() as value):
                return Node("return", (self.expression(value),))
            case ast.If(test, body, otherwise):
                return Node("if", (self.expression(test), self.block(body), self.block(otherwise)))
            case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, ast.expr() as value):
                return self.assignment(name, value)
            case ast.AugAssign(ast.Name(name) as target, operator, value):
                return self.assignment(name, ast.copy_location(ast.BinOp(target, operator, value), node))
            case ast.Expr(ast.Constant()) | ast.Pass():
                return None
            case ast.While(test, body, []):
                return Node("while", (self.expression(test), self.block(body)))
            case ast.For(ast.Name(name), ast.Call(ast.Name("range"), bounds, []), body, []):
                return Node("for", (name, self.operation("range", bounds), self.block(body)))
            case ast.For(ast.Name(name), items, body, []):
                return Node("for", (name, Node("tuple", self.items(items)), self.block(body)))
            case ast.Break() | ast.Continue():
                return Node(ast.unparse(node))
        self.refuse(node)

    def assignment(self, name: str, value: ast.expr) -> Node | None:
        (self.assigned if name in self.read else self.dropped).add(name)
        return Node("assign", (name, self.expression(value))) if name in self.read else None

    def constant(self, node: ast.expr) -> Any:
        """The value of a module-level name, or of an attribute of one; else None."""
        if isinstance(node, ast.Attribute):
            return None if (base := self.constant(node.value)) is None else getattr(base, node.attr, None)
        is_global = isinstance(node, ast.Name) and node.id not in self.locals
        return self.python.__globals__.get(node.id) if is_global else None  # type: ignore[attr-defined]

    def operation(self, kind: str, operands: Iterable[ast.expr]) -> Node:
        return Node(kind, tuple(map(self.expression, operands)))

    def items(self, node: ast.expr) -> tuple[Node, ...]:
        if isinstance(node, ast.Tuple) and node.elts:
            return tuple(map(self.expression, node.elts))
        if type(values := self.constant(node)) is tuple and values and all(map(_is_value, values)):
            return tuple(Node("constant", (value,)) for value in values)
        self.refuse(node, f"`{ast.unparse(node)}`, which is no tuple of values")

    def expression(self, node: ast.expr) -> Node:
        if (value := self.constant(node)) is not None:
            return Node("constant", (value,)) if _is_value(value) else self.refuse(node)
        match node:
            case ast.Name(name) if name in self.locals:
                self.read.add(name)
                return Node("local", (name,))
            case ast.Attribute(base, attribute):
                return Node("field", (self.expression(base), attribute))
            case ast.Constant(int() | None as number):
                return Node("constant", (False if number is None else number,))
            case ast.Call(callee, arguments, keywords) if not keywords or self.constant(callee) is Fault:
                return self.call(node, callee, arguments)
            case ast.BinOp(left, operator, right) if type(operator) in _OPERATORS:
                return self.operation(_OPERATORS[type(operator)], (left, right))
            case ast.Compare(left, operators, rights):
                tests = tuple(map(self.comparison, [left, *rights], operators, rights))
                return tests[0] if len(tests) == 1 else Node("and", tests)
            case ast.BoolOp(connective, operands):
                return self.operation(_OPERATORS[type(connective)], operands)
            case ast.UnaryOp(unary, operand) if type(unary) in _OPERATORS:
                return self.operation(_OPERATORS[type(unary)], [operand])
            case ast.IfExp(test, then, otherwise):
                return self.operation("conditional", (test, then, otherwise))
            case ast.Subscript(ast.Name(name) as base, key) if isinstance(table := self.constant(base), dict):
                if all(isinstance(each, Enum) and _is_value(table[each]) for each in table):
                    return Node("entry", (name, table, self.expression(key)))
        self.refuse(node)

    def comparison(self, left: ast.expr, operator: ast.cmpop, right: ast.expr) -> Node:
        match operator, right:
            case ast.In() | ast.NotIn(), _:
                return Node(_OPERATORS[type(operator)], (self.expression(left), *self.items(right)))
            case ast.Is(), ast.Constant(None):
                return self.operation("not", [left])
            case ast.IsNot(), ast.Constant(None):
                return self.expression(left)
            case ast.Is() | ast.IsNot(), _:
                self.refuse(left, "`is` on anything but None")
        return self.operation(_OPERATORS[type(operator)], (left, right))

    def call(self, node: ast.expr, callee: ast.expr, arguments: list[ast.expr]) -> Node:
        target = self.constant(callee)
        if target is Fault:
            return Node("constant", (True,))
        if target is None and isinstance(callee, ast.Name) and callee.id in ("min", "max", "abs"):
            return self.operation(callee.id, arguments)
        if isinstance(target, type) and is_record(target) and _is_value_type(target):
            return Node("record", (target, *map(self.expression, arguments)))
        if not isfunction(target):
            self.refuse(node)
        names, hints = target.__code__.co_varnames, get_annotations(target, eval_str=True)
        if len(arguments) != target.__code__.co_argcount:
            self.refuse(node, f"a call of `{target.__name__}` that leaves arguments out")
        self.callees.append(target)
        kept = (each for name, each in zip(names, arguments, strict=False) if hints.get(name) is not str)
        return Node("call", (target, *map(self.expression, kept)))
