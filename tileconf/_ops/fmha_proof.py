"""The masked test problems of both passes of attention."""

from collections.abc import Iterator

from tileconf._ck.fmha_types import FmhaMaskKind
from tileconf._ops.proof import Problem


def masked_problems(
    mask: FmhaMaskKind, bm0: int, bn0: int, queries: int, keys: int
) -> Iterator[tuple[int, int, Problem]]:
    """The lengths of the sequences, and a mask.

    Under these masks some tiles are whole, some cut and some hidden. So are some queries and some keys.
    """
    if mask == FmhaMaskKind.NONE:
        return
    few, many = min(queries, keys), keys + bm0 + 3
    yield few, keys, {"causal_top_left": 1}
    yield few, keys, {"causal_bottom_right": 1, "reversed": 1}
    yield many, keys, {"causal_top_left": 1, "window_right": 3}
    yield bn0 + bm0, bn0 // 2, {"causal_bottom_right": 1}
    if mask != FmhaMaskKind.CAUSAL:
        yield few, keys, {"causal_bottom_right": 1, "window_left": bn0 // 2 + 1}
        yield many, keys, {"causal_top_left": 1, "window_left": 5, "window_right": bm0}
