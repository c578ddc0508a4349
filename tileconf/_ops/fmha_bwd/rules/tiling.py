"""Rules that the block tile is a whole number of warp tiles in each of the five GEMMs."""

from tileconf._base.advice import nearest_multiples, one_of
from tileconf._base.diagnostics import Kind
from tileconf._base.vocabulary import is_power_of_two
from tileconf._ops.fmha_bwd.config import FmhaConfig, num_warps, uses_tdm, warp_tile0, warp_tile1, warps2
from tileconf._ops.fmha_bwd.rules.sources import POLICY
from tileconf._ops.fmha_bwd.warp_tiles import dispatcher_has, legal_warp_tiles, target_runs
from tileconf._rules.rule import Fault, RuleSet, compiled, read, run

RULES: RuleSet[FmhaConfig] = RuleSet()

_ONE_WARP = {"hdim": 32, "bm0": 16, "bn0": 16, "bk4": 16, "warps0": "1x1x1", "warp_tile0": "16x16x16"}


def warps2_advice(c: FmhaConfig) -> str:
    warps = num_warps(c)
    splits = [
        f"{m}x{warps // m}x1"
        for m in range(1, min(warps, 32) + 1)
        if warps % m == 0 and c.bm0 % (m * c.wm0) == 0 and c.hdim_q % (warps // m * c.wn0) == 0
    ]
    return (
        f"use {one_of(splits)}" if splits else f"no grid of {warps} warps does; raise bm0 or use fewer warps"
    )


def divisor_advice(c: FmhaConfig) -> str:
    return f"write {one_of([k for k in (16, 32, 64) if c.bn0 % k == 0] or [c.bn0])}"


def bk4_advice(c: FmhaConfig) -> str:
    shallower = [str(tile.k) for tile in legal_warp_tiles(c) if tile.m == c.wm0 and tile.k < c.wk0]
    return one_of([*shallower, f"a multiple of {c.wk0}"])


def uncovered_head(name: str, extent: int, hdim: int) -> str:
    return (
        f"{name} {extent} leaves part of an unpadded head of {hdim} out; "
        f"write {hdim}, or give every variant a pad of 8 or 1, for heads up to {extent}"
    )


def ragged_extent(c: FmhaConfig, name: str, extent: int) -> str:
    instead = nearest_multiples(extent, c.wk0)
    return f"{name} {extent} is not a multiple of warp_tile0's K, {c.wk0}; write {instead}"


@RULES.rule(
    Kind.COMPILE,
    example={"bk1": 16},
    repair={"bk1": 32},
    evidence=compiled("2025.11", "the static_asserts in each dQ/dK/dV pipeline"),
    after=("hdim-symmetry",),
)
def k_extents(c: FmhaConfig) -> Fault | None:
    """bk1 and bk3 must equal bm0, and bk0 and bk2 must not exceed the head dimensions.

    GEMM0 to GEMM3 each run in one step. A table derives bk1 and bk3; only C++ can set them.
    """
    if c.bk1 != c.bm0 or c.bk3 != c.bm0:
        return Fault("bm0", f"bk1 and bk3 are {c.bk1} and {c.bk3}; both must equal bm0 ({c.bm0})")
    if c.bk0 > c.hdim_q or c.bk2 > c.hdim_v:
        return Fault(
            "bk0 bk2 hdim" if c.bk0 > c.hdim_q else "bk2 hdim",
            f"bk0 and bk2 are {c.bk0} and {c.bk2}; write at most {c.hdim_q} and {c.hdim_v}",
        )
    return None


@RULES.rule(
    Kind.WRONG_RESULT,
    example={**_ONE_WARP, "bk0": 16},
    repair={"bk0": 32},
    evidence=run("2025.11", "the dQ/dK/dV pipelines run GEMM0 and GEMM2 once"),
    after=("k-extents",),
)
def k_extents_cover(c: FmhaConfig) -> Fault | None:
    """bk0 and bk2 must cover the head dimensions, unless those are padded.

    CK accepts a smaller extent, and then leaves the rest of the head out of Q K and dO V. A padded variant is
    given only heads that end within the extent.
    """
    if c.bk0 < c.hdim_q and c.features.pad_hdim_q == 0:
        return Fault("bk0 hdim", uncovered_head("bk0", c.bk0, c.hdim_q))
    if c.bk2 < c.hdim_v and c.features.pad_hdim_v == 0:
        return Fault("bk2 hdim", uncovered_head("bk2", c.bk2, c.hdim_v))
    return None


@RULES.rule(
    Kind.UNSUPPORTED,
    example={"bk0": 40, "features": {"pad": 8}},
    repair={"bk0": 48},
    evidence=read("2025.11", f"the register layouts of Q, K, V and dO in {POLICY}"),
    after=("k-extents-cover", "warp-tile-pair"),
)
def k_extents_short(c: FmhaConfig) -> Fault | None:
    """A bk0 or bk2 below the head dimension must be whole warp tiles, and needs the default pipelines.

    CK rounds the extent down to warp tiles, and so would sum less of the head than the row says. Upstream has
    no such tile on the trload or TDM pipelines.
    """
    if c.bk0 >= c.hdim_q and c.bk2 >= c.hdim_v:
        return None
    if c.trload or uses_tdm(c):
        return Fault("bk0 bk2", f"trload and TDM rows need bk0 and bk2 of {c.hdim_q}; leave them out")
    if c.bk0 % c.wk0 != 0:
        return Fault("bk0 warp_tile0", ragged_extent(c, "bk0", c.bk0))
    return Fault("bk2 warp_tile0", ragged_extent(c, "bk2", c.bk2)) if c.bk2 % c.wk0 != 0 else None


def hdim_fault(c: FmhaConfig, hdim: int) -> Fault | None:
    step = max(c.wk0, max(c.wn0, c.wn1))
    if hdim % 32 != 0 and not is_power_of_two(hdim):
        return Fault(
            "hdim hdim_q hdim_v" if hdim == c.hdim_q else "hdim_v",
            f"head dimension {hdim} is neither a power of two nor a multiple of 32; "
            f"write {(hdim // 32 + 1) * 32}, which runs it padded",
        )
    if hdim % step != 0:
        return Fault(
            "hdim hdim_q hdim_v warp_tile0 warp_tile1" if hdim == c.hdim_q else "hdim_v",
            f"head dimension {hdim} is not a multiple of {step}, which warp tiles "
            f"{warp_tile0(c)} and {warp_tile1(c)} need; "
            f"write {nearest_multiples(hdim, step)}",
        )
    return None


@RULES.rule(
    Kind.COMPILE,
    example={"hdim": 80},
    repair={"hdim": 96},
    evidence=compiled("2025.11", f"the DRAM distributions and register layouts in {POLICY}")
    + compiled("2025.07"),
    after=("hdim-symmetry", "warp-tile-pair"),
)
def hdim_multiple(c: FmhaConfig) -> Fault | None:
    """The head dimension must be a power of two or a multiple of 32, and whole warp tiles.

    CK loads any other head in pieces of 32 columns. The head is the K of GEMM0 and 2, and the N of the
    other three.
    """
    return hdim_fault(c, c.hdim_q) or hdim_fault(c, c.hdim_v)


@RULES.rule(
    Kind.COMPILE,
    example={"bm0": 24},
    evidence=read("2025.11", f"the static_asserts on the register layouts in {POLICY}") + compiled("2025.07"),
    after=("warp-grid", "warp-tile-pair"),
)
def bm0_multiple(c: FmhaConfig) -> Fault | None:
    """bm0 must be a multiple of warp_tile0's M and of warp_tile1's K.

    The query rows are the M of GEMM0 and 2, and the K of GEMM1 and 3.
    """
    if c.bm0 % (c.rm0 * c.wm0) == 0 and c.bm0 % c.wk1 == 0:
        return None
    step = max(c.rm0 * c.wm0, c.wk1)
    return Fault(
        "bm0 warp_tile0 warp_tile1",
        f"bm0 {c.bm0} is not a multiple of {step}, which warp tiles {warp_tile0(c)} and "
        f"{warp_tile1(c)} need; write {nearest_multiples(c.bm0, step)}",
    )


@RULES.rule(
    Kind.COMPILE,
    example={"bn0": 96},
    evidence=read("2025.11", f"the static_asserts on the register layouts in {POLICY}") + compiled("2025.07"),
    after=("warp-grid", "warp-tile-pair", "decode-needs-trload"),
)
def bn0_multiple(c: FmhaConfig) -> Fault | None:
    """bn0 must give every warp whole warp tiles.

    The warps split the key rows, which are the N of GEMM0 and 2 and the M of GEMM1 and 3.
    """
    step = c.rn0 * c.wn0
    if c.bn0 % step == 0 and c.bn0 % (c.rm1 * c.wm1) == 0:
        return None
    return Fault(
        "bn0 warps0 warps1 warp_tile0 warp_tile1",
        f"bn0 {c.bn0} is not a multiple of {step} ({c.rn0} warps of {c.wn0} keys); "
        f"write {nearest_multiples(c.bn0, step)}",
    )


@RULES.rule(
    Kind.COMPILE,
    example={"warps2": "4x1x1"},
    repair={"warps2": "1x4x1"},
    evidence=compiled("2025.11", f"the static_asserts on the register layouts in {POLICY}")
    + compiled("2025.07"),
    after=("bm0-multiple", "hdim-multiple"),
)
def warps2_split(c: FmhaConfig) -> Fault | None:
    """warps2 must split the dQ tile into whole warp tiles.

    GEMM4 computes bm0 rows of hdim_q columns, in tiles of warp_tile0's M and N.
    """
    if c.bm0 % (c.rm2 * c.wm0) == 0 and c.hdim_q % (c.rn2 * c.wn0) == 0:
        return None
    return Fault(
        "warps2 bm0 hdim hdim_q warps0 warp_tile0",
        f"warps2 {warps2(c)} covers {c.rm2 * c.wm0}x{c.rn2 * c.wn0}, which does not divide the "
        f"{c.bm0}x{c.hdim_q} dQ tile; {warps2_advice(c)}",
    )


@RULES.rule(
    Kind.COMPILE,
    example={"bk4": 8},
    evidence=compiled("2025.11", f"MakeSGradRegSliceBlockDescriptor in {POLICY}")
    + read("2026.11", "warp_gemm_dispatcher.hpp, for gfx1250 too"),
    after=("warp-tile-pair",),
)
def bk4_multiple(c: FmhaConfig) -> Fault | None:
    """bk4 must be a multiple of warp_tile0's K, or the K of a shallower warp tile.

    GEMM4 uses warp_tile0 with its K cut down to bk4, and that tile must exist.
    """
    if c.bk4 % c.wk0 == 0:
        return None
    if c.bk4 < c.wk0 and dispatcher_has(c, c.wm0, c.wn0, c.bk4) and target_runs(c, c.wm0, c.bk4):
        return None
    return Fault(
        "bk4 warp_tile0",
        f"bk4 {c.bk4} does not suit warp_tile0 {warp_tile0(c)}; write {bk4_advice(c)}",
    )


@RULES.rule(
    Kind.WRONG_RESULT,
    example={"bk4": 256},
    evidence=run("2025.11", "k4_loops in each dQ/dK/dV pipeline"),
    after=("bk4-multiple", "bn0-multiple"),
)
def bk4_above_bn0(c: FmhaConfig) -> Fault | None:
    """bk4 must not exceed bn0.

    GEMM4 runs bn0 / bk4 times, rounded down. With bk4 above bn0 it never runs, and dQ stays zero.
    """
    if c.bk4 <= c.bn0:
        return None
    return Fault("bk4 bn0", f"bk4 {c.bk4} is above bn0 {c.bn0}, so dQ would stay zero; {divisor_advice(c)}")


@RULES.rule(
    Kind.COMPILE,
    example={"bk4": 96},
    evidence=compiled("2025.11", "k4_loops in each dQ/dK/dV pipeline") + compiled("2025.07"),
    after=("bk4-above-bn0",),
)
def bk4_divides_bn0(c: FmhaConfig) -> Fault | None:
    """bk4 must divide bn0.

    GEMM4 takes K in slices of bk4 keys, and CK cannot slice a register tile with a remainder.
    """
    if c.bk4 > c.bn0 or c.bn0 % c.bk4 == 0:
        return None
    return Fault("bk4 bn0", f"bk4 {c.bk4} does not divide bn0 {c.bn0}; {divisor_advice(c)}")


@RULES.rule(
    Kind.WRONG_RESULT,
    example={
        "targets": "gfx950",
        "bm0": 64,
        "warps0": "1x2x1",
        "hdim": 32,
        "warp_tile0": "32x32x16",
        "warp_tile1": "32x32x16",
    },
    repair={"bn0": 64},
    evidence=run("2025.11", f"PTFromGemm0CToGemm1A in {POLICY}"),
    after=("bm0-multiple", "bn0-multiple"),
)
def warp_tile_repeat(c: FmhaConfig) -> Fault | None:
    """With 32x32 warp tiles, a warp may repeat along the queries or the keys, but not both.

    For these tiles CK copies P into the next GEMM's operand without transposing the order of the repeats.
    """
    if c.wm1 != 32 or c.bm0 <= c.wm0 or c.bn0 <= c.rn0 * c.wn0:
        return None
    return Fault(
        "bm0 bn0 warp_tile1 warp_tile0",
        f"each warp holds {c.bm0 // c.wm0}x{c.bn0 // (c.rn0 * c.wn0)} tiles of 32x32, which gives wrong dK "
        f"and dV; write bm0 {c.wm0} or bn0 {c.rn0 * c.wn0}, or use 16x16 warp tiles",
    )
