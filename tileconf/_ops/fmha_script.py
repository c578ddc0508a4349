"""Reads the tile tables of CK's attention generators, asking for each target and dtype as they would."""

import ast
import re
import warnings
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any, ClassVar

from tileconf._base.diagnostics import listing
from tileconf._base.importing.ledger import Fate, Ledger, LeftOut
from tileconf._base.importing.script import Evaluator, Raised
from tileconf._base.importing.script_values import CALL, Class, NotFollowed
from tileconf._base.importing.source import BadSource, Place, Source
from tileconf._ck.hardware import GpuTarget
from tileconf._ops.fmha_names import targets_of_family
from tileconf._ops.importer import Entry, Options
from tileconf._ops.op import Op

When = dict[str, Any]  # as a table spells it


class Script(ABC):
    tile_class: ClassVar[str]
    trait_class: ClassVar[str]  # It holds the C++ conditions of dispatch.
    getters: ClassVar[tuple[str, ...]]  # The function that gives the tiles; then its older names.
    dtypes: ClassVar[tuple[str, ...]]
    prelude: ClassVar[str]  # What an excerpt that holds only the tables takes for granted.

    @classmethod
    def read(cls, op: Op[Any], source: Source, options: Options, ledger: Ledger) -> list[Entry] | None:
        if not re.search(rf"\b{cls.tile_class}\(|class {cls.tile_class}\b", source.text):
            return None
        script = cls(op, source.path, _parsed(source), ledger)
        with script.following():
            return script.entries(options)

    def __init__(self, op: Op[Any], path: str, module: ast.Module, ledger: Ledger) -> None:
        self.op = op
        self.path = path
        self.module = module
        self.ledger = ledger
        self.python = Evaluator(ast.parse(self.prelude), module)
        self.arch: Any = None  # of the factory that is being asked
        calls = (node for node in ast.walk(module) if isinstance(node, ast.Call))
        self.unseen = {self.place(call) for call in calls if getattr(call.func, "id", "") == self.tile_class}

    @abstractmethod
    def tiers(self, getter: Any, target: GpuTarget, dtype: str) -> Iterator[Entry]:
        """In the order tried."""

    def place(self, node: ast.AST) -> Place:
        return Place(self.path, getattr(node, "lineno", 1), getattr(node, "col_offset", 0) + 1)

    def place_of(self, tile: Any, getter: Any) -> Place:
        """Also notes that the tile has been seen."""
        place = self.place(vars(self.python.known(tile)).get(CALL, getter.node))
        self.unseen.discard(place)
        return place

    @contextmanager
    def following(self, what: str = "the tiles", advice: str = "") -> Iterator[None]:
        try:
            yield
        except NotFollowed as fault:
            place = self.place(fault.node)
            message = f"tileconf cannot work out {what} without running the file: {fault}"
            if fault.statement and (line := self.place(fault.statement[0]).line) != place.line:
                message += f" (in the statement at line {line})"
            raise BadSource(place, message + advice) from None

    def entries(self, options: Options) -> list[Entry]:
        self.require_known()
        families = dict(self._families())
        if not families and not any(name in self.python.names for name in self.getters):
            raise BadSource(Place(self.path), f"found no function {self.getters[0]}, which gives the tiles")
        named = {target for family in families for target in targets_of_family(family)}
        targets = options.targets or tuple(target for target in GpuTarget if target in named)
        options.complete(self.op, Place(self.path), self.ledger, targets=targets)
        entries: list[Entry] = []
        for target in targets:
            getter, self.arch = self._getter_and_arch(target, families)
            if getter and not (callable(getter) and hasattr(getter, "node")):
                raise NotFollowed(self.module, f"{self.getters[0]} is no function")
            before = len(entries)
            for dtype in options.dtype or self.dtypes:
                entries += self.tiers(getter, target, dtype) if getter else []
            if len(entries) == before and options.targets:
                self.ledger.warn(Place(self.path), "unused-flag", f"the file has no tile for {target}")
        lacking = (
            "" if options.dtype else f"; tileconf's {self.op.name} has only {listing(self.dtypes, 'and')}"
        )
        for place in self.unseen:
            self.ledger.record(place, Fate.NOT_ASKED, f"no imported target and dtype gets this tile{lacking}")
        return entries

    def require_known(self) -> None:
        """Raises NotFollowed if the file may change its tiles in a way that is not followed."""
        deciding = "|".join(("Factory", "TileSize", "ApiTrait", "^get_factory$", *self.getters))
        for name, value in self.python.names.items():
            if re.search(deciding, name):
                self.python.known(value)
        for node in ast.walk(self.module):
            if isinstance(node, ast.alias) and (node.asname or node.name) in (
                "get_factory",
                self.trait_class,
            ):
                raise NotFollowed(node, f"{node.name} comes from another file")

    def _families(self) -> Iterator[tuple[str, Any]]:
        """The factories, by the family of targets that each is for."""
        for name, value in list(self.python.names.items()):
            if isinstance(value, Class) and hasattr(value, self.getters[0]):
                family = getattr(vars(value).get("arch"), "name", name)
                if isinstance(family, str) and (found := re.search("gfx[0-9a-f]+", family.lower())):
                    yield found[0], value

    def _getter_and_arch(self, target: GpuTarget, families: dict[str, Class]) -> tuple[Any, Any]:
        names = self.python.names
        if not families:
            return next(names[name] for name in self.getters if name in names), None
        if callable(chooser := names.get("get_factory")):
            try:
                factory = self.python.call(chooser, getattr(chooser, "node", self.module), str(target))
            except Raised:
                factory = None
        else:
            factory = families.get(max(filter(target.startswith, families), key=len, default=""))
        if not factory:
            return None, None
        return self.python.attribute(factory, self.getters[0], self.module), getattr(factory, "arch", None)

    def numbers_of(
        self,
        tile: Any,
        required: Collection[str],
        optional: Collection[str] = (),
        others: Collection[str] = (),
    ) -> dict[str, int]:
        """The tile's fields, less the `others`, which are no numbers."""
        numbers = {}
        for written, value in vars(tile).items():
            name = written.removeprefix("F_")
            if name not in (*required, *optional):
                if name not in (CALL, *others) and value is not getattr(type(tile), written, self):
                    raise LeftOut(Fate.UNREADABLE, f"the tile sets {written}, for which a row has no field")
            elif isinstance(value, int):
                numbers[name] = value
            else:
                raise LeftOut(Fate.UNREADABLE, f"the tile's {written} is no whole number")
        if missing := [name for name in required if name not in numbers]:
            raise LeftOut(Fate.UNREADABLE, f"the tile has no F_{missing[0]}")
        return numbers

    def trait_with(self, **fields: Any) -> Any:
        """An instance of the file's trait class with only these fields. The others are those of a variant."""
        instance: Any = object.__new__(self.python.names[self.trait_class])
        vars(instance).update(fields, arch=self.arch)
        return instance


def narrow(when: When, name: str, relation: str, bound: int) -> None:
    """Adds the condition `name relation bound`."""
    side = "max" if "<" in relation else "min"
    bound += {"<": -1, ">": 1}.get(relation, 0)
    sides = when.setdefault(name, {})
    sides[side] = (min if side == "max" else max)(bound, sides.get(side, bound))


def _parsed(source: Source) -> ast.Module:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.parse(source.text)
    except SyntaxError as error:
        line = min(error.lineno or 1, source.text.count("\n") + 1)
        place = Place(source.path, line, max(error.offset or 1, 1))
        raise BadSource(place, f"not valid Python: {error.msg}", "syntax") from None
    except (MemoryError, RecursionError, ValueError):
        raise BadSource(Place(source.path), "Python cannot parse this file", "syntax") from None
