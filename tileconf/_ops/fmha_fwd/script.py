"""Reads CK's fmha_fwd.py: its tiles and their conditions, and which pipelines its loop pairs them with."""

import ast
import re
from collections.abc import Iterator
from inspect import signature
from itertools import product
from types import SimpleNamespace
from typing import Any

from tileconf._base.diagnostics import quoted
from tileconf._base.importing.ledger import Fate, Ledger, LeftOut
from tileconf._base.importing.script_values import Class, NotFollowed, is_instance, small
from tileconf._base.importing.source import Place
from tileconf._base.spelling import Spelled
from tileconf._ck.hardware import GpuTarget
from tileconf._ops.fmha_fwd import pads
from tileconf._ops.fmha_fwd.config import FmhaFwdPipeline
from tileconf._ops.fmha_fwd.names import DTYPES, TILE_FIELDS, require_dtype, row_of
from tileconf._ops.fmha_fwd.row import CU_LOADS
from tileconf._ops.fmha_script import Script, When, narrow
from tileconf._ops.importer import Entry
from tileconf._ops.op import Op

_GETTER = "get_hdim_tile_size_dict"
_LOOP = "get_fwd_blobs"
_LENGTH = re.compile(r"a\.(?:max_)?(seqlen_[qk])(<=|>=|<|>)([0-9]{1,10})")
_LOAD = re.compile(r"get_num_blocks([0-9]+)(<=|>=|<|>)(?:([0-9])\*)?num_cus(\*min_cu_util_rate)?")
_USUAL_RATE = "0.8"
_FOR_ALL = {"receipt": 0, "kernel_filter": "", "optdim_list": [-1], "mask_impl": "simplified"}
_ADVICE = "; import it together with a list from `generate.py -l`"


class ForwardScript(Script):
    """Its entries are tiles on qr. The importer pairs them with their real pipelines."""

    tile_class = "FmhaFwdTileSize"
    trait_class = "FmhaFwdApiTrait"
    getters = (_GETTER, "get_fmha_fwd_tile_dict_from_dtype")
    dtypes = DTYPES
    prelude = "\n    ".join(
        (
            f"@dataclass\nclass CppConstraint:\n    bool_expr: str = None\n@dataclass\nclass {tile_class}:",
            *(f"F_{name}: int" for name in TILE_FIELDS),
            "F_constraint: object = None",
        )
    )

    def __init__(self, op: Op[Any], path: str, module: ast.Module, ledger: Ledger) -> None:
        super().__init__(op, path, module, ledger)
        names = self.python.names
        # CK 2025.07 has one factory for every target, and a custom one that adds tiles to it. A list shows
        # which was used. Without one, the environment that chooses counts as empty.
        if isinstance(plain := names.get("KernelComponentFactory"), Class):
            names.setdefault(_GETTER, getattr(names.get("CustomFactory", plain), _GETTER, None))
        names["os"] = SimpleNamespace(environ={})
        texts = (node.value for node in ast.walk(module) if isinstance(node, ast.Constant))
        rates = re.findall(r"min_cu_util_rate *= *([0-9]*\.[0-9]+)", " ".join(map(str, texts)))
        self._rate = round(1000 * float(rates[0] if rates else _USUAL_RATE))
        self._generated: dict[tuple[int, str], list[Any]] = {}
        self._archs: dict[GpuTarget, Any] = {}

    def tiers(self, getter: Any, target: GpuTarget, dtype: str) -> Iterator[Entry]:
        self._archs[target] = self.arch
        tiles = self.python.call(getter, getter.node, dtype) or {}
        if not isinstance(tiles, dict):
            raise NotFollowed(getter.node, "the function returns something other than tiles")
        for key, some in tiles.items():
            hdim = key[0] if isinstance(key, tuple) and key else key
            for tile in some if isinstance(some, list | tuple) else [some]:
                if not is_instance(tile) or not re.fullmatch("[0-9]{1,5}", str(hdim)):
                    raise NotFollowed(getter.node, "the function returns something other than tiles")
                place = self.place_of(tile, getter)
                try:
                    require_dtype(dtype)
                    row = self._row(tile, dtype, int(hdim), FmhaFwdPipeline.qr)
                    condition = getattr(getattr(tile, "F_constraint", None), "bool_expr", None)
                    self._narrow(row["when"], condition, place)
                    yield Entry(place, self.op.name, row, (target,), kind="tier", script=self)
                except LeftOut as reason:
                    self.ledger.refuse(place, reason)

    def _row(self, tile: Any, dtype: str, hdim: int, pipeline: str) -> dict[str, Any]:
        return row_of(self.numbers_of(tile, TILE_FIELDS, others=["constraint"]), dtype, hdim, pipeline)

    def _narrow(self, when: When, condition: object, place: Place) -> None:
        """`condition` is C++. Of several alternatives, the first that `when` can state is kept."""
        alternatives = _alternatives(re.sub(r"/\*.*?\*/", "", str(condition or "")))
        for each in alternatives:
            if (bounds := self._bounds_in(each)) is not None:
                if len(alternatives) > 1:
                    message = f"`when` has no 'or', so of this tile's condition it keeps only {quoted(each)}"
                    self.ledger.warn(place, Fate.UNREADABLE.code, message)
                for bound in bounds:
                    narrow(when, *bound)
                return
        raise LeftOut(Fate.UNREADABLE, f"`when` cannot state the condition {quoted(str(condition))}")

    def _bounds_in(self, condition: str) -> list[tuple[str, str, int]] | None:
        bounds = []
        for term in re.sub(r"[\s()]", "", condition).split("&&"):
            if length := _LENGTH.fullmatch(term):
                bounds.append((length[1], length[2], int(length[3])))
            elif (load := _LOAD.fullmatch(term)) and f"cu_load{load[1]}" in CU_LOADS:
                bound = int(load[3] or 1) * (self._rate if load[4] else 1000)
                bounds.append((f"cu_load{load[1]}", load[2], bound))
            elif term not in ("", "true"):
                return None
        return bounds

    def bounds(self, tile: Spelled, largest_bm0: int, place: Place) -> When:
        """The dispatcher may also keep a tile to short sequences, unless it is its key's largest."""
        when = {name: dict(sides) for name, sides in tile["when"].items()}
        if hasattr(self.python.names.get(self.trait_class), "seqtune"):
            with self.following():
                seqtune = self.python.attribute(
                    self.trait_with(bm0=tile["bm0"], mode="batch"), "seqtune", self.module
                )
                if callable(seqtune):
                    seqtune = self.python.call(seqtune, self.module, largest_bm0)
                self._narrow(when, seqtune, place)
        return when

    def generated(self, target: GpuTarget, dtype: str) -> Iterator[Spelled]:
        """In place of a list: the file's kernels in batch mode, with its pads, dropout and bias."""
        key = id(self._archs[target]), dtype
        with self.following("each tile's pipelines", _ADVICE):
            if key not in self._generated:
                self._generated[key] = self._run_loop(target, dtype)
            for kernel in self._generated[key]:
                try:
                    pipeline = kernel.F_pipeline
                    flags = [getattr(pipeline, f"F_{name}pad") == "t" for name in ("s", "sk", "d", "dv")]
                    features = {
                        **{"mode": "batch", "mask": "none"},
                        "bias": "none" if pipeline.F_bias == "no" else "elementwise",
                        **{"logits": False, "lse": False, "dropout": pipeline.F_dropout == "t"},
                        "pad": pads.in_table(flags),
                    }
                    yield self._row(kernel.F_tile, dtype, int(kernel.F_hdim), pipeline.tag) | {
                        "features": features
                    }
                except LeftOut:
                    continue  # The tile's own entry has said why.
                except (AttributeError, TypeError, ValueError) as error:
                    raise NotFollowed(self.module, f"a kernel is not as upstream's are: {error}") from None

    def _run_loop(self, target: GpuTarget, dtype: str) -> list[Any]:
        """The generator's other modules get stand-ins, which offer only those features."""
        names = self.python.names
        loop = self.python.known(names.get(_LOOP))
        if not hasattr(loop, "node"):
            raise NotFollowed(self.module, f"it has no function {_LOOP}")
        names.update(
            FWD_DTYPE_MAP={dtype: ""},
            MODE_MAP={"batch": ""},
            BIAS_MAP={"no": "", "bias": ""},
            get_mask_map=lambda _: {"s_no": ""},
            get_factories_for_targets=lambda targets, choose: [_for_dtype(choose(*targets), dtype)],
            itertools=SimpleNamespace(product=_product_of_plain),
            FmhaFwdApiPool=lambda *_: SimpleNamespace(register_traits=lambda _: None),
            FmhaFwdKernel=lambda **fields: SimpleNamespace(**fields, api_trait=lambda: None),
        )
        given = {**_FOR_ALL, "targets": [str(target)]}
        arguments = {name: given.get(name) for name in signature(loop).parameters}
        self.python.renew_steps()
        result = self.python.call(loop, loop.node, **arguments)
        if not (isinstance(result, tuple) and result and isinstance(result[-1], list)):
            raise NotFollowed(loop.node, "the function returns something other than kernels")
        return result[-1]


def _alternatives(condition: str) -> list[str]:
    """Splits C++ at each `||` that is in no parentheses."""
    parts, depth = [""], 0
    for piece in re.split(r"(\|\||[()])", condition):
        depth += (piece == "(") - (piece == ")")
        if piece == "||" and not depth:
            parts.append("")
        else:
            parts[-1] += piece
    return [each.strip() for each in parts]


def _for_dtype(factory: Any, dtype: str) -> Any:
    """From 2026 the loop asks the factory for its dtypes, and not FWD_DTYPE_MAP."""
    if not (isinstance(factory, Class) and hasattr(factory, "supported_dtypes")):
        return factory
    dtypes = [each for each in factory.supported_dtypes() if each == dtype]
    return Class(factory.__name__, (factory,), {"supported_dtypes": staticmethod(lambda: dtypes)})


def _product_of_plain(*lists: Any) -> list[Any]:
    """Leaves out the pipelines with other features, which would take the loop eight times as long."""

    def is_plain(item: Any) -> bool:
        others = (getattr(item, name, "f") for name in ("F_logits", "F_lse", "F_skip", "F_sink"))
        return "t" not in others and getattr(item, "F_vlayout", "row") == "row"

    points: list[Any] = [()]
    for items in lists:
        kept = list(filter(is_plain, items))
        small(range(len(points) * len(kept)))
        points = [(*point, item) for point, item in product(points, kept)]
    return points
