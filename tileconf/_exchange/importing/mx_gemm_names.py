"""The names of block-scaled GEMM kernels, back to row fields."""

import re

from tileconf._base.readers import Invalid
from tileconf._exchange.importing import gemm_names
from tileconf._exchange.importing.entry import Spelled
from tileconf._exchange.importing.gemm_names import UNWRITTEN
from tileconf._ops.mx_gemm.row import ELEMENT

# The epilogue follows from the pipeline, so it is the first to go.
OPTIONAL = ("epilogue", "pipeline", "scheduler", "pad", "scale_block", "scale_type")

_SCALES = re.compile(r"_scale(?P<block>[0-9]{1,6})_(?P<a>e[0-9]m[0-9])(?:_(?P<b>e[0-9]m[0-9]))?")
_ONLY_UNSCALED = ("persistent", "stream_k", "vector", "blocks_per_cu")


def read_name(name: str) -> Spelled | None:
    """`name` is in lower case. None if it is not of this form."""
    if not name.startswith("mx_gemm_"):
        return None
    fields = gemm_names.read_name(_SCALES.sub("", name.removeprefix("mx_"), count=1), ELEMENT)
    if not fields:
        return None
    if unknown := next((key for key in _ONLY_UNSCALED if fields[key] != UNWRITTEN[key]), None):
        raise Invalid(f"an mx_gemm row has no `{unknown}`")
    block, a, b = found.groups() if (found := _SCALES.search(name)) else ("32", "e8m0", None)
    return {
        **{key: value for key, value in fields.items() if key not in _ONLY_UNSCALED},
        "scale_block": block,
        "scale_type": {"a": a, "b": b} if b else a,
    }
