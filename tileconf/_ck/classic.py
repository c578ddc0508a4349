"""How classic CK deals the copy of a tile out to a cluster of threads.

The records keep the C++ names that they were released under, with grouped GEMM.
"""

from typing import NamedTuple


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
