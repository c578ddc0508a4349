"""The names that `tileconf list` gives to grouped GEMM kernels, back to row fields."""

import re

from tileconf._exchange.importing.entry import Spelled
from tileconf._exchange.importing.gemm_names import SHAPE, TYPE, spell_pad, spell_types

# Each may follow from those after it.
OPTIONAL = (
    *("cluster_a", "cluster_b", "cluster_c", "vector", "k1", "lds_pad", "shuffle"),
    *("pad", "scheduler", "pipeline", "device_op"),
)

_COUNT = "[0-9]{1,6}"
_NAME = re.compile(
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


def read_name(name: str) -> Spelled | None:
    """`name` is in lower case. None if it is not of this form."""
    found = _NAME.fullmatch(name)
    if not found:
        return None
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
