"""Reads the tile tables of CK's fmha_bwd.py, asking for each target and dtype as its generator would."""

import ast
import re
import warnings
from collections.abc import Iterator
from inspect import signature
from typing import Any

from tileconf._base.diagnostics import quoted
from tileconf._base.importing.ledger import Fate, Ledger, LeftOut
from tileconf._base.importing.script import Evaluator, Raised
from tileconf._base.importing.script_values import CALL, Class, NotFollowed, is_instance
from tileconf._base.importing.source import BadSource, Place, Source
from tileconf._base.spelling import Spelled
from tileconf._ck.hardware import GpuTarget
from tileconf._ops.fmha_bwd.names import OPTIONAL, REQUIRED, row_of, targets_of_family
from tileconf._ops.importer import Entry, Importer, Options
from tileconf._ops.op import Op

_TILE_CLASS = "FmhaBwdDQDKDVTileSize"

_GETTERS = ("get_dq_dk_dv_tiles", "get_fmha_bwd_dq_dk_dv_tile_ppl_dict_from_dtype")
_DECIDING = "|".join(("Factory", "TileSize", "ApiTrait", "^get_factory$", *_GETTERS))
_DTYPES = ("fp16", "bf16", "fp32")
_CONDITION = re.compile(r"&&\s*\(\w\.(?:max_)?(seqlen_[qk])\s*(<=|>=|<|>)\s*([0-9]{1,10})\)")
# What an excerpt that holds only the tables takes for granted.
_PRELUDE = "\n    ".join(
    (
        f"@dataclass\nclass {_TILE_CLASS}:",
        *(f"F_{name}: int" for name in REQUIRED),
        *(f"{name}: int = 0" for name in OPTIONAL),
    )
)


def read_script(importer: Importer, source: Source, options: Options, ledger: Ledger) -> list[Entry] | None:
    if f"{_TILE_CLASS}(" not in source.text and f"class {_TILE_CLASS}" not in source.text:
        return None
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            module = ast.parse(source.text)
    except SyntaxError as error:
        line = min(error.lineno or 1, source.text.count("\n") + 1)
        place = Place(source.path, line, max(error.offset or 1, 1))
        raise BadSource(place, f"not valid Python: {error.msg}", "syntax") from None
    except (MemoryError, RecursionError, ValueError):
        raise BadSource(Place(source.path), "Python cannot parse this file", "syntax") from None
    script = _Script(importer.op, source.path, module, ledger)
    try:
        return script.entries(options)
    except NotFollowed as fault:
        message = f"tileconf cannot work out the tiles without running the file: {fault}"
        if (
            fault.statement
            and (line := script.place(fault.statement[0]).line) != script.place(fault.node).line
        ):
            message += f" (in the statement at line {line})"
        raise BadSource(script.place(fault.node), message) from None


class _Script:
    def __init__(self, op: Op[Any], path: str, module: ast.Module, ledger: Ledger) -> None:
        self.op = op
        self.path = path
        self.module = module
        self.ledger = ledger
        self.python = Evaluator(ast.parse(_PRELUDE), module)
        self.arch: Any = None  # of the factory that is being asked
        self.unseen = {
            self.place(node)
            for node in ast.walk(module)
            if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id == _TILE_CLASS
        }

    def place(self, node: ast.AST) -> Place:
        return Place(self.path, getattr(node, "lineno", 1), getattr(node, "col_offset", 0) + 1)

    def entries(self, options: Options) -> list[Entry]:
        for name, value in self.python.names.items():
            if re.search(_DECIDING, name):
                self.python.known(value)
        for node in ast.walk(self.module):
            if isinstance(node, ast.alias) and (node.asname or node.name) in (
                "get_factory",
                "FmhaBwdApiTrait",
            ):
                raise NotFollowed(node, f"{node.name} comes from another file")
        _refuse_later_changes(self.module)
        families = dict(self._families())
        if not families and not any(name in self.python.names for name in _GETTERS):
            raise BadSource(Place(self.path), f"found no function {_GETTERS[0]}, which gives the tiles")
        named = {target for family in families for target in targets_of_family(family)}
        targets = options.targets or tuple(target for target in GpuTarget if target in named)
        options.complete(self.op, Place(self.path), self.ledger, targets=targets)
        entries: list[Entry] = []
        for target in targets:
            getter, self.arch = self._getter_and_arch(target, families)
            before = len(entries)
            for dtype in options.dtype or _DTYPES:
                entries += self._entries(getter, target, dtype) if getter else []
            if len(entries) == before and options.targets:
                self.ledger.warn(Place(self.path), "unused-flag", f"the file has no tile for {target}")
        for place in self.unseen:
            self.ledger.record(place, Fate.NOT_ASKED, "no imported target and dtype gets this tile")
        return entries

    def _families(self) -> Iterator[tuple[str, Class]]:
        for name, value in list(self.python.names.items()):
            if isinstance(value, Class) and hasattr(value, _GETTERS[0]):
                family = getattr(vars(value).get("arch"), "name", name)
                if isinstance(family, str) and (found := re.search("gfx[0-9a-f]+", family.lower())):
                    yield found[0], value

    def _getter_and_arch(self, target: GpuTarget, families: dict[str, Class]) -> tuple[Any, Any]:
        names = self.python.names
        if not families:
            return next(names[name] for name in _GETTERS if name in names), None
        if callable(chooser := names.get("get_factory")):
            try:
                factory = self.python.call(chooser, getattr(chooser, "node", self.module), str(target))
            except Raised:
                factory = None
        else:
            factory = families.get(max(filter(target.startswith, families), key=len, default=""))
        if not factory:
            return None, None
        return self.python.attribute(factory, _GETTERS[0], self.module), getattr(factory, "arch", None)

    def _entries(self, getter: Any, target: GpuTarget, dtype: str) -> Iterator[Entry]:
        if not callable(getter) or not hasattr(getter, "node"):
            raise NotFollowed(self.module, f"{_GETTERS[0]} is no function")
        # A decorator's wrapper may take any number.
        parameters = 2 if getter.node.args.vararg else len(signature(getter).parameters)
        found = []
        for trload in "tf" if parameters > 1 else "f":
            result = self.python.call(getter, getter.node, *[dtype, trload][:parameters])
            for tile in _tiles_in(result, getter.node):
                place = self.place(vars(self.python.known(tile)).get(CALL, getter.node))
                self.unseen.discard(place)
                try:
                    order, row = self._row(tile, dtype, trload)
                    found.append((order, Entry(place, self.op.name, row, (target,), kind="tier")))
                except LeftOut as reason:
                    self.ledger.refuse(place, reason)
        yield from (entry for _, entry in sorted(found, key=lambda pair: pair[0]))

    def _row(self, tile: Any, dtype: str, trload: str) -> tuple[tuple[float, ...], Spelled]:
        """What upstream sorts the tile by, and its row."""
        numbers: dict[str, int] = {"trload": trload == "t", "tdm_decode": False}
        for written, value in vars(tile).items():
            name = written.removeprefix("F_")
            if name not in (*REQUIRED, *OPTIONAL):
                if written != CALL and value is not getattr(type(tile), written, self):
                    raise LeftOut(Fate.UNREADABLE, f"the tile sets {written}, for which a row has no field")
            elif isinstance(value, int):
                numbers[name] = value
            else:
                raise LeftOut(Fate.UNREADABLE, f"the tile's {written} is no whole number")
        if missing := [name for name in REQUIRED if name not in numbers]:
            raise LeftOut(Fate.UNREADABLE, f"the tile has no F_{missing[0]}")
        row = row_of(numbers, dtype)
        limit = numbers.get("max_seq_q") or numbers.get("dispatch_max_seq_q")
        when = ({"seqlen_q": {"max": limit}} if limit else {}) | {
            name: bound for name, bound in row["when"].items() if name != "seqlen_q"
        }
        for name, side, bound in self._conditions_in_code(tile, numbers, dtype, trload):
            sides = when.setdefault(name, {})
            sides[side] = (min if side == "max" else max)(bound, sides.get(side, bound))
        if limit and not numbers.get("allow_mask"):
            when["mask"] = False
        order = tuple(bound or float("inf") for bound in (limit, numbers.get("dispatch_max_seq_k")))
        return order, row | {"when": when}

    def _conditions_in_code(
        self, tile: Any, numbers: dict[str, int], dtype: str, trload: str
    ) -> Iterator[tuple[str, str, int]]:
        """Upstream keeps some bounds out of its table, as C++ text in FmhaBwdApiTrait.extra_cond."""
        trait: Any = self.python.names.get("FmhaBwdApiTrait")
        if not isinstance(trait, Class):
            if trload == "t" and not numbers.get("max_seq_q") and numbers["bn0"] == numbers["bhdq"] == 128:
                yield "seqlen_k", "max", 256
            return
        if not hasattr(trait, "extra_cond"):
            return
        fields = {"tile": tile, "tr_load": trload, "dtype": dtype, "hdim": numbers["bhdq"], "mode": "batch"}
        # Its other fields are those of a variant.
        instance: Any = object.__new__(trait)  # type: ignore[arg-type]
        vars(instance).update(fields, arch=self.arch)
        text = self.python.attribute(instance, "extra_cond", self.module)
        if not isinstance(text, str) or _CONDITION.sub("", text).strip():
            shown = quoted(text) if isinstance(text, str) else "of extra_cond"
            raise LeftOut(Fate.UNREADABLE, f"`when` cannot state the tile's condition {shown}")
        for name, relation, bound in _CONDITION.findall(text):
            yield name, "max" if "<" in relation else "min", int(bound) + {"<": -1, ">": 1}.get(relation, 0)


def _refuse_later_changes(module: ast.Module) -> None:
    """The generator's own loop is not followed, so it must take the tiles as the factory gives them."""
    for loop in (each for each in module.body if getattr(each, "name", "") == "get_bwd_blobs"):
        around = {child: node for node in ast.walk(loop) for child in ast.iter_child_nodes(node)}
        for call in (around[each] for each in around if getattr(each, "attr", "") == _GETTERS[0]):
            uses, keeper = [call], around[call]
            if isinstance(keeper, ast.Assign | ast.AnnAssign):
                kept = keeper.targets[0] if isinstance(keeper, ast.Assign) else keeper.target
                uses = [
                    each
                    for each in around
                    if getattr(each, "id", "") == ast.unparse(kept) and each is not kept
                ]
            for use in uses:
                user = around[use]
                is_product = isinstance(user, ast.Call) and ast.unparse(user.func).endswith("product")
                if not is_product and not isinstance(user, ast.For):
                    raise NotFollowed(use, f"this may change the tiles; move it into {_GETTERS[0]}")


def _tiles_in(value: Any, node: ast.AST, depth: int = 2) -> Iterator[Any]:
    """Older files map each head dimension to a tile, or to a list of a tile and its pipelines."""
    if is_instance(value):
        yield value
    elif isinstance(value, list | tuple | dict) and depth:
        for item in value.values() if isinstance(value, dict) else value:
            yield from _tiles_in(item, node, depth - 1)
    elif value is not None and not isinstance(value, str):
        raise NotFollowed(node, "the function returns something other than tiles")
