"""Rules for the layouts and the instruction schedule of the trload pipelines, decode included."""

from tileconf._base.advice import nearest_multiples
from tileconf._base.diagnostics import Kind
from tileconf._base.vocabulary import ELEMENT_BYTES, lcm
from tileconf._ck.copies import WIDEST_ACCESS_BYTES
from tileconf._ck.flags import LONGEST_FOLD
from tileconf._ck.hardware import wave_size
from tileconf._ops.fmha_bwd.config import FmhaConfig, block_size, num_warps
from tileconf._ops.fmha_bwd.resources import score_bytes, trload_key_bytes, trload_lds_bytes
from tileconf._ops.fmha_bwd.rules.pipeline import DECODE_ROW, TRLOAD_ROW
from tileconf._ops.fmha_bwd.rules.sources import DECODE_PIPELINE, TRLOAD_POLICY
from tileconf._rules.rule import Fault, RuleSet, compiled, read, run

RULES: RuleSet[FmhaConfig] = RuleSet()

LINE_BYTES = 128  # what one warp loads of a row at a time
ROWS_PER_LINE_LOAD = 8


def uses_line_loads(c: FmhaConfig) -> bool:
    return c.trload and not c.tdm_decode


def line_fault(c: FmhaConfig, hdim: int) -> Fault | None:
    columns = LINE_BYTES // ELEMENT_BYTES[c.dtype]
    if hdim % columns == 0:
        return None
    return Fault(
        "trload hdim hdim_q hdim_v",
        f"trload needs a head dimension that is a multiple of {columns}, not {hdim}; "
        f"remove trload, or write {(hdim // columns + 1) * columns}, which runs it padded",
    )


@RULES.rule(
    Kind.COMPILE,
    example={**TRLOAD_ROW, "hdim": 96},
    repair={"trload": False},
    evidence=compiled("2025.11", f"MakeXDramTileDistribution in {TRLOAD_POLICY}"),
    after=("hdim-multiple",),
)
def trload_hdim(c: FmhaConfig) -> Fault | None:
    """trload requires a head dimension that is a multiple of 64.

    Each warp copies rows straight into LDS, in lines of 128 bytes.
    """
    if not uses_line_loads(c):
        return None
    return line_fault(c, c.hdim_q) or line_fault(c, c.hdim_v)


@RULES.rule(
    Kind.COMPILE,
    example={**TRLOAD_ROW, "bm0": 128},
    repair={"bm0": 32},
    evidence=compiled("2025.11", f"MakeLSEDDramTileDistribution in {TRLOAD_POLICY}")
    + read("2026.11", "the TDM decode policy has the same check"),
    after=("lds-capacity",),
)
def trload_bm0(c: FmhaConfig) -> Fault | None:
    """trload requires a bm0 that divides the wave size.

    Each lane loads the LSE and D of one query row.
    """
    if not c.trload or wave_size(c.target) % c.bm0 == 0:
        return None
    return Fault(
        "bm0 trload",
        f"with trload, bm0 must divide the wave size of {wave_size(c.target)}, and {c.bm0} does not",
    )


def line_split_fault(c: FmhaConfig, hdim: int) -> Fault | None:
    warps = num_warps(c)
    lines = max(1, hdim * ELEMENT_BYTES[c.dtype] // LINE_BYTES)
    across = min(warps, lines)
    if lines % across != 0 or warps % across != 0:
        return Fault(
            "warps0 warps1 warps2 trload hdim",
            f"trload cannot share the {lines} lines of a {hdim}-wide row among {warps} warps; "
            "one count must divide the other",
        )
    rows = ROWS_PER_LINE_LOAD * (warps // across)
    if c.bm0 % rows != 0:
        return Fault(
            "bm0 warps0 warps1 warps2",
            f"{warps} warps load {rows} rows at a time with trload, which does not divide bm0 {c.bm0}; "
            f"write {nearest_multiples(c.bm0, rows)}, or use fewer warps",
        )
    return None


@RULES.rule(
    Kind.COMPILE,
    example={**TRLOAD_ROW, "bm0": 16},
    repair={"bm0": 32},
    evidence=compiled("2025.11", f"MakeXDramTileDistribution in {TRLOAD_POLICY}"),
    after=("trload-hdim", "trload-bm0", "warps2-split"),
)
def trload_layout(c: FmhaConfig) -> Fault | None:
    """With trload, the warps must share the lines and rows of a tile evenly.

    A warp loads one 128-byte line of eight rows. The warps spread over the lines of a row first, and
    then over the rows.
    """
    if not uses_line_loads(c):
        return None
    # bn0 needs no test: each warp owns at least 16 of its rows.
    return line_split_fault(c, c.hdim_q) or line_split_fault(c, c.hdim_v)


def schedule_length(first: int, second: int) -> int:
    """The least common multiple. Above LONGEST_FOLD it may be too low, so that it cannot overflow in C++."""
    if first > LONGEST_FOLD or second > LONGEST_FOLD or first < 1 or second < 1:
        return max(first, second)
    return lcm(first, second)


def longest_schedule(c: FmhaConfig) -> int:
    """The most steps in which CK interleaves one stage's loads with its matrix instructions."""
    wave = wave_size(c.target)
    threads = block_size(c)
    vector = WIDEST_ACCESS_BYTES // ELEMENT_BYTES[c.dtype]
    transposed_vector = vector // 2
    q = c.bm0 * c.hdim_q
    do = c.bm0 * c.hdim_v
    multiplies_q = q * c.bn0 // num_warps(c) // (c.wm0 * c.wn0 * c.wk0)
    multiplies_v = do * c.bn0 // num_warps(c) // (c.wm0 * c.wn0 * c.wk0)
    ds_first = c.bm0 * c.bk4 // (wave * c.rm2) // transposed_vector
    ds_rest = c.bm0 * c.bn0 // (wave * c.rm2) // transposed_vector - ds_first
    global_reads = q // threads // vector + do // threads // vector + 2
    lds_reads = do // wave // transposed_vector + 2 * (c.bm0 // 16)
    gemm0 = schedule_length(schedule_length(global_reads, multiplies_q), lds_reads)
    gemm12 = schedule_length(2 * multiplies_v, q // wave // transposed_vector)
    gemm3 = schedule_length(multiplies_q, c.bm0 * c.bn0 // threads + ds_first + q // wave // vector)
    gemm4 = schedule_length(multiplies_q, ds_rest + do // threads // vector)
    return max(max(gemm0, gemm12), max(gemm3, gemm4))


@RULES.rule(
    Kind.COMPILE,
    example={**TRLOAD_ROW, "hdim": 128, "bm0": 64, "bn0": 64, "warps0": "1x1x1", "warp_tile0": "16x16x32"},
    repair={"warps0": "1x4x1"},
    evidence=read("2025.11", f"HotLoopScheduler in {TRLOAD_POLICY}; clang 22's -fbracket-depth"),
    after=("trload-layout", "bk4-divides-bn0"),
)
def trload_schedule(c: FmhaConfig) -> Fault | None:
    """The trload instruction schedule must have at most 2048 steps.

    CK interleaves loads and matrix instructions over the least common multiple of their counts, in one
    fold expression, and clang limits how long that may be. A larger -fbracket-depth lifts the limit.
    """
    if not uses_line_loads(c):
        return None
    steps = longest_schedule(c)
    if steps <= LONGEST_FOLD:
        return None
    return Fault(
        "bn0 bm0 bk4 warps0 warp_tile0",
        f"the trload schedule of this tile has at least {steps} steps and clang unrolls {LONGEST_FOLD}; "
        "use a smaller tile or more warps",
    )


@RULES.rule(
    Kind.WRONG_RESULT,
    example={**DECODE_ROW, "bn0": 32, "warps0": "1x2x1"},
    repair={"warps0": "1x1x1"},
    evidence=run("2025.11", f"{DECODE_PIPELINE}, with each warp running until it meets a barrier"),
    after=("trload-schedule",),
)
def decode_warps(c: FmhaConfig) -> Fault | None:
    """A decode row must have one warp.

    The decode pipeline reads Q, dO, K and V from LDS as soon as the warp's own loads have landed, with no
    barrier. With more warps, each reads rows that another may not have loaded yet.
    """
    if c.max_seq_q == 0 or not uses_line_loads(c) or num_warps(c) == 1:
        return None
    return Fault(
        "warps0 warps1 warps2 max_seq_q",
        f"the {num_warps(c)} warps of a decode row race on LDS; use one warp (1x1x1), or max_seq_q 0",
    )


@RULES.rule(
    Kind.WRONG_RESULT,
    example={**DECODE_ROW, "bm0": 16, "max_seq_q": 16, "bn0": 64},
    repair={"bn0": 32},
    evidence=run("2025.11", f"ds_lds_ptr in {DECODE_PIPELINE}, against its policy's GetSmemSize")
    + read("2026.11", "the same, for gfx1250"),
    after=("decode-warps",),
)
def decode_bn0(c: FmhaConfig) -> Fault | None:
    """A decode row's bn0 must be at most twice its bm0.

    The decode pipeline puts dS behind K and V, but allocates LDS as the other trload pipeline does. With
    more keys, dS lies outside the allocation and dQ is lost.
    """
    if c.max_seq_q == 0:
        return None
    end = trload_key_bytes(c) + score_bytes(c)
    if end <= trload_lds_bytes(c):
        return None
    return Fault(
        "bn0 bm0 max_seq_q",
        f"the decode pipeline would use {end} bytes of LDS but allocates {trload_lds_bytes(c)}, "
        f"so dQ is wrong; keep bn0 at or below {2 * c.bm0}",
    )
