"""The sweep back end: runs a rule on a config whose fields are decision diagrams, so on all points at once.

A branch that no point takes is not run, and a helper whose arguments are all plain is simply called.
"""

import operator
from contextlib import suppress
from functools import partial, reduce
from typing import Any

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

Scope = dict[str, Any]
Steps = tuple[Node, "Steps"] | None  # a linked list of what is left to do: statements and turns of loops


def _varies(value: Any) -> bool:
    return type(value) is Fork or (isinstance(value, tuple) and any(map(_varies, value)))


def _before(statements: list[Node], steps: Steps) -> Steps:
    for statement in reversed(statements):
        steps = statement, steps
    return steps


def _only_assigns(node: Node) -> bool:
    return (
        all(map(_only_assigns, node.parts[1] + node.parts[2])) if node.kind == "if" else node.kind == "assign"
    )


class Evaluator:
    def __init__(self, diagrams: Diagrams) -> None:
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
        return self._run(_before(parsed.body, None), dict(zip(parsed.parameters, arguments, strict=True)))

    def _run(self, steps: Steps, scope: Scope) -> Any:
        """Where the points part ways, some run the remaining steps at once, and the others go on here."""
        finished: list[tuple[Diagram, Any]] = []
        result: Any = False
        while steps is not None:
            step, steps = steps
            match step:
                case "return", [value]:
                    result = self._value(value, scope)
                    break
                case "assign", [name, value]:
                    scope[name] = self._value(value, scope)
                case "if", [test, body, otherwise]:
                    if type(condition := self._value(test, scope)) is not Fork:
                        steps = _before(body if condition else otherwise, steps)
                    elif _only_assigns(step):
                        self._assign_where(condition, body, otherwise, scope)
                    else:
                        finished.append((condition, self._run(_before(body, steps), dict(scope))))
                        steps = _before(otherwise, steps)
                case "while" | "for" as kind, parts:
                    items = [self._value(item, scope) for item in parts[1].parts] if kind == "for" else []
                    steps = Node("turn", (step, items, 0, True)), steps
                case "turn", [loop, items, number, running]:
                    goes_on, item = self._turn(loop, items, number, scope)
                    if running := self.both(running, goes_on):
                        if type(goes_on) is Fork:
                            finished.append((self._negation(goes_on), self._run(steps, dict(scope))))
                        if loop.kind == "for":
                            scope[loop.parts[0]] = item
                        steps = Node("turn", (loop, items, number + 1, running)), steps
                        steps = _before(loop.parts[-1], steps)
                case jump, _:
                    while steps is not None and steps[0].kind != "turn":
                        steps = steps[1]
                    if steps is not None and jump == "break":
                        steps = steps[1]
        for condition, early in reversed(finished):
            result = self._select(condition, early, result)
        return result

    def _assign_where(self, condition: Fork, body: list[Node], otherwise: list[Node], scope: Scope) -> None:
        taken = dict(scope)
        self._run(_before(body, None), taken)
        self._run(_before(otherwise, None), scope)
        for name, value in taken.items():
            if (other := scope.setdefault(name, value)) is not value:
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
