"""Spells and parses the names of block-scaled GEMM kernels: Tile Engine's, with an ending for the scales."""

import re

from tileconf._base.readers import Invalid
from tileconf._base.spelling import Spelled
from tileconf._ops import tile_engine_names
from tileconf._ops.fields import SCALED_DTYPE, When
from tileconf._ops.mx_gemm.config import GemmMxConfig, GemmMxScales
from tileconf._ops.tile_engine_names import UNWRITTEN

_SCALES = r"_scale(?P<block>[0-9]{1,6})_(?P<a>e[0-9]m[0-9])(?:_(?P<b>e[0-9]m[0-9]))?"
_ONLY_UNSCALED = ("persistent", "stream_k", "vector", "blocks_per_cu")


def kernel_name(c: GemmMxConfig, when: When) -> str:
    return tile_engine_names.spell_name("mx_gemm", c, False, [c.scales] if c.scales != GemmMxScales() else [])


def read_name(name: str) -> Spelled | None:
    unscaled = re.sub(_SCALES, "", name.removeprefix("mx_"), count=1)
    fields = name.startswith("mx_gemm_") and tile_engine_names.read_name(unscaled, SCALED_DTYPE)
    if not fields and name.startswith("mx_gemm_"):
        raise Invalid("not an mx_gemm kernel's whole name, as `tileconf list` prints it")
    if not fields:
        return None
    if unknown := next((key for key in _ONLY_UNSCALED if fields[key] != UNWRITTEN[key]), None):
        raise Invalid(f"an mx_gemm row has no `{unknown}`")
    block, a, b = found.groups() if (found := re.search(_SCALES, name)) else ("32", "e8m0", None)
    return {
        **{key: value for key, value in fields.items() if key not in _ONLY_UNSCALED},
        "scale_block": block,
        "scale_type": {"a": a, "b": b} if b else a,
    }
