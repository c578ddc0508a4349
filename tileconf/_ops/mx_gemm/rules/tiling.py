"""Rules that the waves cover the block tile and share its copies, and that it fits LDS and registers."""

from tileconf._base.diagnostics import Kind
from tileconf._base.vocabulary import ceil_div, is_power_of_two, volume
from tileconf._ck import gemm_rules, tdm_v3_rules
from tileconf._ck.copies import Operand, can_copy, can_load, row_count, row_length
from tileconf._ck.gemm_types import block_size
from tileconf._ck.hardware import HARDWARE, wave_size
from tileconf._ck.instructions import FLOAT8_TYPES
from tileconf._ck.layouts import K_CONTIGUOUS_LAYOUTS
from tileconf._ck.pipelines import Pipeline
from tileconf._ck.tiling import has_remainder, m_repeat, n_repeat, remainder_text, spill_fault
from tileconf._ops.mx_gemm.config import GFX1250_ROW, GemmMxConfig, is_classic
from tileconf._ops.mx_gemm.resources import (
    SCALE_PACK,
    bytes_of_a,
    bytes_of_b,
    elements_per_pack,
    epilogue_lds_bytes,
    lds_buffer_bytes,
    lds_bytes,
    operand_registers,
)
from tileconf._ops.mx_gemm.rules.pipelines import V3_ROW
from tileconf._rules.rule import Fault, RuleSet, compiled, read, run

RULES: RuleSet[GemmMxConfig] = RuleSet()

COPY_BYTES = 16  # that one lane copies straight into LDS
ASYNC_ROW = {"pipeline": "comp_async"}
LARGE_ASYNC_ROW = {**ASYNC_ROW, "warp_tile": "32x32x64"}


def rows_per_copy(c: GemmMxConfig, row_bytes: int) -> int:
    return max(1, block_size(c) * COPY_BYTES // row_bytes)


def copies_evenly(c: GemmMxConfig, operand: Operand) -> bool:
    if not can_load(c, operand) or not can_copy(c, operand):
        return False
    # 8-bit operands are swizzled, and copied a warp tile deep, unless one is read transposed.
    swizzled = c.dtype.a in FLOAT8_TYPES and c.dtype.b in FLOAT8_TYPES and c.layout in K_CONTIGUOUS_LAYOUTS
    return not swizzled or operand.mn % rows_per_copy(c, c.warp_tile.k) == 0


def uneven_copy_text(c: GemmMxConfig, operand: Operand, name: str) -> str:
    return (
        f"{block_size(c)} threads cannot share the copy of {name}'s {row_count(operand)} rows of "
        f"{row_length(operand)} bytes evenly; use powers of two, a larger tile or fewer waves"
    )


def lds_breakdown(c: GemmMxConfig) -> str:
    if lds_bytes(c) > 2 * lds_buffer_bytes(c):
        return f"the {c.epilogue} epilogue stages {epilogue_lds_bytes(c)} bytes of C"
    return f"{c.pipeline} keeps 2 buffers of {lds_buffer_bytes(c)}"


@RULES.rule(
    Kind.COMPILE,
    example={"tile": "80x64x256"},
    evidence=compiled("2025.11", "compv3's block GEMM") + read("2026.11", "that of MxGemmKernel"),
    after=("warp-tile", "k-waves"),
)
def tile_divisibility(c: GemmMxConfig) -> Fault | None:
    """The block tile must be a multiple of the waves times the warp tile.

    Each wave computes a whole number of warp tiles. Along K that also makes whole words of scales.
    """
    if not has_remainder(c):
        return None
    return Fault("tile warps warp_tile", remainder_text(c))


@RULES.rule(
    Kind.COMPILE,
    example={"tile": "96x64x256"},
    evidence=compiled("2025.11", "gridwise_gemm_xdl_cshuffle_v3_mx.hpp"),
    after=("tile-divisibility",),
)
def scale_packing(c: GemmMxConfig) -> Fault | None:
    """In compv3, each wave must have an even number of warp tiles along M and along N.

    One word holds the scales of two warp tiles along M or N, and the main loop and the epilogue go by words.
    """
    along_m = m_repeat(c) % SCALE_PACK != 0
    if not is_classic(c) or not (along_m or n_repeat(c) % SCALE_PACK != 0):
        return None
    side = f"M {c.tile.m}" if along_m else f"N {c.tile.n}"
    step = SCALE_PACK * (c.warps.m * c.warp_tile.m if along_m else c.warps.n * c.warp_tile.n)
    return Fault(
        "tile warps", f"compv3 takes warp tiles in pairs, so tile {side} must be a multiple of {step}"
    )


@RULES.rule(
    Kind.WRONG_RESULT,
    example={"tile": "64x64x384"},
    evidence=compiled("2025.11", "blockwise_gemm_pipeline_xdlops_v3_mx.hpp rounds the pairs down")
    + run("2025.11", "gridwise_gemm_xdl_cshuffle_v3_mx.hpp XORs LDS slots; 32x32x384 is nearly all wrong"),
    after=("scale-packing",),
)
def tile_depth(c: GemmMxConfig) -> Fault | None:
    """In compv3, tile K must be 2, 4, 8 or another power of two of warp tiles.

    It multiplies warp tiles in pairs along K and drops one that is left over. Its LDS rows are permuted by
    XOR, which stays inside a row only if that has a power of two of slots. CK checks neither.
    """
    if not is_classic(c) or (c.tile.k >= SCALE_PACK * c.warp_tile.k and is_power_of_two(c.tile.k)):
        return None
    least = SCALE_PACK * c.warp_tile.k
    return Fault("tile pipeline", f"compv3 needs a tile K of {least}, {2 * least} and so on, not {c.tile.k}")


@RULES.rule(
    Kind.WRONG_RESULT,
    example={"tile": "96x32x256", "warps": "3x1x1"},
    repair={"warps": "1x1x1"},
    evidence=run("2025.11", "thread_group_tensor_slice_transfer_direct_load.hpp has its assertion off"),
    after=("tile-depth", "compv3-waves"),
)
def copy_remainder(c: GemmMxConfig) -> Fault | None:
    """In compv3, tile M and N must be multiples of the rows that the waves copy at a time.

    Each lane copies 16 bytes into LDS. CK rounds the number of copies down, and leaves the last rows out.
    """
    if not is_classic(c):
        return None
    rows = rows_per_copy(c, bytes_of_a(c).k)
    if c.tile.m % rows == 0 and c.tile.n % rows == 0:
        return None
    side = f"M {c.tile.m}" if c.tile.m % rows != 0 else f"N {c.tile.n}"
    return Fault(
        "tile warps",
        f"{volume(c.warps)} waves copy {rows} rows at a time, and tile {side} is no multiple of that",
    )


def counted_multiplies(c: GemmMxConfig) -> int:
    """CK divides while K is still in packs, which rounds a small tile's count down."""
    pack = elements_per_pack(c.dtype.a)
    return m_repeat(c) * n_repeat(c) * (c.tile.k // pack) // c.warp_tile.k * pack


def multiplies_beside_reads(c: GemmMxConfig, repeat: int) -> int:
    """The multiplies that hide one wave's reads of an operand from LDS. Each hides a read in 16 cycles."""
    reads = repeat * c.warp_tile.m * bytes_of_a(c).k // (wave_size(c.target) * COPY_BYTES)
    cycles = c.warp_tile.m * (1 if elements_per_pack(c.dtype.a) > 1 else 2)
    return ceil_div(reads, ceil_div(cycles, 16))


def global_loads(c: GemmMxConfig) -> int:
    """A lane's loads of A, B and their scales for one tile of K."""
    copies = (c.tile.m + c.tile.n) * bytes_of_a(c).k // (block_size(c) * COPY_BYTES)
    return copies + (m_repeat(c) + n_repeat(c)) * (c.tile.k // c.warp_tile.k) // (SCALE_PACK * SCALE_PACK)


@RULES.rule(
    Kind.COMPILE,
    example={"dtype": "fp6"},
    repair={"tile": "128x64x256"},
    evidence=compiled("2025.11", "HotLoopScheduler in blockwise_gemm_pipeline_xdlops_v3_mx.hpp"),
    after=("copy-remainder",),
)
def compv3_schedule(c: GemmMxConfig) -> Fault | None:
    """In compv3, the main loop must have enough multiplies for CK to schedule.

    It sets some aside to hide the reads from LDS, and shares the rest among the global loads. It undercounts
    those of a small 6-bit tile, so each load's share comes out negative.
    """
    if not is_classic(c):
        return None
    set_aside = multiplies_beside_reads(c, m_repeat(c)) + multiplies_beside_reads(c, n_repeat(c))
    if set_aside - counted_multiplies(c) < global_loads(c):
        return None
    return Fault(
        "tile warps",
        f"CK cannot schedule {m_repeat(c)}x{n_repeat(c)} warp tiles of {c.dtype.a} a wave; "
        "use a larger tile or fewer waves",
    )


@RULES.rule(
    Kind.COMPILE,
    example={**ASYNC_ROW, "tile": "64x64x384"},
    repair={"tile": "64x64x256"},
    evidence=read("2026.11", "comp_async's default policy, and core/algorithm/static_encoding_pattern.hpp"),
    after=("tile-divisibility", "direct-copy-layout"),
)
def load_distribution(c: GemmMxConfig) -> Fault | None:
    """In comp_async, the tiles of A and B must divide evenly among the threads that copy them.

    A wave copies whole rows, and each lane 4 or 16 bytes of one.
    """
    if c.pipeline != Pipeline.comp_async:
        return None
    if not copies_evenly(c, bytes_of_a(c)):
        return Fault("tile warps", uneven_copy_text(c, bytes_of_a(c), "A"))
    if not copies_evenly(c, bytes_of_b(c)):
        return Fault("tile warps", uneven_copy_text(c, bytes_of_b(c), "B"))
    return None


def store_distribution(c: GemmMxConfig) -> Fault | None:
    if is_classic(c) or not gemm_rules.store_distribution(c):
        return None
    return Fault("warps", f"{c.warps.n} waves along N cannot share cshuffle's stores; use a power of two")


RULES.adopt(
    gemm_rules.store_distribution,
    test=store_distribution,
    example={**ASYNC_ROW, "tile": "96x96x256", "warps": "1x3x1"},
    repair={"warps": "3x1x1"},
    after=("load-distribution", "pipeline-epilogue", "c-type"),
)


def cshuffle_odd_repeat(c: GemmMxConfig) -> Fault | None:
    if is_classic(c) or not gemm_rules.cshuffle_odd_repeat(c):
        return None
    repeats = f"{m_repeat(c)}x{n_repeat(c)}"
    return Fault(
        "tile warps", f"each wave has {repeats} warp tiles; cshuffle takes 1 or an even number each way"
    )


RULES.adopt(
    gemm_rules.cshuffle_odd_repeat,
    test=cshuffle_odd_repeat,
    example={**LARGE_ASYNC_ROW, "tile": "64x192x256"},
    repair={"tile": "64x128x256"},
    after=("store-distribution",),
)


RULES.adopt(
    gemm_rules.tdm_rows,
    example={**GFX1250_ROW, "tile": "96x64x128", "warps": "3x1x1"},
    repair={"warps": "1x2x1"},
    after=("tile-divisibility", "tdm-waves", "pipeline-epilogue"),
)


RULES.adopt(
    tdm_v3_rules.tdm_v3_support,
    example={**V3_ROW, "tile": "256x256x384"},
    repair={"tile": "256x256x256"},
    after=("tdm-v3-layout", "tdm-rows"),
)


RULES.adopt(
    tdm_v3_rules.tdm_v3_registers,
    example={**V3_ROW, "tile": "512x256x128", "warps": "4x4x1"},
    repair={"tile": "256x256x128"},
    after=("tdm-v3-support",),
)


@RULES.rule(
    Kind.COMPILE,
    example={"tile": "256x128x512"},
    repair={"tile": "256x128x256"},
    evidence=read("2025.11", "GetSharedMemoryNumberOfByte in gridwise_gemm_xdl_cshuffle_v3_mx.hpp")
    + read("2026.11", "the sizes for the other pipelines"),
    after=("c-type", "pipeline-epilogue"),
)
def lds_capacity(c: GemmMxConfig) -> Fault | None:
    """The kernel must fit the target's LDS.

    Each of two buffers holds a tile of A and one of B, padded on gfx1250 unless it is 6-bit. compv3 spends a
    whole byte on a 6-bit element. The epilogue reuses that memory, and scales never pass through it.
    """
    limit = HARDWARE[c.target].lds_bytes
    if lds_bytes(c) <= limit:
        return None
    return Fault("tile", f"needs {lds_bytes(c)} bytes of LDS ({lds_breakdown(c)}); {c.target} has {limit}")


RULES.adopt(
    gemm_rules.unroll_limit,
    example={**GFX1250_ROW, "tile": "256x320x128", "warps": "1x1x1"},
    repair={"warps": "2x2x1"},
    after=("lds-capacity", "tile-divisibility", "tdm-v3-registers"),
)


@RULES.rule(
    Kind.PERFORMANCE,
    example={"tile": "256x128x256", "warps": "1x1x1"},
    repair={"warps": "2x2x1"},
    evidence=read("2025.11", "a count of registers, against the target's limit"),
    after=("unroll-limit",),
    warning=True,
)
def register_spill(c: GemmMxConfig) -> Fault | None:
    """The accumulators and one warp tile of A and B should fit a wave's registers.

    What does not fit is spilled to memory inside the main loop. A kernel without this warning may still
    spill.
    """
    return spill_fault(c, volume(c.warps), operand_registers(c))
