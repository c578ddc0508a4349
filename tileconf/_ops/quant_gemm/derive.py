"""Derives the template arguments that a row leaves out, mostly as AITER picks them. Translated to C++."""

from typing import NamedTuple

from tileconf._base.vocabulary import lcm
from tileconf._ck.classic import (
    DERIVED_CLUSTER,
    DERIVED_MN,
    LAUNCH_BOUND,
    VECTOR_BYTES,
    GemmGroupedCluster,
    GemmGroupedMn,
    spread,
    widest,
)
from tileconf._ck.tiling import m_repeat, n_repeat
from tileconf._ops.quant_gemm.config import GemmQuantConfig, block_size, has_block_scales

_WIDEST_STORE = 8


class Operand(NamedTuple):
    """A or B. `width` and `cluster` are as the row gives them, and may be 0."""

    extent: int  # the tile's M or N
    k1: int
    lds_pad: bool
    width: int
    cluster: GemmGroupedCluster


def _threads(c: GemmQuantConfig) -> int:
    return min(block_size(c), LAUNCH_BOUND)


def _staged_k1(c: GemmQuantConfig, extent: int) -> int:
    """Half a vector, where only that gives every thread an equal share of the tile."""
    elements = extent * c.tile.k
    return VECTOR_BYTES // 2 if elements % (_threads(c) * VECTOR_BYTES) == _threads(c) * 8 else VECTOR_BYTES


def operand_a(c: GemmQuantConfig) -> Operand:
    # With half a vector, this op would break the rule preshuffle-short-k1.
    usual = VECTOR_BYTES if c.preshuffle and not has_block_scales(c) else _staged_k1(c, c.tile.m)
    return Operand(c.tile.m, c.k1.a if c.k1.a != 0 else usual, c.lds_pad.a, c.vector.a, c.cluster_a)


def operand_b(c: GemmQuantConfig) -> Operand:
    usual = VECTOR_BYTES if c.preshuffle else _staged_k1(c, c.tile.n)
    return Operand(c.tile.n, c.k1.b if c.k1.b != 0 else usual, c.lds_pad.b, c.vector.b, c.cluster_b)


def common_k1(c: GemmQuantConfig) -> int:
    return lcm(operand_a(c).k1, operand_b(c).k1)


def load_width(x: Operand) -> int:
    return x.width if x.width != 0 else widest(x.k1 // max(x.cluster.k1, 1), VECTOR_BYTES)


def load_cluster(c: GemmQuantConfig, x: Operand) -> GemmGroupedCluster:
    if x.cluster != DERIVED_CLUSTER:
        return x.cluster
    by_row = spread(x.extent, max(c.tile.k // x.k1, 1), _threads(c))
    return GemmGroupedCluster(by_row.n, by_row.m, 1)


def repeats(c: GemmQuantConfig) -> GemmGroupedMn:
    """The warp tiles of one wave."""
    return GemmGroupedMn(m_repeat(c), n_repeat(c))


def shuffle(c: GemmQuantConfig) -> GemmGroupedMn:
    """A 16x16 warp tile gives a lane half of the widest store, so two go at a time where they can.

    Along N, CK lowers a value that is too large.
    """
    each = repeats(c)
    if c.shuffle != DERIVED_MN:
        return GemmGroupedMn(c.shuffle.m, min(c.shuffle.n, max(each.n, 1)))
    if c.warp_tile.m != 16:
        return GemmGroupedMn(1, 1)
    return GemmGroupedMn(2, 1) if each.m % 2 == 0 else GemmGroupedMn(1, 2 - each.n % 2)


def shuffle_tile(c: GemmQuantConfig) -> GemmGroupedMn:
    """The part of C that passes through LDS at a time."""
    each = shuffle(c)
    return GemmGroupedMn(
        min(each.m * c.warps.m * c.warp_tile.m, c.tile.m), min(each.n * c.warps.n * c.warp_tile.n, c.tile.n)
    )


def store_width(c: GemmQuantConfig) -> int:
    if c.vector.c != 0:
        return c.vector.c
    part = shuffle_tile(c)
    if c.cluster_c != DERIVED_MN:
        return widest(part.n // c.cluster_c.n, _WIDEST_STORE)
    return widest(part.n, min(part.m * part.n // _threads(c), _WIDEST_STORE))


def store_cluster(c: GemmQuantConfig) -> GemmGroupedMn:
    if c.cluster_c != DERIVED_MN:
        return c.cluster_c
    part = shuffle_tile(c)
    return spread(part.m, max(part.n // store_width(c), 1), _threads(c))
