"""Rules that the waves cover the block tile, and that the block tile fits LDS."""

from tileconf._base.diagnostics import Kind
from tileconf._ck.copies import can_load, operand_a, operand_b
from tileconf._ck.epilogues import epilogue_lds_bytes
from tileconf._ck.hardware import HARDWARE, Isa, isa
from tileconf._ck.pipelines import Epilogue, Pipeline
from tileconf._ck.revisions import facts
from tileconf._ck.tiling import has_remainder, remainder_text, tile_step
from tileconf._ops.gemm.config import GemmConfig
from tileconf._ops.gemm.resources import lds_buffer_bytes, lds_buffers, lds_bytes
from tileconf._ops.gemm.warp_tiles import warp_tile_works
from tileconf._rules.rule import Fault, RuleSet, compiled, read, reported, run

RULES: RuleSet[GemmConfig] = RuleSet()

# Their block GEMM rounds the number of warp tiles down without checking.
UNCHECKED_PIPELINES = (Pipeline.compv4, Pipeline.compv5, Pipeline.compv6, Pipeline.comp_async)


def builds_with_remainder(c: GemmConfig) -> bool:
    step = tile_step(c)
    if c.tile.m < step.m or c.tile.n < step.n or c.tile.k < step.k or isa(c.target) == Isa.gfx1250:
        return False
    checked = c.pipeline not in UNCHECKED_PIPELINES or c.epilogue != Epilogue.default_
    if checked and (c.tile.m % step.m != 0 or c.tile.n % step.n != 0):
        return False
    return can_load(c, operand_a(c)) and can_load(c, operand_b(c))


def lds_breakdown(c: GemmConfig) -> str:
    if epilogue_lds_bytes(c) > lds_buffer_bytes(c) * (lds_buffers(c) if facts(c.ck).has_one_lds_array else 1):
        return f" (the {c.epilogue} epilogue stages {epilogue_lds_bytes(c)} bytes of C)"
    if lds_buffers(c) > 1:
        return f" ({c.pipeline} keeps {lds_buffers(c)} buffers of {lds_buffer_bytes(c)})"
    return ""


@RULES.rule(
    Kind.COMPILE,
    example={"tile": "192x128x128", "warps": "1x4x1"},
    repair={"tile": "128x128x128"},
    evidence=compiled("2025.11", "GetSmemSize in universal_gemm_kernel.hpp, to the byte")
    + read("2026.11", "GetSmemSize there, and in each pipeline and epilogue"),
    after=("operand-types", "pipeline-epilogue"),
)
def lds_capacity(c: GemmConfig) -> Fault | None:
    """The kernel must fit the target's LDS.

    A buffer holds one tile of A and one of B, with padding on gfx1250. mem, compv3, compv5 and compv6 keep
    one buffer, comp_tdm_pc one for each slot of its ring, and the others two. The epilogue reuses that
    memory, so it counts only where it needs more.
    """
    if lds_bytes(c) <= HARDWARE[c.target].lds_bytes:
        return None
    # A tile that does not divide has its own message. `after` would also hide this behind a bad warp tile.
    if has_remainder(c) and warp_tile_works(c):
        return None
    return Fault(
        "tile pipeline",
        f"needs {lds_bytes(c)} bytes of LDS{lds_breakdown(c)}; {c.target} has {HARDWARE[c.target].lds_bytes}",
    )


@RULES.rule(
    Kind.COMPILE,
    example={"tile": "96x128x64"},
    evidence=compiled("2025.11", "block_universal_gemm_as_bs_cr.hpp and cshuffle_epilogue.hpp")
    + compiled("2025.07"),
    after=("block-size", "transposed-read"),
)
def tile_divisibility(c: GemmConfig) -> Fault | None:
    """The block tile must be a multiple of the waves times the warp tile.

    Each wave computes a whole number of warp tiles along M and N, and steps through K a warp tile at a
    time. Waves along K count only on gfx1250.
    """
    if not has_remainder(c) or builds_with_remainder(c):
        return None
    return Fault("tile warps warp_tile", remainder_text(c))


@RULES.rule(
    Kind.WRONG_RESULT,
    example={"tile": "96x128x64", "pipeline": "compv4", "epilogue": "default"},
    repair={"tile": "128x128x64"},
    evidence=read("2025.11", "block_gemm_areg_breg_creg_v1.hpp and block_universal_gemm_as_bs_cr.hpp")
    + run("2025.11", "32x32x24 with 16x16x16 gets 917 of 1024 elements wrong"),
    after=("tile-divisibility",),
)
def tile_remainder(c: GemmConfig) -> Fault | None:
    """The warp tiles must leave no part of the block tile out.

    CK does not check K, nor M and N when compv4, compv5, compv6 or comp_async meets the default epilogue.
    It rounds the number of warp tiles down, so the kernel builds and skips the rest.
    """
    if not has_remainder(c) or not builds_with_remainder(c):
        return None
    return Fault("tile warps warp_tile", f"{remainder_text(c)}; CK builds this and skips the remainder")


@RULES.rule(
    Kind.WRONG_RESULT,
    example={"warps": "2x1x2"},
    evidence=run("2025.11", "block_universal_gemm_as_bs_cr.hpp; wrong if the next workgroup runs first")
    + read("2026.11", "tdm_epilogue.hpp gives each wave a band of rows")
    + reported("the generators refuse it for preshuffled GEMM, for this cause"),
    after=("tile-remainder", "stream-k-waves"),
)
def k_waves(c: GemmConfig) -> Fault | None:
    """Only compv5 may have more than one wave along K.

    The other pipelines never split K. They place waves along M and N, so the extra ones land below the
    tile and store garbage in the next tile's rows, racing the workgroup that owns them. A problem whose M
    fits one tile is safe. A TDM store is not, as it clips at the edge of C and not of the tile.
    """
    if c.warps.k == 1 or c.pipeline in (Pipeline.compv5, Pipeline.comp_tdm_pc):  # The latter asserts it.
        return None
    return Fault(
        "warps",
        f"{c.pipeline} does not split K among {c.warps.k} waves, and the extra ones overwrite the next tile "
        "of C; use 1 wave along K",
    )
