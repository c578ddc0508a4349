"""The flags that describe a quantised GEMM problem to `lookup`."""

from collections.abc import Hashable, Sequence
from typing import Any, ClassVar

from tileconf._base import readers
from tileconf._base.diagnostics import listing
from tileconf._base.readers import BOOLEAN, Invalid
from tileconf._ck.layouts import Layout
from tileconf._ops.fields import DTYPE
from tileconf._ops.gemm_lookup import GemmLookup
from tileconf._ops.lookup import Option
from tileconf._ops.op import Values
from tileconf._ops.quant_gemm.config import AITER_STRIP, GemmQuantConfig, GemmQuantKind
from tileconf._ops.quant_gemm.row import SCALE
from tileconf._ops.quant_gemm.shapes import obstacle

_OF_THE_TABLE = "(default: the table's, if it has one kind)"
_STRIP = readers.choice("strip width", {"16": 16, "32": 32})


class QuantGemmLookup(GemmLookup[GemmQuantConfig]):
    options: ClassVar = {
        **GemmLookup.options,
        "layout": GemmLookup.options["layout"]._replace(required=False),
        "scale": Option(SCALE, f"rowwise or 1x128x128 {_OF_THE_TABLE}"),
        "preshuffle": Option(BOOLEAN, f"whether B is preshuffled {_OF_THE_TABLE}"),
        "preshuffle_n": Option(_STRIP, "the columns in a strip of that B (default: 16, if the table has it)"),
        "q_dtype_w": Option(DTYPE, "the type of A and B, over that of --dtype, as in AITER's files"),
    }

    def key(self, asked: Values, keys: Sequence[Any]) -> Hashable:
        dtype, layout = asked["dtype"], asked.get("layout", Layout.rcr)
        if "q_dtype_w" in asked:
            dtype = dtype._replace(a=asked["q_dtype_w"], b=asked["q_dtype_w"])
        given = [name for name in GemmQuantKind._fields if name in asked]
        kinds = [
            key[2]
            for key in keys
            if key[:2] == (dtype, layout) and all(getattr(key[2], name) == asked[name] for name in given)
        ]
        if flags := [
            f"--{name}"
            for name in ("scale", "preshuffle")
            if len({getattr(each, name) for each in kinds}) > 1
        ]:
            raise Invalid(
                f"quant_gemm has {listing(map(str, kinds), 'and')} kernels; give {listing(flags, 'and')}"
            )
        return dtype, layout, min(kinds, key=lambda kind: kind.preshuffle_n != AITER_STRIP, default=None)


LOOKUP = QuantGemmLookup(obstacle)
