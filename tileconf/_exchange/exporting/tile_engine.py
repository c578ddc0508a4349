"""The text of Tile Engine's two files: the JSON sweep, which is a cross product, and the kernel list."""

import json
from collections.abc import Iterable, Sequence
from math import prod
from typing import Any, NamedTuple

from tileconf._base.products import Product, as_products
from tileconf._exchange.exporting.selection import Key
from tileconf._ops.gemm.config import GemmConfig, Ring, is_stream_k

SIGNATURE = "Written by tileconf export."

_TILE_KEYS = [f"{stem}_{axis}" for stem in ("tile", "warp", "warp_tile") for axis in "mnk"]
_TRAIT_KEYS = ["pipeline", "epilogue", "scheduler", "pad_m", "pad_n", "pad_k", "persistent"]
_VECTOR_KEYS = [f"vector_size_{operand}" for operand in "abc"]
_AXES = [*_TILE_KEYS, *_TRAIT_KEYS, *_VECTOR_KEYS, "reduction_strategy"]
# Traits vary most freely, and then the tile, so joining them first leaves the fewest products.
_JOINING_ORDER = [*reversed(range(len(_TILE_KEYS), len(_AXES))), *range(len(_TILE_KEYS))]


class Part(NamedTuple):
    """The content of one file."""

    body: Any
    kernels: int
    extra_points: int = 0  # that the file stands for besides

    @property
    def is_for_dispatcher(self) -> bool:
        """Tile Engine's own builder would pass over these keys, and build plain kernels."""
        return isinstance(self.body, dict) and (
            "streamk_config" in self.body or _VECTOR_KEYS[0] in self.body["trait_config"]
        )


def list_parts(key: Key, configs: Iterable[GemmConfig]) -> list[Part]:
    lines: dict[str, None] = {}
    for config in configs:
        tile = f"{config.tile}_{config.warps}_{config.warp_tile}"
        traits = "_".join(map(str, _traits(config)))
        lines[f"gemm_{key.dtype}_{key.layout}_{traits}_{tile}|{tile}|{traits}\n"] = None
    return [Part("".join(lines), len(lines))]


def json_parts(configs: Iterable[GemmConfig], *, superset: bool) -> list[Part]:
    """Products that hold exactly these kernels, or with `superset` the smallest that holds them all."""
    groups: dict[tuple[bool, bool, int], list[tuple[Any, ...]]] = {}
    for c in configs:
        point = (*c.tile, *c.warps, *c.warp_tile, *_traits(c), *c.vector, str(c.stream_k))
        groups.setdefault((is_stream_k(c), any(c.vector), c.blocks_per_cu), []).append(point)
    parts = []
    for (*_, blocks_per_cu), points in sorted(groups.items()):
        if superset:
            hull = tuple(tuple(set(axis)) for axis in zip(*points, strict=True))
            parts.append(Part(_sweep(hull, blocks_per_cu), len(points), _size(hull) - len(points)))
        else:
            products = as_products(sorted(points), _JOINING_ORDER)
            parts += [Part(_sweep(product, blocks_per_cu), _size(product)) for product in products]
    return parts


def json_text(part: Part, keys: Sequence[Key]) -> str:
    """Tile Engine ignores the target, dtype and layout in the file, but `import` reads them."""
    top: dict[str, Any] = {"_comment": SIGNATURE}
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
        "tile_config": {name: axes[name] for name in _TILE_KEYS},
        "trait_config": {name: axes[name] for name in _TRAIT_KEYS + _VECTOR_KEYS * has_widths},
    }
    if axes["reduction_strategy"]["values"] != ["none"]:
        sweep["streamk_config"] = {"reduction_strategy": axes["reduction_strategy"]}
    return sweep | {"k_block_per_cu": blocks_per_cu}
