"""Lays a sweep out as a product of axes, and gives its configs as decision diagrams over them."""

import operator
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import product
from math import prod
from typing import Any, NamedTuple, NoReturn

from tileconf._base.readers import ALTERNATIVES
from tileconf._compiler.load.choices import ROWS_ONLY, Choices
from tileconf._ops.op import Op, Values
from tileconf._rules.diagram import Budget, Diagram, Diagrams, by_field

MOST_JOINED = 48  # A field with few values is one axis, so that those which a rule refuses can be set aside.
MOST_BITS = 1 << 16
_CONFIG_COST = 400


class Axis(NamedTuple):
    fields: tuple[str, ...]  # several for a shorthand
    values: Sequence[Any]
    record: Any = None  # if the values are those of one part of the field
    part: int = 0


class NeededError(Exception):
    def __init__(self, level: int) -> None:
        self.level = level


class Unknown:
    """A value that varies along one axis. Code may pass it on, and is stopped if it looks at it."""

    __slots__ = ("level", "values")

    def __init__(self, level: int, values: Sequence[Any]) -> None:
        self.level = level
        self.values = values

    def _stop(self, *_: object) -> NoReturn:
        raise NeededError(self.level)

    __class__ = property(_stop)


_USES = (
    "eq ne lt le gt ge hash bool index int str repr format len iter getitem getattr contains neg abs "
    "add radd sub rsub mul rmul floordiv rfloordiv truediv rtruediv mod rmod and rand or ror lshift rlshift"
)
for _method in _USES.split():
    setattr(Unknown, f"__{_method}__", Unknown._stop)


def depth_of(values: Sequence[Any]) -> tuple[int, int]:
    """Conditions cost least at the top, and arithmetic along long axes at the bottom."""
    first = values[0]
    if type(first) is int:
        return 2, len(values)
    return (1, -len(values)) if isinstance(first, tuple) and type(first[0]) is int else (0, 0)


def choices_of(values: Values) -> dict[str, Choices]:
    """What `defaults` or the top level gives as a row would, such as several targets, is swept too."""
    return {
        name: value if type(value) is Choices else Choices((list(zip(value, strict=True)),))
        for name, value in values.items()
        if type(value) is Choices or name in ALTERNATIVES
    }


def first_point(values: Values) -> dict[str, Any]:
    shared = {name: value for name, value in values.items() if name not in ROWS_ONLY}
    return shared | {name: next(choices.each()) for name, choices in choices_of(shared).items()}


def most_points(op: Op[Any], values: Values) -> int:
    distinct = {id(choices): choices.size for choices in choices_of(values).values()}
    return prod(distinct.values()) * op.most_configs(first_point(values))


class Space:
    """The top level is the CK revision. The sweep's axes follow, and last come a row's variants."""

    def __init__(self, op: Op[Any], values: Values, revisions: int, budget: Budget) -> None:
        self.op = op
        self.first = first_point(values)
        ordered = {name: values[name] for name in op.fields.model_fields if name in values}
        axes = _axes(choices_of(ordered))
        self.axes = dict(enumerate(sorted(axes, key=lambda axis: depth_of(axis.values)), 1))
        numeric = [axis for axis in axes if type(axis.values[0]) is int]
        self.variants = op.most_configs(self.first)
        sizes = [revisions, *(len(axis.values) for axis in self.axes.values()), self.variants]
        self.first_bit = len(sizes) - 1
        for _ in numeric:
            if prod(sizes[self.first_bit - 1 :]) <= MOST_BITS:
                self.first_bit -= 1
        self.diagrams = Diagrams(sizes, budget)

    def point(self, chosen: Iterable[tuple[int, Any]]) -> dict[str, Any]:
        """A row's values, from a value for each level."""
        values = dict(self.first)
        for level, value in chosen:
            fields, _, record, part = self.axes[level]
            for name in fields:
                old = values[name]
                values[name] = record(*old[:part], value, *old[part + 1 :]) if record else value
        return values

    def configs_of(self, values: Values) -> list[Any]:
        return list(self.op.configs(values, values["targets"][0]))

    def variable(self, name: str) -> Diagram:
        """The value of a field, or of a part such as `tile.m`, as a row would write one."""
        field, _, part = name.partition(".")

        def pick(values: Values) -> Any:
            value = values.get(field)
            value = value[0] if value and field in ALTERNATIVES else value
            return getattr(value, part) if part and value else value

        levels = [
            level
            for level, axis in self.axes.items()
            if field in axis.fields
            and (not part or not axis.record or axis.record._fields[axis.part] == part)
        ]
        return self.diagrams.from_table(levels, self._at_each_point(levels, {}, pick))

    def configs(self) -> tuple[Any, Diagram]:
        """The config, with a diagram for each field, and where there is one.

        The op derives configs with any Python, so it is called: once for each point of the axes that it
        looks at, with stand-ins for the rest.
        """
        unknown = {
            level: by_field(partial(_stand_in, level), axis.values) for level, axis in self.axes.items()
        }
        levels: list[int] = []
        while True:
            try:
                groups = self._at_each_point(levels, unknown, self.configs_of)
                break
            except NeededError as needed:
                levels = sorted([*levels, needed.level])
                del unknown[needed.level]
        try:
            self.has_distinct_kernels = all(
                self.op.canonical(each) is each for group in groups for each in group
            )
        except NeededError:
            self.has_distinct_kernels = False
        levels.append(len(self.diagrams.sizes) - 1)
        exists = [index < len(group) for group in groups for index in range(self.variants)]
        sample = next(group[0] for group in groups if group)
        configs = [each for group in groups for each in (*group, *[sample] * (self.variants - len(group)))]
        return by_field(partial(self._merged, levels), configs), self.diagrams.from_table(levels, exists)

    def _at_each_point(
        self, levels: list[int], others: dict[int, Any], function: Callable[[Values], Any]
    ) -> list[Any]:
        axes = [self.axes[level].values for level in levels]
        self.diagrams.budget.spend(_CONFIG_COST * self.variants * prod(map(len, axes)))
        return [
            function(self.point([*others.items(), *zip(levels, values, strict=True)]))
            for values in product(*axes)
        ]

    def _merged(self, levels: list[int], values: Sequence[Any]) -> Any:
        diagrams = self.diagrams
        known = [None if type(value) is Unknown else value for value in values]
        result = diagrams.from_table(levels, known)
        for unknown in {id(value): value for value in values if type(value) is Unknown}.values():
            here = diagrams.from_table(levels, [operator.is_(value, unknown) for value in values])
            result = diagrams.choose(here, diagrams.fork(unknown.level, tuple(unknown.values)), result)
        return result


def _axes(choices: dict[str, Choices]) -> list[Axis]:
    axes = []
    for field in {id(each): each for each in choices.values()}.values():
        names = tuple(name for name, other in choices.items() if other is field)
        if field.record and field.size > MOST_JOINED:
            axes += [Axis(names, values, field.record, part) for part, values in enumerate(field.parts)]
        else:
            axes.append(Axis(names, list(field.each())))
    return [axis for axis in axes if len(axis.values) > 1]


def _stand_in(level: int, values: Sequence[Any]) -> Any:
    return values[0] if len(set(values)) == 1 else Unknown(level, values)
