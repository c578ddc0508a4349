"""Spells and parses AITER's names for its kernels. They give no types and no pad, and some no waves."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache

from tileconf._base.readers import Invalid
from tileconf._base.spelling import Spelled
from tileconf._base.vocabulary import Mnk
from tileconf._ck import families
from tileconf._ck.classic import VECTOR_BYTES
from tileconf._ops.quant_gemm.config import (
    WAVE_SIZE,
    GemmQuantConfig,
    GemmQuantScale,
    block_size,
    has_block_scales,
)
from tileconf._ops.quant_gemm.derive import repeats

_Sizes = Mapping[str, tuple[int, ...]]

PREFIXES = {
    (GemmQuantScale.rowwise, False): "a8w8_rowwise",
    (GemmQuantScale.rowwise, True): "a8w8_bpreshuffle",
    (GemmQuantScale.block, False): "a8w8_blockscale",
    (GemmQuantScale.block, True): "a8w8_blockscale_bpreshuffle",
}
_COPIES = "cluster_a cluster_b cluster_c widths shuffle"
# The groups of numbers after each prefix. Until 2026, the block-scale names had no repeats either.
GROUPS = {
    "a8w8_rowwise": (f"block warp_tile repeats {_COPIES}",),
    "a8w8_bpreshuffle": (f"block k1 warp_tile {_COPIES}",),
    "a8w8_blockscale": (f"scale block k1 warp_tile repeats {_COPIES}", f"scale block k1 warp_tile {_COPIES}"),
    "a8w8_blockscale_bpreshuffle": (f"scale block k1 warp_tile {_COPIES}",),
}
_LENGTHS = {"scale": 3, "block": 4, "cluster_a": 3, "cluster_b": 3, "cluster_c": 4}  # the others have 2
_AFTER_PREFIX = r"(?P<groups>(?:_[0-9]{1,5}(?:x[0-9]{1,5})*)+)_(?P<scheduler>[a-z]+)_(?P<pipeline>v[0-9])"


def spell(prefix: str, sizes: _Sizes, scheduler: str, pipeline: str) -> str:
    groups = ("x".join(map(str, sizes[group])) for group in GROUPS[prefix][0].split())
    return "_".join([prefix, *groups, scheduler, pipeline])


@lru_cache(maxsize=4096)  # A tuned table has thousands of rows for each kernel.
def kernel_name(c: GemmQuantConfig) -> str:
    """`c` has every derived value written out."""
    sizes: _Sizes = {
        "scale": (1, 128, 128),
        "block": (block_size(c), *c.tile),
        "k1": c.k1,
        "warp_tile": c.warp_tile[:2],
        "repeats": repeats(c),
        "cluster_a": c.cluster_a,
        "cluster_b": c.cluster_b,
        "cluster_c": (1, c.cluster_c.m, 1, c.cluster_c.n),
        "widths": (c.vector.c,) if has_block_scales(c) else (c.vector.c, c.vector.c, 1),
        "shuffle": c.shuffle,
    }
    return spell(PREFIXES[c.scale, c.preshuffle], sizes, c.scheduler, c.pipeline)


def read_name(name: str) -> Spelled | None:
    prefix = next((each for each in GROUPS if re.match(f"{each}_[0-9]", name)), None)
    if prefix is None:
        return None
    scale, preshuffle = next(kind for kind, each in PREFIXES.items() if each == prefix)
    found = re.fullmatch(prefix + _AFTER_PREFIX, name)
    sizes = found and _sizes(prefix, found["groups"], scale)
    if not found or not sizes:
        raise Invalid(f"not the whole name of one of AITER's {prefix} kernels")
    if sizes.get("scale", (1, 128, 128)) != (1, 128, 128):
        raise families.foreign(f"GEMM with scale blocks of {Mnk(*sizes['scale'])}")
    size = sizes["warp_tile"][0]
    # AITER's row-wise op works A's k1 out from its cluster.
    a, b = map(str, sizes.get("k1", (sizes["block"][3] // sizes["cluster_a"][0], VECTOR_BYTES)))
    return {
        "scale": scale,
        "preshuffle": preshuffle,
        "tile": str(Mnk(*sizes["block"][1:])),
        "warps": str(_waves(sizes, found["pipeline"])),
        "warp_tile": "{}x{}x{}".format(*sizes["warp_tile"], max(512 // size, 1)),
        "pipeline": found["pipeline"],
        "scheduler": found["scheduler"],
        "vector": ("0", "0", str(sizes["widths"][0])),
        "k1": a if a == b else {"a": a, "b": b},
        **{key: "x".join(map(str, sizes[key])) for key in ("cluster_a", "cluster_b", "shuffle")},
        "cluster_c": "{}x{}".format(*sizes["cluster_c"][1::2]),
    }


def _sizes(prefix: str, text: str, scale: GemmQuantScale) -> _Sizes | None:
    groups = [tuple(map(int, group.split("x"))) for group in text.split("_")[1:]]
    lengths = {**_LENGTHS, "widths": 1 if scale == GemmQuantScale.block else 3}
    for names in map(str.split, GROUPS[prefix]):
        if list(map(len, groups)) == [lengths.get(name, 2) for name in names] and all(map(all, groups)):
            sizes = dict(zip(names, groups, strict=True))
            width = sizes["widths"][0]
            if sizes["widths"] in ((width,), (width, width, 1)) and sizes["cluster_c"][::2] == (1, 1):
                return sizes
    return None


def _waves(sizes: _Sizes, pipeline: str) -> Mnk:
    """Where the name has no repeats: the grid whose round of the shuffle C's cluster stores in one pass.

    If it takes several, then AITER's v3 kernels have the squarest grid, and its others the widest.
    """
    grids = list(_grids(sizes))
    if not grids:
        threads, *tile = sizes["block"]
        raise Invalid(
            f"the name's {threads} threads make no grid of waves that covers its tile, {Mnk(*tile)}"
        )
    _, rows, _, lanes = sizes["cluster_c"]
    columns = lanes * sizes["widths"][0]

    def misfit(grid: Mnk) -> tuple[bool, bool, bool, int]:
        m, n = (
            size * count * waves
            for size, count, waves in zip(sizes["warp_tile"], sizes["shuffle"], grid, strict=False)
        )
        is_uneven = bool(sizes["block"][1] % m or sizes["block"][2] % n)
        skew = abs(grid.m - grid.n) if pipeline == "v3" and sizes["warp_tile"][0] == 32 else grid.m
        return is_uneven, bool(m % rows or n % columns), (m, n) != (rows, columns), skew

    return min(grids, key=misfit)


def _grids(sizes: _Sizes) -> Iterator[Mnk]:
    threads, m, n, _ = sizes["block"]
    waves, (size_m, size_n) = threads // WAVE_SIZE, sizes["warp_tile"]
    for along_m in range(1, waves + 1):
        along_n = waves // along_m
        each = m / (along_m * size_m), n / (along_n * size_n)
        is_whole = along_m * along_n * WAVE_SIZE == threads and all(count.is_integer() for count in each)
        if is_whole and sizes.get("repeats", each) == each:
            yield Mnk(along_m, along_n, 1)
