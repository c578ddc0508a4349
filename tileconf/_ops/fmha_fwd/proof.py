"""Test problems for FMHA forward: ragged and whole tiles, several workgroups, and each mask."""

from collections.abc import Iterable, Iterator

from tileconf._base.vocabulary import round_up
from tileconf._ck.fmha_types import FmhaMode
from tileconf._ck.revisions import facts
from tileconf._ops.fmha_fwd.config import FwdConfig, q_columns, warp_tile0, warp_tile1
from tileconf._ops.fmha_fwd.shapes import hdim_q_step, hdim_v_step
from tileconf._ops.fmha_fwd.variants import seqlen_k_step, seqlen_q_step
from tileconf._ops.fmha_proof import masked_problems
from tileconf._ops.proof import STRIDE_GAP, Problem, Product, Proof, extent


class FmhaFwdProof(Proof[FwdConfig]):
    can_precompile = True

    def problems(self, c: FwdConfig) -> Iterator[Problem]:
        """An unpadded variant whose tile is wider than its heads serves no launch, and so has none."""
        features = c.features
        if (c.hdim_q != q_columns(c.bk0max) and not features.pad_hdim_q) or (
            c.hdim_v != c.bn1 and not features.pad_hdim_v
        ):
            return
        keys, few = extent(3, c.bn0), c.bm0 // 4 + 1
        whole_heads = {"hdim_q": c.hdim_q // hdim_q_step(c) * hdim_q_step(c)}
        yield _problem(c, extent(2, c.bm0), keys)
        yield _problem(c, c.bm0, 3 * c.bn0) | whole_heads | {"reversed": 1}
        yield _problem(c, few, extent(1, c.bn0)) | whole_heads | {"batch": 2, "stride_gap": STRIDE_GAP}
        smallest = {"hdim_q": hdim_q_step(c)} if features.pad_hdim_q else {}
        yield _problem(c, 1, 1) | smallest | {"heads_q": 4, "heads_kv": 2}
        takes_lengths = facts(c.ck).fmha_fwd_takes_lengths
        if seqlen_k_step(c) == 1:
            uneven = _problem(c, few + 3, c.bn0 + 7) | {"batch": 2}
            if features.mode == FmhaMode.GROUP:
                yield uneven | {
                    "seqlen_q": c.bm0 + 1,
                    "batch": 3,
                    "fewer_queries": c.bm0,
                    "fewer_keys": c.bn0 + 7,
                }
            else:
                yield _problem(c, few, 0)
            if takes_lengths:
                between = {"rows_between": 7} if features.mode == FmhaMode.GROUP else {}
                yield uneven | {"fewer_queries": 3, "fewer_keys": 9} | between
        for queries, length, mask in masked_problems(features.mask, c.bm0, c.bn0, extent(2, c.bm0), keys):
            yield _problem(c, queries, length) | mask

    def products(self, c: FwdConfig) -> Iterable[Product]:
        return [Product(c.dtype, c.dtype, tile) for tile in (warp_tile0(c), warp_tile1(c))]


def _problem(c: FwdConfig, seqlen_q: int, seqlen_k: int) -> Problem:
    return {
        "batch": 1,
        "heads_q": 1,
        "heads_kv": 1,
        "seqlen_q": round_up(seqlen_q, seqlen_q_step(c)),
        "seqlen_k": round_up(seqlen_k, seqlen_k_step(c)),
        "hdim_q": _ragged(c.hdim_q, hdim_q_step(c)) if c.features.pad_hdim_q else c.hdim_q,
        "hdim_v": _ragged(c.hdim_v, hdim_v_step(c)) if c.features.pad_hdim_v else c.hdim_v,
    }


def _ragged(hdim: int, step: int) -> int:
    return extent(1, hdim // step * step, step)


PROOF = FmhaFwdProof()
