"""Rules that the waves, their matrix instructions and the blocks of scales cover the block tile."""

from tileconf._base.diagnostics import Kind
from tileconf._base.vocabulary import Mnk, ceil_div, is_power_of_two
from tileconf._ck.classic import LAUNCH_BOUND, LONGEST_K1, VECTOR_BYTES
from tileconf._ck.hardware import HARDWARE, GpuTarget
from tileconf._ck.tiling import has_mn_remainder, thread_limit_fault
from tileconf._ops.quant_gemm.config import (
    BLOCK_SCALED,
    SCALE_BLOCK,
    GemmQuantConfig,
    block_size,
    has_block_scales,
)
from tileconf._ops.quant_gemm.derive import operand_a, operand_b, repeats
from tileconf._ops.quant_gemm.resources import SHORT_K, instruction_k, k_lanes, k_pack, k_per_step, occupancy
from tileconf._rules.rule import Fault, RuleSet, compiled, read, run

RULES: RuleSet[GemmQuantConfig] = RuleSet()

_SIMD_REGISTERS = HARDWARE[GpuTarget.gfx942].simd_registers  # gfx950 has as many
_MOST_SCALES_PER_LOAD = 8
# With these silent, the waves tile the block exactly.
TILING_RULES = ("block-size", "tile-divisibility", "tile-remainder")


@RULES.rule(
    Kind.UNSUPPORTED,
    code="warp-tile",
    example={"warp_tile": "16x16x16"},
    evidence=read("2025.11", "MfmaSelector in warp/xdlops_gemm.hpp"),
)
def warp_tile_exists(c: GemmQuantConfig) -> Fault | None:
    """The warp tile must be 16x16x32 or 32x32x16, or one of those with its K doubled once or twice.

    Those are the shapes of the 8-bit matrix instructions. CK chooses among their depths by itself.
    """
    is_square = c.warp_tile.m == c.warp_tile.n and c.warp_tile.m in (16, 32)
    if is_square and is_power_of_two(c.warp_tile.k) and SHORT_K <= c.warp_tile.k // k_lanes(c) <= 4 * SHORT_K:
        return None
    return Fault("warp_tile", f"there is no {c.warp_tile} for 8-bit operands; use 16x16x32 or 32x32x16")


@RULES.rule(
    Kind.UNSUPPORTED,
    example={"warps": "1x2x2"},
    evidence=read("2025.11", "the template parameters of the device ops"),
)
def k_waves(c: GemmQuantConfig) -> Fault | None:
    """There must be one wave along K.

    No op divides a tile's K among its waves. `split_k` divides K among workgroups, at run time.
    """
    return None if c.warps.k == 1 else Fault("warps", f"warps {c.warps} has {c.warps.k} along K; use 1")


@RULES.rule(
    Kind.WRONG_RESULT,
    code="block-size",
    example={"warps": "2x4x1"},
    evidence=run("2025.11", "the kernels have __launch_bounds__(CK_MAX_THREAD_PER_BLOCK)"),
    after=("k-waves",),
)
def block_size_limit(c: GemmQuantConfig) -> Fault | None:
    """A workgroup must have at most 256 threads.

    That is the kernels' launch bound, whatever their block size. A larger block builds, and cannot start.
    Later source lifts the bound. No compiler has shown that to work, so the rule holds for CK 2026.11 too.
    """
    return thread_limit_fault(c, block_size(c), LAUNCH_BOUND)


@RULES.rule(
    Kind.UNSUPPORTED,
    code="k1",
    example={"k1": 12},
    repair={"k1": 8},
    evidence=read("2025.11", "utility/dtype_vector.hpp, and MakeBGridDescriptor_Preshuffled"),
)
def k1_length(c: GemmQuantConfig) -> Fault | None:
    """`k1` must be a power of two up to 32. With a preshuffled B it must be 16 for B, and at most that for A.

    It is the length of the vectors that are written to LDS and read back for the matrix instruction. A
    preshuffled B lies in memory as vectors of 16, and A must not make a lane's step along K longer.
    """
    a = operand_a(c).k1
    b = operand_b(c).k1
    for k1 in (a, b):
        if not is_power_of_two(k1) or k1 > LONGEST_K1:
            return Fault("k1", f"k1 is {k1}; use 1, 2, 4, 8, 16 or 32")
    if c.preshuffle and (a > VECTOR_BYTES or b != VECTOR_BYTES):
        return Fault("k1 preshuffle", f"k1 is {a} for A and {b} for B, and B is preshuffled in 16s; use 16")
    return None


def _misfit(c: GemmQuantConfig) -> str:
    cover = Mnk(c.warps.m * c.warp_tile.m, c.warps.n * c.warp_tile.n, k_per_step(c))
    return (
        f"tile {c.tile} is not a multiple of {cover}, which warps {c.warps} multiply at a time on {c.target}"
    )


@RULES.rule(
    Kind.COMPILE,
    example={"tile": "64x64x48"},
    repair={"tile": "64x64x64"},
    evidence=compiled("2025.11", "an assertion on KPack in blockwise_gemm_pipeline_xdlops_base.hpp"),
    after=("quant-target", "operand-types", "warp-tile", "k-waves", "k1"),
)
def tile_divisibility(c: GemmQuantConfig) -> Fault | None:
    """The tile must hold its waves, and along K be a multiple of what they multiply at a time.

    That is `k1`, or a lane's share of the instruction if that is longer, for each of 4 groups of lanes in a
    16x16 warp tile, or 2 in a 32x32 one. gfx950 has instructions that are four times as deep as gfx942's.
    """
    if repeats(c).m == 0 or c.tile.k < k_per_step(c) or c.tile.k // k_lanes(c) % k_pack(c) != 0:
        return Fault("tile warps warp_tile k1", _misfit(c))
    return None


@RULES.rule(
    Kind.WRONG_RESULT,
    example={"tile": "64x96x128"},
    evidence=run("2025.11", "GetNXdlPerWave2 and IsValidGemmCompilationParameter in device_base.hpp"),
    after=("tile-divisibility",),
)
def tile_remainder(c: GemmQuantConfig) -> Fault | None:
    """The waves must leave nothing of the tile over.

    CK works the waves out again from the tile. If they do not add up to the block, it fails an assertion, and
    otherwise its kernel is empty.
    """
    if has_mn_remainder(c) or c.tile.k % k_lanes(c) != 0:
        return Fault("tile warps warp_tile", _misfit(c))
    return None


@RULES.rule(
    Kind.COMPILE,
    example={**BLOCK_SCALED, "tile": "16x16x384", "warps": "1x1x1", "k1": 8},
    repair={"tile": "16x16x256"},
    evidence=compiled("2025.11", "ScaleSliceSizeK is the width of b_scale_thread_copy"),
    after=TILING_RULES,
)
def scale_load(c: GemmQuantConfig) -> Fault | None:
    """A tile must span 1, 2, 4 or 8 blocks of scales along K.

    A lane loads them as one vector, and CK has no buffer load of any other length.
    """
    blocks = ceil_div(c.tile.k, SCALE_BLOCK)
    if not has_block_scales(c) or (is_power_of_two(blocks) and blocks <= _MOST_SCALES_PER_LOAD):
        return None
    return Fault("tile scale", f"tile K {c.tile.k} spans {blocks} blocks of scales; use 128, 256 or 512")


@RULES.rule(
    Kind.WRONG_RESULT,
    example={**BLOCK_SCALED, "tile": "64x192x128"},
    repair={"tile": "64x256x128"},
    evidence=run("2025.11", "a_scale_thread_copy and b_scale_thread_copy in the block-scale pipelines"),
    after=(*TILING_RULES, "scale-load"),
)
def scale_blocks(c: GemmQuantConfig) -> Fault | None:
    """A tile must be whole blocks of scales along K. Along N it must be whole blocks too, or divide one.

    The pipelines step through the scales by whole blocks for each tile, and give one scale of B to all the
    warp tiles that the waves multiply at a time. With any other tile they apply the scales of other blocks.
    """
    if not has_block_scales(c):
        return None
    if c.tile.k % SCALE_BLOCK != 0:
        return Fault("tile scale", f"tile K {c.tile.k} is not a multiple of the scales' {SCALE_BLOCK}")
    if SCALE_BLOCK % c.tile.n != 0 and c.tile.n % SCALE_BLOCK != 0:
        return Fault("tile scale", f"tile N {c.tile.n} neither divides {SCALE_BLOCK} nor is a multiple of it")
    if SCALE_BLOCK % (c.warps.n * c.warp_tile.n) != 0:
        return Fault("warps scale", f"{c.warps.n} waves along N straddle blocks of scales; use 1, 2 or 4")
    return None


@RULES.rule(
    Kind.WRONG_RESULT,
    example={"targets": "gfx950", "preshuffle": True, "k1": {"a": 8, "b": 16}},
    repair={"k1": 16},
    evidence=run(
        "2025.11", "the offset kg0 * A_K1 in blockwise_gemm_pipeline_xdlops_b_preshuffle_v1.hpp to _v3"
    ),
    after=TILING_RULES,
)
def preshuffle_short_k1(c: GemmQuantConfig) -> Fault | None:
    """With gfx950's deep fp8 instructions, the preshuffled row-wise op needs a `k1` of 16 for A.

    A lane reads its 32 elements of A in two halves, and puts the second `k1` elements after the first. With
    a shorter `k1` the halves overlap.
    """
    is_halved = c.preshuffle and not has_block_scales(c) and instruction_k(c) > VECTOR_BYTES
    if is_halved and operand_a(c).k1 < VECTOR_BYTES:
        return Fault("k1 targets", f"A's k1 is {operand_a(c).k1}, and on {c.target} this op needs 16")
    return None


@RULES.rule(
    Kind.PERFORMANCE,
    example={"tile": "256x256x64", "scheduler": "interwave"},
    repair={"scheduler": "intrawave"},
    evidence=read("2025.11", "minimum_occupancy in each op's Invoker"),
    after=TILING_RULES,
    warning=True,
)
def register_spill(c: GemmQuantConfig) -> Fault | None:
    """The accumulators alone should not fill a wave's registers.

    A wave has 512, or 256 where CK asks for two waves per SIMD. With all of them taken by C, the operands
    spill.
    """
    accumulators = c.tile.m * c.tile.n // block_size(c)
    budget = _SIMD_REGISTERS // occupancy(c)
    if accumulators < budget:
        return None
    return Fault("tile warps", f"C takes {accumulators} of a lane's {budget} registers, so the rest spill")
