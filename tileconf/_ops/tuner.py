"""`Op.tuner`: the tuning parameters that the search for a fix may change, and the values to try."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from math import log2
from typing import Any, ClassVar, Generic

from tileconf._ops.op import Values
from tileconf._rules.rule import Config

Option = tuple[float, Any]  # how far a value is from the row's, and the value


class Tuner(ABC, Generic[Config]):
    # The fields that a fix may change, by the value that a kernel has for each.
    @abstractmethod
    def tuning(self, config: Config) -> dict[str, Any]: ...

    # A field with many values that depend on the others. It is chosen last.
    dependent: ClassVar[str] = ""

    # Fields that only work when they change together.
    groups: ClassVar[tuple[tuple[str, ...], ...]] = ()

    @abstractmethod
    def options(self, field: str, config: Config, original: Config) -> Iterable[Option]:
        """Values that may suit the rest of `config`, nearest to `original`'s first."""

    @abstractmethod
    def plain_tunings(self, values: Values, config: Config) -> Iterator[dict[str, Any]]:
        """Changes that are likely to make any row legal, however far they go."""

    def trimmings(self, values: Values) -> Iterator[dict[str, Any]]:
        """Changes that leave out only what the row has no use for. They are tried first."""
        return iter(())

    def spelling(self, field: str, value: Any) -> object:
        """The value in JSON, as a table would take it."""
        return list(value) if isinstance(value, tuple) else str(value) if isinstance(value, str) else value


def size_distance(size: int, original: int) -> float:
    """In doublings. Of two equally near sizes the smaller wins, as it needs less LDS and fewer registers."""
    return abs(log2(size / original)) * (1.1 if size > original else 1)


def by_size(sizes: Iterable[int], original: int) -> list[Option]:
    return sorted((size_distance(size, original), size) for size in sizes)


def by_shape(shapes: Iterable[Sequence[int]], original: Sequence[int]) -> list[Option]:
    return sorted((sum(map(size_distance, shape, original)), shape) for shape in shapes)


def by_preference(values: Iterable[object], cost: float) -> list[Option]:
    return [(cost + rank / 10, value) for rank, value in enumerate(values)]
