"""Rules for how qr and qr_async copy K and V into LDS."""

from tileconf._base.diagnostics import Kind
from tileconf._base.vocabulary import is_power_of_two
from tileconf._ck.hardware import wave_size
from tileconf._ck.revisions import facts
from tileconf._ops.fmha_fwd.config import (
    FmhaFwdPipeline,
    FwdConfig,
    block_size,
    is_async,
    is_trload,
    num_warps,
)
from tileconf._ops.fmha_fwd.resources import (
    PACK,
    async_issues,
    async_vector,
    lds_line,
    v_pack,
    v_share,
    v_vector,
)
from tileconf._ops.fmha_fwd.rules.sources import ASYNC, POLICY
from tileconf._rules.rule import Fault, RuleSet, compiled, read, run

RULES: RuleSet[FwdConfig] = RuleSet()

_TILED = ("async-target", "bm0-multiple", "bk0-step", "bk1-step")
_V_FIELDS = "bk1 bn1 warps0 warps1 bm0"


def covers_k(c: FwdConfig) -> bool:
    vector = min(PACK, c.bn0 * c.bk0 // block_size(c))
    if not is_power_of_two(vector) or c.bk0 % vector != 0:
        return False
    rows = num_warps(c) * (wave_size(c.target) * vector // c.bk0)
    return rows > 0 and c.bn0 % rows == 0


@RULES.rule(
    Kind.WRONG_RESULT,
    example={"pipeline": "qr", "bm0": 64, "bn0": 96},
    repair={"bn0": 64},
    evidence=run("2025.11", f"MakeKDramTileDistribution in {POLICY}"),
    after=_TILED,
)
def k_copy(c: FwdConfig) -> Fault | None:
    """In qr, the threads must cover a step of K exactly.

    A thread loads up to 8 elements of a row at once, and the workgroup goes down the bn0 rows in equal turns.
    CK rounds the number of turns down, so any rows that are left over never reach LDS.
    """
    if c.pipeline != FmhaFwdPipeline.qr or covers_k(c):
        return None
    return Fault(
        "bn0 bk0 warps0 warps1 bm0",
        f"{block_size(c)} threads cannot share out {c.bn0} keys x bk0 {c.bk0} evenly",
    )


@RULES.rule(
    Kind.WRONG_RESULT,
    example={"bm0": 64, "bk0": 64},
    repair={"bk0": 32},
    evidence=run("2025.11", f"the asynchronous layouts of K in {POLICY} are sized by kK1"),
    after=_TILED,
)
def async_k_width(c: FwdConfig) -> Fault | None:
    """In qr_async, bk0 must be at most bk1.

    It copies bk1 columns of K in each step, and then multiplies bk0 of them.
    """
    if not is_async(c) or c.bk0 <= c.bk1:
        return None
    return Fault(
        "bk0 bk1 pipeline", f"qr_async copies bk1 = {c.bk1} columns of K in a step, but bk0 is {c.bk0}"
    )


@RULES.rule(
    Kind.COMPILE,
    example={"targets": "gfx950", "bn0": 32, "bk0": 16, "bk1": 16},
    repair={"bn0": 128},
    evidence=read("2025.11", f"MakeKLdsStoreBlockDescriptor in {POLICY}"),
    after=_TILED,
)
def async_k_lanes(c: FwdConfig) -> Fault | None:
    """In qr_async, a wave must copy whole rows of K, and every wave must have some.

    A lane copies 2 elements at once, or 8 on gfx950, and the lanes of a wave write one run of LDS.
    """
    run_length = wave_size(c.target) * async_vector(c)
    if not is_async(c) or (run_length % c.bk1 == 0 and async_issues(c) > 0):
        return None
    if run_length % c.bk1 != 0:
        return Fault(
            "bk1 pipeline", f"bk1 {c.bk1} does not divide the {run_length} elements that a wave copies"
        )
    return Fault(
        "bn0 bk1 warps0 warps1 bm0 pipeline",
        f"{num_warps(c)} warps copy {num_warps(c) * run_length} elements at once, "
        f"and bn0 {c.bn0} x bk1 {c.bk1} has fewer",
    )


@RULES.rule(
    Kind.WRONG_RESULT,
    example={"targets": "gfx950", "bm0": 64, "bn0": 96},
    repair={"bn0": 64},
    evidence=run("2025.11", f"NumIssues in {POLICY} rounds down"),
    after=("async-k-lanes",),
)
def async_k_rows(c: FwdConfig) -> Fault | None:
    """In qr_async, bn0 must be a multiple of the rows of K that the workgroup copies at once.

    CK rounds the number of copies down, so any rows that are left over never reach LDS.
    """
    at_once = block_size(c) * async_vector(c)
    if not is_async(c) or c.bn0 * c.bk1 % at_once == 0:
        return None
    return Fault(
        "bn0 bk1 warps0 warps1 bm0 pipeline",
        f"bn0 {c.bn0} is not a multiple of the {at_once // c.bk1} rows of K that are copied at once",
    )


@RULES.rule(
    Kind.WRONG_RESULT,
    example={"pipeline": "qr_async", "bm0": 64, "bn0": 32},
    repair={"bn0": 64},
    evidence=run("2025.11", f"every move of v_dram_window in {ASYNC} depends on k1_loops"),
    after=_TILED,
)
def async_two_steps(c: FwdConfig) -> Fault | None:
    """qr_async needs a bk1 of at most half of bn0.

    With a single step of V it never moves on in V, so every tile of keys is multiplied with the first one's.
    """
    if not is_async(c) or c.bn0 >= 2 * c.bk1:
        return None
    return Fault("bn0 pipeline bk1", f"qr_async needs two steps, and bk1 {c.bk1} covers bn0 {c.bn0} in one")


def is_v_in_pairs(c: FwdConfig) -> bool:
    """CK's second way to copy V: a lane takes two columns. It needs a share of two elements or more."""
    return v_share(c) % v_vector(c) != 0 or v_pack(c) % (v_share(c) // v_vector(c)) != 0


def v_pair_rows(c: FwdConfig) -> int:
    """The rows of V that the workgroup then copies at once."""
    return block_size(c) // (16 if c.bn1 % 32 == 0 else 8)


def v_lanes(c: FwdConfig) -> int:
    """Otherwise, the threads that copy one pack of rows."""
    return v_pack(c) // (v_share(c) // v_vector(c)) * (c.bn1 // v_vector(c))


def builds_v_copy(c: FwdConfig) -> bool:
    if v_share(c) < 2:
        return False
    adapts = facts(c.ck).fmha_has_small_tiles
    if is_v_in_pairs(c) and facts(c.ck).fmha_lacks_v_pairs:
        return False
    if is_v_in_pairs(c):
        return c.bn1 % (16 if adapts else 32) == 0 and c.bk1 >= v_pair_rows(c)
    is_scalar = c.pipeline == FmhaFwdPipeline.qr and c.features.pad_hdim_v
    if not (is_power_of_two(v_vector(c)) or is_scalar or (v_vector(c) == 6 and facts(c.ck).has_fmha_head_80)):
        return False
    if not adapts and (v_vector(c) % 2 != 0 or v_share(c) // v_vector(c) % 2 != 0):
        return False
    lanes = v_lanes(c)
    wave = wave_size(c.target)
    if lanes == 0 or c.bn1 * c.bk1 % block_size(c) != 0:
        return False
    return wave % lanes == 0 or (
        lanes % wave == 0 and c.bn1 // v_vector(c) <= wave and c.bk1 % v_pack(c) == 0
    )


@RULES.rule(
    Kind.COMPILE,
    example={"bm0": 96, "warps0": "3x1x1", "bn0": 96},
    repair={"bm0": 64, "warps0": "2x1x1"},
    evidence=compiled("2025.11", f"GetAlignmentV and MakeVDramTileDistribution in {POLICY}"),
    after=_TILED,
)
def v_copy(c: FwdConfig) -> Fault | None:
    """In qr and qr_async, a step of V must split into a rectangle for each thread.

    A thread loads a vector from each of two or more rows, and transposes them in registers. The vector must
    be a power of two wide, and the lanes that share a row must divide a wave, or fill whole waves. From late
    July 2025 on, CK copies pairs of columns where there is no such rectangle.
    """
    if is_trload(c) or builds_v_copy(c):
        return None
    return Fault(_V_FIELDS, f"{block_size(c)} threads cannot share out bk1 {c.bk1} x bn1 {c.bn1} of V evenly")


@RULES.rule(
    Kind.WRONG_RESULT,
    example={"hdim": 128, "pipeline": "qr", "bm0": 48, "warps0": "3x1x1", "bn0": 96},
    repair={"bm0": 32, "warps0": "2x1x1"},
    evidence=run("2025.11", f"K2_m in MakeVDramTileDistribution, in {POLICY}, rounds down"),
    after=("v-copy",),
)
def v_rows(c: FwdConfig) -> Fault | None:
    """Where V is copied in pairs of columns, bk1 must be a multiple of the rows that are copied at once.

    CK falls back to that when a thread's share is no simple rectangle, as for a bn1 of 160 or 192. It rounds
    the number of turns down, so any rows that are left over never reach LDS.
    """
    if is_trload(c) or v_share(c) < 2 or not is_v_in_pairs(c) or c.bk1 % v_pair_rows(c) == 0:
        return None
    return Fault(
        _V_FIELDS, f"bk1 {c.bk1} is not a multiple of the {v_pair_rows(c)} rows of V that are copied at once"
    )


@RULES.rule(
    Kind.COMPILE,
    example={"targets": "gfx950", "pipeline": "qr", "hdim": 32, "bk1": 16},
    repair={"bk1": 32},
    evidence=read("2025.11", f"assertions in MakeVLdsBlockDescriptor, in {POLICY}"),
    after=("v-copy",),
)
def v_lds_line(c: FwdConfig) -> Fault | None:
    """In qr and qr_async, V must fill whole lines of LDS.

    A line is one word of every bank, and holds a pack of keys for each of several columns. A pack is 8 keys,
    or a thread's share of the step if that is less. gfx950 has twice the banks, and so twice the columns.
    """
    pack = max(1, v_pack(c))
    if is_trload(c) or (lds_line(c) % pack == 0 and c.bn1 * pack % lds_line(c) == 0):
        return None
    return Fault(
        _V_FIELDS, f"bn1 {c.bn1} columns of {pack} keys are no whole LDS lines of {lds_line(c)} elements"
    )
