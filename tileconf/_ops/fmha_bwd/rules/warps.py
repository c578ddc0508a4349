"""Rules for warp grids and warp tiles."""

from tileconf._base.advice import one_of
from tileconf._base.diagnostics import Kind
from tileconf._base.vocabulary import Mnk
from tileconf._ck.hardware import MAX_BLOCK_THREADS, Isa, isa, wave_size
from tileconf._ops.fmha_bwd.config import (
    FmhaConfig,
    block_size,
    num_warps,
    warp_tile0,
    warp_tile1,
    warps0,
    warps1,
    warps2,
)
from tileconf._ops.fmha_bwd.rules.pipeline import TRLOAD_ROW
from tileconf._ops.fmha_bwd.rules.sources import POLICY, TRLOAD_POLICY
from tileconf._ops.fmha_bwd.warp_tiles import (
    dispatcher_has,
    dispatcher_has_transposed,
    legal_warp_tiles,
    target_runs,
)
from tileconf._rules.rule import Fault, RuleSet, compiled, read, run

RULES: RuleSet[FmhaConfig] = RuleSet()


def usable_warp_tiles(c: FmhaConfig) -> list[Mnk]:
    return [tile for tile in legal_warp_tiles(c) if tile.m == 16 or not c.trload]


def warp_tile0_choices(c: FmhaConfig) -> str:
    return one_of(usable_warp_tiles(c))


def warp_tile1_choices(c: FmhaConfig) -> str:
    return one_of(tile for tile in usable_warp_tiles(c) if takes_score_fragments(c, tile.k))


def takes_score_fragments(c: FmhaConfig, wk1: int) -> bool:
    """Whether CK can fill a GEMM1 operand that is wk1 deep from GEMM0's result registers."""
    return wk1 == 16 or (wk1 == 32 and (c.trload or isa(c.target) == Isa.gfx1250))


@RULES.rule(
    Kind.COMPILE,
    example={"warps0": "1x4x1", "warps1": "4x1x1", "warps2": "1x2x1"},
    repair={"warps2": "1x4x1"},
    evidence=compiled("2025.11", "a static_assert in tile_fmha_shape.hpp"),
    after=("ck-revision",),
)
def warp_count(c: FmhaConfig) -> Fault | None:
    """The three warp grids must have the same number of warps.

    One workgroup runs all five GEMMs.
    """
    first = num_warps(c)
    second = c.rm1 * c.rn1 * c.rk1
    third = c.rm2 * c.rn2 * c.rk2
    if first == second == third:
        return None
    return Fault(
        "warps2 warps1 warps0" if first == second else "warps1 warps0" if first == third else "warps0 warps1",
        f"warps0, warps1 and warps2 have {first}, {second} and {third} warps; they must all have as many",
    )


@RULES.rule(
    Kind.WRONG_RESULT,
    code="block-size",
    example={"warps0": "1x32x1"},
    repair={"warps0": "1x4x1"},
    evidence=run("2025.11", "every AMD target caps a workgroup, and its __launch_bounds__, at 1024"),
    after=("warp-count",),
)
def block_threads(c: FmhaConfig) -> Fault | None:
    """A workgroup may have at most 1024 threads.

    A larger kernel cannot be launched.
    """
    if block_size(c) <= MAX_BLOCK_THREADS:
        return None
    return Fault(
        "warps0 warps1 warps2",
        f"{num_warps(c)} warps are {block_size(c)} threads; "
        f"{c.target} allows {MAX_BLOCK_THREADS}, which is {MAX_BLOCK_THREADS // wave_size(c.target)} warps",
    )


@RULES.rule(
    Kind.WRONG_RESULT,
    example={"warps0": "2x2x1"},
    repair={"warps0": "1x4x1"},
    evidence=read("2025.11", f"PTFromGemm0CToGemm1A in {POLICY}, and block_gemm_areg_breg_creg_v1.hpp")
    + run("2025.11", "a wrong split of each of the three grids"),
    after=("block-size",),
)
def warp_grid(c: FmhaConfig) -> Fault | None:
    """warps0 must be 1xWx1, warps1 Wx1x1, and warps2 must not split K.

    P and dS pass from GEMM0 and 2 to GEMM1 and 3 in registers, so each warp must own the same keys, and
    all queries, in both. CK does not check this. Its block GEMM has no split along K: the extra warps
    work on rows beyond the tile.
    """
    if c.rm0 != 1 or c.rk0 != 1:
        return Fault(
            "warps0",
            f"warps0 {warps0(c)} gives wrong gradients, as warps may only split the keys; "
            f"write 1x{num_warps(c)}x1",
        )
    if c.rn1 != 1 or c.rk1 != 1:
        return Fault(
            "warps1",
            f"warps1 {warps1(c)} gives wrong dK and dV, as warps may only split the keys; "
            f"write {num_warps(c)}x1x1",
        )
    if c.rk2 != 1:
        return Fault(
            "warps2",
            f"warps2 {warps2(c)} gives a wrong dQ, as CK cannot split K over warps; "
            f"spread the {num_warps(c)} warps over M and N",
        )
    return None


@RULES.rule(
    Kind.COMPILE,
    code="warp-tile",
    example={"warp_tile0": "16x16x8"},
    repair={"warp_tile0": "16x16x16"},
    evidence=compiled("2025.11", "the specialisations in warp_gemm_dispatcher.hpp") + compiled("2025.07"),
    after=("dtype-target",),
)
def warp_tile_exists(c: FmhaConfig) -> Fault | None:
    """Each warp tile must be one that CK has for the element type.

    fp16 and bf16 have 16x16x16, 16x16x32, 32x32x8 and 32x32x16. fp32 has 16x16x16, and as warp_tile0
    also 16x16x4.
    """
    if not dispatcher_has(c, c.wm0, c.wn0, c.wk0):
        return Fault(
            "warp_tile0 dtype",
            f"CK has no {warp_tile0(c)} warp_tile0 for {c.dtype}; use {warp_tile0_choices(c)}",
        )
    if not dispatcher_has_transposed(c, c.wm1, c.wn1, c.wk1):
        return Fault(
            "warp_tile1 dtype",
            f"CK has no {warp_tile1(c)} warp_tile1 for {c.dtype}; use {warp_tile1_choices(c)}",
        )
    return None


@RULES.rule(
    Kind.WRONG_RESULT,
    example={"targets": "gfx1201", "bn0": 64, "warp_tile0": "16x16x32"},
    repair={"warp_tile0": "16x16x16"},
    evidence=compiled("2025.11", "warp_gemm_attribute_mfma_impl.hpp, on gfx1201")
    + run("2025.11")
    + read("2026.11", "the same, for gfx11 and gfx1250"),
    after=("warp-tile",),
)
def warp_tile_target(c: FmhaConfig) -> Fault | None:
    """Each warp tile must be an instruction of the target.

    gfx11 and gfx12 have only 16x16x16, and gfx1250 only 16x16x32. For another tile CK picks an MFMA,
    which compiles to nothing there, so those GEMMs give zeros even if the others multiply.
    """
    if not target_runs(c, c.wm0, c.wk0):
        return Fault(
            "warp_tile0 targets",
            f"warp_tile0 {warp_tile0(c)} multiplies nothing on {c.target}; use {warp_tile0_choices(c)}",
        )
    if not target_runs(c, c.wm1, c.wk1):
        return Fault(
            "warp_tile1 targets",
            f"warp_tile1 {warp_tile1(c)} multiplies nothing on {c.target}; use {warp_tile1_choices(c)}",
        )
    return None


@RULES.rule(
    Kind.COMPILE,
    example={**TRLOAD_ROW, "hdim": 128, "warp_tile0": "32x32x16", "warp_tile1": "32x32x16"},
    repair={"warp_tile0": "16x16x32", "warp_tile1": "16x16x32"},
    evidence=compiled("2025.11", f"MakeSGradLdsBlockDescriptor in {TRLOAD_POLICY}")
    + read("2025.11", "load_tile_transpose.hpp"),
    after=("warp-tile-target", "trload-dtype"),
)
def trload_warp_tile(c: FmhaConfig) -> Fault | None:
    """trload requires 16x16 warp tiles.

    Its dS layout is written for the 16x16 result, and the transposing load cannot fill a 32x32x16 operand.
    """
    if c.trload and c.wm0 != 16:
        return Fault(
            "warp_tile0 trload",
            f"trload cannot use warp_tile0 {warp_tile0(c)}; use {warp_tile0_choices(c)}",
        )
    if c.trload and c.wm1 != 16 and c.wk1 == 16:
        return Fault(
            "warp_tile1 trload",
            f"trload cannot use warp_tile1 {warp_tile1(c)}; use {warp_tile1_choices(c)}",
        )
    return None


@RULES.rule(
    Kind.WRONG_RESULT,
    example={"warp_tile1": "16x16x32"},
    repair={"warp_tile1": "16x16x16"},
    evidence=run("2025.11", f"PTFromGemm0CToGemm1A in {POLICY}"),
    after=("trload-warp-tile",),
)
def warp_tile_pair(c: FmhaConfig) -> Fault | None:
    """warp_tile1 must take its operand in the layout that warp_tile0 produces.

    P and dS go from one GEMM's result registers into the next one's operand without changing lanes. That
    needs the same M in both tiles, and a K of 16 in warp_tile1. Only trload and gfx1250 join two results
    into one operand of K 32; elsewhere CK 2025.11 leaves half of that operand undefined.
    """
    if c.wm0 != c.wm1:
        return Fault(
            "warp_tile1 warp_tile0",
            f"warp_tile0 is {c.wm0}x{c.wn0} and warp_tile1 is {c.wm1}x{c.wn1}, which gives wrong dK and dV; "
            "make both 16x16 or both 32x32",
        )
    if not takes_score_fragments(c, c.wk1):
        return Fault(
            "warp_tile1 trload",
            f"warp_tile1 {warp_tile1(c)} gives wrong dK and dV in this pipeline; use {c.wm1}x{c.wn1}x16",
        )
    return None
