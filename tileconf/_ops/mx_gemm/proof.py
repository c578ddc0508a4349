"""Test problems for block-scaled GEMM: every shape of K loop on one tile of C, then several workgroups."""

from collections.abc import Iterable, Iterator

from tileconf._ops.mx_gemm.config import GemmMxConfig
from tileconf._ops.mx_gemm.shapes import m_step, n_step
from tileconf._ops.proof import STRIDE_GAP, Problem, Product, Proof, extent

_K_TILES_FOR_EVERY_LOOP = 6


class MxGemmProof(Proof[GemmMxConfig]):
    def problems(self, c: GemmMxConfig) -> Iterator[Problem]:
        def problem(m_tiles: int, n_tiles: int, k_tiles: int, *, ragged: bool) -> Problem:
            return {
                "m": extent(m_tiles, c.tile.m, m_step(c), ragged),
                "n": extent(n_tiles, c.tile.n, n_step(c), ragged),
                "k": k_tiles * c.tile.k,
            }

        for k_tiles in range(1, _K_TILES_FOR_EVERY_LOOP + 1):
            yield problem(1, 1, k_tiles, ragged=k_tiles % 2 == 0)
        yield problem(3, 2, 2, ragged=True) | {"stride_gap": 2 * STRIDE_GAP}  # two fp4 elements share a byte
        yield problem(2, 2, 1, ragged=False) | {"reversed": 1}
        yield {"m": m_step(c), "n": n_step(c), "k": c.tile.k}

    def products(self, config: GemmMxConfig) -> Iterable[Product]:
        return [Product(config.dtype.a, config.dtype.b, config.warp_tile, *config.scales)]


PROOF = MxGemmProof()
