"""Test problems for FMHA backward: ragged and whole tiles, several workgroups, and each mask."""

from collections.abc import Iterable, Iterator

from tileconf._base.vocabulary import Mnk
from tileconf._ck.fmha_types import FmhaMode
from tileconf._ck.revisions import known_facts
from tileconf._ops.fmha_bwd.config import FmhaConfig
from tileconf._ops.fmha_bwd.shapes import TRLOAD_HDIM_STEP
from tileconf._ops.fmha_proof import masked_problems
from tileconf._ops.proof import STRIDE_GAP, Problem, Product, Proof, extent
from tileconf._ops.sentinel import Sentinel

# Its unmasked problems come first, and so it is its own control.
_MASKED_DECODE = Sentinel(
    "a masked decode kernel",
    {
        **{"targets": "gfx950", "dtype": "fp16", "hdim": 64, "bm0": 16, "bn0": 16, "bk4": 16},
        **{"trload": True, "max_seq_q": 16, "features": {"mask": "simplified"}},
    },
    {"decode_skips_masked_keys": False},
    fails_on=lambda problem: any(name.startswith("causal") for name in problem),
)


class FmhaBwdProof(Proof[FmhaConfig]):
    can_precompile = True
    sentinels = (_MASKED_DECODE,)

    def problems(self, c: FmhaConfig) -> Iterator[Problem]:
        # A decode kernel loops over the keys, and the others over the queries.
        keys = extent(4 if c.max_seq_q else 2, c.bn0)
        yield _problem(c, extent(4, c.bm0), keys)
        yield _problem(c, c.bm0, c.bn0) | {"heads_q": 2, "reversed": 1}
        yield _problem(c, extent(2, c.bm0), extent(1, c.bn0)) | {"batch": 2, "stride_gap": STRIDE_GAP}
        yield _problem(c, 1, 3 * c.bn0 + 1) | {"batch": 2, "heads_q": 4, "heads_kv": 2}
        yield _problem(c, c.bm0 + 1, 1) | {"hdim_q": _smallest_head(c, c.bk0, c.features.pad_hdim_q)}
        if c.features.mode == FmhaMode.GROUP:
            uneven = _problem(c, extent(2, c.bm0), keys) | {"batch": 3, "heads_q": 2}
            yield uneven | {"fewer_queries": uneven["seqlen_q"] - 1, "fewer_keys": c.bn0}
            if known_facts(c.ck).get("fmha_takes_lengths"):
                yield uneven | {"fewer_queries": 3, "fewer_keys": 5, "rows_between": 7}
            yield uneven | {"fewer_keys": keys}
            yield uneven | {"fewer_queries": uneven["seqlen_q"]}
        for queries, length, mask in masked_problems(c.features.mask, c.bm0, c.bn0, extent(3, c.bm0), keys):
            yield _problem(c, queries, length) | mask

    def products(self, config: FmhaConfig) -> Iterable[Product]:
        c = config
        tiles = Mnk(c.wm0, c.wn0, c.wk0), Mnk(c.wm1, c.wn1, c.wk1)
        return [Product(c.dtype, c.dtype, tile) for tile in tiles]


def _problem(c: FmhaConfig, seqlen_q: int, seqlen_k: int) -> Problem:
    return {
        "batch": 1,
        "heads_q": 1,
        "heads_kv": 1,
        "seqlen_q": min(seqlen_q, c.max_seq_q or seqlen_q),
        "seqlen_k": seqlen_k,
        "hdim_q": _ragged_head(c, c.bk0, c.features.pad_hdim_q),
        "hdim_v": _ragged_head(c, c.bk2, c.features.pad_hdim_v),
    }


def _smallest_head(c: FmhaConfig, hdim: int, pad: int) -> int:
    if pad == 0:
        return hdim
    return TRLOAD_HDIM_STEP if c.trload else pad


def _ragged_head(c: FmhaConfig, hdim: int, pad: int) -> int:
    return extent(1, hdim, _smallest_head(c, hdim, pad))


PROOF = FmhaBwdProof()
