"""Rules for qr_async_trload, which copies Q, K and V straight into swizzled LDS."""

from tileconf._base.diagnostics import Kind
from tileconf._base.vocabulary import is_power_of_two
from tileconf._ck.hardware import wave_size
from tileconf._ops.fmha_fwd.config import FwdConfig, block_size, is_trload
from tileconf._ops.fmha_fwd.resources import (
    ELEMENT,
    PACK,
    is_head_256_form,
    is_prefill,
    keeps_whole_keys,
    lds_bytes,
    trload_k_columns,
    v_pack,
)
from tileconf._ops.fmha_fwd.rules.sources import KERNEL, TRLOAD, TRLOAD_POLICY
from tileconf._rules.rule import Fault, RuleSet, compiled, run

RULES: RuleSet[FwdConfig] = RuleSet()

# What s_waitcnt can count.
MOST_LDS_READS = 15
MOST_LOADS = 63

TRANSPOSED_READ = 4  # elements for each lane
_TRLOAD = {"targets": "gfx950", "pipeline": "qr_async_trload"}
_DECODE = {**_TRLOAD, "bm0": 32, "bn0": 32}
_TILED = ("trload-target", "bm0-multiple", "bk0-step", "bk1-step")


@RULES.rule(
    Kind.WRONG_RESULT,
    example={**_DECODE, "bk0max": 128, "bn1": 64},
    repair={"bk0max": 64},
    evidence=run("2025.11", f"make_v_dram in {KERNEL}, and MakeVLdsBlockDescriptor in {TRLOAD_POLICY}"),
    after=_TILED,
)
def trload_heads(c: FwdConfig) -> Fault | None:
    """In qr_async_trload, bk0max and bn1 must be the same power of two.

    The kernel swizzles each row with an XOR as it loads it, and the pipeline undoes that as it reads LDS. For
    V the kernel goes by bk0max, and the pipeline by bn1.
    """
    if not is_trload(c) or (c.bk0max == c.bn1 and is_power_of_two(c.bn1)):
        return None
    return Fault(
        "bn1 bk0max pipeline", f"bk0max is {c.bk0max} and bn1 is {c.bn1}; they must be the same power of two"
    )


@RULES.rule(
    Kind.WRONG_RESULT,
    example={**_DECODE, "bm0": 64, "warps0": "1x1x1"},
    repair={"bm0": 32},
    evidence=run("2025.11", f"MakePRegTileDistribution in {TRLOAD_POLICY}"),
    after=_TILED,
)
def trload_rows(c: FwdConfig) -> Fault | None:
    """In qr_async_trload, each warp must have one warp tile of queries.

    The first GEMM orders its registers by query and then by key, the second the other way round, and P is
    handed over as it is. That only comes out right if one of the two has a single warp tile.
    """
    if not is_trload(c) or c.bm0 == c.rm0 * c.wm0 or c.bn0 == c.wk1:
        return None
    return Fault(
        "warps0 warps1 bm0 warp_tile0 pipeline",
        f"each of {c.rm0} warps has {c.bm0 // c.rm0} queries, and not the warp tile's {c.wm0}",
    )


@RULES.rule(
    Kind.WRONG_RESULT,
    example={**_TRLOAD, "bm0": 64, "bk0": 32},
    repair={"bk0": 64},
    evidence=run("2025.11", f"kKLoadOnce in {TRLOAD}, and PrefillCase in {KERNEL}"),
    after=("trload-heads",),
)
def trload_k_swizzle(c: FwdConfig) -> Fault | None:
    """In qr_async_trload with a bm0 from 64 to 127, bk0 must equal bk0max.

    From 64 queries on, the kernel swizzles whole rows of K. But only from 128 on does the pipeline keep whole
    rows in LDS. Below that it undoes a swizzle that is bk0 wide.
    """
    if not is_trload(c) or c.bm0 < 64 or keeps_whole_keys(c) or c.bk0 == c.bk0max:
        return None
    return Fault("bk0 bm0 pipeline", f"with bm0 {c.bm0}, bk0 must be bk0max, {c.bk0max}, and not {c.bk0}")


def copies_whole(c: FwdConfig, rows: int, columns: int) -> bool:
    return rows * columns % (block_size(c) * PACK) == 0


@RULES.rule(
    Kind.WRONG_RESULT,
    example={**_TRLOAD, "bm0": 64, "bn0": 48},
    repair={"bn0": 64},
    evidence=run("2025.11", f"the distributions of Q, K and V in {TRLOAD_POLICY}"),
    after=("trload-heads",),
)
def trload_copy(c: FwdConfig) -> Fault | None:
    """In qr_async_trload, the tiles of Q, K and V must give each thread whole vectors of 8 elements.

    The swizzle is undone in such vectors, and CK rounds the number of copies down. Most narrower vectors
    fail to compile, as a copy into LDS has 4 or 16 bytes.
    """
    if not is_trload(c):
        return None
    each = f"a multiple of {PACK} elements for each of {block_size(c)} threads"
    if not copies_whole(c, c.bm0, c.bk0max):
        return Fault("bk0max warp_tile0 pipeline", f"Q's tile of {c.bm0} x {c.bk0max} is not {each}")
    if not copies_whole(c, c.bn0, trload_k_columns(c)):
        return Fault(
            "bn0 bk0 warps0 warps1 bm0 pipeline", f"K's tile of {c.bn0} x {trload_k_columns(c)} is not {each}"
        )
    return None


@RULES.rule(
    Kind.WRONG_RESULT,
    example={**_TRLOAD, "hdim": 128, "bm0": 256, "bn0": 32},
    repair={"bn0": 64},
    evidence=run("2025.11", f"the prefill form in {TRLOAD} stages Q at the first buffer of K"),
    after=("trload-heads",),
)
def trload_q_buffer(c: FwdConfig) -> Fault | None:
    """In qr_async_trload with a bm0 of 128 or more, bm0 must be at most four times bn0.

    Q passes through LDS before the loop, but no room is reserved for it. It runs over the two buffers of K
    and the two of V, which the compiler lays out one after another, and anything more is lost.
    """
    if not is_prefill(c) or ELEMENT * c.bm0 * c.bk0max <= lds_bytes(c):
        return None
    return Fault(
        "bn0 bm0 pipeline",
        f"Q needs {ELEMENT * c.bm0 * c.bk0max} bytes of LDS, and the buffers of K and V have {lds_bytes(c)}",
    )


@RULES.rule(
    Kind.COMPILE,
    example={**_TRLOAD, "bk1": 8, "warp_tile1": "32x32x8"},
    repair={"bk1": 16},
    evidence=compiled(
        "2025.11", f"MakeVLdsBlockDescriptor in {TRLOAD_POLICY} takes its vector from GetSmemKPackV"
    ),
    after=("trload-heads", "trload-copy"),
)
def trload_v_read(c: FwdConfig) -> Fault | None:
    """In qr_async_trload, a step of V must give each thread 4 elements, or 8 or more.

    CK cuts its LDS reads of V to a thread's share of bk1 x bn1, up to 8, and a transposing read always
    gives 4.
    """
    if not is_trload(c) or (v_pack(c) > 0 and v_pack(c) % TRANSPOSED_READ == 0):
        return None
    return Fault(
        "bk1 warps0 warps1 bm0 pipeline",
        f"bk1 {c.bk1} x bn1 {c.bn1} of V gives each of {block_size(c)} threads {v_pack(c)} elements, "
        f"and a transposing read needs a multiple of {TRANSPOSED_READ}",
    )


@RULES.rule(
    Kind.COMPILE,
    example={**_TRLOAD, "hdim": 128, "bk1": 32},
    repair={"bk1": 16},
    evidence=compiled("2025.11", "waitcnt_arg in core/arch/arch.hpp"),
    after=("trload-heads", "trload-copy"),
)
def trload_wait_count(c: FwdConfig) -> Fault | None:
    """In qr_async_trload, the accesses in flight must fit the counters of s_waitcnt.

    It waits until all but the latest copies are done, and there can be 63 of those. From a bm0 of 128 on it
    also leaves the LDS reads of one step in flight, and there can be 15 of those. CK 2026.11 does neither for
    a head of 256.
    """
    if not is_trload(c) or is_head_256_form(c):
        return None
    k_loads = c.bn0 * trload_k_columns(c) // (block_size(c) * PACK)
    v_loads = c.bn0 * c.bn1 // (block_size(c) * PACK)
    loads = k_loads + v_loads if is_prefill(c) else max(k_loads, v_loads)
    if loads > MOST_LOADS:
        return Fault("bn0 pipeline", f"a lane has {loads} copies in flight; the limit is {MOST_LOADS}")
    k_reads = (c.bn0 // c.wn0) * (c.bk0 // c.wk0)
    v_reads = c.bk1 * c.bn1 // (TRANSPOSED_READ * wave_size(c.target))
    if is_prefill(c) and k_reads > MOST_LDS_READS:
        return Fault("bk0 bn0 pipeline", f"a step of K is {k_reads} LDS reads; the limit is {MOST_LDS_READS}")
    if is_prefill(c) and v_reads > MOST_LDS_READS:
        return Fault("bk1 bm0 pipeline", f"a step of V is {v_reads} LDS reads; the limit is {MOST_LDS_READS}")
    return None
