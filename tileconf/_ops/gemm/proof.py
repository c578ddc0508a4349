"""Test problems for GEMM: every shape of K loop on one tile of C, split-K, and several workgroups."""

from collections.abc import Iterable, Iterator

from tileconf._ck.gemm_problems import GemmProblem
from tileconf._ck.pipelines import Pipeline
from tileconf._ops.gemm.building import prefetch_stages
from tileconf._ops.gemm.config import GemmConfig, multiplied_b
from tileconf._ops.gemm.sentinels import SENTINELS
from tileconf._ops.gemm.shapes import k_step, m_step, n_step, obstacle
from tileconf._ops.proof import STRIDE_GAP, Problem, Product, Proof, extent


class GemmProof(Proof[GemmConfig]):
    can_precompile = True
    sentinels = SENTINELS

    def problems(self, c: GemmConfig) -> Iterator[Problem]:
        for problem in _stream_k(c) if c.stream_k != "none" else _tiled(c):
            sizes = problem["m"], problem["n"], problem["k"]
            if obstacle(c, GemmProblem(*sizes, split_k=problem.get("split_k", 1))) is None:
                yield problem

    def products(self, config: GemmConfig) -> Iterable[Product]:
        return [Product(config.dtype.a, multiplied_b(config), config.warp_tile)]


def _tiled(c: GemmConfig) -> Iterator[Problem]:
    for k_tiles in range(1, _k_tiles_for_every_loop(c) + 1):
        yield _problem(c, 1, 1, k_tiles, ragged=k_tiles % 2 == 0)
    # Six tiles, so that some of a persistent kernel's four workgroups take two.
    yield _problem(c, 3, 2, 2, ragged=True) | {"stride_gap": STRIDE_GAP}
    yield _problem(c, 2, 2, 1, ragged=False) | {"reversed": 1}
    for k_tiles in range(1, _k_tiles_for_every_loop(c, each_once=True) + 1):
        yield _problem(c, 1, 1, 2 * k_tiles, ragged=False, split_k=2)
    yield _problem(c, 2, 1, 4, ragged=True, split_k=3) | {"stride_gap": STRIDE_GAP, "reversed": 1}
    yield _problem(c, 1, 2, 3, ragged=True, split_k=2) | {"stride_gap": 1}
    yield _problem(c, 1, 1, 1, ragged=True, split_k=4)
    # CK deals the tiles out to 8 groups, in strips of 4 along M.
    yield _problem(c, 5, 2, 1, ragged=True)
    yield _smallest(c)


def _stream_k(c: GemmConfig) -> Iterator[Problem]:
    """A workgroup's share of K tiles, and so its K loop, depends on the count of compute units."""

    def shared(m_tiles: int, n_tiles: int, k_tiles: int, cu_count: int, *, ragged: bool) -> Problem:
        # With a ragged K, CK 2025.11 is given no tile to share.
        whole_k = extent(k_tiles, c.tile.k, k_step(c, 1), ragged=False)
        return _problem(c, m_tiles, n_tiles, k_tiles, ragged=ragged) | {"k": whole_k, "cu_count": cu_count}

    for k_tiles in range(1, _k_tiles_for_every_loop(c), 2):
        yield shared(1, 1, 2 * k_tiles + 1, 2, ragged=False)
    yield shared(1, 1, 1, 3, ragged=False)
    yield shared(1, 1, 7, 5, ragged=True) | {"reversed": 1}
    yield shared(2, 1, 5, 3, ragged=False)
    yield shared(2, 2, 2, 2, ragged=False)
    yield shared(3, 3, 3, 4, ragged=True) | {"stride_gap": STRIDE_GAP}
    yield shared(1, 5, 4, 3, ragged=True) | {"reversed": 1}
    yield _problem(c, 2, 2, 3, ragged=True) | {"cu_count": 3}
    yield _smallest(c) | {"cu_count": 2}


def _smallest(c: GemmConfig) -> Problem:
    return {"m": m_step(c), "n": n_step(c), "k": k_step(c, 1)}


def _problem(
    c: GemmConfig, m_tiles: int, n_tiles: int, k_tiles: int, *, ragged: bool, split_k: int = 1
) -> Problem:
    problem = {
        "m": extent(m_tiles, c.tile.m, m_step(c), ragged),
        "n": extent(n_tiles, c.tile.n, n_step(c), ragged),
        "k": extent(k_tiles, c.tile.k, k_step(c, split_k), ragged),
    }
    return problem | {"split_k": split_k} if split_k > 1 else problem


def _k_tiles_for_every_loop(c: GemmConfig, *, each_once: bool = False) -> int:
    """CK's K loops repeat with a period. Unless `each_once`, this also takes the hot loop round twice."""
    if c.pipeline == Pipeline.mem:
        return 2 * prefetch_stages(c) + (not each_once)
    once = 3 if c.pipeline == Pipeline.compv3 else 5
    return once if each_once else once + 1


PROOF = GemmProof()
