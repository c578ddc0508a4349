"""Works out the values of a Python file's tables from its syntax tree. Nothing in the file is run.

It knows plain data, conditions, loops, functions and classes, and gives them Python's meaning. It has no way
to reach anything outside the tree, and stops after a fixed number of steps. Whatever it cannot follow is an
error at that line, once a table depends on it.
"""

import ast
import operator
from collections import ChainMap
from collections.abc import Callable, Iterable, Iterator, KeysView, ValuesView
from contextlib import suppress
from inspect import Parameter, Signature
from types import SimpleNamespace
from typing import Any, NamedTuple

from tileconf._base.diagnostics import quoted
from tileconf._base.importing.script_effects import Effects
from tileconf._base.importing.script_values import (
    BUILTINS,
    CALL,
    CHANGING_METHODS,
    METHODS,
    MODULES,
    Class,
    Members,
    NotFollowed,
    Scope,
    flat,
    is_instance,
    small,
)

_MOST_STEPS = 500_000
_SPECIAL_METHODS = ("__init__", "__post_init__", "__call__")
# Instances are never compared, hashed, printed or joined with `&` here.
_UNUSED_SPECIALS = ("__doc__", "__slots__", "__repr__", "__str__", "__hash__", "__eq__", "__lt__", "__and__")
_IN_PLACE: dict[type, Callable[..., Any]] = {ast.Add: operator.iadd, ast.BitOr: operator.ior}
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


class _Exit(NamedTuple):
    """How a block was left early."""

    by: ast.stmt
    value: Any = None


class Evaluator:
    def __init__(self, prelude: ast.Module, module: ast.Module) -> None:
        self.names: Scope = dict(BUILTINS)
        self._steps = 0
        self._doubted: dict[int, tuple[Any, NotFollowed]] = {}  # by identity: what may have been changed
        self._lasting: dict[int, Any] = {}  # the lists and dicts that were made as the file loaded
        self._is_loading = True
        self._define(prelude.body, self.names)
        self._given = dict(self.names)
        self._define(module.body, self.names)
        self._is_loading = False

    def renew_steps(self) -> None:
        """For a caller that asks several long questions, and a fixed number of them."""
        self._steps = 0

    def known(self, value: Any) -> Any:
        """The value, unless a statement that could not be followed decides it."""
        if isinstance(value, NotFollowed):
            raise value
        for each in value.__mro__ if isinstance(value, Class) else (value,):
            if id(each) in self._doubted:
                raise self._doubted[id(each)][1]
        return value

    def call(self, callee: Any, node: ast.AST, /, *arguments: Any, **named: Any) -> Any:
        result = self._guarded(lambda *_: small(callee(*arguments, **named)), node, {})
        if is_instance(result):
            vars(result).setdefault(CALL, node)
        return result

    def attribute(self, owner: Any, name: str, node: ast.AST) -> Any:
        # Python's special attributes would lead out of the file.
        is_own = isinstance(owner, Class | super | SimpleNamespace) or is_instance(owner)
        if name.startswith("__") or not (is_own or name in METHODS.get(type(small(owner)), ())):
            raise NotFollowed(node, f"it does not know the attribute {quoted(name)}")
        if type(owner) is dict and name == "get":
            return lambda key, default=None: owner.get(flat(key), default)
        owner = self._changeable(owner, node) if name in CHANGING_METHODS else self.known(owner)
        return self.known(self._guarded(lambda *_: getattr(owner, name), node, {}))

    def _changeable(self, value: Any, node: ast.AST) -> Any:
        if not self._is_loading and id(value) in self._lasting:
            message = (
                "this changes a value that outlives the call, so each call may give other tiles; copy it"
            )
            raise NotFollowed(node, message)
        return value

    def _function(self, node: ast.FunctionDef, scope: Scope) -> Any:
        def function(*arguments: Any, **named: Any) -> Any:
            bound = signature.bind(*arguments, **named)
            bound.apply_defaults()
            leaving = self._run(node.body, ChainMap({**bound.arguments, "<receiver>": arguments[:1]}, around))
            return leaving and leaving.value

        around = scope.get("<around>", scope)  # A method does not see its class's names.
        signature = Signature(list(self._parameters(node.args, scope)))
        vars(function).update(node=node, scope=around, __signature__=signature)
        return function

    def _parameters(self, given: ast.arguments, scope: Scope) -> Iterator[Parameter]:
        defaults: dict[ast.arg, ast.expr | None] = dict(zip(given.kwonlyargs, given.kw_defaults, strict=True))
        defaults.update(zip([*given.posonlyargs, *given.args][::-1], given.defaults[::-1], strict=False))
        by_kind: Any = given.posonlyargs, given.args, [given.vararg], given.kwonlyargs, [given.kwarg]
        for kind, names in enumerate(by_kind):
            for name in filter(None, names):
                try:
                    default = self._value(each, scope) if (each := defaults.get(name)) else Parameter.empty
                except NotFollowed as fault:
                    default = fault
                yield Parameter(name.arg, kind, default=default)  # type: ignore[arg-type]

    def _class(self, node: ast.ClassDef, scope: Scope) -> Any:
        bases = [self._value(base, scope) for base in node.bases]
        if node.keywords or not all(isinstance(base, Class) or base in (object, tuple) for base in bases):
            raise NotFollowed(node, "it does not know this kind of class")
        written: dict[str, Any] = {}
        around = ChainMap[str, Any]({}, scope)
        self._define(node.body, ChainMap(written, {"<around>": around}, scope))
        members = {name: value for name, value in written.items() if name not in _UNUSED_SPECIALS}
        if special := {name for name in members if name.startswith("__")}.difference(_SPECIAL_METHODS):
            raise NotFollowed(node, f"it does not know the special member {quoted(min(special))}")
        declared = (line for line in node.body if isinstance(line, ast.AnnAssign))
        fields = (line.target for line in declared if "ClassVar" not in ast.unparse(line.annotation))
        members["__annotations__"] = {each.id: object for each in fields if isinstance(each, ast.Name)}
        members["__doc__"] = node.name  # Else dataclass would print every default into one.
        made = around["<class>"] = Class(node.name, tuple(b for b in bases if isinstance(b, Class)), members)
        return BUILTINS["dataclass"](made) if tuple in bases else made

    def _import(self, node: ast.Import | ast.ImportFrom, scope: Scope) -> None:
        """An unknown name stays undefined, so that its use is the error. But it may replace a known one."""
        is_from = isinstance(node, ast.ImportFrom)
        module = str(getattr(node, "module", ""))
        offered = MODULES.get(module.rpartition(".")[2], {})
        copiers = {
            "copy": lambda value: self._copy(value, None),
            "deepcopy": lambda value: self._copy(value, {}),
        }
        for alias in node.names:
            name = alias.asname or alias.name.partition(".")[0]
            if alias.name in offered or (not is_from and alias.name == "dataclasses"):
                scope[name] = BUILTINS[alias.name]
            elif module == "copy" and alias.name in copiers:
                scope[name] = copiers[alias.name]
            elif not is_from and alias.name == "copy":
                scope[name] = SimpleNamespace(**copiers)
            elif name == "*" or (name in scope and (name in BUILTINS or name in self._own_names(scope))):
                fault = NotFollowed(
                    node, f"this import may replace {'any name' if name == '*' else quoted(name)}"
                )
                scope.update(dict.fromkeys(self._own_names(scope) if name == "*" else [name], fault))

    def _copy(self, value: Any, copies: dict[int, Any] | None) -> Any:
        """A deep copy keeps its `copies` so far, by the identity of their originals."""

        def part(each: Any) -> Any:
            return each if copies is None else self._copy(each, copies)

        if copies and id(self.known(value)) in copies:
            return copies[id(value)]
        self._steps += 1
        if type(self.known(value)) in (list, tuple):
            made = type(value)(map(part, value))
        elif type(value) is dict:
            made = {key: part(each) for key, each in value.items()}
        elif is_instance(value):
            made = object.__new__(type(value))
            vars(made).update({name: part(each) for name, each in vars(value).items()})
        else:
            return value
        if copies is not None:
            copies[id(value)] = made
        return made

    def _own_names(self, scope: Scope) -> list[str]:
        """Less those of Python and the prelude, which stands in for what an excerpt imports."""
        return [name for name, value in scope.items() if value is not self._given.get(name, self)]

    def _define(self, body: list[ast.stmt], scope: Scope) -> None:
        """A module or class. What cannot be followed here is a fault only once a table depends on it."""
        for statement in body:
            try:
                self._run([statement], scope)
            except NotFollowed as cause:
                fault = NotFollowed(cause.node, str(cause))
                fault.statement = statement, ChainMap(dict(scope))
                effects = Effects(statement, scope)
                everything = (
                    self._own_names(self.names) if effects.reaches_all or "*" in effects.bound else []
                )
                scope.update(dict.fromkeys(effects.bound - {"*"}, fault))
                self.names.update(dict.fromkeys([*effects.globals, *everything], fault))
                for key, value in effects.objects.items():
                    if not isinstance(value, tuple):
                        self._doubted.setdefault(key, (value, fault))

    def _guarded(self, step: Callable[[Any, Scope], Any], node: ast.AST, scope: Scope) -> Any:
        self._steps += 1
        if self._steps > _MOST_STEPS:
            raise NotFollowed(node, f"it takes more than the limit of {_MOST_STEPS} steps")
        try:
            return step(node, scope)
        except (ArithmeticError, AttributeError, LookupError, RuntimeError, TypeError, ValueError) as error:
            raise NotFollowed(node, f"it would raise {type(error).__name__}: {str(error)[:150]}") from None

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
                for item in self._items(items, scope):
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
                if isinstance(old := self._value(target, scope), list | dict) and type(op) in _IN_PLACE:
                    result = small(
                        _IN_PLACE[type(op)](self._changeable(old, node), self._value(value, scope))
                    )
                elif isinstance(old, Members):
                    raise NotFollowed(node, "it does not know how a set changes")
                else:
                    result = self._value(ast.copy_location(ast.BinOp(target, op, value), node), scope)
                self._assign(target, result, scope)
            case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
                made = (
                    self._class(node, scope)
                    if isinstance(node, ast.ClassDef)
                    else self._function(node, scope)
                )
                for decorator in reversed(node.decorator_list):
                    made = self.call(self._value(decorator, scope), decorator, made)
                scope[name] = made
            case ast.Import() | ast.ImportFrom():
                self._import(node, scope)
            case ast.Expr(value=value):
                self._value(value, scope)
            case ast.Raise():
                raise Raised(node, "the file raises an exception here")
            case ast.Assert(test=test):
                holds = True
                with suppress(NotFollowed):  # If it fails, Python gives no tiles at all, rather than others.
                    holds = self._value(test, scope)
                if not holds:
                    raise Raised(node, "this assertion fails")
            case ast.Pass():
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
                self._changeable(self._value(owner, scope), target)[flat(self._value(key, scope))] = value
            case _:
                raise NotFollowed(target, "it does not know this kind of assignment")

    def _value(self, node: ast.expr, scope: Scope) -> Any:
        value = self.known(self._guarded(self._expression, node, scope))
        if self._is_loading and isinstance(value, list | dict):
            self._lasting[id(value)] = value
        return value

    def _expression(self, node: ast.expr, scope: Scope) -> Any:
        def value_of(part: ast.expr) -> Any:
            return self._value(part, scope)

        match node:
            case ast.Constant(value=constant):
                return small(constant) if isinstance(constant, int) else constant
            case ast.Name(id=name):
                if name not in scope:
                    raise NotFollowed(node, f"{quoted(name)} is not defined in this file")
                return scope[name]
            case ast.List(elts=items):
                return small(list(self._spread(items, scope)))
            case ast.Set(elts=items):
                return Members(self._spread(items, scope))
            case ast.Tuple(elts=items):
                return small(tuple(self._spread(items, scope)))
            case ast.Dict(keys=keys, values=values):
                return self._pairs((key and flat(value_of(key)) for key in keys), values, scope)
            case ast.ListComp(elt=item, generators=loops):
                return small([self._value(item, inner) for inner in self._loop(loops, ChainMap({}, scope))])
            case ast.JoinedStr(values=parts):
                return small("".join(str(flat(value_of(part))) for part in parts))
            case ast.FormattedValue(value=value, conversion=-1, format_spec=None):
                return value_of(value)
            case ast.Lambda(args=parameters, body=body):
                returning: ast.stmt = ast.copy_location(ast.Return(body), body)
                definition = ast.FunctionDef(
                    name="lambda", args=parameters, body=[returning], decorator_list=[]
                )
                return self._function(ast.copy_location(definition, node), scope)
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
                return self.attribute(super(scope["<class>"], *scope["<receiver>"]), name, node)
            case ast.Attribute(value=owner, attr=name):
                return self.attribute(value_of(owner), name, node)
            case ast.Call(func=callee, args=arguments, keywords=keywords):
                named = self._pairs((each.arg for each in keywords), [each.value for each in keywords], scope)
                spread = small(list(self._spread(arguments, scope, are_arguments=True)))
                return self.call(value_of(callee), node, *spread, **named)
        raise NotFollowed(node, f"it does not know the expression {quoted(ast.unparse(node))}")

    def _items(self, node: ast.expr, scope: Scope) -> Any:
        """What a `for` statement loops over."""
        if isinstance(node, ast.GeneratorExp):
            return (self._value(node.elt, each) for each in self._loop(node.generators, ChainMap({}, scope)))
        return self._value(node, scope)

    def _spread(self, items: list[ast.expr], scope: Scope, *, are_arguments: bool = False) -> Iterator[Any]:
        for item in items:
            if isinstance(item, ast.Starred):
                yield from self._value(item.value, scope)
            elif (
                isinstance(item, ast.GeneratorExp) and are_arguments
            ):  # Elsewhere it could be run at any time.
                yield iter(
                    self._value(ast.copy_location(ast.ListComp(item.elt, item.generators), item), scope)
                )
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
        for item in self._value(loops[0].iter, scope):
            self._assign(loops[0].target, item, scope)
            if all(self._value(test, scope) for test in loops[0].ifs):
                yield from self._loop(loops[1:], scope)


def _compare(op: ast.cmpop, left: Any, right: Any) -> bool:
    if not (isinstance(op, ast.Is | ast.IsNot) or right is None):
        left, right = (
            flat(left),
            flat(list(right) if isinstance(right, dict | KeysView | ValuesView) else right),
        )
    return bool(_OPERATORS[type(op)](left, right))
