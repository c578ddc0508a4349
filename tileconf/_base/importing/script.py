"""Works out the values of a Python file's tables from its syntax tree. Nothing in the file is run.

It knows plain data, conditions, loops, functions and classes. It has no imports and no way to reach anything
outside the tree, and it stops after a fixed number of steps.
"""

import ast
import operator
from collections import ChainMap
from collections.abc import Callable, Iterable, Iterator, MutableMapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from tileconf._base.diagnostics import quoted
from tileconf._base.importing.script_values import (
    BUILTINS,
    METHODS,
    Class,
    Instance,
    NotFollowed,
    flat,
    small,
)

Scope = MutableMapping[str, Any]

_MOST_STEPS = 500_000
_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.BitAnd: operator.and_,
    ast.BitOr: operator.or_,
    ast.USub: operator.neg,
    ast.Not: operator.not_,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Is: operator.is_,
    ast.IsNot: operator.is_not,
    ast.In: lambda item, items: item in items,
    ast.NotIn: lambda item, items: item not in items,
}


class Raised(NotFollowed):
    """The file's own `raise`."""


@dataclass(frozen=True, eq=False)
class Function:
    node: ast.FunctionDef
    scope: Scope
    bound: tuple[Any, ...] = ()

    def is_marked(self, decorator: str) -> bool:
        return any(ast.unparse(each).endswith(decorator) for each in self.node.decorator_list)


class _Exit(NamedTuple):
    """How a block was left early."""

    by: ast.stmt
    value: Any = None


class Evaluator:
    def __init__(self, *modules: ast.Module) -> None:
        self.names: Scope = dict(BUILTINS)
        self._steps = 0
        for module in modules:
            self._define(module.body, self.names)

    def call(self, callee: Any, node: ast.AST, arguments: Sequence[Any], named: dict[str, Any]) -> Any:
        if isinstance(callee, Class):
            return callee.instantiate(node, arguments, named)
        if not isinstance(callee, Function):
            return small(callee(*arguments, **named))
        signature = callee.node.args
        names = [each.arg for each in (*signature.posonlyargs, *signature.args)]
        arguments = [*callee.bound, *arguments]
        defaults = dict(zip(reversed(names), reversed(signature.defaults), strict=False))
        keywords = dict(zip((each.arg for each in signature.kwonlyargs), signature.kw_defaults, strict=True))
        local = {
            name: self._value(each, callee.scope) for name, each in (defaults | keywords).items() if each
        }
        local |= dict(zip(names, arguments, strict=False))
        local |= {name: named[name] for name in (*names, *keywords) if name in named}
        extra = {name: value for name, value in named.items() if name not in local}
        if (extra and not signature.kwarg) or (len(arguments) > len(names) and not signature.vararg):
            raise NotFollowed(node, f"the arguments do not fit {callee.node.name}")
        if signature.vararg:
            local[signature.vararg.arg] = tuple(arguments[len(names) :])
        if signature.kwarg:
            local[signature.kwarg.arg] = extra
        local["<receiver>"] = callee.bound[0] if callee.bound else None
        leaving = self._run(callee.node.body, ChainMap(local, callee.scope))
        return leaving and leaving.value

    def attribute(self, owner: Any, name: str, node: ast.AST, receiver: Any = None) -> Any:
        if isinstance(owner, Instance) and name in owner.fields:
            return _known(owner.fields[name])
        if not isinstance(owner, Class | Instance):
            if name not in METHODS.get(type(owner), ()):
                raise NotFollowed(node, f"it does not know the attribute {quoted(name)}")
            return METHODS[type(owner)][name].__get__(owner)
        member = _known((owner if isinstance(owner, Class) else owner.of).member(name, node))
        receiver = receiver or owner
        if not isinstance(member, Function) or member.is_marked("staticmethod"):
            return member
        if member.is_marked("classmethod"):
            return replace(member, bound=(receiver.of if isinstance(receiver, Instance) else receiver,))
        method = replace(member, bound=(receiver,) if isinstance(receiver, Instance) else ())
        return self.call(method, node, [], {}) if member.is_marked("property") else method

    def _define(self, body: list[ast.stmt], scope: Scope) -> None:
        """A module or class. What cannot be followed here is a fault only once a table depends on it."""
        for statement in body:
            try:
                self._run([statement], scope)
            except NotFollowed as fault:
                binds_only = isinstance(statement, ast.Assign) and isinstance(statement.targets[0], ast.Name)
                for name in (each for each in ast.walk(statement) if isinstance(each, ast.Name)):
                    may_change = not binds_only and isinstance(scope.get(name.id), list | dict | Class)
                    if may_change or isinstance(name.ctx, ast.Store):
                        scope[name.id] = fault

    def _guarded(self, step: Callable[[Any, Scope], Any], node: ast.AST, scope: Scope) -> Any:
        self._steps += 1
        if self._steps > _MOST_STEPS:
            raise NotFollowed(node, f"it takes more than the limit of {_MOST_STEPS} steps")
        try:
            return step(node, scope)
        except (ArithmeticError, LookupError, RuntimeError, TypeError, ValueError) as error:
            raise NotFollowed(node, f"it would raise {type(error).__name__}: {str(error)[:100]}") from None

    def _run(self, body: list[ast.stmt], scope: Scope) -> _Exit | None:
        return next(filter(None, (self._guarded(self._statement, each, scope) for each in body)), None)

    def _statement(self, node: ast.stmt, scope: Scope) -> _Exit | None:
        match node:
            case ast.Return(value=value):
                return _Exit(node, value and self._value(value, scope))
            case ast.Continue() | ast.Break():
                return _Exit(node)
            case ast.If(test=test, body=body, orelse=orelse):
                return self._run(body if self._value(test, scope) else orelse, scope)
            case ast.For(target=target, iter=items, body=body, orelse=[]):
                for item in list(self._value(items, scope)):
                    self._assign(target, item, scope)
                    if (leaving := self._run(body, scope)) and not isinstance(leaving.by, ast.Continue):
                        return leaving if isinstance(leaving.by, ast.Return) else None
            case ast.Assign(targets=targets, value=value):
                result = self._value(value, scope)
                for target in targets:
                    self._assign(target, result, scope)
            case ast.AnnAssign(target=target, value=value):
                if value:
                    self._assign(target, self._value(value, scope), scope)
            case ast.AugAssign(target=target, op=op, value=value):
                self._assign(
                    target, self._value(ast.copy_location(ast.BinOp(target, op, value), node), scope), scope
                )
            case ast.FunctionDef(name=name):
                scope[name] = Function(node, scope)
            case ast.ClassDef(name=name, bases=bases, body=body):
                parents = (scope.get(base.id) for base in bases if isinstance(base, ast.Name))
                scope[name] = made = Class(node, [each for each in parents if isinstance(each, Class)])
                self._define(body, ChainMap(made.members, {"<class>": made}, scope))
            case ast.Expr(value=value):
                self._value(value, scope)
            case ast.Raise():
                raise Raised(node, "the file raises an exception here")
            case ast.Pass() | ast.Assert() | ast.Import() | ast.ImportFrom():
                pass
            case _:
                raise NotFollowed(node, f"it does not know a {type(node).__name__.lower()} statement")
        return None

    def _assign(self, target: ast.expr, value: Any, scope: Scope) -> None:
        match target:
            case ast.Name(id=name):
                scope[name] = value
            case ast.Tuple(elts=parts) | ast.List(elts=parts):
                for part, item in zip(parts, value, strict=True):
                    self._assign(part, item, scope)
            case ast.Subscript(value=owner, slice=key):
                self._value(owner, scope)[flat(self._value(key, scope))] = value
            case _:
                raise NotFollowed(target, "it does not know this kind of assignment")

    def _value(self, node: ast.expr, scope: Scope) -> Any:
        return self._guarded(self._expression, node, scope)

    def _expression(self, node: ast.expr, scope: Scope) -> Any:
        def value_of(part: ast.expr) -> Any:
            return self._value(part, scope)

        match node:
            case ast.Constant(value=constant):
                return small(constant) if isinstance(constant, int) else constant
            case ast.Name(id=name):
                if name not in scope:
                    raise NotFollowed(node, f"{quoted(name)} is not defined in this file")
                return _known(scope[name])
            case ast.List(elts=items):
                return small(list(self._spread(items, scope)))
            case ast.Tuple(elts=items) | ast.Set(elts=items):
                return small(tuple(self._spread(items, scope)))
            case ast.Dict(keys=keys, values=values):
                return self._pairs((key and flat(value_of(key)) for key in keys), values, scope)
            case ast.ListComp(elt=item, generators=loops) | ast.GeneratorExp(elt=item, generators=loops):
                return small([self._value(item, inner) for inner in self._loop(loops, ChainMap({}, scope))])
            case ast.JoinedStr(values=parts):
                return small("".join(str(flat(value_of(part))) for part in parts))
            case ast.FormattedValue(value=value, format_spec=None):
                return value_of(value)
            case ast.IfExp(test=test, body=body, orelse=orelse):
                return value_of(body if value_of(test) else orelse)
            case ast.BoolOp(op=op, values=values):
                for each in values:
                    if bool(result := value_of(each)) == isinstance(op, ast.Or):
                        break
                return result
            case ast.UnaryOp(op=op, operand=operand) if type(op) in _OPERATORS:
                return _OPERATORS[type(op)](value_of(operand))
            case ast.BinOp(left=left, op=op, right=right) if type(op) in _OPERATORS:
                operands = value_of(left), value_of(right)
                if isinstance(op, ast.Add | ast.BitOr) or all(isinstance(each, int) for each in operands):
                    return small(_OPERATORS[type(op)](*operands))
            case ast.Compare(left=left, ops=ops, comparators=rights):
                sides = [value_of(each) for each in (left, *rights)]
                return all(_compare(op, *sides[at : at + 2]) for at, op in enumerate(ops))
            case ast.Subscript(value=owner, slice=ast.Slice(lower=lower, upper=upper, step=step)):
                return value_of(owner)[slice(*(each and value_of(each) for each in (lower, upper, step)))]
            case ast.Subscript(value=owner, slice=key):
                return value_of(owner)[flat(value_of(key))]
            case ast.Attribute(value=ast.Call(func=ast.Name(id="super")), attr=name):
                return self.attribute(scope["<class>"].parents[0], name, node, scope.get("<receiver>"))
            case ast.Attribute(value=owner, attr=name):
                return self.attribute(value_of(owner), name, node)
            case ast.Call(func=callee, args=arguments, keywords=keywords):
                named = self._pairs((each.arg for each in keywords), [each.value for each in keywords], scope)
                return self.call(value_of(callee), node, small(list(self._spread(arguments, scope))), named)
        raise NotFollowed(node, f"it does not know the expression {quoted(ast.unparse(node))}")

    def _spread(self, items: list[ast.expr], scope: Scope) -> Iterator[Any]:
        for item in items:
            if isinstance(item, ast.Starred):
                yield from self._value(item.value, scope)
            else:
                yield self._value(item, scope)

    def _pairs(self, keys: Iterable[Any], values: list[ast.expr], scope: Scope) -> dict[Any, Any]:
        """No key stands for `**`."""
        pairs: dict[Any, Any] = {}
        for key, value in zip(keys, values, strict=True):
            pairs |= {**self._value(value, scope)} if key is None else {key: self._value(value, scope)}
        return pairs

    def _loop(self, loops: list[ast.comprehension], scope: Scope) -> Iterator[Scope]:
        if not loops:
            yield scope
            return
        for item in list(self._value(loops[0].iter, scope)):
            self._assign(loops[0].target, item, scope)
            if all(self._value(test, scope) for test in loops[0].ifs):
                yield from self._loop(loops[1:], scope)


def _known(value: Any) -> Any:
    if isinstance(value, NotFollowed):
        raise value
    return value


def _compare(op: ast.cmpop, left: Any, right: Any) -> bool:
    if not isinstance(op, ast.Is | ast.IsNot):
        left, right = flat(left), flat(list(right) if isinstance(right, dict) else right)
    return bool(_OPERATORS[type(op)](left, right))
