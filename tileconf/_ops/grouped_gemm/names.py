"""Spells and parses the names of grouped GEMM kernels. Upstream has none, so they follow Tile Engine's."""

import re

from tileconf._base.readers import Invalid
from tileconf._base.spelling import Spelled
from tileconf._ops.grouped_gemm.config import GemmGroupedConfig, is_wmma
from tileconf._ops.tile_engine_names import SHAPE, TYPE, spell_pad, spell_types

_COUNT = "[0-9]{1,6}"
_NAME = (
    rf"grouped_gemm_(?P<device_op>xdl|wmma)_(?P<a>{TYPE})(?:_(?P<b>{TYPE}))?(?:_c(?P<c>{TYPE}))?"
    r"_(?P<layout>[rc]{3})_(?P<pipeline>v[0-9])_(?P<scheduler>[a-z]+)(?P<flags>(?:_true|_false){3})"
    rf"_(?P<tile>{SHAPE})_(?P<warps>{SHAPE})_(?P<warp_tile>{SHAPE})"
    rf"_k(?P<k1>{_COUNT}_{_COUNT})_vec(?P<widths>{_COUNT}_{_COUNT}_{_COUNT})"
    rf"_a(?P<cluster_a>{SHAPE})_b(?P<cluster_b>{SHAPE})_c(?P<cluster_c>{_COUNT}x{_COUNT})"
    rf"(?:_ldspad(?P<lds_pad>[01]{{2}}))?(?:_shuffle(?P<shuffle>{_COUNT}x{_COUNT}))?"
    rf"(?:_prefetch(?P<prefetch>{_COUNT}))?"
)
_AS_WRITTEN = (
    *("device_op", "layout", "pipeline", "scheduler", "tile", "warps", "warp_tile"),
    *("cluster_a", "cluster_b", "cluster_c", "prefetch"),
)


def kernel_name(c: GemmGroupedConfig) -> str:
    """`c` has every derived value written out."""
    parts = ["grouped_gemm", c.device_op, c.dtype, c.layout, c.pipeline, c.scheduler, *c.pad]
    parts += [c.tile, c.warps, c.warp_tile, "k{}_{}".format(*c.k1), "vec{}_{}_{}".format(*c.vector)]
    parts += [f"a{c.cluster_a}", f"b{c.cluster_b}", f"c{c.cluster_c}"]
    unusual = {
        "ldspad{:d}{:d}".format(*c.lds_pad): not all(c.lds_pad),
        f"shuffle{c.shuffle}": c.shuffle != (1, 1),
        f"prefetch{c.prefetch}": c.prefetch > (0 if is_wmma(c) else 1),
    }
    return "_".join([*map(str, parts), *filter(unusual.get, unusual)])


def read_name(name: str) -> Spelled | None:
    if not name.startswith(("grouped_gemm_xdl_", "grouped_gemm_wmma_")):
        return None
    if not (found := re.fullmatch(_NAME, name)):
        raise Invalid("not a grouped GEMM kernel's whole name, as `tileconf list` prints it")
    return {
        **{key: found[key] for key in _AS_WRITTEN if found[key]},
        "dtype": spell_types(found["a"], found["b"] or found["a"], found["c"]),
        "pad": spell_pad([word == "true" for word in found["flags"].split("_")[1:]]),
        "vector": tuple(found["widths"].split("_")),
        "k1": _per_operand(*found["k1"].split("_")),
        "lds_pad": _per_operand(*("true" if digit == "1" else "false" for digit in found["lds_pad"] or "11")),
        "shuffle": found["shuffle"] or "1x1",
    }


def _per_operand(a: str, b: str) -> str | dict[str, str]:
    return a if a == b else {"a": a, "b": b}
