"""Rules for the K loops. Most come from how a loop spreads its loads among its matrix instructions."""

from tileconf._base.diagnostics import Kind
from tileconf._base.vocabulary import ceil_div
from tileconf._ops.quant_gemm.config import (
    BLOCK_SCALED,
    SCALE_BLOCK,
    WAVE_SIZE,
    GemmQuantConfig,
    GemmQuantPipeline,
    block_size,
    has_block_scales,
    is_multi_d,
)
from tileconf._ops.quant_gemm.derive import Operand, load_width, operand_a, operand_b, repeats
from tileconf._ops.quant_gemm.rules.tiling import TILING_RULES
from tileconf._rules.rule import Fault, RuleSet, compiled, read, run

RULES: RuleSet[GemmQuantConfig] = RuleSet()

_V1, _V2, _V3, _V4, _V5 = GemmQuantPipeline
_FEWEST_STAGES = 4
_PRESHUFFLED_V3: dict[str, object] = {"preshuffle": True, "pipeline": "v3"}
_AFTER = (*TILING_RULES, "pipeline", "load-width")


def _loads(c: GemmQuantConfig, x: Operand) -> int:
    """Of one thread for one tile, rounded down as CK does."""
    return x.extent * c.tile.k // (block_size(c) * load_width(x))


def _is_preshuffled_v3(c: GemmQuantConfig) -> bool:
    return c.preshuffle and c.pipeline == _V3


@RULES.rule(
    Kind.COMPILE,
    example={**BLOCK_SCALED, "pipeline": "v3", "tile": "64x64x256"},
    repair={"pipeline": "v1"},
    evidence=compiled(
        "2025.11", "assertions in blockwise_gemm_pipeline_xdlops_v3_ab_scale.hpp and its preshuffled twin"
    ),
    after=(*_AFTER, "scale-blocks"),
)
def v3_one_scale(c: GemmQuantConfig) -> Fault | None:
    """With block scales, pipeline v3 needs a tile of at most 128 along N and K.

    It keeps one scale of B for a tile.
    """
    if has_block_scales(c) and c.pipeline == _V3 and max(c.tile.n, c.tile.k) > SCALE_BLOCK:
        return Fault(
            "tile pipeline", f"v3 takes one block of scales at a time, and tile {c.tile} spans more; use v1"
        )
    return None


def _idle_fault(c: GemmQuantConfig, x: Operand, name: str) -> Fault | None:
    if _loads(c, x) > 0:
        return None
    return Fault(
        "tile k1 vector pipeline",
        f"{name}'s {x.extent}x{c.tile.k} tile is less than one load of {load_width(x)} for each of "
        f"{block_size(c)} threads, which {c.pipeline} needs",
    )


@RULES.rule(
    Kind.COMPILE,
    example={"pipeline": "v3", "tile": "16x64x128", "k1": 16},
    repair={"k1": {"a": 8, "b": 16}},
    evidence=compiled(
        "2025.11", "HotLoopScheduler divides by A_Buffer_Load_Inst_Num and B_Buffer_Load_Inst_Num"
    ),
    after=_AFTER,
)
def idle_loader(c: GemmQuantConfig) -> Fault | None:
    """In a pipeline that schedules its loads, every thread must load at least one vector of each operand.

    Those are v3 to v5 of the plain row-wise op, and both of the plain block-scale op. They divide by the
    number of loads.
    """
    if c.preshuffle or (is_multi_d(c) and c.pipeline in (_V1, _V2)):
        return None
    return _idle_fault(c, operand_a(c), "A") or _idle_fault(c, operand_b(c), "B")


@RULES.rule(
    Kind.COMPILE,
    example={**_PRESHUFFLED_V3, "tile": "32x64x128"},
    repair={"tile": "64x64x128"},
    evidence=compiled("2025.11", "an assertion in both selectors of preshuffled pipelines"),
    after=_AFTER,
)
def v3_stages(c: GemmQuantConfig) -> Fault | None:
    """With a preshuffled B, pipeline v3 needs at least 4 warp tiles for each wave along M.

    Each is a stage of its loop, and A is read from LDS two stages ahead.
    """
    if _is_preshuffled_v3(c) and repeats(c).m < _FEWEST_STAGES:
        least = _FEWEST_STAGES * c.warps.m * c.warp_tile.m
        return Fault(
            "tile warps pipeline", f"v3 needs a tile M of at least {least} with these waves; or use v1"
        )
    return None


def _leaves_a_no_stage(a: int, b: int, stages: int) -> bool:
    """The first stages take one load more than the others, and B's loads go first."""
    more = ceil_div(a + b, stages)
    less = (a + b) // stages
    longer = (a + b) % stages
    if more * longer > b:
        return b // more >= stages
    return less == 0 or longer + (b - more * longer) // less >= stages


@RULES.rule(
    Kind.COMPILE,
    example={**_PRESHUFFLED_V3, "vector": [8, 0, 0]},
    repair={"vector": None},
    evidence=read("2025.11", "HotLoopScheduler of both preshuffled v3 pipelines"),
    after=("v3-stages",),
)
def v3_schedule(c: GemmQuantConfig) -> Fault | None:
    """With a preshuffled B, pipeline v3 must be able to deal its loads out to its stages.

    It pairs each load of A with one write to LDS. The row-wise op needs a stage left for A once B's loads are
    placed. The block-scale op needs a load for every stage but the last.
    """
    if not _is_preshuffled_v3(c):
        return None
    a = _loads(c, operand_a(c))
    b = _loads(c, operand_b(c))
    if a != c.tile.m * c.tile.k // (block_size(c) * operand_a(c).k1):
        widths = f"{load_width(operand_a(c))} at a time, and v3 needs its k1, {operand_a(c).k1}"
        return Fault("vector cluster_a k1 pipeline", f"A is loaded {widths}")
    stages = max(repeats(c).m, _FEWEST_STAGES)
    if a + b * c.warps.m < stages - 1 if has_block_scales(c) else _leaves_a_no_stage(a, b, stages - 2):
        loads = f"{a} loads of A and {b} of B"
        return Fault("tile pipeline", f"v3 cannot deal a thread's {loads} out to {stages} stages; use v1")
    return None


@RULES.rule(
    Kind.WRONG_RESULT,
    example={**BLOCK_SCALED, **_PRESHUFFLED_V3, "tile": "80x16x128", "warps": "1x1x1"},
    repair={"tile": "64x16x128"},
    evidence=run(
        "2025.11", "a_local_buf_offset in blockwise_gemm_pipeline_xdlops_blockscale_b_preshuffle_v3.hpp"
    ),
    after=("v3-stages",),
)
def v3_odd_stages(c: GemmQuantConfig) -> Fault | None:
    """The preshuffled block-scale v3 needs an even number of warp tiles for each wave along M.

    It alternates between two sets of registers for A, and starts the next tile's first product from the set
    that is right only after an even number.
    """
    if _is_preshuffled_v3(c) and has_block_scales(c) and repeats(c).m % 2 != 0:
        step = 2 * c.warps.m * c.warp_tile.m
        return Fault("tile warps pipeline", f"v3 needs a tile M that is a multiple of {step}; or use v1")
    return None


@RULES.rule(
    Kind.WRONG_RESULT,
    example={**BLOCK_SCALED, **_PRESHUFFLED_V3},
    repair={"pipeline": "v1"},
    evidence=run(
        "2025.11",
        "block_sync_lds in blockwise_gemm_pipeline_xdlops_blockscale_b_preshuffle_v3.hpp",
    ),
    after=("v3-odd-stages",),
    warning=True,
)
def v3_early_barrier(c: GemmQuantConfig) -> Fault | None:
    """The preshuffled block-scale v3 should not be used with more than one wave.

    Its main loop has its barrier one stage early, before the last rows of A are read from LDS. A wave that
    gets two stages ahead overwrites them. That happens in a run on the CPU. On a GPU it should be rare: AITER
    ships such kernels, and its tuner found them right.
    """
    if _is_preshuffled_v3(c) and has_block_scales(c) and block_size(c) > WAVE_SIZE:
        return Fault("pipeline", "v3's waves race for the last rows of A in LDS; v1 has no such race")
    return None
