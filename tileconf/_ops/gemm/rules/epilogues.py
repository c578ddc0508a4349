"""The way of C from the accumulators to global memory."""

from tileconf._base.diagnostics import Kind
from tileconf._base.vocabulary import ELEMENT_BYTES
from tileconf._ck.hardware import has_mfma
from tileconf._ck.revisions import facts
from tileconf._ops.gemm.config import Epilogue, GemmConfig, Pipeline, c_is_row_major
from tileconf._ops.gemm.resources import (
    has_raw_stores,
    m_repeat,
    n_repeat,
    shuffle_group,
    shuffle_tile,
    vector_c,
)
from tileconf._ops.gemm.rules.distribution import Transfer, can_distribute, distribution_problem
from tileconf._rules.rule import Fault, RuleSet, compiled, read, reported, run

RULES: RuleSet[GemmConfig] = RuleSet()


def shuffle_transfer(c: GemmConfig) -> Transfer:
    part = shuffle_tile(c)
    return Transfer(part.m, part.n, vector_c(c), c.warps.m * c.warps.n)


def splits_shuffle_group(c: GemmConfig) -> bool:
    repeat = m_repeat(c)
    return repeat > 2 and c.epilogue == Epilogue.cshuffle and repeat % shuffle_group(c) != 0


def is_odd_repeat(repeat: int, warp_tile_mn: int) -> bool:
    return warp_tile_mn == 32 and repeat > 1 and repeat % 2 == 1


def shuffle_group_problem(c: GemmConfig, outcome: str) -> str:
    group = shuffle_group(c)
    return (
        f"tile M {c.tile.m} gives each wave {m_repeat(c)} warp tiles, which cshuffle in CK {c.ck} takes "
        f"{group} at a time, so {outcome}; use a multiple of {group * c.warps.m * c.warp_tile.m}, "
        "or the default epilogue"
    )


@RULES.rule(
    "c-layout",
    Kind.COMPILE,
    example={"layout": "rcc"},
    repair={"epilogue": "default"},
    evidence=compiled("2025.11", "cshuffle_epilogue.hpp")
    + read("2026.11", "tdm_epilogue.hpp")
    + reported("#8261"),
    after=("stream-k-c-layout",),
)
def c_layout(c: GemmConfig) -> Fault | None:
    """The cshuffle and tdmstaged epilogues need a row-major C.

    They regroup C in LDS by rows, and assert that it is stored that way.
    """
    if c_is_row_major(c.layout) or c.epilogue not in (Epilogue.cshuffle, Epilogue.tdmstaged):
        return None
    return Fault(
        "layout epilogue",
        f"{c.epilogue} cannot store the column-major C of {c.layout}; "
        f"use {c.layout[:2]}r{', or the default epilogue' if c.epilogue == Epilogue.cshuffle else ''}",
    )


@RULES.rule(
    "padded-byte-store",
    Kind.COMPILE,
    example={"dtype": {"a": "fp8", "b": "fp8", "c": "fp8"}, "epilogue": "default", "pad": True},
    repair={"epilogue": "cshuffle"},
    evidence=compiled("2025.11", "buffer_store_if in amd_buffer_addressing_builtins.hpp"),
    after=("c-type",),
)
def padded_byte_store(c: GemmConfig) -> Fault | None:
    """On CDNA, the default epilogue cannot store a 1-byte C when M or N is padded.

    Padding makes it use guarded stores, and the one for a single byte asserts that it is given four.
    """
    if not has_raw_stores(c) or ELEMENT_BYTES[c.dtype.c] > 1 or not has_mfma(c.target):
        return None
    return Fault(
        "epilogue pad dtype",
        f"the default epilogue cannot store a padded C of {c.dtype.c}; use cshuffle, or pad only K",
    )


@RULES.rule(
    "store-distribution",
    Kind.COMPILE,
    example={"tile": "192x192x64", "warps": "1x3x1"},
    repair={"epilogue": "default", "warps": "2x3x1"},
    evidence=compiled("2025.11", "cshuffle_epilogue.hpp and static_encoding_pattern.hpp"),
    after=("c-layout", "load-distribution"),
)
def store_distribution(c: GemmConfig) -> Fault | None:
    """Each pass of the cshuffle epilogue must divide evenly among the threads that store it.

    A pass is as wide as the waves along N times the warp tile, and a wave stores whole rows of it. In
    effect the number of waves along N must be a power of two.
    """
    if c.epilogue != Epilogue.cshuffle:
        return None
    if c.pipeline == Pipeline.compv5 and c.warps.m * c.warps.n % 2 != 0:
        return Fault(
            "epilogue warps",
            f"cshuffle cannot split {c.warps.m}x{c.warps.n} waves into compv5's two groups; "
            "use the default epilogue",
        )
    transfer = shuffle_transfer(c)
    if can_distribute(c, transfer):
        return None
    return Fault(
        "warps epilogue",
        f"with {c.warps.n} waves along N, the threads cannot share cshuffle's stores evenly: "
        f"{distribution_problem(c, transfer, 'its height', 'its width')}, or the default epilogue",
    )


@RULES.rule(
    "cshuffle-repeat",
    Kind.WRONG_RESULT,
    example={"ck": "2025.11", "tile": "96x64x64", "warp_tile": "16x16x16"},
    repair={"tile": "64x64x64"},
    evidence=run("2025.11", "cshuffle_epilogue.hpp; 96x64x64 on 2x2x1 waves of 16x16x16 is half wrong")
    + reported("#9684, for CK 2026.11"),
    after=("store-distribution",),
)
def cshuffle_repeat(c: GemmConfig) -> Fault | None:
    """A wave's warp tiles along M must divide into the groups that cshuffle moves at a time.

    If they do not, CK shrinks the pass but still steps through the accumulators a group at a time, and
    stores the wrong ones. The revisions group opposite cases. CK 2025.11 groups warp tiles that give a lane
    less than one store of C, such as 16x16 on CDNA. CK 2026.11 groups those that give it more, such as
    32x32, unless the pipeline has two LDS buffers.
    """
    if not splits_shuffle_group(c):
        return None
    if not facts(c.ck).cshuffle_groups_small and not is_odd_repeat(m_repeat(c), c.warp_tile.m):
        return None
    return Fault("tile warps epilogue", shuffle_group_problem(c, "part of C comes out wrong"))


@RULES.rule(
    "cshuffle-odd-repeat",
    Kind.UNSUPPORTED,
    example={"ck": "2026.11", "tile": "128x192x64"},
    repair={"tile": "128x128x64"},
    evidence=reported("the dispatcher refuses it since #9684"),
    after=("cshuffle-repeat",),
)
def cshuffle_odd_repeat(c: GemmConfig) -> Fault | None:
    """In CK 2026.11, cshuffle needs one or an even number of 32-wide warp tiles per wave along M and N.

    Upstream found wrong results with an odd number along M, and refuses it along both and for every
    pipeline. CK's source shows no fault along N or with two LDS buffers, so a waiver may be safe there.
    """
    if c.epilogue != Epilogue.cshuffle or not facts(c.ck).cshuffle_groups_large:
        return None
    along_m = is_odd_repeat(m_repeat(c), c.warp_tile.m)
    if not along_m and not is_odd_repeat(n_repeat(c), c.warp_tile.n):
        return None
    return Fault(
        "tile warps epilogue",
        f"each wave has {m_repeat(c) if along_m else n_repeat(c)} warp tiles along "
        f"{'M' if along_m else 'N'}, and with cshuffle CK {c.ck} supports only one or an even number; "
        f"use a multiple of {64 * (c.warps.m if along_m else c.warps.n)}, or the default epilogue",
    )


@RULES.rule(
    "cshuffle-repeat-suspect",
    Kind.WRONG_RESULT,
    example={"ck": "2026.11", "dtype": "int8", "tile": "192x128x64", "warps": "1x4x1"},
    repair={"tile": "128x128x64"},
    evidence=read("2026.11", "cshuffle_epilogue.hpp, as the general form of #9684"),
    after=("cshuffle-odd-repeat",),
    warning=True,
)
def cshuffle_repeat_suspect(c: GemmConfig) -> Fault | None:
    """In CK 2026.11, a wave's warp tiles along M should divide into cshuffle's groups for a 4-byte C too.

    A 4-byte C halves the store width, so CK groups four 32x32 warp tiles on CDNA, and two 16x16 ones on the
    other GPUs. The fault of `cshuffle-repeat` should follow, but nobody has reported it.
    """
    if not facts(c.ck).cshuffle_groups_large or not splits_shuffle_group(c):
        return None
    return Fault("tile warps epilogue", shuffle_group_problem(c, "part of C is likely to be wrong"))
