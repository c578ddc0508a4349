"""Rules that the tile must divide into steps and warp tiles."""

from tileconf._base.advice import nearest_multiples
from tileconf._base.diagnostics import Kind
from tileconf._ck.hardware import has_mfma
from tileconf._ck.revisions import facts
from tileconf._ops.fmha_fwd.config import FmhaFwdPipeline, FwdConfig, is_trload, q_columns
from tileconf._ops.fmha_fwd.rules.sources import QR, SHAPE
from tileconf._ops.fmha_fwd.warp_tiles import qk_depth, qk_instructions
from tileconf._rules.rule import Fault, RuleSet, compiled, run

RULES: RuleSet[FwdConfig] = RuleSet()

_WARPS = ("block-threads", "p-layout")


@RULES.rule(
    Kind.COMPILE,
    example={"bm0": 96, "warps0": "4x1x1"},
    repair={"bm0": 128},
    evidence=compiled("2025.11", "block_gemm_areg_bsmem_creg_v2.hpp, and the slices of Q")
    + compiled("2025.07"),
    after=_WARPS,
)
def bm0_multiple(c: FwdConfig) -> Fault | None:
    """bm0 must be a multiple of the warps times the warp tile's M.

    The warps deal out the queries in whole warp tiles, and the slices of Q must then have bm0 rows.
    """
    step = c.rm0 * c.wm0
    if c.bm0 % step == 0:
        return None
    return Fault(
        "bm0 warps0 warps1 warp_tile0",
        f"bm0 {c.bm0} is not a multiple of {step} ({c.rm0} warps x warp tile {c.wm0}); "
        f"{nearest_multiples(c.bm0, step)} would be",
    )


@RULES.rule(
    Kind.WRONG_RESULT,
    example={"hdim": 48, "bm0": 32, "bn0": 32, "bn1": 48},
    repair={"bn1": 64},
    evidence=run("2025.11", "NIterPerWarp in block_gemm_areg_bsmem_creg_v2.hpp rounds down"),
    after=_WARPS,
)
def columns_multiple(c: FwdConfig) -> Fault | None:
    """bn0 and bn1 must be multiples of the warp tile's N.

    A GEMM leaves out the columns past its last whole warp tile, or fails to compile.
    """
    if c.bn0 % c.wn0 != 0:
        return Fault("bn0 warp_tile0", f"bn0 {c.bn0} is not a multiple of the warp tile's {c.wn0}")
    if c.bn1 % c.wn1 != 0:
        return Fault(
            "bn1 warp_tile1 hdim_v hdim", f"bn1 {c.bn1} is not a multiple of the warp tile's {c.wn1}"
        )
    return None


@RULES.rule(
    Kind.COMPILE,
    example={"bk0": 48},
    repair={"bk0": 32},
    evidence=compiled("2025.11", f"an assertion in {SHAPE}, and slice_distribution_from_x")
    + compiled("2025.07"),
    after=("head-width", *_WARPS),
)
def bk0_step(c: FwdConfig) -> Fault | None:
    """bk0 must divide the head's tile, and be a multiple of the first warp tile's K.

    Each step of the first GEMM takes a slice of Q's registers, and CK can only cut those into equal slices of
    whole warp tiles. A bk0max of 96 has a tile of 128, and one of 160 a tile of 256.
    """
    if c.bk0max % c.bk0 != 0 or q_columns(c.bk0max) % c.bk0 != 0:
        tile = "" if q_columns(c.bk0max) == c.bk0max else f" and its tile of {q_columns(c.bk0max)}"
        return Fault("bk0 bk0max", f"bk0 {c.bk0} does not divide bk0max {c.bk0max}{tile}")
    if c.bk0 % qk_depth(c) != 0:
        return Fault("bk0 warp_tile0", f"bk0 {c.bk0} is not a multiple of the warp tile's {qk_depth(c)}")
    return None


@RULES.rule(
    Kind.COMPILE,
    example={"bk1": 48},
    repair={"bk1": 32},
    evidence=compiled("2025.11", "slice_distribution_from_x in tile_distribution.hpp") + compiled("2025.07"),
    after=("columns-multiple",),
)
def bk1_step(c: FwdConfig) -> Fault | None:
    """bk1 must divide bn0, and be made of whole warp tiles.

    Each step of the second GEMM takes a slice of P's registers. Outside qr_async_trload those still lie as
    the first GEMM left them, so a slice is either half of such a warp tile or a number of them.
    """
    if c.bn0 % c.bk1 != 0:
        return Fault("bk1 bn0", f"bk1 {c.bk1} does not divide bn0 {c.bn0}")
    if c.bk1 % c.wk1 != 0:
        return Fault("bk1 warp_tile1", f"bk1 {c.bk1} is not a multiple of the warp tile's {c.wk1}")
    if not is_trload(c) and c.bk1 % c.wn0 != 0 and c.wn0 % c.bk1 != 0:
        return Fault("bk1 warp_tile0", f"bk1 {c.bk1} is neither a multiple nor a divisor of {c.wn0}")
    return None


@RULES.rule(
    Kind.COMPILE,
    example={"pipeline": "qr", "bk0": 64},
    repair={"bk0": 32},
    evidence=compiled("2025.11", f"an assertion on k0_loops in {QR}"),
    after=("bk0-step",),
)
def qr_two_steps(c: FwdConfig) -> Fault | None:
    """qr needs a bk0 of at most half of bk0max.

    It loads the second step of K before it multiplies the first.
    """
    if c.pipeline != FmhaFwdPipeline.qr or c.bk0max >= 2 * c.bk0:
        return None
    return Fault(
        "bk0 bk0max pipeline", f"qr needs two steps, and bk0 {c.bk0} covers bk0max {c.bk0max} in one"
    )


@RULES.rule(
    Kind.COMPILE,
    example={"targets": "gfx950", "hdim": 256},
    repair={"bn0": 128},
    evidence=compiled("2025.11", f"schedule_gemm0 in {QR}"),
    after=("bm0-multiple", "columns-multiple", "bk0-step"),
)
def qr_schedule(c: FwdConfig) -> Fault | None:
    """With a bk0max of 256 on CDNA, a step of qr must be a multiple of 8 matrix instructions.

    CK schedules them by hand, in groups of 8. gfx950's deeper instructions make half as many.
    """
    if c.pipeline != FmhaFwdPipeline.qr or c.bk0max != 256 or not has_mfma(c.target):
        return None
    if not facts(c.ck).fmha_schedules_wide_heads or qk_instructions(c) % 8 == 0:
        return None
    return Fault(
        "bn0 bk0 bm0 warp_tile0 pipeline",
        f"a wave has {qk_instructions(c)} matrix instructions in a step of bn0 {c.bn0} and bk0 {c.bk0}; "
        "it needs a multiple of 8",
    )
