"""Writes GEMM kernels in Tile Engine's two files: the JSON sweep, a cross product, and the kernel list."""

import json
from collections.abc import Iterable, Mapping, Sequence
from math import prod
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

from tileconf._base.diagnostics import UsageError, counted, listing
from tileconf._base.products import Product, as_products
from tileconf._base.vocabulary import usual_c_type
from tileconf._ck.gemm_types import NATIVE
from tileconf._ck.hardware import Isa, isa
from tileconf._ops.exporter import Export, Exporter, Key, Request
from tileconf._ops.gemm.config import GemmConfig, Ring, is_stream_k
from tileconf._ops.tile_engine_sweeps import TILE_KEYS

_SIGNATURE = "Written by tileconf export."
_FILTER_NOTE = (
    "Tile Engine filters a JSON sweep by its own lists, which refuse many legal kernels; "
    "its --gen_single builds the lines of --format list without that filter"
)
_BUILT_TYPES = ("fp16", "bf16", "fp8", "bf8")
_PIPELINES = ("mem", "compv3", "compv4")
_GFX1250_PIPELINES = (*_PIPELINES, "comp_async", "comp_tdm", "comp_tdm_v2", "comp_tdm_v3", "comp_tdm_pc")
_TRAIT_KEYS = ["pipeline", "epilogue", "scheduler", "pad_m", "pad_n", "pad_k", "persistent"]
_VECTOR_KEYS = [f"vector_size_{operand}" for operand in "abc"]
_AXES = [*TILE_KEYS, *_TRAIT_KEYS, *_VECTOR_KEYS, "reduction_strategy"]
# Traits vary most freely, and then the tile, so joining them first leaves the fewest products.
_JOINING_ORDER = [*reversed(range(len(TILE_KEYS), len(_AXES))), *range(len(TILE_KEYS))]


class _Part(NamedTuple):
    """The content of one file."""

    body: Any
    kernels: int
    extra_points: int = 0  # that the file stands for besides

    def summary(self) -> str:
        extra = f", and {counted(self.extra_points, 'other point')}" * bool(self.extra_points)
        # Tile Engine's own builder would pass over these keys, and build plain kernels.
        is_for_dispatcher = isinstance(self.body, dict) and (
            "streamk_config" in self.body or _VECTOR_KEYS[0] in self.body["trait_config"]
        )
        return counted(self.kernels, "kernel") + extra + "; for the dispatcher" * is_for_dispatcher


_Files = dict[Path, tuple[_Part, list[Key]]]


class TileEngineExporter(Exporter[GemmConfig]):
    consumer = "Tile Engine's GEMM benchmark"
    suffixes: ClassVar = {"json": ".json", "list": ".txt"}

    def obstacle(self, config: GemmConfig, form: str) -> str:
        if config.dtype.a != config.dtype.b or config.dtype.c != usual_c_type(config.dtype.a):
            return "Tile Engine takes one type for A and B, and derives C's"
        if form == "list" and (is_stream_k(config) or config.vector != NATIVE):
            return "a kernel list has no Stream-K and no vector widths; --format json has"
        if config.vector != NATIVE and not all(config.pad):
            return "the dispatcher builds fixed vector widths only with `pad: true`"
        return ""

    def caveat(self, config: GemmConfig) -> str:
        """As its builder stands in both CK 2025.11 and 2026.11."""
        if config.dtype.a not in _BUILT_TYPES:
            return f"Tile Engine's builder takes {listing(_BUILT_TYPES, 'and')}, and not {config.dtype.a}"
        if not config.layout.endswith("r"):
            return f"Tile Engine's builder takes only a row-major C, and not {config.layout}"
        if config.pipeline not in (_GFX1250_PIPELINES if isa(config.target) == Isa.gfx1250 else _PIPELINES):
            return f"Tile Engine's builder has no {config.pipeline} for {config.target}"
        return ""

    def export(self, configs: Mapping[Key, list[GemmConfig]], request: Request) -> Export:
        out, is_json = request.out, request.form == "json"
        # Tile Engine takes the split when a benchmark runs.
        configs = {
            key: list(dict.fromkeys(c._replace(split_k=1) for c in each)) for key, each in configs.items()
        }
        parts = {
            key: _json_parts(each, superset=request.superset) if is_json else _list_parts(key, each)
            for key, each in configs.items()
        }
        files = _one_file(out, parts) if request.is_file else _folder(out, parts, self.suffixes[request.form])
        texts = {
            path: (_json_text(part, keys) if is_json else part.body, part.summary())
            for path, (part, keys) in files.items()
        }
        # Left in place, these would be benchmarked along with the new files.
        others = sorted(filter(Path.is_file, {*out.glob("gfx*_*_*.json")} - {*files})) if is_json else []
        stale = [path for path in others if _SIGNATURE.encode() in path.read_bytes()[:100]]
        return Export(texts, stale, _FILTER_NOTE * is_json)


def _one_file(out: Path, parts: dict[Key, list[_Part]]) -> _Files:
    """A file names no target, and a JSON one no dtype or layout, so it serves all that have its kernels."""
    first, *others = parts.values()
    if any(each != first for each in others):
        axes = zip(("--targets", "--dtype", "--layout"), zip(*parts, strict=True), strict=True)
        flags = " ".join(f"{flag} {values[0]}" for flag, values in axes if len(set(values)) > 1)
        raise UsageError(
            "one file serves one target, dtype and layout, and these differ in their kernels; "
            f"choose, as with {flags}, or give -o a folder"
        )
    if len(first) > 1:
        raise UsageError(
            f"a JSON file is one cross product, and these kernels take {len(first)}; give -o a folder. "
            "--superset joins those that are alike in blocks_per_cu and in having Stream-K or vector widths, "
            "at the price of other points"
        )
    return {out: (first[0], list(parts))}


def _folder(out: Path, parts: dict[Key, list[_Part]], suffix: str) -> _Files:
    if out.exists() and not out.is_dir():
        raise UsageError(f"{out} is not a folder; the name of a single file ends in .json or .txt")
    files: _Files = {}
    for key, some in parts.items():
        for number, part in enumerate(some, 1):
            serial = f"_{number:0{len(str(len(some)))}}" if len(some) > 1 else ""
            files[out / f"{'_'.join(key)}{serial}{suffix}"] = part, [key]
    return files


def _list_parts(key: Key, configs: Iterable[GemmConfig]) -> list[_Part]:
    lines: dict[str, None] = {}
    for config in configs:
        tile = f"{config.tile}_{config.warps}_{config.warp_tile}"
        traits = "_".join(map(str, _traits(config)))
        lines[f"gemm_{key.dtype}_{key.layout}_{traits}_{tile}|{tile}|{traits}\n"] = None
    return [_Part("".join(lines), len(lines))]


def _json_parts(configs: Iterable[GemmConfig], *, superset: bool) -> list[_Part]:
    """Products that hold exactly these kernels, or with `superset` the smallest that holds them all."""
    groups: dict[tuple[bool, bool, int], list[tuple[Any, ...]]] = {}
    for c in configs:
        point = (*c.tile, *c.warps, *c.warp_tile, *_traits(c), *c.vector, str(c.stream_k))
        groups.setdefault((is_stream_k(c), any(c.vector), c.blocks_per_cu), []).append(point)
    parts = []
    for (*_, blocks_per_cu), points in sorted(groups.items()):
        if superset:
            hull = tuple(tuple(set(axis)) for axis in zip(*points, strict=True))
            parts.append(_Part(_sweep(hull, blocks_per_cu), len(points), _size(hull) - len(points)))
        else:
            products = as_products(sorted(points), _JOINING_ORDER)
            parts += [_Part(_sweep(product, blocks_per_cu), _size(product)) for product in products]
    return parts


def _json_text(part: _Part, keys: Sequence[Key]) -> str:
    """Tile Engine ignores the target, dtype and layout in the file, but `import` reads them."""
    top: dict[str, Any] = {"_comment": _SIGNATURE}
    if len(products := as_products(keys, range(len(Key._fields)))) == 1:
        for name, values in zip(("gpu_target", "datatype", "layout"), products[0], strict=True):
            top[name] = values if len(values) > 1 else values[0]
    members = []
    for name, value in (top | part.body).items():
        text = json.dumps(value)
        if isinstance(value, dict):
            lines = (f'    "{key}": {json.dumps(axis)}' for key, axis in value.items())
            text = "{\n" + ",\n".join(lines) + "\n  }"
        members.append(f'  "{name}": {text}')
    return "{\n" + ",\n".join(members) + "\n}\n"


def _traits(c: GemmConfig) -> tuple[Any, ...]:
    ring = "" if c.ring == Ring() else f"_s{c.ring.slots}l{c.ring.lag}"
    return f"{c.pipeline}{ring}", str(c.epilogue), str(c.scheduler), *c.pad, c.persistent


def _size(product: Product) -> int:
    return prod(map(len, product))


def _sweep(product: Product, blocks_per_cu: int) -> dict[str, Any]:
    axes = {name: {"values": sorted(values)} for name, values in zip(_AXES, product, strict=True)}
    has_widths = any(axes[name]["values"] != [0] for name in _VECTOR_KEYS)
    sweep: dict[str, Any] = {
        "tile_config": {name: axes[name] for name in TILE_KEYS},
        "trait_config": {name: axes[name] for name in _TRAIT_KEYS + _VECTOR_KEYS * has_widths},
    }
    if axes["reduction_strategy"]["values"] != ["none"]:
        sweep["streamk_config"] = {"reduction_strategy": axes["reduction_strategy"]}
    return sweep | {"k_block_per_cu": blocks_per_cu}


EXPORTER = TileEngineExporter()
