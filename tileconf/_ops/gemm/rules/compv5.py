"""Rules for the compv5 pipeline, in which two groups of waves take turns to load and to multiply."""

from tileconf._base.diagnostics import Kind
from tileconf._base.vocabulary import Mnk, volume
from tileconf._ck.copies import Operand, load_width, operand_a, operand_b
from tileconf._ck.layouts import K_CONTIGUOUS_LAYOUTS
from tileconf._ck.pipelines import Pipeline
from tileconf._ck.revisions import facts
from tileconf._ops.gemm.config import GemmConfig
from tileconf._rules.rule import Fault, RuleSet, compiled, read, reported, run

RULES: RuleSet[GemmConfig] = RuleSet()

COMPV5_ROW = {
    "ck": "2025.11",
    "pipeline": "compv5",
    "epilogue": "default",
    "tile": "32x32x32",
    "warps": "1x1x2",
}


def transposes_vectors(c: GemmConfig, operand: Operand) -> bool:
    return not operand.k_contiguous and load_width(c, operand) > 1


@RULES.rule(
    Kind.COMPILE,
    example={**COMPV5_ROW, "ck": "2026.11"},
    repair={"ck": "2025.11"},
    evidence=read("2026.11", "block_gemm_areg_breg_creg_v1.hpp, which is the same on every target")
    + reported("the dispatcher refuses it on gfx1250 for this reason"),
    after=("ck-revision",),
)
def compv5_revision(c: GemmConfig) -> Fault | None:
    """compv5 needs CK 2025.11.

    It uses a KPack member of its block GEMM, which CK 2026.11 has split into one for A and one for B.
    """
    if c.pipeline != Pipeline.compv5 or facts(c.ck).has_compv5:
        return None
    return Fault("pipeline ck", f"compv5 does not build in CK {c.ck}; use compv3, or set ck to 2025.11")


@RULES.rule(
    Kind.COMPILE,
    example={**COMPV5_ROW, "warps": "1x1x1"},
    repair={"warps": "1x1x2"},
    evidence=compiled("2025.11", "ops/gemm/pipeline/gemm_pipeline_ag_bg_cr_comp_v5.hpp")
    + compiled("2025.07"),
    after=("compv5-revision", "tile-remainder"),
)
def compv5_waves(c: GemmConfig) -> Fault | None:
    """compv5 needs two equal groups of waves, and a tile K that holds a warp tile for each wave of a group.

    One group loads while the other multiplies.
    """
    if c.pipeline != Pipeline.compv5:
        return None
    waves = volume(c.warps)
    if waves % 2 != 0:
        return Fault("warps pipeline", f"compv5 needs an even number of waves, not {waves}; use 1x1x2")
    if c.tile.k % (waves // 2 * c.warp_tile.k) == 0:
        return None
    return Fault(
        "tile warps",
        f"tile K {c.tile.k} is not a multiple of {waves // 2 * c.warp_tile.k} "
        f"(half of {waves} waves x warp tile {c.warp_tile.k}), as compv5 needs",
    )


@RULES.rule(
    Kind.COMPILE,
    example={**COMPV5_ROW, "layout": "crr"},
    repair={"layout": "rcr"},
    evidence=read("2025.11", "core/tensor/transpose_tile.hpp") + compiled("2025.07"),
    after=("compv5-revision", "transposed-read"),
)
def compv5_layout(c: GemmConfig) -> Fault | None:
    """compv5 needs a row-major A and a column-major B.

    CK transposes other operands in registers, and that code cannot tell the two axes apart once a tile is
    distributed over groups of waves.
    """
    if c.pipeline != Pipeline.compv5:
        return None
    if not transposes_vectors(c, operand_a(c)) and not transposes_vectors(c, operand_b(c)):
        return None
    return Fault("layout pipeline", f"compv5 cannot transpose the operands of {c.layout}; use rcr, or compv3")


@RULES.rule(
    Kind.WRONG_RESULT,
    code="compv5-suspect",
    example={**COMPV5_ROW, "warps": "1x1x4"},
    repair={"warps": "1x1x2"},
    evidence=read("2025.11", "ops/gemm/pipeline/gemm_pipeline_ag_bg_cr_comp_v5.hpp")
    + run("2025.11", "1x1x4 and 2x1x1 waves, and a crr layout, each get half of C or more wrong"),
    after=("compv5-waves", "compv5-layout"),
)
def compv5_arrangement(c: GemmConfig) -> Fault | None:
    """compv5 must run on 1x1x2 waves, with a row-major A and a column-major B.

    Its code names waves 0 and 1, has each compute the whole tile, and starts the second one tile further
    along a row.
    """
    if c.pipeline != Pipeline.compv5 or (c.warps == Mnk(1, 1, 2) and c.layout in K_CONTIGUOUS_LAYOUTS):
        return None
    return Fault(
        "warps layout",
        f"compv5 is written for warps 1x1x2 and rcr; {c.warps} with {c.layout} computes wrongly",
    )
