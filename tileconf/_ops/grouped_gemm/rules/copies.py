"""Rules for the copies of A, B and C through LDS. Derived clusters and widths fit, and are not tested."""

from tileconf._base.diagnostics import Kind
from tileconf._base.vocabulary import ELEMENT_BYTES
from tileconf._ck.classic import (
    DERIVED_CLUSTER,
    DERIVED_MN,
    GemmGroupedCluster,
    load_cluster_fault,
    store_cluster_fault,
    width_fault,
)
from tileconf._ck.hardware import HARDWARE
from tileconf._ck.layouts import c_is_row_major
from tileconf._ck.lds import BANK_ROW_BYTES, transposed_folding, xor_stays_inside
from tileconf._ops.grouped_gemm.config import ON_RDNA4, GemmGroupedConfig, block_size, is_wmma
from tileconf._ops.grouped_gemm.derive import (
    WMMA_SIZE,
    Operand,
    is_wave_copy,
    lds_bytes,
    load_cluster,
    load_width,
    may_be_wave_copy,
    operand_a,
    operand_b,
    repeats,
    shuffle_tile,
    store_cluster,
    store_width,
)
from tileconf._ops.grouped_gemm.rules.tiling import TILING_RULES
from tileconf._ops.grouped_gemm.shapes import can_split_k, no_split_cause
from tileconf._rules.rule import Fault, RuleSet, compiled, read, run

RULES: RuleSet[GemmGroupedConfig] = RuleSet()

_READING_GROUPS = 4  # along K; CK's swizzle counts 64 lanes


@RULES.rule(
    Kind.UNSUPPORTED,
    example={"vector": [3, 0, 0]},
    repair={"vector": [4, 0, 0]},
    evidence=read("2025.11", "the buffer loads and stores of utility/amd_buffer_addressing_builtins.hpp"),
)
def vector_width(c: GemmGroupedConfig) -> Fault | None:
    """A vector width must be a power of two, up to 16.

    Those are the widths of CK's buffer accesses.
    """
    return width_fault(c.vector)


def _cluster_fault(c: GemmGroupedConfig, x: Operand, name: str) -> Fault | None:
    if x.cluster == DERIVED_CLUSTER or is_wave_copy(c, x):
        return None
    tile = GemmGroupedCluster(c.tile.k // x.k1, x.extent, x.k1)
    return load_cluster_fault(x.cluster, tile, block_size(c), name)


@RULES.rule(
    Kind.COMPILE,
    code="load-cluster",
    example={"cluster_a": "16x16x1"},
    repair={"cluster_a": "8x32x1"},
    evidence=compiled("2025.11", "the assertions of block/thread_group_tensor_slice_transfer_v4r1.hpp"),
    after=TILING_RULES,
)
def load_cluster_fits(c: GemmGroupedConfig) -> Fault | None:
    """An operand's cluster must divide its tile, with no more threads than the block has.

    The tile's axes are K / `k1`, then M or N, then `k1`. Fewer threads are legal; the others wait.
    """
    return _cluster_fault(c, operand_a(c), "a") or _cluster_fault(c, operand_b(c), "b")


def _width_fault(c: GemmGroupedConfig, x: Operand, name: str) -> Fault | None:
    if x.width == 0 or is_wave_copy(c, x):
        return None
    cluster = load_cluster(c, x)
    run = x.k1 // cluster.k1 if x.along_k else x.extent // cluster.mn
    if run % load_width(c, x) == 0:
        return None
    return Fault(
        f"vector cluster_{name} {'k1' if x.along_k else 'tile'}",
        f"{name.upper()} is loaded {load_width(c, x)} at a time, but a thread's run of it is {run} long",
    )


@RULES.rule(
    Kind.COMPILE,
    code="load-width",
    example={"vector": [8, 8, 0], "k1": 4},
    repair={"vector": [4, 4, 0]},
    evidence=compiled("2025.11", "RunRead in thread/threadwise_tensor_slice_transfer_v3r1.hpp"),
    after=("vector-width", "load-cluster"),
)
def load_width_fits(c: GemmGroupedConfig) -> Fault | None:
    """A thread's share of an operand must be whole vectors.

    Vectors lie along the contiguous dimension. Along K a thread has `k1` elements in a row, and along M or N
    the tile's size, each divided by the cluster's.
    """
    return _width_fault(c, operand_a(c), "a") or _width_fault(c, operand_b(c), "b")


def _wave_copy_fault(c: GemmGroupedConfig, x: Operand, name: str) -> Fault | None:
    if not may_be_wave_copy(c, x):
        return None
    waves = c.warps.m * c.warps.n
    lines = max((x.extent if x.along_k else c.tile.k) // WMMA_SIZE, 1)
    along = c.tile.k if x.along_k else x.extent
    across = min(lines, waves)
    if lines % across != 0:
        across = 2 if lines % 2 == 0 else 1
    if waves % across == 0 and along % (waves // across * WMMA_SIZE) == 0:
        return None
    return Fault(
        "tile warps k1",
        f"CK deals {name}'s {x.extent}x{c.tile.k} tile out to {waves} waves in 16x16 pieces, "
        f"{across} of them across its lines, and that is not even; change the tile, or use k1: 4",
    )


@RULES.rule(
    Kind.WRONG_RESULT,
    example={**ON_RDNA4, "tile": "32x128x48", "pad": False},
    repair={"tile": "32x128x64"},
    evidence=compiled("2025.11", "gridwise_ab_transfer_wave_tiles.hpp rounds down, in the stand-in")
    + read("2026.11", "the padded case"),
    after=(*TILING_RULES, "vector-width"),
)
def wave_copy(c: GemmGroupedConfig) -> Fault | None:
    """An operand that whole waves copy must divide evenly among them.

    On RDNA4, pipeline v1 with a `k1` of 8 copies 16x16 pieces wave by wave. CK puts as many waves as divide
    evenly across the operand's lines (or else two, or one), and the rest along them. What remains is never
    loaded.
    """
    if not is_wmma(c):
        return None
    return _wave_copy_fault(c, operand_a(c), "A") or _wave_copy_fault(c, operand_b(c), "B")


def _swizzle_fits(c: GemmGroupedConfig, x: Operand) -> bool:
    size = ELEMENT_BYTES[x.dtype]
    k0 = c.tile.k // x.k1
    if x.along_k:
        layers = max(BANK_ROW_BYTES // c.tile.k // size, 1)
        return x.extent % layers == 0 and xor_stays_inside(x.extent // layers, k0 * layers)
    cluster = load_cluster(c, x)
    layout = transposed_folding(k0, x.k1 * size, cluster.k0, cluster.mn, _READING_GROUPS, WMMA_SIZE)
    lines = layout.permuted * (x.extent // cluster.mn)
    return layout.covers and xor_stays_inside(lines, layout.folds * cluster.mn // layout.pairs)


def _swizzle_fault(c: GemmGroupedConfig, x: Operand, name: str) -> Fault | None:
    if x.lds_pad or is_wave_copy(c, x) or _swizzle_fits(c, x):
        return None
    return Fault("lds_pad tile", f"CK cannot swizzle {name}'s {x.extent}x{c.tile.k} tile; keep its lds_pad")


@RULES.rule(
    Kind.WRONG_RESULT,
    example={**ON_RDNA4, "tile": "128x128x48", "lds_pad": False},
    repair={"lds_pad": True},
    evidence=compiled("2025.11", "GetBlockDescriptor in gridwise_ab_transfer_thread_tiles.hpp"),
    after=("load-cluster",),
)
def lds_swizzle(c: GemmGroupedConfig) -> Fault | None:
    """Without `lds_pad`, the WMMA op's tile must suit its XOR swizzle.

    The XOR must stay inside a line of LDS, as it does if the line has a power of two of vectors. For an
    operand that lies along M or N, the cluster must also fold evenly into rows of 128 bytes.
    """
    if not is_wmma(c) or (c.lds_pad.a and c.lds_pad.b):
        return None
    return _swizzle_fault(c, operand_a(c), "A") or _swizzle_fault(c, operand_b(c), "B")


@RULES.rule(
    Kind.COMPILE,
    code="shuffle",
    example={"shuffle": "4x1"},
    repair={"shuffle": "2x1"},
    evidence=compiled("2025.11", "the assertions of both CShuffle epilogues"),
    after=TILING_RULES,
)
def shuffle_divides(c: GemmGroupedConfig) -> Fault | None:
    """`shuffle` must divide a wave's warp tiles.

    C leaves through LDS in equal rounds, each with that many warp tiles of every wave.
    """
    each = repeats(c)
    if each.m % c.shuffle.m == 0 and each.n % c.shuffle.n == 0:
        return None
    return Fault("shuffle tile", f"shuffle {c.shuffle} does not divide a wave's {each} warp tiles")


@RULES.rule(
    Kind.COMPILE,
    code="store-cluster",
    example={"cluster_c": "16x16", "vector": [0, 0, 8]},
    repair={"cluster_c": "32x8"},
    evidence=compiled("2025.11", "block/thread_group_tensor_slice_transfer_v7.hpp and _v7r3.hpp"),
    after=("vector-width", "shuffle"),
)
def store_cluster_fits(c: GemmGroupedConfig) -> Fault | None:
    """C's cluster must divide each round of the shuffle into whole vectors, with threads that the block has.

    A round is `shuffle` times `warps` times `warp_tile` elements along M and N.
    """
    if c.cluster_c == DERIVED_MN and c.vector.c == 0:
        return None
    return store_cluster_fault(store_cluster(c), store_width(c), shuffle_tile(c), block_size(c))


@RULES.rule(
    Kind.WRONG_RESULT,
    example={"layout": "rcc", "vector": [0, 0, 8]},
    repair={"vector": None},
    evidence=run("2025.11", "both epilogues fix the vector dimension of their store to N; run for XDL"),
    after=("vector-width",),
)
def store_direction(c: GemmGroupedConfig) -> Fault | None:
    """A column-major C must be stored one element at a time.

    CK gathers a vector along N and writes it to consecutive addresses, which in such a C run along M.
    """
    if c_is_row_major(c.layout) or store_width(c) == 1:
        return None
    return Fault(
        "vector layout", f"{c.layout} has a column-major C, which takes a width of 1, not {c.vector.c}"
    )


@RULES.rule(
    Kind.COMPILE,
    example={"tile": "128x128x128"},
    evidence=read("2025.11", "GetSharedMemoryNumberOfByte of both gridwise GEMMs"),
    after=(*TILING_RULES, "shuffle"),
)
def lds_capacity(c: GemmGroupedConfig) -> Fault | None:
    """The kernel must fit in the target's LDS.

    It holds one tile of A and one of B, each with its pad, and later one round of the shuffle in their place.
    The XDL op holds B in A's type.
    """
    room = HARDWARE[c.target].lds_bytes
    if lds_bytes(c) <= room:
        return None
    return Fault("tile shuffle lds_pad", f"needs {lds_bytes(c)} bytes of LDS; {c.target} has {room}")


@RULES.rule(
    Kind.UNSUPPORTED,
    example={"split_k": 4, "dtype": "bf16"},
    repair={"dtype": "fp16"},
    evidence=read("2025.11", "IsSupportedArgument in device_grouped_gemm_xdl_fixed_nk.hpp"),
    after=("store-cluster", "store-direction"),
)
def split_k(c: GemmGroupedConfig) -> Fault | None:
    """A row with `split_k` needs a kernel that can split K.

    The parts are summed with atomic adds, which CK has for only some types, widths and targets. Such a row
    could take no problem with its split.
    """
    if c.split_k == 1 or can_split_k(c):
        return None
    return Fault("split_k", f"{no_split_cause(c)}; leave split_k out")
