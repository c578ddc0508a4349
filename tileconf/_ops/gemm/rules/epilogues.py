"""Rules for the epilogues, which store C from the accumulators to global memory."""

from tileconf._base.diagnostics import Kind
from tileconf._base.vocabulary import ELEMENT_BYTES
from tileconf._ck import gemm_rules
from tileconf._ck.epilogues import is_odd_repeat, shuffle_group
from tileconf._ck.hardware import has_mfma
from tileconf._ck.layouts import c_is_row_major
from tileconf._ck.pipelines import Epilogue
from tileconf._ck.revisions import facts
from tileconf._ck.tiling import m_repeat
from tileconf._ops.gemm.config import GemmConfig
from tileconf._ops.gemm.resources import has_raw_stores
from tileconf._rules.rule import Fault, RuleSet, compiled, read, reported, run

RULES: RuleSet[GemmConfig] = RuleSet()


def splits_shuffle_group(c: GemmConfig) -> bool:
    repeat = m_repeat(c)
    return repeat > 2 and c.epilogue == Epilogue.cshuffle and repeat % shuffle_group(c) != 0


def shuffle_group_problem(c: GemmConfig, outcome: str) -> str:
    group = shuffle_group(c)
    return (
        f"tile M {c.tile.m} gives each wave {m_repeat(c)} warp tiles, which cshuffle in CK {c.ck} takes "
        f"{group} at a time, so {outcome}; use a multiple of {group * c.warps.m * c.warp_tile.m}, "
        "or the default epilogue"
    )


@RULES.rule(
    Kind.COMPILE,
    example={"layout": "rcc"},
    repair={"epilogue": "default"},
    evidence=compiled("2025.11", "cshuffle_epilogue.hpp")
    + read("2026.11", "tdm_epilogue.hpp")
    + reported("#8261")
    + compiled("2025.07"),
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
    Kind.COMPILE,
    example={"dtype": {"a": "fp8", "b": "fp8", "c": "fp8"}, "epilogue": "default", "pad": True},
    repair={"epilogue": "cshuffle"},
    evidence=compiled("2025.11", "buffer_store_if in amd_buffer_addressing_builtins.hpp"),
    after=("c-type",),
)
def padded_byte_store(c: GemmConfig) -> Fault | None:
    """On CDNA, the default epilogue cannot store a 1-byte C when M or N is padded.

    Padding makes it use guarded stores, and the one for a single byte asserts that it is given four. On CK
    2025.07 the kernel does without those stores.
    """
    if not has_raw_stores(c) or ELEMENT_BYTES[c.dtype.c] > 1 or not has_mfma(c.target):
        return None
    return Fault(
        "epilogue pad dtype",
        f"the default epilogue cannot store a padded C of {c.dtype.c}; use cshuffle, or pad only K",
    )


RULES.adopt(
    gemm_rules.store_distribution,
    example={"tile": "192x192x64", "warps": "1x3x1"},
    repair={"epilogue": "default", "warps": "2x3x1"},
    after=("c-layout", "load-distribution"),
    confirmed=compiled("2025.11") + compiled("2025.07"),
)


@RULES.rule(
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
    has_been_seen = facts(c.ck).cshuffle_groups_small or facts(c.ck).cshuffle_fails_wide_c
    if not has_been_seen and not is_odd_repeat(m_repeat(c), c.warp_tile.m):
        return None
    return Fault("tile warps epilogue", shuffle_group_problem(c, "part of C comes out wrong"))


RULES.adopt(
    gemm_rules.cshuffle_odd_repeat,
    example={"ck": "2026.11", "tile": "128x192x64"},
    repair={"tile": "128x128x64"},
    after=("cshuffle-repeat",),
)


@RULES.rule(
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
    other GPUs. The fault of `cshuffle-repeat` should follow, but nobody has reported it. Where
    `tileconf calibrate` finds it, it is that error.
    """
    if not facts(c.ck).cshuffle_groups_large or not splits_shuffle_group(c):
        return None
    return Fault("tile warps epilogue", shuffle_group_problem(c, "part of C is likely to be wrong"))
