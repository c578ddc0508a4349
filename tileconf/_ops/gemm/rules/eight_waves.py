"""Rules for workgroups of exactly eight waves.

In 2026 CK gained a pipeline for eight waves. Two of its special cases lie in shared code, and go by the
number of waves alone.
"""

from tileconf._base.diagnostics import Kind
from tileconf._base.vocabulary import volume
from tileconf._ck.epilogues import shuffles_whole_rows
from tileconf._ck.hardware import Isa, isa
from tileconf._ck.pipelines import Epilogue, Pipeline
from tileconf._ck.revisions import facts
from tileconf._ck.tiling import n_repeat
from tileconf._ops.gemm.config import GemmConfig
from tileconf._rules.rule import Fault, RuleSet, read, reported

RULES: RuleSet[GemmConfig] = RuleSet()

_EIGHT_WAVES = {"ck": "2026.11", "warps": "4x2x1"}
_TAILS = read("2026.11", "GetBlockLoopTailNum in gemm_pipeline_ag_bg_cr_comp_v3.hpp")


def miscounts_k_tiles(c: GemmConfig) -> bool:
    if c.pipeline != Pipeline.compv3 or volume(c.warps) != 8 or not facts(c.ck).compv3_miscounts_8_waves:
        return False
    return isa(c.target) not in (Isa.gfx12, Isa.gfx1250) or not facts(c.ck).compv3_spares_gfx12


def is_rdna(c: GemmConfig) -> bool:
    return isa(c.target) in (Isa.gfx11, Isa.gfx12)


def miscount_problem(c: GemmConfig, verb: str) -> str:
    return (
        f"with the 8 waves of {c.warps}, compv3 in CK {c.ck} {verb} too many or too few K tiles on "
        f"{isa(c.target)}; use 4 or 16 waves, or compv4 or mem"
    )


@RULES.rule(
    Kind.WRONG_RESULT,
    example={**_EIGHT_WAVES, "epilogue": "default"},
    repair={"warps": "2x2x1"},
    evidence=_TAILS + reported("#7669 and #11161 saw wrong results; #11175 exempts only gfx12 and gfx1250"),
    after=("k-waves", "load-distribution"),
)
def compv3_eight_waves(c: GemmConfig) -> Fault | None:
    """In CK 2026.11, compv3 must not have exactly eight waves on CDNA.

    It then picks the tails of the eight-wave pipeline, which its own loop does not implement. Of three K
    tiles it multiplies too few, and of one, or an even number from four, one too many. Until August 2026
    gfx1250 had the fault too.
    """
    if not miscounts_k_tiles(c) or is_rdna(c):
        return None
    return Fault("warps pipeline", miscount_problem(c, "multiplies"))


@RULES.rule(
    Kind.WRONG_RESULT,
    example={**_EIGHT_WAVES, "targets": "gfx1100", "tile": "64x64x64", "warp_tile": "16x16x16"},
    repair={"warps": "2x2x1"},
    evidence=_TAILS,
    after=("k-waves", "load-distribution"),
    warning=True,
)
def compv3_eight_waves_suspect(c: GemmConfig) -> Fault | None:
    """In CK 2026.11, compv3 should not have exactly eight waves on gfx11 either.

    The fault of `compv3-eight-waves` should follow, as it should on gfx12 until August 2026, but nobody has
    reported it on these GPUs.
    """
    if not miscounts_k_tiles(c) or not is_rdna(c):
        return None
    return Fault("warps pipeline", miscount_problem(c, "is likely to multiply"))


@RULES.rule(
    Kind.WRONG_RESULT,
    example={**_EIGHT_WAVES, "pipeline": "mem"},
    repair={"epilogue": "default"},
    evidence=read("2026.11", "EightWave in cshuffle_epilogue.hpp") + reported("#7669 saw scrambled columns"),
    after=("compv3-eight-waves", "store-distribution", "cshuffle-odd-repeat"),
)
def cshuffle_eight_waves(c: GemmConfig) -> Fault | None:
    """In CK 2026.11, cshuffle with eight waves on CDNA needs one wave, or one warp tile a wave, along N.

    It then takes a wave's warp tiles along N to lie side by side. These pipelines interleave them with the
    other waves', so the columns of C are stored out of order.
    """
    if c.epilogue != Epilogue.cshuffle or not shuffles_whole_rows(c) or c.warps.n == 1 or n_repeat(c) <= 1:
        return None
    return Fault(
        "warps epilogue",
        f"with the 8 waves of {c.warps}, cshuffle in CK {c.ck} stores each wave's {n_repeat(c)} warp tiles "
        "along N in the wrong columns; use 4 or 16 waves, or the default epilogue",
    )
