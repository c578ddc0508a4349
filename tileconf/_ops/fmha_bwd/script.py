"""Reads the tile tables of CK's fmha_bwd.py."""

import ast
import re
from collections.abc import Iterator
from inspect import signature
from typing import Any

from tileconf._base.diagnostics import quoted
from tileconf._base.importing.ledger import Fate, LeftOut
from tileconf._base.importing.script_values import Class, NotFollowed, is_instance
from tileconf._base.spelling import Spelled
from tileconf._ck.hardware import GpuTarget
from tileconf._ops.fmha_bwd.names import OPTIONAL, REQUIRED, row_of
from tileconf._ops.fmha_script import Script, narrow
from tileconf._ops.importer import Entry

_GETTERS = ("get_dq_dk_dv_tiles", "get_fmha_bwd_dq_dk_dv_tile_ppl_dict_from_dtype")
_CONDITION = re.compile(r"&&\s*\(\w\.(?:max_)?(seqlen_[qk])\s*(<=|>=|<|>)\s*([0-9]{1,10})\)")


class BackwardScript(Script):
    tile_class = "FmhaBwdDQDKDVTileSize"
    trait_class = "FmhaBwdApiTrait"
    getters = _GETTERS
    dtypes = ("fp16", "bf16", "fp32")
    prelude = "\n    ".join(
        (
            f"@dataclass\nclass {tile_class}:",
            *(f"F_{name}: int" for name in REQUIRED),
            *(f"{name}: int = 0" for name in OPTIONAL),
        )
    )

    def require_known(self) -> None:
        super().require_known()
        _refuse_later_changes(self.module)

    def tiers(self, getter: Any, target: GpuTarget, dtype: str) -> Iterator[Entry]:
        # A decorator's wrapper may take any number.
        parameters = 2 if getter.node.args.vararg else len(signature(getter).parameters)
        found = []
        for trload in "tf" if parameters > 1 else "f":
            result = self.python.call(getter, getter.node, *[dtype, trload][:parameters])
            for tile in _tiles_in(result, getter.node):
                place = self.place_of(tile, getter)
                try:
                    order, row = self._row(tile, dtype, trload)
                    found.append((order, Entry(place, self.op.name, row, (target,), kind="tier")))
                except LeftOut as reason:
                    self.ledger.refuse(place, reason)
        yield from (entry for _, entry in sorted(found, key=lambda pair: pair[0]))

    def _row(self, tile: Any, dtype: str, trload: str) -> tuple[tuple[float, ...], Spelled]:
        """What upstream sorts the tile by, and its row."""
        numbers = {"trload": trload == "t", "tdm_decode": False} | self.numbers_of(tile, REQUIRED, OPTIONAL)
        row = row_of(numbers, dtype)
        limit = numbers.get("max_seq_q") or numbers.get("dispatch_max_seq_q")
        when = ({"seqlen_q": {"max": limit}} if limit else {}) | {
            name: bound for name, bound in row["when"].items() if name != "seqlen_q"
        }
        for condition in self._conditions_in_code(tile, numbers, dtype, trload):
            narrow(when, *condition)
        if limit and not numbers.get("allow_mask"):
            when["mask"] = False
        order = tuple(bound or float("inf") for bound in (limit, numbers.get("dispatch_max_seq_k")))
        return order, row | {"when": when}

    def _conditions_in_code(
        self, tile: Any, numbers: dict[str, int], dtype: str, trload: str
    ) -> Iterator[tuple[str, str, int]]:
        """Upstream keeps some bounds out of its table, as C++ text in FmhaBwdApiTrait.extra_cond."""
        trait: Any = self.python.names.get(self.trait_class)
        if not isinstance(trait, Class):
            if trload == "t" and not numbers.get("max_seq_q") and numbers["bn0"] == numbers["bhdq"] == 128:
                yield "seqlen_k", "<=", 256
            return
        if not hasattr(trait, "extra_cond"):
            return
        instance = self.trait_with(tile=tile, tr_load=trload, dtype=dtype, hdim=numbers["bhdq"], mode="batch")
        text = self.python.attribute(instance, "extra_cond", self.module)
        if not isinstance(text, str) or _CONDITION.sub("", text).strip():
            shown = quoted(text) if isinstance(text, str) else "of extra_cond"
            raise LeftOut(Fate.UNREADABLE, f"`when` cannot state the tile's condition {shown}")
        yield from ((name, relation, int(bound)) for name, relation, bound in _CONDITION.findall(text))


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
