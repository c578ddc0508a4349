"""Derives the template arguments that a row leaves out, and counts its LDS bytes. Translated to C++."""

from typing import NamedTuple

from tileconf._base.vocabulary import ELEMENT_BYTES, DataType, lcm, round_up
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
from tileconf._ck.hardware import Isa, has_mfma, isa
from tileconf._ck.instructions import can_multiply, instruction_depths
from tileconf._ck.layouts import a_is_row_major, b_is_row_major, c_is_row_major
from tileconf._ck.revisions import facts
from tileconf._ck.tiling import m_repeat, n_repeat
from tileconf._ops.grouped_gemm.config import (
    GemmGroupedConfig,
    GemmGroupedPipeline,
    block_size,
    is_padded,
    is_wmma,
)

WMMA_SIZE = 16  # along M, N and K
WAVE_COPY_WIDTH = 8
_RDNA_K1 = 8
# Narrower than WAVE_COPY_WIDTH, at which later CK turns to transposing loads.
_WMMA_TRANSPOSED_WIDTH = 4


class Operand(NamedTuple):
    """A or B, as the row gives it. `width` and `cluster` may be 0."""

    extent: int  # the tile's M or N
    along_k: bool  # whether K is contiguous in memory
    dtype: DataType
    k1: int
    lds_pad: bool
    width: int
    cluster: GemmGroupedCluster


def k_lanes(c: GemmGroupedConfig) -> int:
    """Into how many groups of lanes the matrix instruction divides K."""
    if has_mfma(c.target):
        return max(64 // c.warp_tile.m, 1)
    return 1 if isa(c.target) == Isa.gfx11 else 2


def instruction_k(c: GemmGroupedConfig) -> int:
    """The K that one lane gives to the shortest matrix instruction for A's type."""
    if not has_mfma(c.target):
        return WMMA_SIZE // k_lanes(c)
    family = isa(c.target) if can_multiply(isa(c.target), c.dtype.a) else Isa.gfx942
    return max(1, instruction_depths(family, c.dtype.a).shortest // 4)  # 16 lanes to a row, so 4 along K


def _k1_or_default(c: GemmGroupedConfig, given: int) -> int:
    if given != 0:
        return given
    return max(c.warp_tile.k // k_lanes(c), 1) if has_mfma(c.target) else _RDNA_K1


def operand_a(c: GemmGroupedConfig) -> Operand:
    k1 = _k1_or_default(c, c.k1.a)
    return Operand(c.tile.m, a_is_row_major(c.layout), c.dtype.a, k1, c.lds_pad.a, c.vector.a, c.cluster_a)


def operand_b(c: GemmGroupedConfig) -> Operand:
    k1 = _k1_or_default(c, c.k1.b)
    along_k = not b_is_row_major(c.layout)
    return Operand(c.tile.n, along_k, c.dtype.b, k1, c.lds_pad.b, c.vector.b, c.cluster_b)


def common_k1(c: GemmGroupedConfig) -> int:
    return lcm(_k1_or_default(c, c.k1.a), _k1_or_default(c, c.k1.b))


def k_pack(c: GemmGroupedConfig) -> int:
    """CK's KPack: per lane in the XDL op, per wave in the WMMA op."""
    if not is_wmma(c):
        return max(common_k1(c), instruction_k(c))
    shorter = min(_k1_or_default(c, c.k1.a), _k1_or_default(c, c.k1.b))
    return max(common_k1(c), WMMA_SIZE, 2 * shorter if facts(c.ck).wmma_doubles_k_pack else 0)


def k_per_step(c: GemmGroupedConfig) -> int:
    """The K that a wave multiplies at a time."""
    return k_pack(c) if is_wmma(c) else k_pack(c) * k_lanes(c)


def _threads(c: GemmGroupedConfig) -> int:
    return min(block_size(c), LAUNCH_BOUND)


def load_width(c: GemmGroupedConfig, x: Operand) -> int:
    if x.width != 0:
        return x.width
    most = VECTOR_BYTES // ELEMENT_BYTES[x.dtype]
    if x.along_k:
        return widest(x.k1 // max(x.cluster.k1, 1), most)
    most = min(most, _WMMA_TRANSPOSED_WIDTH if is_wmma(c) else WAVE_COPY_WIDTH)
    if x.cluster != DERIVED_CLUSTER:
        return widest(x.extent // x.cluster.mn, most)
    return widest(x.extent, min(most, x.extent * (c.tile.k // x.k1) // _threads(c)))


def load_cluster(c: GemmGroupedConfig, x: Operand) -> GemmGroupedCluster:
    if x.cluster != DERIVED_CLUSTER:
        return x.cluster
    k0 = max(c.tile.k // x.k1, 1)
    if x.along_k:
        by_row = spread(x.extent, k0, _threads(c))
        return GemmGroupedCluster(by_row.n, by_row.m, 1)
    by_k = spread(k0, max(x.extent // load_width(c, x), 1), _threads(c))
    return GemmGroupedCluster(by_k.m, by_k.n, 1)


def repeats(c: GemmGroupedConfig) -> GemmGroupedMn:
    """The warp tiles of one wave."""
    return GemmGroupedMn(m_repeat(c), n_repeat(c))


def shuffle_tile(c: GemmGroupedConfig) -> GemmGroupedMn:
    """The part of C that passes through LDS at a time."""
    return GemmGroupedMn(
        min(c.shuffle.m * c.warps.m * c.warp_tile.m, c.tile.m),
        min(c.shuffle.n * c.warps.n * c.warp_tile.n, c.tile.n),
    )


def accumulator_type(c: GemmGroupedConfig) -> DataType:
    return DataType.I32 if c.dtype.a == DataType.I8 else DataType.FP32


def shuffle_type(c: GemmGroupedConfig) -> DataType:
    is_uniform = c.dtype.a == c.dtype.b == c.dtype.c
    return c.dtype.c if is_wmma(c) and is_uniform else accumulator_type(c)


def store_width(c: GemmGroupedConfig) -> int:
    if c.vector.c != 0:
        return c.vector.c
    if not c_is_row_major(c.layout):
        return 1
    return widest(shuffle_tile(c).n // max(c.cluster_c.n, 1), VECTOR_BYTES // ELEMENT_BYTES[c.dtype.c])


def store_cluster(c: GemmGroupedConfig) -> GemmGroupedMn:
    if c.cluster_c != DERIVED_MN:
        return c.cluster_c
    part = shuffle_tile(c)
    return spread(part.m, max(part.n // store_width(c), 1), _threads(c))


def _suits_wave_copy(c: GemmGroupedConfig, x: Operand) -> bool:
    on_gfx12 = is_wmma(c) and isa(c.target) == Isa.gfx12
    return on_gfx12 and c.pipeline == GemmGroupedPipeline.v1 and x.k1 == WAVE_COPY_WIDTH


def is_wave_copy(c: GemmGroupedConfig, x: Operand) -> bool:
    """Whether whole waves copy the operand, so that its cluster and `lds_pad` have no effect.

    CK 2025.11 does so in unpadded kernels, and the later source in those that load 8 elements at a time.
    A verdict for 2026.11 counts on it only where both do.
    """
    if not _suits_wave_copy(c, x) or is_padded(c):
        return False
    return not facts(c.ck).wave_copy_goes_by_width or load_width(c, x) == WAVE_COPY_WIDTH


def may_be_wave_copy(c: GemmGroupedConfig, x: Operand) -> bool:
    if not _suits_wave_copy(c, x):
        return False
    return not is_padded(c) or (facts(c.ck).wave_copy_goes_by_width and load_width(c, x) == WAVE_COPY_WIDTH)


def _staged_bytes(c: GemmGroupedConfig, x: Operand) -> int:
    """The pad is one row of k1 elements between the slices along K. The XDL op converts B as it stages it."""
    pad = max(c.tile.k - x.k1, 0) if x.lds_pad and not is_wave_copy(c, x) else 0
    staged = x.dtype if is_wmma(c) else c.dtype.a
    return round_up(x.extent * c.tile.k + pad, common_k1(c)) * ELEMENT_BYTES[staged]


def lds_bytes(c: GemmGroupedConfig) -> int:
    part = shuffle_tile(c)
    operands = _staged_bytes(c, operand_a(c)) + _staged_bytes(c, operand_b(c))
    return max(operands, part.m * part.n * ELEMENT_BYTES[shuffle_type(c)])
