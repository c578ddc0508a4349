"""Test problems for grouped GEMM: three groups of unlike M, some empty, with short and long K loops."""

from collections.abc import Iterator

from tileconf._ops.grouped_gemm.config import GemmGroupedConfig, is_wmma
from tileconf._ops.grouped_gemm.shapes import (
    GemmGroupedProblem,
    fewest_k_tiles,
    group_sizes,
    k_step,
    m_step,
    n_step,
    obstacle,
)
from tileconf._ops.proof import STRIDE_GAP, Problem, Proof, StandIn, extent

_UNGROUPED = StandIn("DeviceGemm_Wmma_CShuffleV3", ("-DTILECONF_STAND_IN",), "kernel_gemm_wmma_cshuffle_v3")


class GroupedGemmProof(Proof[GemmGroupedConfig]):
    def problems(self, c: GemmGroupedConfig) -> Iterator[Problem]:
        def problem(
            m_tiles: tuple[int, ...], n_tiles: int, more_k: int, ragged: bool, parts: int = 1
        ) -> Problem:
            ms = (tiles and extent(tiles, c.tile.m, m_step(c), ragged) for tiles in m_tiles)
            return {
                **{f"m{group}": m for group, m in enumerate(ms)},
                "n": extent(n_tiles, c.tile.n, n_step(c), ragged),
                "k": extent((fewest_k_tiles(c) + more_k) * parts, c.tile.k, k_step(c, parts), ragged),
                "split_k": parts,
            }

        for each in (
            problem((1, 0, 0), 1, 0, False),
            problem((0, 1, 0), 1, 1, True),
            problem((1, 0, 1), 1, 2, False) | {"reversed": 1},
            problem((3, 0, 1), 2, 0, True) | {"stride_gap": STRIDE_GAP},
            problem((1, 0, 0), 1, 0, False, 2),
            problem((1, 2, 0), 1, 1, True, 2) | {"stride_gap": STRIDE_GAP, "reversed": 1},
            problem((1, 0, 1), 1, 4, True),
            problem((2, 1, 1), 3, 3, True, 3),
            problem((1, 0, 0), 1, 0, False) | {"m0": m_step(c), "n": n_step(c)},
        ):
            sizes = group_sizes([each["m0"], each["m1"], each["m2"]])
            if obstacle(c, GemmGroupedProblem(sizes, each["n"], each["k"], split_k=each["split_k"])) is None:
                yield each

    def stand_in(self, config: GemmGroupedConfig) -> StandIn | None:
        return _UNGROUPED if is_wmma(config) else None


PROOF = GroupedGemmProof()
