"""Rules for the range of sizes, the CK revision, the element type, the target and the head dimensions."""

from tileconf._base.diagnostics import Kind, listing
from tileconf._base.vocabulary import LARGEST_SIZE, DataType, Mnk, is_power_of_two, is_size
from tileconf._ck.hardware import Isa, has_mfma, isa
from tileconf._ck.revisions import facts
from tileconf._ck.tiling import is_shape
from tileconf._ops.fmha_fwd.config import (
    FwdConfig,
    is_async,
    is_trload,
    missing_from_ck,
    warp_tile0,
    warp_tile1,
    warps0,
    warps1,
)
from tileconf._ops.fmha_fwd.names import SHAPES
from tileconf._ops.fmha_fwd.rules.sources import KERNEL, POLICY, SHAPE
from tileconf._rules.rule import Fault, RuleSet, compiled, read, run

RULES: RuleSet[FwdConfig] = RuleSet()

WIDEST_HEAD = 256

_ROW_KEYS = {"hdim_q": "hdim_q hdim", "hdim_v": "hdim_v hdim"} | {
    part: name for name, parts in SHAPES.items() for part in parts
}


def out_of_range(c: FwdConfig) -> tuple[str, str]:
    """The row's fields, and the message."""
    sizes = c._fields[: c._fields.index("occupancy")]
    name = next((name for name in sizes if not is_size(getattr(c, name))), "occupancy")
    lowest = 1 if name in sizes else -LARGEST_SIZE
    message = f"{name} is {getattr(c, name)}; it must be from {lowest} to {LARGEST_SIZE}"
    return _ROW_KEYS.get(name, name), message


@RULES.rule(Kind.COMPILE, example={"bk1": 0}, evidence=read("2025.11", f"{POLICY} divides by these sizes"))
def size_range(c: FwdConfig) -> Fault | None:
    """Every size must be from 1 to 65536.

    CK divides by head dimensions, tile sizes, warp counts and warp tiles at compile time. The upper
    bound is far past anything that fits in LDS.
    """
    if (
        is_size(c.hdim_q)
        and is_size(c.hdim_v)
        and is_shape(Mnk(c.bm0, c.bn0, c.bk0))
        and is_shape(Mnk(c.bn1, c.bk1, c.bk0max))
        and is_shape(warps0(c))
        and is_shape(warps1(c))
        and is_shape(warp_tile0(c))
        and is_shape(warp_tile1(c))
        and abs(c.occupancy) <= LARGEST_SIZE
    ):
        return None
    return Fault(*out_of_range(c))


@RULES.rule(
    Kind.UNSUPPORTED,
    example={"targets": "gfx1100", "ck": "2025.11", "bm0": 64},
    repair={"ck": "2026.11"},
    evidence=read("2025.11", "core/config.hpp, and the targets of its generator") + read("2026.11"),
)
def ck_revision(c: FwdConfig) -> Fault | None:
    """The CK revision must have the target and the pipeline.

    CK 2025.11 does not know gfx1250. It also lacks the lane exchange that turns one WMMA's result into the
    next one's operand on gfx11. CK 2025.07 has neither qr_async_trload nor any WMMA target.
    """
    return missing_from_ck(c)


@RULES.rule(
    Kind.UNSUPPORTED,
    code="dtype",
    example={"dtype": "fp8"},
    evidence=read("2025.11", f"{POLICY} has warp tiles and scales of their own for 8-bit types"),
    after=("ck-revision",),
)
def element_type(c: FwdConfig) -> Fault | None:
    """FMHA forward only supports fp16 and bf16.

    CK also has fp8 and fp32 kernels, for which tileconf has no rules. Keep those on CK's generator.
    """
    if c.dtype in (DataType.FP16, DataType.BF16):
        return None
    return Fault("dtype", f"tileconf has no rules for FMHA forward in {c.dtype}; use fp16 or bf16")


@RULES.rule(
    Kind.COMPILE,
    example={"targets": "gfx1201", "bm0": 64, "pipeline": "qr_async"},
    repair={"pipeline": "qr"},
    evidence=read("2025.11", "async_buffer_load_dwordxn_v in amd_buffer_addressing.hpp"),
    after=("ck-revision",),
)
def async_target(c: FwdConfig) -> Fault | None:
    """qr_async needs a CDNA target.

    It copies K straight into LDS with a buffer load in inline assembly, which the other targets lack.
    """
    if not is_async(c) or has_mfma(c.target):
        return None
    return Fault("pipeline targets", f"{c.target} cannot load straight into LDS as qr_async does; use qr")


@RULES.rule(
    Kind.WRONG_RESULT,
    example={"pipeline": "qr_async_trload", "bm0": 32, "bn0": 32},
    repair={"targets": "gfx950"},
    evidence=run("2025.11", f"kIsAvailable in {KERNEL}"),
    after=("ck-revision",),
)
def trload_target(c: FwdConfig) -> Fault | None:
    """qr_async_trload needs gfx950.

    Only that target has the transposing LDS reads. Elsewhere CK builds an empty kernel, which writes nothing.
    """
    if not is_trload(c) or isa(c.target) == Isa.gfx950:
        return None
    return Fault("pipeline targets", f"qr_async_trload is an empty kernel on {c.target}; it needs gfx950")


def is_head_width(c: FwdConfig, width: int) -> bool:
    if width in (48, 80):
        return facts(c.ck).fmha_has_small_tiles if width == 48 else facts(c.ck).has_fmha_head_80
    return width <= WIDEST_HEAD and (width in (96, 160, 192) or is_power_of_two(width))


@RULES.rule(
    Kind.COMPILE,
    example={"bk0max": 224},
    repair={"bk0max": 64},
    evidence=compiled(
        "2025.11", f"ceil_to_qualified_tile_length in {SHAPE}, and an assertion in each pipeline"
    )
    + compiled("2025.07"),
    after=("ck-revision",),
)
def head_width(c: FwdConfig) -> Fault | None:
    """bk0max must be 48, 96, 160, 192 or a power of two up to 256.

    All of Q stays in registers, in a tile whose width CK looks up by bk0max. CK 2025.07 lacks 48, and CK
    2026.11 adds 80.
    """
    if is_head_width(c, c.bk0max):
        return None
    widths = listing([width for width in range(16, WIDEST_HEAD + 1) if is_head_width(c, width)], "and")
    advice = "; no pipeline takes a wider head" if c.hdim_q > WIDEST_HEAD else ""
    return Fault(
        "bk0max hdim_q hdim",
        f"bk0max is {c.bk0max}, and CK {c.ck} has tiles of Q for {widths}{advice}",
    )


@RULES.rule(
    Kind.UNSUPPORTED,
    example={"bn1": 32},
    repair={"bn1": 64},
    evidence=read("2025.11", f"the pipelines sum over bk0max columns, and see GetTileIndex in {KERNEL}"),
    after=("ck-revision",),
)
def head_fits_tile(c: FwdConfig) -> Fault | None:
    """bk0max must be at least hdim_q, and bn1 at least hdim_v.

    The columns of Q and K past bk0max would be left out of S. The kernel can cut V into several tiles, but
    then a masked one takes the wrong queries, and upstream never does that.
    """
    if c.bk0max < c.hdim_q:
        return Fault("bk0max hdim_q hdim", f"bk0max {c.bk0max} is less than hdim_q {c.hdim_q}")
    if c.bn1 < c.hdim_v:
        return Fault("bn1 hdim_v hdim", f"bn1 {c.bn1} is less than hdim_v {c.hdim_v}")
    return None


@RULES.rule(
    Kind.COMPILE,
    code="occupancy",
    example={"occupancy": 0},
    repair={"occupancy": 1},
    evidence=compiled("2025.11", f"an assertion on kBlockPerCu in {KERNEL}"),
    after=("ck-revision",),
)
def occupancy_hint(c: FwdConfig) -> Fault | None:
    """occupancy must be positive, or -1 for CK's choice.

    It asks the compiler to leave registers for that many waves on each SIMD.
    """
    if c.occupancy >= 1 or c.occupancy == -1:
        return None
    return Fault("occupancy", f"occupancy is {c.occupancy}; write 1 or more, or -1 to let CK choose")
