"""Translates rules, and the helpers that they reach, from Python to constexpr C++.

The subset: annotated module-level functions over int, bool, enums and NamedTuples, called positionally;
arithmetic, comparisons, `in` on tuples, conditionals, `while`, `for` over a tuple or range, and dicts keyed
by an enum. Integers are 64 bits wide and division floors. A `Fault | None` becomes a bool, so messages, `str`
parameters and the locals that only feed them are dropped, and may be any Python. A local that outlives the
block that first assigns it must be an int. Anything else is an error.
"""

import ast
import inspect
import textwrap
from collections.abc import Callable, Iterable, Iterator
from enum import Enum
from functools import cache
from typing import Any, NoReturn, get_type_hints

from tileconf._rules import cpp
from tileconf._rules.rule import Fault
from tileconf._rules.source import source_of

_ARITHMETIC = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*"}
_DIVISIONS = {ast.FloorDiv: "floor_div", ast.Mod: "floor_mod"}
_COMPARISONS = {ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}
_BUILTINS = {"min": "min_of", "max": "max_of", "abs": "abs_of"}
_NOT_CONSTANT = object()


class TranslationError(Exception):
    pass


def _identifier(name: str) -> str:
    name = name.lstrip("_") or "unused"
    return f"{name}_" if name in cpp.KEYWORDS else name


def _assigned(statements: list[ast.stmt]) -> Iterator[str]:
    for statement in statements:
        targets = getattr(statement, "targets", None) or [getattr(statement, "target", None)]
        yield from (target.id for target in targets if isinstance(target, ast.Name))
        yield from _assigned([*getattr(statement, "body", ()), *getattr(statement, "orelse", ())])


@cache
def _signature(function: Callable[..., object]) -> tuple[list[str], dict[str, Any]]:
    return list(inspect.signature(function).parameters), get_type_hints(function)


class Translator:
    """Collects C++ definitions, each after those that it uses."""

    def __init__(self, handwritten: Iterable[Any], base: "Translator | None" = None) -> None:
        self.definitions: list[str] = []
        self._names: dict[int, str] = dict(base._names) if base else {}
        self._names.update((id(type_), type_.__name__) for type_ in handwritten)

    def function(self, function: Callable[..., object]) -> str:
        return self._define(function, function.__name__, lambda name: _Function(self, function).define(name))

    def type_name(self, type_: Any) -> str:
        if type_ is int:
            return "Int"
        if type_ in (bool, Fault, Fault | None):
            return "bool"
        if cpp.is_record(type_):
            return self._define(type_, type_.__name__, lambda name: self._struct(name, type_))
        if inspect.isclass(type_) and issubclass(type_, Enum):
            members = ", ".join(member.name for member in type_)
            return self._define(type_, type_.__name__, lambda name: f"enum class {name} {{ {members} }};")
        raise TypeError(f"the type {type_} has no C++ spelling")

    def literal(self, value: Any) -> str:
        if cpp.is_record(value):
            return f"{self.type_name(type(value))}{{{', '.join(map(self.literal, value))}}}"
        return (
            f"{self.type_name(type(value))}::{value.name}" if isinstance(value, Enum) else cpp.literal(value)
        )

    def table(self, name: str, table: dict[Any, Any]) -> str:
        def define(name: str) -> str:
            key, value = next(iter(table.items()))
            cases = "".join(
                f"    case {self.literal(k)}: return {self.literal(v)};\n" for k, v in table.items()
            )
            head = f"constexpr {self.type_name(type(value))} {name}({self.type_name(type(key))} key)"
            return f"{head}\n{{\n    switch (key) {{\n{cases}    default: return {{}};\n    }}\n}}"

        return self._define(table, f"{name.lower()}_at", define)

    def _struct(self, name: str, record: type) -> str:
        hints = get_type_hints(record).items()
        fields = "".join(f"    {self.type_name(hint)} {_identifier(field)};\n" for field, hint in hints)
        return f"struct {name} {{\n{fields}    constexpr bool operator==(const {name}&) const = default;\n}};"

    def _define(self, thing: object, name: str, define: Callable[[str], str]) -> str:
        if id(thing) not in self._names:
            name = _identifier(name)
            while (
                name in self._names.values()
            ):  # Python modules keep equal names apart; one namespace cannot.
                name += "2"
            self._names[id(thing)] = name
            self.definitions.append(define(name))
        return self._names[id(thing)]


class _Function:
    def __init__(self, translator: Translator, function: Callable[..., object]) -> None:
        self.translator = translator
        self.function = function
        self.tree, self.first_line = source_of(function)
        self.locals = set(function.__code__.co_varnames + function.__code__.co_cellvars)
        self.needed: set[str] = set()
        self.hoisted: set[str] = set()

    def define(self, name: str) -> str:
        names, hints = _signature(self.function)
        if hints.keys() != {*names, "return"}:
            self.refuse(self.tree, "a function without full annotations")
        kept = [name for name in names if hints[name] is not str]
        try:
            parameters = ", ".join(self.parameter(name, hints[name]) for name in kept)
            head = f"constexpr {self.translator.type_name(hints['return'])} {name}({parameters})"
        except TypeError as error:
            self.refuse(self.tree, str(error))
        # Each pass learns which locals are read, and which outlive the block that first assigns them.
        while True:
            known = len(self.needed) + len(self.hoisted)
            self.kept_so_far = set(self.needed)
            self.scope = {*kept, *self.hoisted}
            body = self.block(self.tree.body)
            if len(self.needed) + len(self.hoisted) == known:
                break
        declarations = "".join(f"    Int {_identifier(local)} = 0;\n" for local in sorted(self.hoisted))
        return f"{head}\n{{\n{declarations}{body}}}"

    def parameter(self, name: str, hint: type) -> str:
        if getattr(hint, "_is_protocol", False):  # Any record with the protocol's fields.
            return f"[[maybe_unused]] const auto& {_identifier(name)}"
        type_ = self.translator.type_name(hint)
        if cpp.is_record(hint) and name not in _assigned(self.tree.body):
            type_ = f"const {type_}&"
        return f"[[maybe_unused]] {type_} {_identifier(name)}"

    def refuse(self, node: ast.stmt | ast.expr, what: str) -> NoReturn:
        where = f"{self.function.__code__.co_filename}:{self.first_line + node.lineno - 1}"
        raise TranslationError(f"{where}: cannot translate {self.function.__name__} to C++: {what}")

    def block(self, statements: list[ast.stmt], *declared: str) -> str:
        outer = self.scope
        self.scope = outer | set(declared)
        text = "".join(f"{line}\n" for line in map(self.statement, statements) if line)
        self.scope = outer
        return textwrap.indent(text, "    ")

    def statement(self, node: ast.stmt) -> str:
        match node:
            case ast.Expr(ast.Constant()) | ast.Pass():
                return ""
            case ast.Return(ast.expr() as value):
                return f"return {self.expression(value)};"
            case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, ast.expr() as value):
                return self.assignment(name, value)
            case ast.AugAssign(ast.Name(name) as target, operator, value):
                return self.assignment(name, ast.copy_location(ast.BinOp(target, operator, value), node))
            case ast.If(test, body, otherwise):
                text = f"if ({self.expression(test)}) {{\n{self.block(body)}}}"
                return f"{text} else {{\n{self.block(otherwise)}}}" if otherwise else text
            case ast.While(test, body, []):
                return f"while ({self.expression(test)}) {{\n{self.block(body)}}}"
            case ast.For(ast.Name(name), items, body, []):
                head = f"[[maybe_unused]] auto {_identifier(name)} : {self.iterable(items)}"
                return f"for ({head}) {{\n{self.block(body, name)}}}"
            case ast.Break() | ast.Continue():
                return f"{ast.unparse(node)};"
        self.refuse(node, f"the statement `{ast.unparse(node).splitlines()[0]}`")

    def assignment(self, name: str, value: ast.expr) -> str:
        if name not in self.needed:
            return ""
        text = self.expression(value)
        if name in self.scope:
            return f"{_identifier(name)} = {text};"
        self.scope.add(name)
        return f"auto {_identifier(name)} = widen({text});"

    def iterable(self, node: ast.expr) -> str:
        match node:
            case ast.Call(ast.Name("range"), arguments, []):
                return f"Range({', '.join(map(self.expression, arguments))})"
        return f"{{{', '.join(f'widen({item})' for item in self.items(node))}}}"

    def items(self, node: ast.expr) -> list[str]:
        if isinstance(node, ast.Tuple):
            return [self.operand(item) for item in node.elts]
        if type(value := self.constant(node)) is tuple:
            return [self.translator.literal(item) for item in value]
        self.refuse(node, f"`{ast.unparse(node)}`, which is no tuple")

    def constant(self, node: ast.expr) -> Any:
        """The value of a module-level name, or of an attribute of one."""
        match node:
            case ast.Name(name) if name not in self.locals:
                return self.function.__globals__.get(name, _NOT_CONSTANT)
            case ast.Attribute(base, attribute) if (value := self.constant(base)) is not _NOT_CONSTANT:
                return getattr(value, attribute)
        return _NOT_CONSTANT

    def operand(self, node: ast.expr) -> str:
        text = self.expression(node)
        is_call = isinstance(node, ast.BinOp) and type(node.op) in _DIVISIONS
        compound = isinstance(node, ast.BinOp | ast.BoolOp | ast.Compare | ast.IfExp | ast.UnaryOp)
        return f"({text})" if compound and not is_call else text

    def expression(self, node: ast.expr) -> str:
        if isinstance(value := self.constant(node), int | Enum) or cpp.is_record(type(value)):
            return self.translator.literal(value)
        match node:
            case ast.Constant(None):
                return "false"
            case ast.Constant(int() as number):
                return cpp.literal(number)
            case ast.Name(name) if name in self.locals:
                if name in self.kept_so_far and name not in self.scope:
                    self.hoisted.add(name)
                self.needed.add(name)
                return _identifier(name)
            case ast.Attribute(base, attribute):
                return f"{self.operand(base)}.{_identifier(attribute)}"
            case ast.Subscript(ast.Name(name) as base, key) if isinstance(table := self.constant(base), dict):
                return f"{self.translator.table(name, table)}({self.expression(key)})"
            case ast.UnaryOp(ast.Not(), operand):
                return f"!{self.operand(operand)}"
            case ast.UnaryOp(ast.USub(), operand):
                return f"-{self.operand(operand)}"
            case ast.BinOp(left, operator, right) if type(operator) in _ARITHMETIC:
                wide = (
                    self.operand(left) if isinstance(left, ast.BinOp) else f"Int{{{self.expression(left)}}}"
                )
                return f"{wide} {_ARITHMETIC[type(operator)]} {self.operand(right)}"
            case ast.BinOp(left, operator, right) if type(operator) in _DIVISIONS:
                return f"{_DIVISIONS[type(operator)]}({self.expression(left)}, {self.expression(right)})"
            case ast.BoolOp(connective, operands):
                return (" && " if isinstance(connective, ast.And) else " || ").join(
                    map(self.operand, operands)
                )
            case ast.Compare(left, operators, rights):
                tests = list(map(self.comparison, [left, *rights], operators, rights))
                return tests[0] if len(tests) == 1 else " && ".join(f"({test})" for test in tests)
            case ast.IfExp(test, then, otherwise):
                return f"{self.operand(test)} ? {self.operand(then)} : {self.operand(otherwise)}"
            case ast.Call(callee) if self.constant(callee) is Fault:
                return "true"
            case ast.Call(callee, arguments, []):
                return self.call(callee, arguments)
        self.refuse(node, f"the expression `{ast.unparse(node)}`")

    def comparison(self, left: ast.expr, operator: ast.cmpop, right: ast.expr) -> str:
        subject = self.operand(left)
        match operator, right:
            case ast.In(), _:
                return " || ".join(f"{subject} == {item}" for item in self.items(right))
            case ast.NotIn(), _:
                return " && ".join(f"{subject} != {item}" for item in self.items(right))
            case ast.Is(), ast.Constant(None):
                return f"!{subject}"
            case ast.IsNot(), ast.Constant(None):
                return subject
        if type(operator) not in _COMPARISONS:
            self.refuse(left, "`is` with anything but None")
        return f"{subject} {_COMPARISONS[type(operator)]} {self.operand(right)}"

    def call(self, callee: ast.expr, arguments: list[ast.expr]) -> str:
        target = self.constant(callee)
        if isinstance(callee, ast.Name) and callee.id in _BUILTINS:
            return f"{_BUILTINS[callee.id]}({', '.join(map(self.expression, arguments))})"
        if not (cpp.is_record(target) or inspect.isfunction(target)):
            self.refuse(callee, f"a call of `{ast.unparse(callee)}`")
        parameters, hints = _signature(target)
        # C++ gives a record's last fields the defaults of its twin.
        if any(name not in getattr(target, "_field_defaults", ()) for name in parameters[len(arguments) :]):
            self.refuse(callee, f"a call of `{ast.unparse(callee)}` that leaves arguments out")
        given = dict(zip(parameters[: len(arguments)], arguments, strict=True))
        if cpp.is_record(target):
            name = self.translator.type_name(target)
            fields = (
                f"static_cast<decltype({name}::{_identifier(field)})>({self.expression(argument)})"
                for field, argument in given.items()
            )
            return f"{name}{{{', '.join(fields)}}}"
        kept = (self.expression(argument) for name, argument in given.items() if hints.get(name) is not str)
        return f"{self.translator.function(target)}({', '.join(kept)})"
