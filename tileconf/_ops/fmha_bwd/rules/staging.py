"""Rules for the default pipeline's loads and LDS layouts, which CK sizes by integer division."""

from collections.abc import Callable

from tileconf._base.advice import nearest_multiples, one_of
from tileconf._base.diagnostics import Kind
from tileconf._base.vocabulary import ELEMENT_BYTES, is_power_of_two
from tileconf._ck.copies import WIDEST_ACCESS_BYTES
from tileconf._ck.fmha_types import FmhaBiasType
from tileconf._ck.hardware import wave_size
from tileconf._ck.lds import BANK_ROW_BYTES, transposed_folding, xor_stays_inside
from tileconf._ck.revisions import facts
from tileconf._ops.fmha_bwd.config import FmhaConfig, block_size, num_warps
from tileconf._ops.fmha_bwd.rules.sources import POLICY
from tileconf._rules.rule import Fault, RuleSet, compiled, read, run

RULES: RuleSet[FmhaConfig] = RuleSet()

LAID_OUT_BYTES = 2  # CK's LDS layouts assume 16-bit elements, for fp32 too
PIECE_COLUMNS = 32  # A head that is no power of two is loaded in pieces this wide.
PIECE_VECTOR = 2  # the elements of a piece that one lane loads


def sizes_that_fit(field: str, value: int, step: int, fits: Callable[[int], bool]) -> str:
    """Advice that names the nearest multiples of `step`, on either side of `value`, that pass a layout."""
    smaller = (value - i * step for i in range(1, 7) if value > i * step)
    larger = (value + i * step for i in range(1, 7))
    nearest = [size for side in (smaller, larger) if (size := next(filter(fits, side), 0))]
    return f"{field} {one_of(nearest)} would divide" if nearest else "change the number of warps"


def uses_default_loads(c: FmhaConfig) -> bool:
    return not c.trload and not c.tdm_kr_ktr


def load_vector(c: FmhaConfig, per_thread: int) -> int:
    """Elements per load: up to 16 bytes, but leaving a thread enough rows to transpose into a dword."""
    e = ELEMENT_BYTES[c.dtype]
    return min(WIDEST_ACCESS_BYTES // e, per_thread // (4 // e))


def transposed_layout_fits(c: FmhaConfig, lanes: int, rows: int, rows_per_thread: int) -> bool:
    """Whether CK's transposing LDS layout covers a tile that `lanes` threads load side by side."""
    writers = block_size(c) // lanes
    readers = wave_size(c.target) // c.wm0
    if writers == 0 or readers == 0 or rows_per_thread == 0 or rows % (writers * rows_per_thread) != 0:
        return False
    pack_bytes = LAID_OUT_BYTES * rows_per_thread
    return transposed_folding(rows // rows_per_thread, pack_bytes, writers, lanes, readers, c.wm0).covers


def can_shuffle(c: FmhaConfig, rows_per_thread: int) -> bool:
    return rows_per_thread % 2 == 0 or not facts(c.ck).transposes_even_blocks


def operand_fits(c: FmhaConfig, rows: int, hdim: int, transposed: bool) -> bool:
    """Whether the workgroup can load rows x hdim of Q, K or dO (transposed) or of V (not) into LDS."""
    wave = wave_size(c.target)
    per_thread = rows * hdim // block_size(c)
    vector = (
        load_vector(c, per_thread)
        if transposed
        else min(per_thread, WIDEST_ACCESS_BYTES // ELEMENT_BYTES[c.dtype])
    )
    if vector == 0 or not 1 <= hdim // vector <= wave:
        return False
    lanes = PIECE_COLUMNS // PIECE_VECTOR
    if is_power_of_two(hdim):
        if hdim % vector != 0:
            return False
        lanes = hdim // vector
    rows_per_pass = wave // lanes * num_warps(c)
    if rows % rows_per_pass != 0:
        return False
    if transposed and not can_shuffle(c, rows // rows_per_pass):
        return False
    return not transposed or transposed_layout_fits(c, lanes, rows, rows // rows_per_pass)


def queries_fit(c: FmhaConfig, bm0: int) -> bool:
    return operand_fits(c, bm0, c.hdim_q, True) and (
        c.hdim_v == c.hdim_q or operand_fits(c, bm0, c.hdim_v, True)
    )


def keys_fit(c: FmhaConfig, bn0: int) -> bool:
    return operand_fits(c, bn0, c.hdim_q, True) and operand_fits(c, bn0, c.hdim_v, False)


def leaves_lanes_over(c: FmhaConfig, rows: int, vector: int) -> bool:
    """Whether CK 2025.07 loads whole rows of this tile, though they do not fill a wave."""
    wave = wave_size(c.target)
    lanes = c.hdim_q // max(1, vector)
    if lanes * vector != c.hdim_q or lanes > wave or wave % lanes == 0:
        return False
    return rows % (wave // lanes * num_warps(c)) == 0


@RULES.rule(
    Kind.WRONG_RESULT,
    example={"ck": "2025.07", "hdim": 192, "bm0": 16, "bn0": 64},
    repair={"hdim": 256},
    evidence=read("2025.07", f"the DRAM distributions of Q, K, V, dO and dQ in {POLICY}"),
    after=("lds-capacity", "warps2-split", "warp-tile-repeat"),
)
def early_hdim(c: FmhaConfig) -> Fault | None:
    """In CK 2025.07 a head must be at most 256 wide, and loads of whole rows must leave no lane over.

    convert_dq gives one wave a row, at four columns a lane, and fails to compile for more. The main kernel
    loads whole rows whenever their count divides among the waves. If the head is no power of two, the spare
    lanes then write past the tile in LDS. Trees from before July 2025 always load whole rows.
    """
    if not facts(c.ck).fmha_misloads_heads:
        return None
    if c.hdim_q > 4 * wave_size(c.target):
        return Fault("hdim hdim_q ck", f"CK {c.ck} cannot convert a dQ wider than {4 * wave_size(c.target)}")
    keys = c.bn0 * c.hdim_q // block_size(c)
    if (facts(c.ck).fmha_loads_in_pieces or is_power_of_two(c.hdim_q)) and not (
        leaves_lanes_over(c, c.bm0, load_vector(c, c.bm0 * c.hdim_q // block_size(c)))
        or leaves_lanes_over(c, c.bn0, load_vector(c, keys))
        or leaves_lanes_over(c, c.bn0, min(keys, WIDEST_ACCESS_BYTES // ELEMENT_BYTES[c.dtype]))
    ):
        return None
    return Fault(
        "hdim hdim_q ck",
        f"CK {c.ck} loads a head of {c.hdim_q} wrongly in this tile; a power of two runs it padded",
    )


@RULES.rule(
    Kind.COMPILE,
    example={"hdim": 32, "bn0": 192},
    repair={"bn0": 128},
    evidence=compiled("2025.11", f"the DRAM distributions in {POLICY}")
    + read("2025.11", "MakeXLdsBlockDescriptor and MakeXTLdsBlockDescriptor there"),
    after=("early-hdim",),
)
def operand_layout(c: FmhaConfig) -> Fault | None:
    """The threads must share the Q, K, V and dO tiles evenly.

    Each thread loads a vector from a few rows, and writes Q, K and dO to LDS a second time, transposed.
    The vector must divide the head, one wave must span a row, and the rows must divide among the threads
    in groups that fill the LDS banks. Powers of two work, unless a thread is left with almost nothing. CK
    2025.07 also needs each thread's rows to be even in number.
    """
    if not uses_default_loads(c):
        return None
    if not queries_fit(c, c.bm0):
        return Fault(
            "bm0 hdim hdim_q warps0",
            f"CK cannot spread the {c.bm0}x{c.hdim_q} Q tile over {block_size(c)} threads; "
            + sizes_that_fit("bm0", c.bm0, c.wm0, lambda bm0: queries_fit(c, bm0)),
        )
    if not keys_fit(c, c.bn0):
        return Fault(
            "bn0 hdim hdim_q warps0",
            f"CK cannot spread the {c.bn0}x{c.hdim_q} K tile over {block_size(c)} threads; "
            + sizes_that_fit("bn0", c.bn0, c.rn0 * c.wn0, lambda bn0: keys_fit(c, bn0)),
        )
    return None


def bias_fits(c: FmhaConfig, bn0: int) -> bool:
    vector = load_vector(c, c.bm0 * bn0 // block_size(c))
    if vector == 0 or bn0 % vector != 0:
        return False
    lanes = bn0 // vector
    wave = wave_size(c.target)
    if lanes > wave or c.bm0 % (wave // lanes * num_warps(c)) != 0:
        return False
    rows = c.bm0 * lanes // block_size(c)
    if c.features.bias == FmhaBiasType.ELEMENTWISE and not can_shuffle(c, rows):
        return False
    return transposed_layout_fits(c, lanes, c.bm0, rows)


@RULES.rule(
    Kind.COMPILE,
    example={"bn0": 192, "hdim": 128, "targets": "gfx950"},
    repair={"bn0": 128},
    evidence=compiled("2025.11", f"MakeBiasTileDistribution and MakeBiasLdsBlockDescriptor in {POLICY}")
    + compiled("2025.07")
    + read("2026.11", "the TDM pipelines inherit them"),
    after=("operand-layout", "trload-schedule", "decode-bn0", "tdm-hdim"),
)
def bias_layout(c: FmhaConfig) -> Fault | None:
    """The threads must share the bm0 x bn0 score tile evenly.

    Every pipeline lays out a bias tile of that size, even in a kernel without bias. A row of it must be
    whole vectors within one wave, and the rows must divide among the threads.
    """
    if bias_fits(c, c.bn0):
        return None
    return Fault(
        "bn0 bm0 warps0",
        f"CK cannot spread the {c.bm0}x{c.bn0} score tile over {block_size(c)} threads; "
        + sizes_that_fit("bn0", c.bn0, c.rn0 * c.wn0, lambda bn0: bias_fits(c, bn0)),
    )


@RULES.rule(
    Kind.COMPILE,
    example={"dtype": "fp32", "hdim": 32, "bm0": 48, "bn0": 32, "warps0": "1x2x1"},
    repair={"bm0": 32},
    evidence=read("2025.11", f"MakeLSEDDramTileDistribution in {POLICY}"),
    after=("bias-layout",),
)
def row_stats_share(c: FmhaConfig) -> Fault | None:
    """bm0 must not lie between half a wave and a whole one.

    Once bm0 is above half a wave, each lane loads bm0 / wave size rows of LSE and D, which then rounds
    down to none.
    """
    wave = wave_size(c.target)
    if not uses_default_loads(c) or 2 * c.bm0 <= wave or c.bm0 >= wave:
        return None
    return Fault(
        "bm0",
        f"CK cannot share the LSE and D of {c.bm0} rows among {wave} lanes; write bm0 {wave // 2} or {wave}",
    )


@RULES.rule(
    Kind.WRONG_RESULT,
    example={"targets": "gfx1201", "bm0": 48, "bn0": 64},
    repair={"bm0": 32},
    evidence=run("2025.11", f"MakeLSEDDramTileDistribution in {POLICY}"),
    after=("row-stats-share",),
)
def row_stats_cover(c: FmhaConfig) -> Fault | None:
    """A bm0 above the wave size must be a multiple of it.

    CK rounds each lane's share of LSE and D down, and never loads the rows that remain. Their
    probabilities are then computed from whatever LDS held.
    """
    wave = wave_size(c.target)
    if not uses_default_loads(c) or c.bm0 <= wave or c.bm0 % wave == 0:
        return None
    return Fault(
        "bm0",
        f"CK loads LSE and D for only {c.bm0 // wave * wave} of {c.bm0} rows, so the gradients are wrong; "
        f"write {nearest_multiples(c.bm0, wave)}",
    )


@RULES.rule(
    Kind.WRONG_RESULT,
    example={"bm0": 16, "bn0": 192},
    repair={"bn0": 128},
    evidence=run("2025.11", f"MakeSGradLdsBlockDescriptor in {POLICY}"),
    after=("row-stats-cover",),
)
def score_swizzle(c: FmhaConfig) -> Fault | None:
    """The swizzle of dS in LDS must stay within a row.

    Against bank conflicts, CK XORs each 16-byte column of dS with the row number. Unless bn0 is a power of
    two, or there are very few rows, that sends columns into the next row, and dQ is wrong. The trload and TDM
    pipelines lay dS out differently.
    """
    if not uses_default_loads(c):
        return None
    layers = max(1, BANK_ROW_BYTES // (LAID_OUT_BYTES * c.bn0))
    columns = c.bn0 * ELEMENT_BYTES[c.dtype] // 16 * layers
    if xor_stays_inside(c.bm0 // layers, columns):
        return None
    return Fault(
        "bn0 bm0",
        f"with bn0 {c.bn0}, rows of dS overlap in LDS and dQ is wrong; "
        f"write a power of two, such as {1 << c.bn0.bit_length() - 1}",
    )


def score_writes(c: FmhaConfig) -> int:
    return c.bm0 * c.bn0 // block_size(c)


def gemm3_instructions(c: FmhaConfig) -> int:
    return c.bm0 * c.bn0 * c.hdim_q // num_warps(c) // (c.wm0 * c.wn0 * (16 if c.wm0 == 16 else 8))


def fits_iglp_schedule(c: FmhaConfig) -> bool:
    writes = score_writes(c)
    multiplies = gemm3_instructions(c)
    return multiplies != 0 and writes // max(1, writes // multiplies) <= multiplies


@RULES.rule(
    Kind.PERFORMANCE,
    example={"targets": "gfx1201", "hdim": 96, "bn0": 64},
    repair={"features": {"pad": 1}},
    evidence=read("2025.11", f"GemmStagedScheduler<3> in {POLICY}"),
    after=("score-swizzle",),
    warning=True,
)
def iglp_schedule(c: FmhaConfig) -> Fault | None:
    """GEMM3 should have a matrix instruction for each group of dS writes.

    The IGLP pipeline's schedule pairs the LDS writes of dS with GEMM3's instructions, and rounds the writes
    per instruction down. At head dimension 96, on a 32-lane target or with 32x32 warp tiles, that leaves more
    groups than instructions, and a loop of negative length that does not compile. So tileconf gives such a
    tile CK's plain pipeline, which does not overlap its loads with its GEMMs. Pad 1 always takes that one.
    """
    if not uses_default_loads(c) or c.features.pad_hdim_q == 1 or c.features.pad_hdim_v == 1:
        return None
    if fits_iglp_schedule(c) or not facts(c.ck).has_fmha_bwd_traits:
        return None
    return Fault(
        "hdim hdim_q warp_tile0 features",
        f"at head dimension {c.hdim_q} CK cannot schedule {score_writes(c)} writes of dS among only "
        f"{gemm3_instructions(c)} matrix instructions, so the kernel gets the plain pipeline, and not IGLP; "
        "with the feature pad 1 it has the same pipeline and takes more head dimensions",
    )
