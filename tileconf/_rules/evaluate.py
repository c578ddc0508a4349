"""The sweep back end: runs a rule on a config whose fields are decision diagrams, so on all points at once.

Each statement runs once, and once a turn in a loop: where the points take different branches, both are run
and their locals are merged. A branch that no point takes is not run, and a helper whose arguments are all
plain is simply called.
"""

import operator
from contextlib import suppress
from functools import partial, reduce
from itertools import count
from typing import Any, NamedTuple

from tileconf._rules.diagram import Diagram, Diagrams, Fork, Operation, by_field
from tileconf._rules.rule import Fault
from tileconf._rules.subset import Node, parse

_OPERATIONS: dict[str, Operation] = {
    **{"+": operator.add, "-": operator.sub, "*": operator.mul, "//": operator.floordiv, "%": operator.mod},
    **{"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge},
    "min": lambda left, right: left if left < right else right,  # The built-in ones are slower.
    "max": lambda left, right: left if left > right else right,
}
# A loop also runs on points that a condition kept from it, and for those it need not end.
_MOST_TURNS = 1024
_TURN_COST = 200  # A turn takes time even if all of its operations have been worked out before.

Scope = dict[str, Any]


class _Exit(NamedTuple):
    """Points that leave a block early. Of a block's exits, a point takes the first whose condition holds."""

    condition: Diagram
    kind: str  # return, break or continue
    value: Any  # what is returned, or the locals at the jump


def _takes_all(exits: list[_Exit]) -> bool:
    return bool(exits) and type(exits[-1].condition) is not Fork


def _varies(value: Any) -> bool:
    return type(value) is Fork or (isinstance(value, tuple) and any(map(_varies, value)))


class Evaluator:
    def __init__(self, diagrams: Diagrams) -> None:
        self._diagrams = diagrams
        self._apply = diagrams.apply
        self._choose = diagrams.choose
        self._results: dict[tuple[Any, ...], Any] = {}

    def call(self, function: Any, *arguments: Any) -> Any:
        key = (function, *arguments)
        if key not in self._results:
            self._results[key] = self._result(function, arguments)
        return self._results[key]

    def both(self, one: Diagram, other: Diagram) -> Diagram:
        return self._choose(one, other, False)

    def _either(self, one: Diagram, other: Diagram) -> Diagram:
        return self._choose(one, True, other)

    def _negation(self, value: Diagram) -> Diagram:
        return self._choose(value, False, True)

    def _result(self, function: Any, arguments: tuple[Any, ...]) -> Any:
        if len(arguments) == function.__code__.co_argcount and not _varies(arguments):
            with suppress(ZeroDivisionError):  # No point gets here; see Diagrams.apply.
                result = function(*arguments)
                return True if type(result) is Fault else False if result is None else result
        parsed = parse(function)
        exits = self._run(parsed.body, dict(zip(parsed.parameters, arguments, strict=True)))
        result = exits[-1].value if exits and isinstance(exits[-1].value, tuple) else False
        for condition, _, value in reversed(exits):
            result = self._select(condition, value, result)
        return result

    def _run(self, block: list[Node], scope: Scope) -> list[_Exit]:
        """Leaves in `scope` the locals of the points that reach the block's end."""
        exits: list[_Exit] = []
        for statement in block:
            match statement:
                case "assign", [name, value]:
                    scope[name] = self._value(value, scope)
                case "if", [test, body, otherwise]:
                    exits += self._branch(self._value(test, scope), body, otherwise, scope)
                case "return", [value]:
                    exits.append(_Exit(True, "return", self._value(value, scope)))
                case "while" | "for", _:
                    exits += self._loop(statement, scope)
                case jump, _:
                    exits.append(_Exit(True, jump, dict(scope)))
            if _takes_all(exits):
                break
        return exits

    def _branch(
        self, condition: Diagram, body: list[Node], otherwise: list[Node], scope: Scope
    ) -> list[_Exit]:
        if type(condition) is not Fork:
            return self._run(body if condition else otherwise, scope)
        taken = dict(scope)
        first, second = self._run(body, taken), self._run(otherwise, scope)
        if _takes_all(first):
            return self._only_where(condition, first) + second
        self._merge(True if _takes_all(second) else condition, taken, scope)
        others = self._only_where(self._negation(condition), second) if second else []
        return self._only_where(condition, first) + others

    def _loop(self, loop: Node, scope: Scope) -> list[_Exit]:
        items = [self._value(item, scope) for item in loop.parts[1].parts] if loop.kind == "for" else []
        exits: list[_Exit] = []
        running: Diagram = True
        for number in count():
            self._diagrams.budget.spend(_TURN_COST)
            goes_on, item = self._turn(loop, items, number, scope)
            if not (running := self.both(running, goes_on)):
                break
            if type(goes_on) is Fork:
                exits.append(_Exit(self._negation(goes_on), "break", dict(scope)))
            if loop.kind == "for":
                scope[loop.parts[0]] = item
            for each in self._rejoin("continue", self._run(loop.parts[-1], scope), scope):
                running = self._choose(each.condition, False, running)
                exits.append(each)
            if not running:
                break
        return self._rejoin("break", exits, scope)

    def _rejoin(self, kind: str, exits: list[_Exit], scope: Scope) -> list[_Exit]:
        """Merges the points that jump here back in, and returns the other exits."""
        others, staying, jumps = [], True, [each for each in exits if each.kind == kind]
        if len(jumps) < len(exits):
            for each in exits:
                if each.kind == kind:
                    staying = self._choose(each.condition, False, staying)
                else:
                    others += self._only_where(staying, [each])
        for condition, _, locals_ in reversed(jumps):
            self._merge(condition, locals_, scope)
        return others

    def _only_where(self, condition: Diagram, exits: list[_Exit]) -> list[_Exit]:
        narrowed = (each._replace(condition=self.both(each.condition, condition)) for each in exits)
        return [each for each in narrowed if each.condition]

    def _merge(self, condition: Diagram, taken: Scope, scope: Scope) -> None:
        for name, value in taken.items():
            other = scope.setdefault(name, value)
            # Two blocks may each have a local of this name, with types of their own. Then nothing reads it.
            is_alike = type(value) is type(other) or not (
                isinstance(value, tuple) or isinstance(other, tuple)
            )
            if other is not value and is_alike:
                scope[name] = self._select(condition, value, other)

    def _turn(self, loop: Node, items: list[Any], number: int, scope: Scope) -> tuple[Diagram, Any]:
        """Where the loop takes this turn, and with which item."""
        if loop.kind == "while":
            return number < _MOST_TURNS and self._value(loop.parts[0], scope), None
        if loop.parts[1].kind == "tuple":
            return (True, items[number]) if number < len(items) else (False, None)
        apply, (start, stop, step) = self._apply, (*([0] if len(items) == 1 else []), *items, 1)[:3]
        item = apply(operator.add, start, apply(operator.mul, step, number))
        return apply(operator.gt, apply(operator.mul, apply(operator.sub, stop, item), step), 0), item

    def _value(self, node: Node, scope: Scope) -> Any:
        match node:
            case "local", [name]:
                return scope[name]
            case "field", [record, name]:
                return getattr(self._value(record, scope), name)
            case "constant", [value]:
                return value
            case "call", [function, *arguments]:
                return self.call(function, *(self._value(each, scope) for each in arguments))
            case "record", [record, *arguments]:
                return record(*(self._value(each, scope) for each in arguments))
            case "entry", [_, table, key]:
                return self._entry(table, self._value(key, scope))
            case "conditional", [test, then, otherwise]:
                if type(condition := self._value(test, scope)) is not Fork:
                    return self._value(then if condition else otherwise, scope)
                return self._select(condition, self._value(then, scope), self._value(otherwise, scope))
            case "and" | "or" as kind, operands:
                result = kind == "and"
                for each in operands:
                    result = (self.both if kind == "and" else self._either)(result, self._value(each, scope))
                    if type(result) is not Fork and bool(result) == (kind == "or"):
                        break
                return result
        return self._operation(node.kind, *(self._value(each, scope) for each in node.parts))

    def _operation(self, kind: str, first: Any, *others: Any) -> Diagram:
        if kind in _OPERATIONS:
            return reduce(partial(self._apply, _OPERATIONS[kind]), others, first)
        if kind in ("negative", "abs"):
            negative = self._apply(operator.sub, 0, first)
            return self._operation("max", first, negative) if kind == "abs" else negative
        if kind == "not":
            return self._negation(first)
        if kind in ("in", "not in") and not isinstance(first, tuple) and not _varies(others):
            holds = self._apply(operator.contains, others, first)
        else:
            holds = reduce(self._either, (self._equal(first, other) for other in others))
        return holds if kind in ("==", "in") else self._negation(holds)

    def _select(self, condition: Diagram, then: Any, otherwise: Any) -> Any:
        return by_field(lambda pair: self._choose(condition, *pair), (then, otherwise))

    def _equal(self, left: Any, right: Any) -> Diagram:
        if isinstance(left, tuple):
            return reduce(self.both, map(self._equal, left, right))
        return self._apply(operator.eq, left, right)

    def _entry(self, table: dict[Any, Any], key: Diagram) -> Any:
        """A key that the table lacks gets any entry, as a condition keeps its points from here."""
        if type(key) is not Fork:
            return table[key]
        return by_field(
            lambda column: self._apply(dict(zip(table, column, strict=True)).get, key, column[0]),
            list(table.values()),
        )
