"""Decision diagrams: a value for each point of a product of axes, in far less room than the product.

A diagram is a plain value, which holds everywhere, or a Fork. Equal diagrams are one object, so an operation
is worked out once for each distinct pair of operands, and an axis that makes no difference costs nothing.
"""

import operator
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from itertools import chain, repeat
from math import prod
from typing import Any

Diagram = Any
Operation = Callable[[Any, Any], Any]

UNLIMITED = 1 << 62  # units of a Budget
_BELOW_ALL = 1 << 30
_NEUTRAL = {(operator.add, 0), (operator.mul, 1), (operator.or_, 0)}
_STORING_COST = 8  # against that of one arithmetic operation


class OverBudgetError(Exception):
    pass


class Fork:
    """One diagram for each value of the axis at `level`. Levels grow downwards."""

    __slots__ = ("children", "is_last", "level")

    def __init__(self, level: int, children: tuple[Diagram, ...]) -> None:
        self.level = level
        self.children = children
        self.is_last = Fork not in map(type, children)


class Budget:
    """Bounds time and memory, in units of one arithmetic operation."""

    def __init__(self, units: int) -> None:
        self.units = units
        self._floor = 0

    def spend(self, units: int) -> None:
        self.units -= units
        if self.units < self._floor:
            raise OverBudgetError

    @contextmanager
    def given_up_after(self, units: int) -> Iterator[None]:
        self._floor = max(self.units - units, 0)
        try:
            yield
        except OverBudgetError:
            if self.units < 0:
                raise
        finally:
            self._floor = 0


class Diagrams:
    """The diagrams over axes of these sizes."""

    def __init__(self, sizes: Sequence[int], budget: Budget) -> None:
        self.sizes = sizes
        self.budget = budget
        self._forks: list[dict[tuple[Diagram, ...], Fork]] = [{} for _ in sizes]
        self._results: dict[Operation, _Results] = {}
        self._choices = _Choices(self)

    def fork(self, level: int, children: tuple[Diagram, ...]) -> Diagram:
        known = self._forks[level]
        fork = known.get(children)
        if fork is None:
            if children.count(children[0]) == len(children):
                return children[0]
            self.budget.spend(_STORING_COST * len(children))
            fork = known[children] = Fork(level, children)
        return fork

    def from_table(self, levels: Sequence[int], values: Sequence[Any]) -> Diagram:
        """`values` runs through the product of the axes at `levels`, the last one fastest."""
        for level in reversed(levels):
            size = self.sizes[level]
            values = [self.fork(level, tuple(values[at : at + size])) for at in range(0, len(values), size)]
        return values[0]

    def apply(self, operation: Operation, left: Diagram, right: Diagram) -> Diagram:
        """Division by zero gives 0: both sides of a condition are worked out, and one is then not chosen."""
        for operand, other in ((right, left), (left, right)):
            if type(operand) is int and (operation, operand) in _NEUTRAL:
                return other
        results = self._results.get(operation)
        if results is None:
            results = self._results[operation] = _Results(self, operation)
        return results[left, right]

    def choose(self, condition: Diagram, then: Diagram, otherwise: Diagram) -> Diagram:
        return self._choices[condition, then, otherwise]

    def copying(self, diagram: Diagram, sources: dict[int, list[int]]) -> Diagram:
        """The diagram in which, at each level of `sources`, child i is the old child sources[level][i]."""

        @cache
        def copy(fork: Fork) -> Diagram:
            children = [copy(child) if type(child) is Fork else child for child in fork.children]
            order = sources.get(fork.level)
            return self.fork(fork.level, tuple(map(children.__getitem__, order) if order else children))

        return copy(diagram) if type(diagram) is Fork else diagram

    def folder(self, level: int, fold: Callable[[Diagram], Any]) -> Callable[[Diagram], Diagram]:
        """A function that keeps a diagram's axes above `level`, and folds each part below into one value."""

        @cache
        def folded(diagram: Diagram) -> Diagram:
            if level_of(diagram) >= level:
                return fold(diagram)
            return self.fork(diagram.level, tuple(map(folded, diagram.children)))

        return folded

    def packer(self, first: int) -> Callable[[Diagram], Diagram]:
        """A function that turns the axes from `first` down, in a diagram of truth values, into bit masks."""
        widths = [prod(self.sizes[level:]) for level in range(len(self.sizes) + 1)]

        @cache
        def mask(diagram: Diagram, level: int = first) -> int:
            if type(diagram) is not Fork:
                return (1 << widths[level]) - 1 if diagram else 0
            children, step = self.children(diagram, level), widths[level + 1]
            self.budget.spend(len(children) * (1 + widths[level] // 4096))
            return sum(mask(child, level + 1) << at * step for at, child in enumerate(children) if child)

        return self.folder(first, mask)

    def tally(self, diagram: Diagram, end: int) -> Counter[Any]:
        """How many points of the axes above level `end` lead to each value, or to each fork further down."""
        waiting: list[Counter[Any]] = [Counter() for _ in range(end + 1)]
        first = min(level_of(diagram), end)
        waiting[first][diagram] = prod(self.sizes[:first])
        for level in range(end):
            for fork, paths in waiting[level].items():
                for child, edges in Counter(fork.children).items():
                    below = min(level_of(child), end)
                    waiting[below][child] += paths * edges * prod(self.sizes[level + 1 : below])
        return waiting[end]

    def paths(self, diagram: Diagram, end: int, level: int = 0) -> Iterator[tuple[tuple[int, ...], Any]]:
        """The points of the axes above level `end` whose value is true, in order, each with that value."""
        if level == end:
            if diagram:
                yield (), diagram
            return
        for index, child in enumerate(self.children(diagram, level)):
            if child:
                for rest, value in self.paths(child, end, level + 1):
                    yield (index, *rest), value

    def children(self, diagram: Diagram, level: int) -> Sequence[Diagram]:
        return diagram.children if level_of(diagram) == level else (diagram,) * self.sizes[level]

    def table(self, diagram: Diagram, level: int) -> list[Any]:
        """The values at all points of the axes from `level` down."""
        values = [diagram]
        for below in range(level, len(self.sizes)):
            values = list(chain.from_iterable(map(self.children, values, repeat(below))))
        return values


def level_of(diagram: Diagram) -> int:
    return diagram.level if type(diagram) is Fork else _BELOW_ALL


def by_field(make: Callable[[Sequence[Any]], Any], values: Sequence[Any]) -> Any:
    """`make(values)`; or if the values are records, a record with that for each innermost field's column."""
    if issubclass(kind := type(values[0]), tuple):
        return tuple.__new__(kind, [by_field(make, column) for column in zip(*values, strict=True)])
    return make(values)


class _Results(dict[tuple[Diagram, Diagram], Diagram]):
    """Of one operation. As a dict that fills itself, it finds known results without running Python code."""

    def __init__(self, diagrams: Diagrams, operation: Operation) -> None:
        self.diagrams = diagrams
        self.operation = operation

    def __missing__(self, operands: tuple[Diagram, Diagram]) -> Diagram:
        left, right = operands
        left_level = left.level if type(left) is Fork else _BELOW_ALL
        right_level = right.level if type(right) is Fork else _BELOW_ALL
        lefts: Any
        rights: Any
        if left_level < right_level:
            level, lefts, rights = left_level, left.children, repeat(right)
            is_last = left.is_last and right_level == _BELOW_ALL
        elif right_level < left_level:
            level, lefts, rights = right_level, repeat(left), right.children
            is_last = right.is_last and left_level == _BELOW_ALL
        elif left_level < _BELOW_ALL:
            level, lefts, rights = left_level, left.children, right.children
            is_last = left.is_last and right.is_last
        else:
            return self._plain(left, right)
        if is_last:
            try:
                children = tuple(map(self.operation, lefts, rights))
            except ZeroDivisionError:
                children = tuple(map(self._plain, lefts, rights))
        else:
            children = tuple(map(self.__getitem__, zip(lefts, rights)))  # noqa: B905
        self.diagrams.budget.spend(len(children) + 32)
        result = self[operands] = self.diagrams.fork(level, children)
        return result

    def _plain(self, left: Any, right: Any) -> Any:
        try:
            return self.operation(left, right)
        except ZeroDivisionError:
            return 0


class _Choices(dict[tuple[Diagram, Diagram, Diagram], Diagram]):
    def __init__(self, diagrams: Diagrams) -> None:
        self.diagrams = diagrams

    def __missing__(self, operands: tuple[Diagram, Diagram, Diagram]) -> Diagram:
        condition, then, otherwise = operands
        if type(condition) is not Fork:
            result = then if condition else otherwise
        elif then is otherwise:
            result = then
        else:
            level = min(condition.level, level_of(then), level_of(otherwise))
            branches = [each.children if level_of(each) == level else repeat(each) for each in operands]
            children = tuple(map(self.__getitem__, zip(*branches)))  # noqa: B905
            self.diagrams.budget.spend(4 * len(children) + 32)
            result = self.diagrams.fork(level, children)
        self[operands] = result
        return result
