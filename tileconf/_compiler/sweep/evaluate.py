"""Runs a rule, from its source, on a config whose fields are diagrams: so on all points of a sweep at once.

It takes the subset of _rules/translate.py, and like the translator reads a Fault as true and drops messages.
A branch that no point takes is not run, and a helper whose arguments are all plain is simply called.
"""

import ast
import operator
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import reduce
from types import FunctionType
from typing import Any, NamedTuple

from tileconf._compiler.sweep.diagram import Diagram, Diagrams, Fork, Operation
from tileconf._rules.rule import Fault
from tileconf._rules.source import source_of

_OPERATIONS: dict[type, Operation] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
# A loop also runs on points that a condition kept from it, and for those it need not end.
_MOST_TURNS = 1024
_TEXT = object()  # stands for what only messages need

Scope = dict[str, Any]
Steps = tuple[Any, Any] | None  # a linked list of what is left to do: statements and turns of loops


class EvaluationError(Exception):
    pass


class _Turn(NamedTuple):
    loop: ast.While | ast.For
    number: int
    items: Sequence[Any] | slice | None  # a slice stands for a range
    running: Diagram


def _varies(value: Any) -> bool:
    return type(value) is Fork or value is _TEXT or (isinstance(value, tuple) and any(map(_varies, value)))


def _before(statements: list[ast.stmt], steps: Steps) -> Steps:
    for statement in reversed(statements):
        steps = statement, steps
    return steps


def _jumps(statements: list[ast.stmt]) -> bool:
    return any(
        _jumps(each.body) or _jumps(each.orelse)
        if isinstance(each, ast.If)
        else not isinstance(each, ast.Assign | ast.AugAssign | ast.AnnAssign)
        for each in statements
    )


def _smaller(left: int, right: int) -> int:
    return left if left < right else right


def _larger(left: int, right: int) -> int:
    return left if left > right else right


def _look_up(key: Any, table: "_Table") -> Any:
    return table.values.get(key, table.default)


class _Table:
    def __init__(self, values: dict[Any, Any]) -> None:
        self.values = values
        self.default = next(iter(values.values()))


class Evaluator:
    def __init__(self, diagrams: Diagrams) -> None:
        self.apply = diagrams.apply
        self._choose = diagrams.choose
        self._results: dict[tuple[Any, ...], Any] = {}

    def call(self, function: Any, *arguments: Any) -> Any:
        key = (function, *arguments)
        if key not in self._results:
            self._results[key] = self._result(function, arguments)
        return self._results[key]

    def _result(self, function: Any, arguments: tuple[Any, ...]) -> Any:
        if not any(map(_varies, arguments)):
            with suppress(ZeroDivisionError):  # No point gets here; see Diagrams.apply.
                result = function(*arguments)
                return True if type(result) is Fault else False if result is None else result
        scope = dict(zip(function.__code__.co_varnames, arguments, strict=False))
        return _Call(self, function).run(_before(source_of(function).tree.body, None), scope)

    def choose(self, condition: Diagram, then: Any, otherwise: Any) -> Any:
        if then is _TEXT or otherwise is _TEXT:
            return _TEXT
        if isinstance(then, tuple):
            parts = [self.choose(condition, *pair) for pair in zip(then, otherwise, strict=True)]
            return tuple.__new__(type(then), parts)
        return self._choose(condition, then, otherwise)

    def negation(self, value: Diagram) -> Diagram:
        return self._choose(value, False, True)

    def both(self, one: Diagram, other: Diagram) -> Diagram:
        return self._choose(one, other, False)

    def either(self, one: Diagram, other: Diagram) -> Diagram:
        return self._choose(one, True, other)

    def equal(self, left: Any, right: Any) -> Diagram:
        if isinstance(left, tuple):
            return reduce(self.both, map(self.equal, left, right))
        return self.apply(operator.eq, left, right)

    def contains(self, items: tuple[Any, ...], value: Any) -> Diagram:
        if isinstance(value, tuple) or _varies(items):
            return reduce(self.either, (self.equal(value, item) for item in items), False)
        return self.apply(operator.contains, items, value)

    def look_up(self, table: dict[Any, Any], key: Diagram) -> Any:
        if type(key) is not Fork:
            return table[key]
        sample = next(iter(table.values()))
        if isinstance(sample, tuple):
            columns = ({name: row[index] for name, row in table.items()} for index in range(len(sample)))
            return tuple.__new__(type(sample), [self.look_up(column, key) for column in columns])
        return self.apply(_look_up, key, _Table(table))


class _Call:
    def __init__(self, evaluator: Evaluator, function: FunctionType) -> None:
        self.evaluator = evaluator
        self.function = function

    def refusal(self, node: ast.AST) -> EvaluationError:
        return EvaluationError(f"cannot evaluate {self.function.__name__}: `{ast.unparse(node)}`")

    def run(self, steps: Steps, scope: Scope) -> Any:
        """Where the points part ways, some run the remaining steps at once, and the others go on here."""
        evaluator = self.evaluator
        finished: list[tuple[Diagram, Any]] = []
        result: Any = False
        while steps is not None:
            step, steps = steps
            match step:
                case ast.Return(value):
                    result = self.value(value, scope) if value else False
                    break
                case ast.If(test, body, otherwise):
                    condition = self.value(test, scope)
                    if type(condition) is not Fork:
                        steps = _before(body if condition else otherwise, steps)
                    elif _jumps([step]):
                        finished.append((condition, self.run(_before(body, steps), dict(scope))))
                        steps = _before(otherwise, steps)
                    else:
                        self.assign_where(condition, step, scope)
                case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(
                    ast.Name(name), _, ast.expr() as value
                ):
                    scope[name] = self.value_or_text(value, scope)
                case ast.AugAssign(ast.Name(name) as target, operation, value):
                    scope[name] = self.value_or_text(ast.BinOp(target, operation, value), scope)
                case ast.Expr(ast.Constant()) | ast.Pass():
                    pass
                case ast.While():
                    steps = _Turn(step, 0, None, True), steps
                case ast.For(_, items):
                    steps = _Turn(step, 0, self.items(items, scope), True), steps
                case _Turn(loop, number, items, running):
                    goes_on, item = self.turn(step, scope)
                    if running := evaluator.both(running, goes_on):
                        if type(goes_on) is Fork:
                            finished.append((evaluator.negation(goes_on), self.run(steps, dict(scope))))
                        if isinstance(loop, ast.For) and isinstance(loop.target, ast.Name):
                            scope[loop.target.id] = item
                        steps = _before(loop.body, (_Turn(loop, number + 1, items, running), steps))
                case ast.Break() | ast.Continue():
                    while steps is not None and type(steps[0]) is not _Turn:
                        steps = steps[1]
                    if steps is not None and isinstance(step, ast.Break):
                        steps = steps[1]
                case _:
                    raise self.refusal(step)
        for condition, early in reversed(finished):
            result = evaluator.choose(condition, early, result)
        return result

    def assign_where(self, condition: Fork, branches: ast.If, scope: Scope) -> None:
        taken = dict(scope)
        self.run(_before(branches.body, None), taken)
        self.run(_before(branches.orelse, None), scope)
        for name, value in taken.items():
            if (other := scope.setdefault(name, value)) is not value:
                scope[name] = self.evaluator.choose(condition, value, other)

    def items(self, node: ast.expr, scope: Scope) -> Sequence[Any] | slice:
        match node:
            case ast.Call(ast.Name("range"), arguments):
                bounds = [self.value(argument, scope) for argument in arguments]
                start, stop, step = (*([0] if len(bounds) == 1 else []), *bounds, 1)[:3]
                return slice(start, stop, step)
        items: Sequence[Any] = self.value(node, scope)
        return items

    def turn(self, turn: _Turn, scope: Scope) -> tuple[Diagram, Any]:
        """Where the loop takes this turn, and with which item."""
        apply, items = self.evaluator.apply, turn.items
        if isinstance(turn.loop, ast.While):
            return turn.number < _MOST_TURNS and self.value(turn.loop.test, scope), None
        if isinstance(items, slice):
            item = apply(operator.add, items.start, apply(operator.mul, items.step, turn.number))
            ahead = apply(operator.mul, apply(operator.sub, items.stop, item), items.step)
            return apply(operator.gt, ahead, 0), item
        assert items is not None
        return (True, items[turn.number]) if turn.number < len(items) else (False, None)

    def value_or_text(self, node: ast.expr, scope: Scope) -> Any:
        try:
            return self.value(node, scope)
        except EvaluationError:  # Raised again if the verdict turns out to need it.
            return _TEXT

    def value(self, node: ast.expr, scope: Scope) -> Any:
        evaluator = self.evaluator
        match node:
            case ast.Name(name):
                value = scope[name] if name in scope else self.function.__globals__.get(name, _TEXT)
                if value is not _TEXT:
                    return value
            case ast.Attribute(base, attribute):
                return getattr(self.value(base, scope), attribute)
            case ast.Constant(constant) if not isinstance(constant, str):
                return constant or (False if constant is None else constant)
            case ast.Call(callee, arguments, []):
                return self.call(node, callee, arguments, scope)
            case ast.BinOp(left, operation, right) if type(operation) in _OPERATIONS:
                operands = self.value(left, scope), self.value(right, scope)
                return evaluator.apply(_OPERATIONS[type(operation)], *operands)
            case ast.Compare(left, comparisons, rights):
                sides = [self.value(side, scope) for side in (left, *rights)]
                return reduce(evaluator.both, map(self.comparison, comparisons, sides, sides[1:]))
            case ast.BoolOp(connective, parts):
                return self.connection(isinstance(connective, ast.Or), parts, scope)
            case ast.UnaryOp(ast.Not(), operand):
                return evaluator.negation(self.value(operand, scope))
            case ast.UnaryOp(ast.USub(), operand):
                return evaluator.apply(operator.sub, 0, self.value(operand, scope))
            case ast.IfExp(test, then, otherwise):
                if type(condition := self.value(test, scope)) is not Fork:
                    return self.value(then if condition else otherwise, scope)
                return evaluator.choose(condition, self.value(then, scope), self.value(otherwise, scope))
            case ast.Subscript(base, key) if isinstance(table := self.value(base, scope), dict):
                return evaluator.look_up(table, self.value(key, scope))
            case ast.Tuple(items):
                return tuple(self.value(item, scope) for item in items)
        raise self.refusal(node)

    def connection(self, is_or: bool, parts: list[ast.expr], scope: Scope) -> Diagram:
        result = not is_or
        join = self.evaluator.either if is_or else self.evaluator.both
        for part in parts:
            result = join(result, self.value(part, scope))
            if type(result) is not Fork and bool(result) == is_or:
                break
        return result

    def comparison(self, comparison: ast.cmpop, left: Any, right: Any) -> Diagram:
        evaluator, kind = self.evaluator, type(comparison)
        if kind in _OPERATIONS:
            return evaluator.apply(_OPERATIONS[kind], left, right)
        is_membership = kind in (ast.In, ast.NotIn)
        holds = evaluator.contains(right, left) if is_membership else evaluator.equal(left, right)
        return evaluator.negation(holds) if kind in (ast.NotEq, ast.NotIn, ast.IsNot) else holds

    def call(self, node: ast.expr, callee: ast.expr, arguments: list[ast.expr], scope: Scope) -> Any:
        apply = self.evaluator.apply
        if isinstance(callee, ast.Name) and callee.id in ("min", "max", "abs"):
            operands = [self.value(argument, scope) for argument in arguments]
            if callee.id == "abs":
                operands.append(apply(operator.sub, 0, operands[0]))
            pick = _smaller if callee.id == "min" else _larger
            return reduce(lambda left, right: apply(pick, left, right), operands)
        target: Callable[..., Any] = self.value(callee, scope)
        if target is Fault:
            return True
        if hasattr(target, "_fields"):
            return target(*(self.value(argument, scope) for argument in arguments))
        if not isinstance(target, FunctionType) or target.__annotations__.get("return") is str:
            raise self.refusal(node)
        return self.evaluator.call(target, *(self.value_or_text(argument, scope) for argument in arguments))
