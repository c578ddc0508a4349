"""`Op.lookup`: the flags that describe a problem to `tileconf lookup`, and a Python copy of C++ `select`."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Mapping, Sequence
from typing import Any, ClassVar, Generic, NamedTuple

from tileconf._base import readers
from tileconf._base.boxes import UNBOUNDED
from tileconf._base.readers import Reader
from tileconf._ops.op import Values
from tileconf._rules.rule import Config, Fault

EXTENT = readers.integer(0, UNBOUNDED, "a whole number")


class Option(NamedTuple):
    """A flag that describes the problem. Ops that share a flag's name may read it differently."""

    reader: Reader[Any]
    help: str
    required: bool = False


class Lookup(ABC, Generic[Config]):
    options: ClassVar[Mapping[str, Option]]  # split_k is --split-k; `Op.shorthands` hold here too
    setting_names: ClassVar[tuple[str, ...]] = ()  # the keys of `settings`

    @abstractmethod
    def key(self, asked: Values, keys: Sequence[Hashable]) -> Hashable:
        """The key whose rows `select` tries. `keys` are those that the table has on the target, sorted.

        Raises Invalid if the flags leave it open.
        """

    def later_keys(self, asked: Values, keys: Sequence[Hashable]) -> Sequence[Hashable]:
        """Those that `launch` goes on to, if no row of that key has a variant for the problem."""
        return ()

    @abstractmethod
    def conditions(self, asked: Values) -> Mapping[str, int]:
        """The problem's value for each key of `when`."""

    @abstractmethod
    def obstacle(self, config: Config, asked: Values) -> Fault | None:
        """Why the kernel cannot run the problem."""

    def lack(self, config: Config, asked: Values) -> str | None:
        """What the problem asks for that this variant does not have."""
        return None

    def settings(self, config: Config, asked: Values) -> Mapping[str, int]:
        """What `launch` passes to the kernel, of the things that a row may decide."""
        return {}

    def describe_condition(self, name: str, value: int, low: int, high: int) -> str:
        """Why `when` turns the problem away."""
        if name == "cu_count" and value == 0:
            return "`when` asks for a CU count, and --cu-count gives none"
        wanted = f"= {low}" if low == high else f">= {low}" if value < low else f"<= {high}"
        return f"`when` asks for {name} {wanted}, not {value}"
