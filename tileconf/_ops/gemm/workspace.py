"""The workspace in which linear and tree Stream-K kernels pass on partial sums. Translated to C++."""

from tileconf._base.vocabulary import ceil_div, round_up, volume
from tileconf._ck.gemm_problems import GemmProblem
from tileconf._ck.hardware import HARDWARE
from tileconf._ck.pipelines import Pipeline
from tileconf._ops.gemm.config import GemmConfig, GemmStreamK
from tileconf._ops.gemm.resources import lds_buffer_bytes, lds_buffers

ASSUMED_CU_COUNT = 512  # where it is not known; more than any of the targets has
_WAVES_PER_CU = 32
_FLAG_ALIGNMENT = 256  # keeps the flags and the sums on different cache lines


def most_workgroups_per_cu(c: GemmConfig) -> int:
    """A launch uses no more, so that the workspace can be sized without asking the device."""
    if c.pipeline == Pipeline.comp_tdm_pc:
        return 1  # Its named barriers limit it too, and HIP's occupancy query leaves those out.
    by_lds = HARDWARE[c.target].lds_bytes // (lds_buffers(c) * lds_buffer_bytes(c))
    return max(1, min(by_lds, _WAVES_PER_CU // volume(c.warps)))


def sharing_workgroups(c: GemmConfig, p: GemmProblem) -> int:
    """At most how many workgroups pass on a partial sum. Each has at least one K tile to multiply."""
    if c.stream_k != GemmStreamK.linear and c.stream_k != GemmStreamK.tree:
        return 0
    resident = (p.cu_count if 0 < p.cu_count < 65536 else ASSUMED_CU_COUNT) * most_workgroups_per_cu(c)
    tiles = min(resident, ceil_div(p.m, c.tile.m) * ceil_div(p.n, c.tile.n))
    return min(resident, tiles * ceil_div(p.k, c.tile.k))


def flag_bytes(c: GemmConfig, p: GemmProblem) -> int:
    return round_up(4 * sharing_workgroups(c, p), _FLAG_ALIGNMENT)


def workspace_bytes(c: GemmConfig, p: GemmProblem) -> int:
    """A flag and one tile of 4-byte accumulators for each workgroup."""
    return flag_bytes(c, p) + 4 * c.tile.m * c.tile.n * sharing_workgroups(c, p)
