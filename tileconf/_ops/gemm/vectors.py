"""A kernel's fixed vector widths, and the narrower kernels that `vector_fallback` asks for."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import product
from math import prod

from tileconf._ck.gemm_types import NATIVE, GemmVectors, Pad
from tileconf._ck.revisions import NAMING_REVISION
from tileconf._ops.gemm.config import GemmConfig
from tileconf._ops.gemm.resources import has_fixed_widths, vector_widths

MOST_FALLBACKS = 5**3  # from 16 one-byte elements down to 1, for each operand


@lru_cache(maxsize=4096)  # Many rows have the same fallbacks.
def fixed_widths(config: GemmConfig) -> GemmVectors:
    """All three widths if one is below the native one, as upstream names them; else NATIVE."""
    widest = config._replace(ck=NAMING_REVISION)
    return vector_widths(widest) if has_fixed_widths(widest) else NATIVE


def narrower_kernels(config: GemmConfig) -> Iterator[tuple[int, GemmConfig]]:
    """The padded kernel at every power of two up to each of its widths, with a rank: lowest is widest.

    None splits K, as they are there to take every problem.
    """
    padded = config._replace(pad=Pad(True, True, True), split_k=1)
    halvings = [
        [1 << shift for shift in reversed(range(width.bit_length()))] for width in vector_widths(config)
    ]
    for widths in product(*halvings):
        narrowed = padded._replace(vector=GemmVectors(*widths))
        yield -prod(widths), narrowed._replace(vector=fixed_widths(narrowed))
