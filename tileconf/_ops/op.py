"""The contract between an op and the rest of the package.

`Op` itself has what `check` and `build` need: the fields of a row, its kernels, their rules, and the problems
that each kernel takes. What only other commands need is a part, which is imported on first use.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Generic, NamedTuple, cast

from tileconf._base.boxes import Extent
from tileconf._ck.hardware import GpuTarget
from tileconf._ops.fields import Fields, When
from tileconf._rules.rule import Config, Fault, RuleSet

if TYPE_CHECKING:
    from tileconf._ops.building import Building
    from tileconf._ops.exporter import Exporter
    from tileconf._ops.importer import Importer
    from tileconf._ops.lookup import Lookup
    from tileconf._ops.proof import Proof
    from tileconf._ops.space import Space
    from tileconf._ops.tuner import Tuner

Values = Mapping[str, Any]  # a row's validated fields, with the defaults merged in


class CppNames(NamedTuple):
    """The op's C++, most of which is written by hand, in cpp_include/tileconf/<op>/."""

    config: str
    problem: str
    when: str
    args: str
    main_kernel: str  # in the symbols of the main kernel's variants, and of no companion
    unknown_dtype: str  # the error of `validate` for a type that the rules do not know
    types: tuple[type, ...]  # Python twins of hand-written types
    helpers: tuple[Callable[..., object], ...] = ()  # Python functions that the hand-written C++ calls
    # Enums and structs without methods, by the folder whose generated plain_types.hpp declares them.
    plain_types: Mapping[str, tuple[type, ...]] = {}


class RefusedLookup(NamedTuple):
    """Arguments of getTileConfig that must not compile, and their legal twin."""

    name: str
    message: str
    refused: tuple[object, ...]
    legal: tuple[object, ...]


class Op(ABC, Generic[Config]):
    name: ClassVar[str]
    fields: ClassVar[type[Fields]]
    required: ClassVar[tuple[str, ...]]
    shorthands: ClassVar[Mapping[str, tuple[str, ...]]] = {}  # a field that sets several others
    derived: ClassVar[tuple[str, ...]] = ()  # fields that a row can work out, each from those after it
    conditions: ClassVar[tuple[str, ...]]  # the keys of `when`, in the order of the C++ struct
    axes: ClassVar[tuple[str, ...]]  # what each extent of `reach` measures
    # Fields of a config that only say how `launch` starts the kernel. Rows that differ in no other share one.
    launch_fields: ClassVar[tuple[str, ...]] = ()
    # A row stands for several kernels of one key, which differ in `config.features`. See `Space.launches`.
    has_variants: ClassVar[bool] = False
    example_row: ClassVar[Mapping[str, object]]
    has_block_scales: ClassVar[bool] = False  # only then can it multiply types narrower than a byte
    rules: RuleSet[Config]
    # Warnings that concern only some problems, by code. A row that can win none of those is spared.
    warned_problems: ClassVar[Mapping[str, tuple[Extent, ...]]] = {}

    # These three are translated to C++ along with the rules.
    revision_has: Callable[[Config], bool]
    lds_bytes: Callable[[Config], int]
    obstacle: Callable[[Config, Any], Fault | None]  # why the kernel cannot run a problem

    block_size: Callable[[Config], int]
    cpp: ClassVar[CppNames]

    @property
    def folder(self) -> Path:
        """The op's Python package, which also holds its templates and its driver for the emulator."""
        return Path(str(import_module(self.__module__).__file__)).parent

    def _part(self, name: str, default: Any = None) -> Any:
        """The constant NAME of name.py in the op's folder. A part with a default may be left out."""
        if default is not None and not (self.folder / f"{name}.py").exists():
            return default
        return getattr(import_module(f"..{name}", self.__module__), name.upper())

    @cached_property
    def building(self) -> "Building[Config]":
        from tileconf._ops.building import Building

        return cast("Building[Config]", self._part("building", default=Building()))

    @cached_property
    def tuner(self) -> "Tuner[Config]":
        return cast("Tuner[Config]", self._part("tuner"))

    @cached_property
    def lookup(self) -> "Lookup[Config]":
        return cast("Lookup[Config]", self._part("lookup"))

    @cached_property
    def proof(self) -> "Proof[Config]":
        return cast("Proof[Config]", self._part("proof"))

    @cached_property
    def space(self) -> "Space[Config]":
        from tileconf._ops.space import Space

        return cast("Space[Config]", self._part("space", default=Space(self)))

    @cached_property
    def importer(self) -> "Importer":
        from tileconf._ops.importer import Importer

        return cast("Importer", self._part("importer", default=Importer(self)))

    @cached_property
    def exporter(self) -> "Exporter[Config] | None":
        return self._part("exporter", default=False) or None

    @abstractmethod
    def kernel_name(self, config: Config, when: When, /) -> str:
        """Upstream's name."""

    def read_name(self, name: str) -> Values | None:
        """The row that a name in lower case spells. None for another op's name; a bad one raises Invalid."""
        return None

    def expand_shorthands(self, layer: Values) -> dict[str, Any]:
        meant = {
            name: layer[short] for short, names in self.shorthands.items() if short in layer for name in names
        }
        return meant | {name: value for name, value in layer.items() if name not in self.shorthands}

    def with_shorthands(self, names: Sequence[str]) -> Sequence[str]:
        """For a message: a shorthand takes the place of its fields, if all of them are among these."""
        for short, meant in self.shorthands.items():
            if set(meant) <= set(names):
                names = [short, *(name for name in names if name not in meant)]
        return names

    @abstractmethod
    def configs(self, values: Values, target: GpuTarget) -> Iterator[Config]:
        """The row's kernels on one target."""

    @abstractmethod
    def most_configs(self, values: Values) -> int:
        """A bound on how many `configs` gives, found without making them."""

    @abstractmethod
    def identity(self, config: Config) -> str:
        """Text that tells one target's kernels apart. Ids hash it, so it never changes for a kernel."""

    def canonical(self, config: Config) -> Config:
        """One spelling for all the configs that are the same kernel."""
        return config

    def compiled(self, config: Any) -> Any:
        """The kernel itself: the config with the default in each of `launch_fields`."""
        defaults = config._field_defaults
        given = [name for name in self.launch_fields if getattr(config, name) != defaults[name]]
        return config._replace(**{name: defaults[name] for name in given}) if given else config

    def can_run(self, config: Config, problem: Any) -> bool:
        return self.obstacle(config, problem) is None

    def surely_runs(self, config: Config, asked: Values) -> bool:
        """A quick yes for a common problem of `lookup`. False leaves it to the lookup's `obstacle`."""
        return False

    def fallbacks(self, config: Config, values: Values) -> Iterator[tuple[int, Config]]:
        """Kernels that the row offers for problems that no row takes, each with a rank: lowest is best."""
        return iter(())

    def variant_rank(self, config: Config) -> tuple[int, ...]:
        """Of a row's variants, `launch` starts the lowest that serves the arguments."""
        return ()

    def lookup_entry(self, config: Config) -> Config:
        """What the lookup header holds for this kernel. Variants of one row share an entry."""
        return config

    @abstractmethod
    def key(self, config: Config) -> tuple[Hashable, ...]:
        """The dispatch key, less the target."""

    @abstractmethod
    def describe_key(self, config: Config) -> str: ...

    @abstractmethod
    def reach(self, config: Config, when: When) -> tuple[Extent, ...]:
        """The problems that a row matches and can run."""

    @abstractmethod
    def must_cover(self, config: Config) -> tuple[Extent, ...]:
        """The problems that the rows of this config's key should take between them."""

    @abstractmethod
    def describe_hole(self, problem: Sequence[int]) -> str: ...

    def refused_lookups(self, configs: Sequence[Config]) -> Iterator[RefusedLookup]:
        """Compile-fail cases for a table with these kernels."""
        return iter(())
