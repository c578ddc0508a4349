"""FMHA backward: ragged and whole tiles, several workgroups, and each mask that the kernel has."""

from collections.abc import Iterator

from tileconf._ops.fmha_bwd.config import FmhaConfig, FmhaMaskKind
from tileconf._ops.fmha_bwd.shapes import TRLOAD_HDIM_STEP
from tileconf._run.problems import Problem, extent


def problems(c: FmhaConfig) -> Iterator[Problem]:
    def problem(seqlen_q: int, seqlen_k: int, batch: int = 1, heads_q: int = 1) -> Problem:
        return {
            "batch": batch,
            "heads_q": heads_q,
            "heads_kv": 1,
            "seqlen_q": min(seqlen_q, c.max_seq_q or seqlen_q),
            "seqlen_k": seqlen_k,
            "hdim_q": _head_dimension(c, c.hdim_q, c.features.pad_hdim_q),
            "hdim_v": _head_dimension(c, c.hdim_v, c.features.pad_hdim_v),
        }

    # A decode kernel loops over the keys, and the others over the queries.
    keys = extent(4 if c.max_seq_q else 2, c.bn0)
    yield problem(extent(4, c.bm0), keys)
    yield problem(c.bm0, c.bn0, heads_q=2) | {"reversed": 1}
    yield problem(extent(1 if c.max_seq_q else 2, c.bm0), extent(1, c.bn0), batch=2)
    if c.features.mask != FmhaMaskKind.NONE:
        yield problem(extent(3, c.bm0), keys) | {"causal_top_left": 1}
        # With fewer keys than queries, some query would see none.
        bottom_right = problem(min(extent(3, c.bm0), keys), keys) | {"causal_bottom_right": 1}
        yield bottom_right | {"reversed": 1}
        if c.features.mask != FmhaMaskKind.CAUSAL:
            yield bottom_right | {"window_left": c.bn0 // 2 + 1}


def _head_dimension(c: FmhaConfig, hdim: int, pad: int) -> int:
    step = TRLOAD_HDIM_STEP if c.trload else pad
    return extent(1, hdim, step) if pad else hdim
