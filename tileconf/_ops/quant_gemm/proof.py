"""Test problems for quantised GEMM: each end of the K loop, whole and split, with and without a bias."""

from collections.abc import Iterator

from tileconf._ck.gemm_problems import GemmProblem
from tileconf._ops.proof import STRIDE_GAP, Problem, Proof, extent
from tileconf._ops.quant_gemm.config import SCALE_BLOCK, GemmQuantConfig, has_block_scales, is_multi_d
from tileconf._ops.quant_gemm.resources import prefetch_stages
from tileconf._ops.quant_gemm.shapes import binding_parts, fewest_k_tiles, k_step, n_step, obstacle


class QuantGemmProof(Proof[GemmQuantConfig]):
    def problems(self, c: GemmQuantConfig) -> Iterator[Problem]:
        def problem(m_tiles: int, n_tiles: int, more_k: int, ragged: bool, parts: int = 1) -> Problem:
            step = k_step(c, binding_parts(c, parts))
            return {
                "m": extent(m_tiles, c.tile.m, 1, ragged),
                "n": extent(n_tiles, c.tile.n, n_step(c), ragged),
                "k": extent((fewest_k_tiles(c) + more_k) * parts, c.tile.k, step, ragged),
                "split_k": parts,
                "bias": int(is_multi_d(c) and ragged),
            }

        # A tile that starts inside the second block of scales shows whether it finds its own.
        across = SCALE_BLOCK // c.tile.n + 1 + (SCALE_BLOCK % c.tile.n != 0) if has_block_scales(c) else 2
        for each in (
            *(
                problem(1, 1, more, more % 2 == 1) | {"reversed": more // 2 % 2}
                for more in range(prefetch_stages(c) + 2)
            ),
            problem(2, across, 0, True) | {"stride_gap": STRIDE_GAP},
            problem(1, 1, 0, False, 2),
            problem(1, 1, 1, True, 3) | {"stride_gap": STRIDE_GAP, "reversed": 1},
            problem(1, 1, 0, False) | {"m": 1, "n": n_step(c)},
        ):
            if obstacle(c, GemmProblem(each["m"], each["n"], each["k"], split_k=each["split_k"])) is None:
                yield each


PROOF = QuantGemmProof()
