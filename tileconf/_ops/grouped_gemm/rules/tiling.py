"""Rules that the waves and their matrix instructions cover the block tile."""

from tileconf._base.diagnostics import Kind
from tileconf._base.vocabulary import Mnk, is_power_of_two
from tileconf._ck.classic import LAUNCH_BOUND, LONGEST_K1
from tileconf._ck.hardware import Isa, has_mfma, isa
from tileconf._ck.tiling import has_mn_remainder, thread_limit_fault
from tileconf._ops.grouped_gemm.config import ON_RDNA4, GemmGroupedConfig, block_size, is_wmma
from tileconf._ops.grouped_gemm.derive import (
    WMMA_SIZE,
    common_k1,
    instruction_k,
    k_lanes,
    k_per_step,
    operand_a,
    operand_b,
    repeats,
)
from tileconf._rules.rule import Fault, RuleSet, compiled, read, run

RULES: RuleSet[GemmGroupedConfig] = RuleSet()

WMMA_TILE = Mnk(WMMA_SIZE, WMMA_SIZE, WMMA_SIZE)
_REGISTERS = 256  # of one wave: all that RDNA has, and CDNA's share at the XDL kernel's two waves per SIMD
_WARP_TILE_RULES = ("grouped-target", "operand-types", "matrix-type", "empty-kernel", "warp-tile")
# With these silent, the waves tile the block exactly.
TILING_RULES = ("block-size", "k1", "wmma-k1", "tile-divisibility", "tile-remainder")


@RULES.rule(
    Kind.WRONG_RESULT,
    example={"targets": "gfx1201", "device_op": "xdl"},
    repair={"warp_tile": "16x16x16"},
    evidence=compiled("2025.11", "IsValidGemmCompilationParameter in device_base.hpp") + run("2025.11"),
    after=("grouped-target",),
)
def empty_kernel(c: GemmGroupedConfig) -> Fault | None:
    """On RDNA, the XDL op needs a 16x16 warp tile.

    For any other, such as the 32x32 of every XDL instance that upstream ships, CK leaves the kernel's body
    out. Nothing refuses the launch, and C is never written.
    """
    if is_wmma(c) or has_mfma(c.target) or (c.warp_tile.m == WMMA_SIZE and c.warp_tile.n == WMMA_SIZE):
        return None
    shape = f"{c.warp_tile.m}x{c.warp_tile.n}"
    return Fault("warp_tile", f"a {shape} XDL row compiles to an empty kernel on {c.target}; use {WMMA_TILE}")


def is_warp_tile(c: GemmGroupedConfig) -> bool:
    if not has_mfma(c.target):
        return c.warp_tile == WMMA_TILE
    if c.warp_tile.m != c.warp_tile.n or c.warp_tile.m not in (16, 32) or not is_power_of_two(c.warp_tile.k):
        return False
    return instruction_k(c) <= c.warp_tile.k // k_lanes(c) <= LONGEST_K1


@RULES.rule(
    Kind.UNSUPPORTED,
    code="warp-tile",
    example={"targets": "gfx1201"},
    repair={"warp_tile": "16x16x16"},
    evidence=compiled("2025.11", "WmmaSelector and MfmaSelector in warp/, for 32x32 on RDNA"),
    after=_WARP_TILE_RULES[:-1],
)
def warp_tile_exists(c: GemmGroupedConfig) -> Fault | None:
    """The warp tile must be a whole number of the target's matrix instructions.

    RDNA has 16x16x16. CDNA has 16x16 and 32x32, with the instruction's K or a doubling of it; that K sets
    the default of `k1`. CK's multi-block shapes, such as 4x64, are in no grouped instance and have no rules.
    """
    if is_warp_tile(c):
        return None
    least = instruction_k(c)
    legal = f"32x32x{2 * least} or 16x16x{4 * least}, or a doubling of that K" if has_mfma(c.target) else ""
    return Fault("warp_tile", f"{c.target} has no {c.warp_tile} for {c.dtype.a}; use {legal or WMMA_TILE}")


@RULES.rule(
    Kind.UNSUPPORTED,
    example={"warps": "2x1x2"},
    evidence=read("2025.11", "the template parameters of both device ops"),
)
def k_waves(c: GemmGroupedConfig) -> Fault | None:
    """There must be one wave along K.

    Neither op divides a tile's K among its waves. `split_k` divides K among workgroups, at run time.
    """
    return None if c.warps.k == 1 else Fault("warps", f"warps {c.warps} has {c.warps.k} along K; use 1")


@RULES.rule(
    Kind.WRONG_RESULT,
    code="block-size",
    example={"warps": "4x2x1"},
    evidence=run("2025.11", "both kernels have __launch_bounds__(CK_MAX_THREAD_PER_BLOCK)"),
    after=("k-waves",),
)
def block_size_limit(c: GemmGroupedConfig) -> Fault | None:
    """A workgroup must have at most 256 threads.

    That is the kernels' launch bound, whatever their block size. A larger block builds, and cannot start.
    """
    return thread_limit_fault(c, block_size(c), LAUNCH_BOUND)


@RULES.rule(
    Kind.UNSUPPORTED,
    code="k1",
    example={"k1": 6},
    repair={"k1": 8},
    evidence=read("2025.11", "utility/dtype_vector.hpp, and KPack in the gridwise GEMMs"),
    after=_WARP_TILE_RULES,
)
def k1_length(c: GemmGroupedConfig) -> Fault | None:
    """`k1` must be a power of two, up to 32.

    It is the length of the vectors that are written to LDS and read back for the matrix instruction.
    """
    for k1 in (operand_a(c).k1, operand_b(c).k1):
        if not is_power_of_two(k1) or k1 > LONGEST_K1:
            return Fault("k1", f"k1 is {k1}; use 1, 2, 4, 8, 16 or 32")
    return None


@RULES.rule(
    Kind.COMPILE,
    example={**ON_RDNA4, "k1": 16},
    repair={"k1": 8},
    evidence=compiled("2025.11", "an assertion on KPack in blockwise_gemm_pipeline_wmmaops_base.hpp"),
    after=("k1",),
)
def wmma_k1(c: GemmGroupedConfig) -> Fault | None:
    """On RDNA4, the WMMA op needs a `k1` of at most 8.

    Each half of a wave holds half of an instruction's 16 elements along K, as whole vectors of `k1`.
    Later source takes two instructions at a time instead. No compiler has shown that to work, so the rule
    holds for CK 2026.11 too.
    """
    if is_wmma(c) and isa(c.target) == Isa.gfx12 and common_k1(c) > WMMA_SIZE // 2:
        return Fault("k1", f"k1 is {common_k1(c)}, and half a wave holds only 8 elements on {c.target}")
    return None


def wave_cover(c: GemmGroupedConfig) -> Mnk:
    return Mnk(c.warps.m * c.warp_tile.m, c.warps.n * c.warp_tile.n, k_per_step(c))


def _misfit(c: GemmGroupedConfig) -> str:
    return f"tile {c.tile} is not a multiple of {wave_cover(c)}, which warps {c.warps} multiply at a time"


@RULES.rule(
    Kind.COMPILE,
    example={"tile": "128x128x24"},
    repair={"tile": "128x128x32"},
    evidence=compiled("2025.11", "blockwise_gemm_xdlops.hpp, blockwise_gemm_pipeline_wmmaops_base.hpp"),
    after=("k-waves", "k1", "wmma-k1"),
)
def tile_divisibility(c: GemmGroupedConfig) -> Fault | None:
    """The tile must be a multiple of what its waves multiply at a time.

    That is `warps` times `warp_tile`; along K, a longer `k1` lengthens the step. The WMMA op asserts this of
    M and N, and the XDL op of K. What they do not assert is `tile-remainder`.
    """
    is_too_small = repeats(c).m == 0 or c.tile.k < k_per_step(c)
    if is_too_small or (has_mn_remainder(c) if is_wmma(c) else c.tile.k % k_per_step(c) != 0):
        return Fault("tile warps warp_tile k1", _misfit(c))
    return None


@RULES.rule(
    Kind.WRONG_RESULT,
    example={"tile": "96x128x64"},
    evidence=compiled("2025.11", "GetNXdlPerWave2 in device_base.hpp, for XDL")
    + run("2025.11")
    + read("2025.11", "KRepeat in the WMMA pipelines"),
    after=("tile-divisibility",),
)
def tile_remainder(c: GemmGroupedConfig) -> Fault | None:
    """The waves must leave nothing of the tile over.

    The XDL op works its waves out again from the tile, and its kernel is empty if they do not add up to the
    block. The WMMA op drops the end of each tile along K.
    """
    if c.tile.k % k_per_step(c) != 0 if is_wmma(c) else has_mn_remainder(c):
        outcome = "the rest of K would be dropped" if is_wmma(c) else "the kernel would be empty"
        return Fault("tile warps warp_tile k1", f"{_misfit(c)}; {outcome}")
    return None


@RULES.rule(
    Kind.PERFORMANCE,
    example={"tile": "256x256x32"},
    repair={"tile": "256x128x32"},
    evidence=read("2025.11", "the kernels' launch bounds"),
    after=TILING_RULES,
    warning=True,
)
def register_spill(c: GemmGroupedConfig) -> Fault | None:
    """The accumulators alone should not fill a wave's registers.

    A wave has 256: on CDNA the XDL kernel asks for two waves per SIMD. With all of them taken by C, the
    operands spill.
    """
    accumulators = c.tile.m * c.tile.n // block_size(c)
    if accumulators < _REGISTERS:
        return None
    return Fault(
        "tile warps", f"C takes {accumulators} of a lane's {_REGISTERS} registers, so the rest spill"
    )
