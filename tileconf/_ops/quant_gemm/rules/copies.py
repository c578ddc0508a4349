"""Rules for the copies of A, B and C through LDS. Derived clusters and widths fit, and are not tested."""

from tileconf._base.diagnostics import Kind
from tileconf._ck.classic import (
    DERIVED_CLUSTER,
    GemmGroupedCluster,
    load_cluster_fault,
    store_cluster_fault,
    width_fault,
)
from tileconf._ck.hardware import HARDWARE
from tileconf._ck.lds import BANK_ROW_BYTES, xor_stays_inside
from tileconf._ops.quant_gemm.config import (
    GemmQuantConfig,
    GemmQuantPipeline,
    block_size,
    has_block_scales,
    is_multi_d,
)
from tileconf._ops.quant_gemm.derive import (
    Operand,
    operand_a,
    operand_b,
    repeats,
    shuffle,
    shuffle_tile,
    store_cluster,
    store_width,
)
from tileconf._ops.quant_gemm.resources import has_two_buffers, is_padded_in_lds, lds_bytes
from tileconf._ops.quant_gemm.rules.tiling import TILING_RULES
from tileconf._ops.quant_gemm.shapes import has_atomic_add
from tileconf._rules.rule import Fault, RuleSet, compiled, read, run

RULES: RuleSet[GemmQuantConfig] = RuleSet()


@RULES.rule(
    Kind.UNSUPPORTED,
    example={"vector": [3, 0, 0]},
    repair={"vector": [4, 0, 0]},
    evidence=read("2025.11", "the buffer loads and stores of utility/amd_buffer_addressing_builtins.hpp"),
)
def vector_width(c: GemmQuantConfig) -> Fault | None:
    """A vector width must be a power of two, up to 16.

    Those are the widths of CK's buffer accesses.
    """
    return width_fault(c.vector)


def _cluster_fault(c: GemmQuantConfig, x: Operand, name: str) -> Fault | None:
    if x.cluster == DERIVED_CLUSTER:
        return None
    return load_cluster_fault(
        x.cluster, GemmGroupedCluster(c.tile.k // x.k1, x.extent, x.k1), block_size(c), name
    )


@RULES.rule(
    Kind.COMPILE,
    code="load-cluster",
    example={"cluster_a": "16x16x1"},
    repair={"cluster_a": "8x32x1"},
    evidence=compiled("2025.11", "the assertions of block/thread_group_tensor_slice_transfer_v4r1.hpp"),
    after=TILING_RULES,
)
def load_cluster_fits(c: GemmQuantConfig) -> Fault | None:
    """An operand's cluster must divide its tile, with no more threads than the block has.

    The tile's axes are K / `k1`, then M or N, then `k1`. Fewer threads are legal; the others wait. Each lane
    loads its own part of a preshuffled B, whose cluster has no effect.
    """
    if c.preshuffle:
        return _cluster_fault(c, operand_a(c), "a")
    return _cluster_fault(c, operand_a(c), "a") or _cluster_fault(c, operand_b(c), "b")


def _width_fault(x: Operand, is_staged: bool, name: str) -> Fault | None:
    run = x.k1 // max(x.cluster.k1, 1) if is_staged else x.k1
    if x.width == 0 or run % x.width == 0:
        return None
    message = f"{name.upper()} is loaded {x.width} at a time, but a thread's run of it is {run} long"
    return Fault(f"vector k1 cluster_{name}", message)


@RULES.rule(
    Kind.COMPILE,
    code="load-width",
    example={"vector": [16, 16, 0], "k1": 8},
    repair={"vector": [8, 8, 0]},
    evidence=compiled("2025.11", "RunRead in thread/threadwise_tensor_slice_transfer_v3r1.hpp"),
    after=("vector-width", "load-cluster"),
)
def load_width_fits(c: GemmQuantConfig) -> Fault | None:
    """A thread's share of an operand must be whole vectors.

    Along K a thread has `k1` elements in a row, divided by the last count of the cluster.
    """
    return _width_fault(operand_a(c), True, "a") or _width_fault(operand_b(c), not c.preshuffle, "b")


def _swizzle_fault(c: GemmQuantConfig, x: Operand, name: str) -> Fault | None:
    if is_padded_in_lds(c, x) or (is_multi_d(c) and c.pipeline == GemmQuantPipeline.v4):
        return None
    layers = max(BANK_ROW_BYTES // c.tile.k, 1) if is_multi_d(c) else 1
    if x.extent % layers == 0 and xor_stays_inside(x.extent // layers, max(c.tile.k // x.k1, 1) * layers):
        return None
    instead = ", or lds_pad" if is_multi_d(c) else ""
    return Fault(
        "tile k1 lds_pad",
        f"CK cannot swizzle {name}'s {x.extent}x{c.tile.k} tile; use a power of two for K{instead}",
    )


@RULES.rule(
    Kind.WRONG_RESULT,
    example={"tile": "64x64x192"},
    repair={"lds_pad": True},
    evidence=run("2025.11", "GetABlockDescriptor_AK0PerBlock_MPerBlock_AK1 of the four gridwise GEMMs"),
    after=(*TILING_RULES, "scale-blocks"),
)
def lds_swizzle(c: GemmQuantConfig) -> Fault | None:
    """A tile that is not padded in LDS must suit its XOR swizzle.

    A vector's place in its line is XORed with the line's number. That stays inside the line if the line has
    a power of two of vectors. Otherwise vectors overwrite one another.
    """
    if c.preshuffle:
        return _swizzle_fault(c, operand_a(c), "A")
    return _swizzle_fault(c, operand_a(c), "A") or _swizzle_fault(c, operand_b(c), "B")


def _uneven_shuffle(c: GemmQuantConfig) -> str:
    return f"shuffle {c.shuffle} does not divide a wave's {repeats(c)} warp tiles"


@RULES.rule(
    Kind.WRONG_RESULT,
    example={"tile": "64x192x128", "shuffle": "1x2"},
    repair={"shuffle": "2x1"},
    evidence=run("2025.11", "IsValidCompilationParameter of the row-wise gridwise GEMMs"),
    after=TILING_RULES,
)
def empty_kernel(c: GemmQuantConfig) -> Fault | None:
    """In a row-wise op, `shuffle` must divide a wave's warp tiles along N.

    Otherwise CK leaves the kernel's body out, and C is never written.
    """
    if has_block_scales(c) or repeats(c).n % shuffle(c).n == 0:
        return None
    return Fault("shuffle tile", f"{_uneven_shuffle(c)}; the kernel would be empty")


@RULES.rule(
    Kind.COMPILE,
    code="shuffle",
    example={"shuffle": "3x1"},
    repair={"shuffle": "2x1"},
    evidence=compiled("2025.11", "the assertion in each gridwise GEMM's epilogue"),
    after=(*TILING_RULES, "empty-kernel"),
)
def shuffle_divides(c: GemmQuantConfig) -> Fault | None:
    """`shuffle` must divide a wave's warp tiles.

    C leaves through LDS in equal rounds, each with that many warp tiles of every wave.
    """
    if repeats(c).m % shuffle(c).m == 0 and (repeats(c).n % shuffle(c).n == 0 or not has_block_scales(c)):
        return None
    return Fault("shuffle tile", _uneven_shuffle(c))


@RULES.rule(
    Kind.COMPILE,
    code="store-cluster",
    example={"cluster_c": "16x16", "vector": [0, 0, 8]},
    repair={"cluster_c": "32x8"},
    evidence=compiled("2025.11", "block/thread_group_tensor_slice_transfer_v7r3.hpp"),
    after=("vector-width", "shuffle"),
)
def store_cluster_fits(c: GemmQuantConfig) -> Fault | None:
    """C's cluster must divide each round of the shuffle into whole vectors, with threads that the block has.

    A round is `shuffle` times `warps` times `warp_tile` elements along M and N.
    """
    if c.cluster_c.m == 0 and c.vector.c == 0:
        return None
    return store_cluster_fault(store_cluster(c), store_width(c), shuffle_tile(c), block_size(c))


@RULES.rule(
    Kind.COMPILE,
    example={"tile": "256x64x256"},
    evidence=read("2025.11", "GetSharedMemoryNumberOfByte of the four gridwise GEMMs"),
    after=(*TILING_RULES, "shuffle"),
)
def lds_capacity(c: GemmQuantConfig) -> Fault | None:
    """The kernel must fit in the target's LDS.

    A buffer holds one tile of A and, unless it is preshuffled, one of B, and later one round of the shuffle
    in their place. Pipeline v4 has two buffers, and so have v2 and v3 with a preshuffled B.
    """
    room = HARDWARE[c.target].lds_bytes
    if lds_bytes(c) <= room:
        return None
    buffers = f", in the two buffers of {c.pipeline}" if has_two_buffers(c) else ""
    return Fault(
        "tile pipeline shuffle lds_pad", f"needs {lds_bytes(c)} bytes of LDS{buffers}; {c.target} has {room}"
    )


@RULES.rule(
    Kind.UNSUPPORTED,
    example={"split_k": 4, "vector": [0, 0, 1]},
    repair={"vector": None},
    evidence=read("2025.11", "the atomic adds of utility/amd_buffer_addressing_builtins.hpp"),
    after=("store-cluster",),
)
def split_k(c: GemmQuantConfig) -> Fault | None:
    """A row-wise row with `split_k` must store C 2, 4 or 8 at a time.

    The parts are summed with atomic adds, which CK has only for those widths. With block scales any row may
    ask for a split, as `launch` leaves K whole where it cannot be split.
    """
    if c.split_k == 1 or has_block_scales(c) or has_atomic_add(c):
        return None
    return Fault("split_k vector", f"split-K has no atomic add of {store_width(c)} {c.dtype.c} at a time")
