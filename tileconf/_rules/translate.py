"""The C++ back end: translates rules, and the helpers that they call, to constexpr functions."""

import textwrap
from collections.abc import Callable, Iterable
from typing import Any, get_type_hints

from tileconf._rules import cpp
from tileconf._rules.subset import TRUTH_TYPES, Node, is_protocol, parse

# Those that are functions of detail/arithmetic.hpp.
_FUNCTIONS = {"//": "floor_div", "%": "floor_mod", "min": "min_of", "max": "max_of", "abs": "abs_of"}
_ARITHMETIC = ("+", "-", "*", "//", "%")
_NEED_NO_BRACKETS = ("constant", "local", "field", "entry", "call", "record", *_FUNCTIONS)


def _identifier(name: str) -> str:
    name = name.lstrip("_") or "unused"
    return f"{name}_" if name in cpp.KEYWORDS else name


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
        if type_ in TRUTH_TYPES:
            return "bool"
        if cpp.is_record(type_):
            return self._define(type_, type_.__name__, lambda name: self._struct(name, type_))
        members = ", ".join(member.name for member in type_)
        return self._define(type_, type_.__name__, lambda name: f"enum class {name} {{ {members} }};")

    def literal(self, value: Any) -> str:
        return cpp.literal(value, name_of=self.type_name)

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
            # Python modules keep equal names apart; one namespace cannot.
            while name in self._names.values():
                name += "2"
            self._names[id(thing)] = name
            self.definitions.append(define(name))
        return self._names[id(thing)]


class _Function:
    def __init__(self, translator: Translator, function: Callable[..., object]) -> None:
        self.translator = translator
        self.function = parse(function)
        self.scope = set(self.function.parameters)
        self.hoisted: set[str] = set()  # the locals that outlive the block that first assigns them

    def define(self, name: str) -> str:
        parameters = ", ".join(self.parameter(*pair) for pair in self.function.parameters.items())
        head = f"constexpr {self.translator.type_name(self.function.result)} {name}({parameters})"
        body = self.block(self.function.body)
        if self.hoisted:
            body = self.block(self.function.body, *self.hoisted)
        declarations = "".join(f"    Int {_identifier(local)} = 0;\n" for local in sorted(self.hoisted))
        return f"{head}\n{{\n{declarations}{body}}}"

    def parameter(self, name: str, hint: type) -> str:
        type_ = "const auto&" if is_protocol(hint) else self.translator.type_name(hint)
        if cpp.is_record(hint) and type_ != "bool" and name not in self.function.assigned:
            type_ = f"const {type_}&"
        return f"[[maybe_unused]] {type_} {_identifier(name)}"

    def block(self, statements: list[Node], *declared: str) -> str:
        outer = self.scope
        self.scope = outer | set(declared)
        text = "".join(f"{self.statement(each)}\n" for each in statements)
        self.scope = outer
        return textwrap.indent(text, "    ")

    def statement(self, node: Node) -> str:
        match node:
            case "return", [value]:
                return f"return {self.expression(value)};"
            case "assign", [name, value] if name in self.scope:
                return f"{_identifier(name)} = {self.expression(value)};"
            case "assign", [name, value]:
                text = f"auto {_identifier(name)} = widen({self.expression(value)});"
                self.scope.add(name)
                return text
            case "if" | "while" as keyword, [test, body, *others]:
                text = f"{keyword} ({self.expression(test)}) {{\n{self.block(body)}}}"
                return f"{text} else {{\n{self.block(*others)}}}" if any(others) else text
            case "for", [name, items, body]:
                head = f"[[maybe_unused]] auto {_identifier(name)} : {self.expression(items)}"
                return f"for ({head}) {{\n{self.block(body, name)}}}"
        return f"{node.kind};"

    def operand(self, node: Node) -> str:
        return self.expression(node) if node.kind in _NEED_NO_BRACKETS else f"({self.expression(node)})"

    def expression(self, node: Node) -> str:
        translator, operand = self.translator, self.operand
        match node:
            case "constant", [value]:
                return translator.literal(value)
            case "local", [name]:
                if name not in self.scope:
                    self.hoisted.add(name)
                return _identifier(name)
            case "field", [record, name]:
                return f"{operand(record)}.{_identifier(name)}"
            case "entry", [name, table, key]:
                return f"{translator.table(name, table)}({self.expression(key)})"
            case "call", [function, *arguments]:
                return f"{translator.function(function)}({', '.join(map(self.expression, arguments))})"
            case "record", [record, *arguments]:
                # C++ gives a record's last fields the defaults of its twin.
                name = translator.type_name(record)
                fields = (
                    f"static_cast<decltype({name}::{_identifier(field)})>({self.expression(argument)})"
                    for field, argument in zip(record._fields, arguments, strict=False)
                )
                return f"{name}{{{', '.join(fields)}}}"
            case kind, arguments if kind in _FUNCTIONS or kind == "range":
                return f"{_FUNCTIONS.get(kind, 'Range')}({', '.join(map(self.expression, arguments))})"
            case "tuple", items:
                return f"{{{', '.join(f'widen({operand(item)})' for item in items)}}}"
            case "not" | "negative" as kind, [value]:
                return f"{'!' if kind == 'not' else '-'}{operand(value)}"
            case "and" | "or" as kind, operands:
                return (" && " if kind == "and" else " || ").join(map(operand, operands))
            case "in" | "not in" as kind, [subject, *items]:
                test, joint = ("==", " || ") if kind == "in" else ("!=", " && ")
                return joint.join(f"{operand(subject)} {test} {operand(item)}" for item in items)
            case "conditional", [test, then, otherwise]:
                return f"{operand(test)} ? {operand(then)} : {operand(otherwise)}"
            case kind, [left, right] if kind in _ARITHMETIC and left.kind not in _ARITHMETIC:
                return f"Int{{{self.expression(left)}}} {kind} {operand(right)}"
        return f" {node.kind} ".join(map(operand, node.parts))
