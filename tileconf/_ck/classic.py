"""How classic CK deals the copy of a tile out to a cluster of threads, and K out to the parts of a split.

The records keep the C++ names that they were released under, with grouped GEMM.
"""

from typing import NamedTuple

from tileconf._base.boxes import Bounds, Extent
from tileconf._base.vocabulary import ceil_div, is_size, round_up
from tileconf._ck.gemm_types import GemmVectors
from tileconf._rules.rule import Fault

LAUNCH_BOUND = 256  # threads; CK_MAX_THREAD_PER_BLOCK
LONGEST_K1 = 32
VECTOR_BYTES = 16
_WIDTHS = (0, 1, 2, 4, 8, 16)


class GemmGroupedK1(NamedTuple):
    """How many elements along K lie together in LDS. 0 is derived."""

    a: int = 0
    b: int = 0


class GemmGroupedLdsPad(NamedTuple):
    a: bool = True
    b: bool = True


class GemmGroupedCluster(NamedTuple):
    """The threads that copy an operand's tile, along K / k1, M or N, and k1. All 0 is derived."""

    k0: int = 0
    mn: int = 0
    k1: int = 0

    def __str__(self) -> str:
        return f"{self.k0}x{self.mn}x{self.k1}"


class GemmGroupedMn(NamedTuple):
    m: int = 0
    n: int = 0

    def __str__(self) -> str:
        return f"{self.m}x{self.n}"


DERIVED_CLUSTER = GemmGroupedCluster(0, 0, 0)
DERIVED_MN = GemmGroupedMn(0, 0)
CLASSIC_TYPES = (GemmGroupedK1, GemmGroupedLdsPad, GemmGroupedCluster, GemmGroupedMn)


def _largest_divisor(value: int, most: int) -> int:
    divisor = max(min(value, most), 1)
    while value % divisor != 0:
        divisor -= 1
    return divisor


def widest(elements: int, most: int) -> int:
    """The largest power of two that divides `elements`, up to `most`."""
    width = 1
    while 2 * width <= most and elements % (2 * width) == 0:
        width *= 2
    return width


def spread(lines: int, accesses: int, threads: int) -> GemmGroupedMn:
    """Threads across the lines and along one: as many as can be, and of those the most along a line."""
    best = GemmGroupedMn(1, 1)
    for along in range(min(accesses, threads), 0, -1):
        if accesses % along == 0:
            across = _largest_divisor(lines, threads // along)
            if across * along > best.m * best.n:
                best = GemmGroupedMn(across, along)
            if across * along == min(threads, lines * accesses):
                break
    return best


def is_cluster(cluster: GemmGroupedCluster) -> bool:
    return cluster == DERIVED_CLUSTER or (is_size(cluster.k0) and is_size(cluster.mn) and is_size(cluster.k1))


def width_fault(vector: GemmVectors) -> Fault | None:
    for width in (vector.a, vector.b, vector.c):
        if width not in _WIDTHS:
            return Fault("vector", f"a width of {width}; use 1, 2, 4, 8 or 16, or 0 for the native one")
    return None


def load_cluster_fault(
    cluster: GemmGroupedCluster, tile: GemmGroupedCluster, block: int, name: str
) -> Fault | None:
    """`tile` is the operand's, along the cluster's axes. `name` is a or b."""
    field = f"cluster_{name}"
    if tile.k0 % cluster.k0 != 0 or tile.mn % cluster.mn != 0 or tile.k1 % cluster.k1 != 0:
        return Fault(f"{field} tile k1", f"{field} {cluster} does not divide {name.upper()}'s tile of {tile}")
    threads = cluster.k0 * cluster.mn * cluster.k1
    if threads > block:
        return Fault(f"{field} warps", f"{field} {cluster} has {threads} threads; the block has {block}")
    return None


def store_cluster_fault(cluster: GemmGroupedMn, width: int, part: GemmGroupedMn, block: int) -> Fault | None:
    """`part` is what of C passes through LDS at a time."""
    if part.m % cluster.m != 0 or part.n % (cluster.n * width) != 0:
        stores = f"{cluster} threads that store {width} at a time"
        return Fault("cluster_c vector shuffle warps", f"{stores} do not divide the {part} of C in one round")
    if cluster.m * cluster.n > block:
        threads = f"{cluster.m * cluster.n} threads; the block has {block}"
        return Fault("cluster_c warps", f"cluster_c {cluster} has {threads}")
    return None


def leaves_last_part_empty(k: int, parts: int, k1: int) -> bool:
    """A kernel that pads K gives every part of a split but the last a whole number of vectors."""
    return round_up(ceil_div(k, parts), k1) * (parts - 1) >= k


def with_a_last_part(k: Extent, parts: int, k1: int) -> Extent:
    """Up to some length, those values of K are scattered. If there is no longer K, one stands for all."""
    regular = k.within(Bounds((parts - 1) ** 2 * k1 + 1))
    if regular.first <= regular.high:
        return regular
    sizes = range(k.first, k.high + 1, k.step)
    one = next((each for each in sizes if not leaves_last_part_empty(each, parts, k1)), k.high + 1)
    return Extent(one, min(one, k.high), k.step)
