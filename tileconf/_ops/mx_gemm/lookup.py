"""The flags that describe a block-scaled GEMM problem to `lookup`."""

from collections.abc import Hashable, Sequence
from typing import ClassVar

from tileconf._base.readers import SIZE, Reader
from tileconf._base.vocabulary import GemmMxScale
from tileconf._ops.fields import SCALED_DTYPE
from tileconf._ops.gemm_lookup import GemmLookup, dtype_option
from tileconf._ops.lookup import Option
from tileconf._ops.mx_gemm.config import GemmMxConfig
from tileconf._ops.mx_gemm.row import SCALE, scales_of
from tileconf._ops.mx_gemm.shapes import obstacle
from tileconf._ops.op import Values


def _read_scale_types(value: str) -> tuple[GemmMxScale, GemmMxScale]:
    scales = [SCALE.read(word) for word in value.split(",", 1)]
    return scales[0], scales[-1]


class MxGemmLookup(GemmLookup[GemmMxConfig]):
    options: ClassVar = {
        **GemmLookup.options,
        "dtype": dtype_option(SCALED_DTYPE),
        "scale_block": Option(SIZE, "the elements that share a scale (default: 32)"),
        "scale_type": Option(Reader(_read_scale_types, dict), "one format, or A,B (default: e8m0)"),
    }

    def key(self, asked: Values, keys: Sequence[Hashable]) -> Hashable:
        return asked["dtype"], asked["layout"], scales_of(asked)


LOOKUP = MxGemmLookup(obstacle)
