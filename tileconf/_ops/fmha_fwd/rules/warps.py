"""Rules for the grids of warps and the warp tiles of the two GEMMs."""

from tileconf._base.advice import one_of
from tileconf._base.diagnostics import Kind
from tileconf._base.vocabulary import Mnk
from tileconf._ck.hardware import MAX_BLOCK_THREADS, wave_size
from tileconf._ck.revisions import facts
from tileconf._ops.fmha_fwd.config import (
    FwdConfig,
    block_size,
    num_warps,
    warp_tile0,
    warp_tile1,
    warps0,
    warps1,
)
from tileconf._ops.fmha_fwd.rules.sources import QR
from tileconf._ops.fmha_fwd.warp_tiles import dispatcher_has, legal_warp_tiles, takes_p, target_runs
from tileconf._rules.rule import Fault, RuleSet, read, run

RULES: RuleSet[FwdConfig] = RuleSet()


@RULES.rule(
    Kind.WRONG_RESULT,
    example={"bm0": 64, "warps0": "2x1x1", "warps1": "2x2x1"},
    repair={"warps1": "2x1x1"},
    evidence=run("2025.11", f"{QR} reduces a row of S within a wave, and passes P on in registers"),
    after=("ck-revision",),
)
def warp_grid(c: FwdConfig) -> Fault | None:
    """warps0 and warps1 must be the same grid Wx1x1.

    A wave takes the softmax of whole rows of S, and keeps them in its registers for the second GEMM. So both
    GEMMs must give it the same queries, and all of the keys. Many other grids fail to compile.
    """
    if c.rn0 != 1 or c.rk0 != 1:
        return Fault("warps0 warps1", f"warps0 is {warps0(c)}; warps can only be spread over the queries")
    if warps1(c) != warps0(c):
        return Fault("warps1 warps0", f"warps1 is {warps1(c)}; it must equal warps0, {warps0(c)}")
    return None


@RULES.rule(
    Kind.WRONG_RESULT,
    example={"pipeline": "qr", "bm0": 512, "bn0": 128, "bk1": 64, "warps0": "32x1x1"},
    repair={"bm0": 64, "warps0": "4x1x1"},
    evidence=run("2025.11", "kBlockSize in block_fmha_pipeline_problem.hpp"),
    after=("warp-grid",),
)
def block_threads(c: FwdConfig) -> Fault | None:
    """A workgroup can have at most 1024 threads.

    That is the limit of every target.
    """
    if block_size(c) <= MAX_BLOCK_THREADS:
        return None
    most = MAX_BLOCK_THREADS // wave_size(c.target)
    return Fault(
        "warps0 warps1", f"{num_warps(c)} warps are {block_size(c)} threads; the limit is {most} warps"
    )


def warp_tile_fault(c: FwdConfig, field: str, tile: Mnk, what: str) -> Fault | None:
    return Fault(field, f"{field} {tile} {what}; {c.target} takes {one_of(legal_warp_tiles(c))}")


@RULES.rule(
    Kind.COMPILE,
    code="warp-tile",
    example={"warp_tile1": "32x32x32"},
    repair={"warp_tile1": "32x32x16"},
    evidence=read("2025.11", "warp_gemm_dispatcher.hpp"),
    after=("dtype",),
)
def known_warp_tile(c: FwdConfig) -> Fault | None:
    """CK must have both warp tiles with a transposed result.

    For 16-bit types those are 32x32x8, 32x32x16, 16x16x16 and 16x16x32.
    """
    first = warp_tile0(c) if facts(c.ck).fmha_has_small_tiles else Mnk(c.wm0, c.wm0, 16)
    if not dispatcher_has(c, first):
        return warp_tile_fault(c, "warp_tile0", warp_tile0(c), "is none of CK's")
    if not dispatcher_has(c, warp_tile1(c)):
        return warp_tile_fault(c, "warp_tile1", warp_tile1(c), "is none of CK's")
    return None


@RULES.rule(
    Kind.WRONG_RESULT,
    example={"targets": "gfx1201", "bm0": 64, "warp_tile0": "16x16x32"},
    repair={"warp_tile0": "16x16x16"},
    evidence=run("2025.11", "warp_gemm_attribute_mfma_impl.hpp has a body only for CDNA"),
    after=("warp-tile",),
)
def warp_tile_target(c: FwdConfig) -> Fault | None:
    """The target must have the instruction of both warp tiles.

    The dispatcher ignores the target. Another target's warp tile multiplies nothing, if it compiles.
    """
    if not target_runs(c, warp_tile0(c)):
        return warp_tile_fault(c, "warp_tile0", warp_tile0(c), "is for another target")
    if not target_runs(c, warp_tile1(c)):
        return warp_tile_fault(c, "warp_tile1", warp_tile1(c), "is for another target")
    return None


@RULES.rule(
    Kind.WRONG_RESULT,
    example={"bm0": 64, "warp_tile1": "16x16x32"},
    repair={"warp_tile1": "16x16x16"},
    evidence=run("2025.11", "block_gemm_areg_bsmem_creg_v2.hpp takes P's registers as they are"),
    after=("warp-tile-target",),
)
def p_layout(c: FwdConfig) -> Fault | None:
    """warp_tile1 must take P in the layout in which warp_tile0 leaves S.

    CK hands over a lane's registers and checks only their number. So both warp tiles need the same M. On
    CDNA, a lane then holds the keys that a warp tile 16 deep expects. Only qr_async_trload adapts to another.
    """
    if takes_p(c, warp_tile1(c)):
        return None
    fitting = [tile for tile in legal_warp_tiles(c) if takes_p(c, tile)]
    return Fault(
        "warp_tile1 warp_tile0",
        f"warp_tile1 {warp_tile1(c)} would mix up the keys that warp_tile0 {warp_tile0(c)} gives it; "
        f"use {one_of(fitting or ['another warp_tile0'])}",
    )
