"""The CK revisions, each a record of named facts. Rules and bridges read facts, never a revision's name."""

from typing import Annotated, NamedTuple

from tileconf._base.vocabulary import Word
from tileconf._ck.hardware import HARDWARE, GpuTarget, Isa, isa


class CkFacts(NamedTuple):
    """What differs between CK trees. A fact that a record leaves out is false."""

    has_gfx1153: Annotated[bool, "CK knows gfx1153"] = False
    has_gfx1250: Annotated[bool, "CK knows gfx1250"] = False
    # CK Tile's GEMM
    has_tdm: Annotated[bool, "GEMM has the TDM pipelines and epilogues"] = False
    has_compv5: Annotated[bool, "compv5 builds, as its block GEMM has one KPack"] = False
    has_short_fp32_tiles: Annotated[bool, "fp32 has the warp tiles 16x16x8, 32x32x4 and 32x32x8"] = False
    has_two_read_fp8_tiles: Annotated[bool, "8-bit warp tiles can take two transposed LDS reads"] = False
    has_two_compute_types: Annotated[bool, "A and B each have a compute type"] = False
    ignores_persistent: Annotated[bool, "compv5, compv6 and comp_async ignore `persistent`"] = False
    checks_split_k_depth: Annotated[bool, "split-K refuses more parts than K has warp tiles"] = False
    steps_along_rows: Annotated[bool, "a wave may take several loads along one row of a tile"] = False
    async_skips_8_bytes: Annotated[bool, "comp_async on gfx950 falls from 16-byte loads to 4"] = False
    transposes_narrow_loads: Annotated[bool, "transposes in registers follow a fixed vector width"] = False
    reads_fp32_transposed: Annotated[bool, "fp32 too goes through transposed LDS reads"] = False
    folds_transposed_lds: Annotated[bool, "an operand transposed in registers has its own LDS layout"] = False
    narrows_lds_accesses: Annotated[bool, "LDS accesses are as narrow as the fixed vector widths"] = False
    swizzles_past_lds: Annotated[bool, "B's last, partly filled LDS line is swizzled as a whole one"] = False
    has_one_lds_array: Annotated[bool, "all of a kernel's LDS buffers lie in one array"] = False
    cshuffle_pads_lds: Annotated[bool, "cshuffle pads its LDS lines on gfx950"] = False
    cshuffle_groups_small: Annotated[bool, "cshuffle groups warp tiles that are under a store a lane"] = False
    cshuffle_groups_large: Annotated[bool, "cshuffle groups warp tiles that are over a store a lane"] = False
    casts_bf8_as_fp8: Annotated[bool, "the epilogues convert a bf8 C with the fp8 instruction"] = False
    has_stream_k_tree: Annotated[bool, "Stream-K has the tree reduction"] = False
    has_stream_k_compv4: Annotated[bool, "Stream-K can give compv4 its second LDS buffer"] = False
    stream_k_needs_cshuffle: Annotated[bool, "Stream-K takes only cshuffle or tdm, and a row-major C"] = False
    stream_k_reads_past_k: Annotated[bool, "Stream-K reads past a ragged K in a shared tile"] = False
    has_mx_gemm_kernel: Annotated[bool, "CK Tile has MxGemmKernel"] = False
    # Classic CK's GEMMs
    mx_bounds_256_threads: Annotated[bool, "scaled compv3 has a fixed launch bound of 256 threads"] = False
    has_wmma_grouped_gemm: Annotated[bool, "grouped GEMM has the WMMA op"] = False
    wmma_doubles_k_pack: Annotated[bool, "each half of a WMMA wave takes a whole vector along K"] = False
    wave_copy_goes_by_width: Annotated[bool, "whole waves copy what is loaded 8 wide, padded or not"] = False
    # FMHA backward
    has_fmha_tdm: Annotated[bool, "FMHA has the TDM pipelines"] = False
    has_fmha_gfx11: Annotated[bool, "FMHA exchanges lanes between its WMMAs, as gfx11 needs"] = False
    decode_skips_masked_keys: Annotated[bool, "decode leaves dK and dV of masked keys unwritten"] = False
    decode_misplaces_randval: Annotated[bool, "decode steps its random values along the queries"] = False


class CkRevision(Word):
    """New ones go at the end, so that the values in C++ stay."""

    v2025_11 = "2025.11"
    v2026_11 = "2026.11"


def _holding(names: str) -> CkFacts:
    return CkFacts(**dict.fromkeys(names.split(), True))


FACTS = {
    CkRevision.v2025_11: _holding(
        "has_compv5 ignores_persistent reads_fp32_transposed swizzles_past_lds cshuffle_groups_small "
        "casts_bf8_as_fp8 stream_k_reads_past_k mx_bounds_256_threads decode_skips_masked_keys "
        "decode_misplaces_randval"
    ),
    CkRevision.v2026_11: _holding(
        "has_gfx1153 has_gfx1250 has_tdm has_short_fp32_tiles has_two_read_fp8_tiles has_two_compute_types "
        "checks_split_k_depth steps_along_rows async_skips_8_bytes transposes_narrow_loads "
        "folds_transposed_lds narrows_lds_accesses has_one_lds_array cshuffle_pads_lds cshuffle_groups_large "
        "has_stream_k_tree has_stream_k_compv4 stream_k_needs_cshuffle has_mx_gemm_kernel "
        "has_wmma_grouped_gemm wmma_doubles_k_pack wave_copy_goes_by_width has_fmha_tdm has_fmha_gfx11"
    ),
}

# A table without `ck` is held to these. Other revisions never join.
DEFAULT_REVISIONS = (CkRevision.v2025_11, CkRevision.v2026_11)
# What a config has until it is judged for some revision.
NEWEST = CkRevision.v2026_11
# Kernel names spell out this one's native vector widths. No other has wider ones.
NAMING_REVISION = CkRevision.v2025_11


def facts(ck: CkRevision) -> CkFacts:
    return FACTS[ck]


def knows_target(ck: CkRevision, target: GpuTarget) -> bool:
    if HARDWARE[target].in_every_ck:
        return True
    return facts(ck).has_gfx1250 if isa(target) == Isa.gfx1250 else facts(ck).has_gfx1153
