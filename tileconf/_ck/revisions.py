"""The CK revisions, each a record of named facts. Rules and bridges read facts, never a revision's name."""

from collections.abc import Iterable, Mapping
from typing import Annotated, NamedTuple

from tileconf._base.vocabulary import Word
from tileconf._ck.hardware import HARDWARE, GpuTarget, Isa, isa


class CkFacts(NamedTuple):
    """What differs between CK trees. markers.py says how each is found.

    A fact that is unknown counts as false. So name a fault by its presence, which lets the row pass with a
    warning, and the need for a workaround by its absence, which keeps the workaround on.
    """

    has_gfx1153: Annotated[bool, "CK knows gfx1153"]
    has_gfx1250: Annotated[bool, "CK knows gfx1250"]
    has_tile_wmma: Annotated[bool, "CK Tile has WMMA warp tiles, for gfx11 and gfx12"]
    has_fp32_tiles: Annotated[bool, "CK Tile has fp32 warp tiles"]
    # CK Tile's GEMM
    has_universal_gemm: Annotated[bool, "GemmKernel is built on UniversalGemmKernel"]
    has_compv5: Annotated[bool, "compv5 builds, as its block GEMM has one KPack"]
    has_compv6: Annotated[bool, "GEMM has the compv6 pipeline"]
    has_comp_async: Annotated[bool, "GEMM has the comp_async pipeline"]
    has_tdm: Annotated[bool, "GEMM has comp_tdm, comp_tdm_v2, preshuffle_tdm and the tdm epilogue"]
    has_tdm_v3: Annotated[bool, "GEMM has the comp_tdm_v3 pipeline"]
    has_tdm_pc: Annotated[bool, "GEMM has the comp_tdm_pc pipeline and the tdmstaged epilogue"]
    has_short_fp32_tiles: Annotated[bool, "fp32 has the warp tiles 16x16x8, 32x32x4 and 32x32x8"]
    has_two_read_fp8_tiles: Annotated[bool, "8-bit warp tiles can take two transposed LDS reads"]
    has_all_mfma_tiles: Annotated[bool, "the MFMA warp tiles include those that 2025.07 lacks"]
    has_two_compute_types: Annotated[bool, "A and B each have a compute type"]
    int4_suits_only_fp16: Annotated[bool, "an int4 B is unpacked in another way for bf16, fp8 and bf8"]
    unpacks_int4_on_load: Annotated[bool, "an int4 B is unpacked before it is written to LDS"]
    has_persistent_compv4: Annotated[bool, "compv4 has a persistent form"]
    has_persistent_compv6: Annotated[bool, "compv6 has a persistent form"]
    has_persistent_async: Annotated[bool, "comp_async has a persistent form"]
    compv6_takes_one_tile: Annotated[bool, "compv6 is right for a K of one tile"]
    compv3_miscounts_8_waves: Annotated[bool, "with eight waves compv3 picks another pipeline's tails"]
    compv3_spares_gfx12: Annotated[bool, "gfx12 and gfx1250 are exempt from those tails"]
    checks_split_k_depth: Annotated[bool, "split-K deals out warp tiles, and needs one for each part"]
    steps_along_rows: Annotated[bool, "a wave may take several loads along one row of a tile"]
    async_tries_8_bytes: Annotated[bool, "comp_async on gfx950 picks 8-byte loads, which it cannot copy"]
    transposes_natively: Annotated[bool, "transposes in registers ignore a fixed vector width"]
    transposes_even_blocks: Annotated[bool, "transposes in registers need even blocks, and bytes in fours"]
    reads_fp32_transposed: Annotated[bool, "fp32 too goes through transposed LDS reads"]
    folds_transposed_lds: Annotated[bool, "an operand transposed in registers has its own LDS layout"]
    narrows_lds_accesses: Annotated[bool, "LDS accesses are as narrow as the fixed vector widths"]
    assumes_32_banks: Annotated[bool, "LDS lines are swizzled for 32 banks, on gfx950 too"]
    swizzles_past_lds: Annotated[bool, "B's last, partly filled LDS line is swizzled as a whole one"]
    has_one_lds_array: Annotated[bool, "all of a kernel's LDS buffers lie in one array"]
    cshuffle_pads_lds: Annotated[bool, "cshuffle pads its LDS lines on gfx950"]
    cshuffle_knows_buffers: Annotated[bool, "cshuffle is told whether the pipeline has two LDS buffers"]
    cshuffle_groups_small: Annotated[bool, "cshuffle groups warp tiles that give a lane under one store"]
    cshuffle_groups_large: Annotated[bool, "cshuffle groups warp tiles that give a lane over one store"]
    cshuffle_fails_wide_c: Annotated[bool, "that grouping has been seen to fail for a 4-byte C too"]
    has_eight_wave_paths: Annotated[bool, "cshuffle has a path of its own for eight waves"]
    default_epilogue_adds: Annotated[bool, "the default epilogue can add to C, as split-K needs"]
    default_epilogue_overwrites: Annotated[bool, "the default epilogue overwrites C where it should add"]
    casts_bf8_as_fp8: Annotated[bool, "the epilogues convert a bf8 C with the fp8 instruction"]
    has_stream_k: Annotated[bool, "GEMM has Stream-K, with its tile partitioner"]
    has_stream_k_tree: Annotated[bool, "Stream-K has the tree reduction"]
    has_stream_k_gfx1250: Annotated[bool, "Stream-K runs on gfx1250"]
    has_stream_k_tdm: Annotated[bool, "Stream-K runs on comp_tdm and comp_tdm_v2"]
    stream_k_stops_at_k: Annotated[bool, "Stream-K reads nothing past a ragged K in a shared tile"]
    stream_k_needs_cshuffle: Annotated[bool, "Stream-K takes only cshuffle or tdm, and a row-major C"]
    has_mx_gemm_kernel: Annotated[bool, "CK Tile has MxGemmKernel"]
    has_scaled_tdm_v3: Annotated[bool, "comp_tdm_v3 loads block scales"]
    mx_takes_ragged_k: Annotated[bool, "scaled TDM pipelines take a K that ends inside a tile"]
    # FMHA forward
    has_fmha_fwd_trload: Annotated[bool, "FMHA forward has the qr_async_trload pipeline"]
    has_trload_head_256: Annotated[bool, "qr_async_trload keeps one tile each of K and V for a head of 256"]
    has_fmha_head_80: Annotated[bool, "FMHA forward has a head of 80, and loads of 6 elements for its V"]
    fmha_has_small_tiles: Annotated[bool, "FMHA forward has a head of 48, and narrow copies and warp tiles"]
    fmha_lacks_v_pairs: Annotated[bool, "FMHA forward cannot copy V in column pairs, as a bn1 of 192 needs"]
    fmha_counts_banks: Annotated[bool, "FMHA forward lays V out for the target's own number of LDS banks"]
    fmha_copies_k_wide: Annotated[bool, "qr_async copies 16 bytes of K for a lane on gfx950"]
    fmha_schedules_wide_heads: Annotated[bool, "qr schedules a head of 256 in groups of 8 instructions"]
    fmha_fwd_takes_lengths: Annotated[bool, "FMHA forward takes cumulative lengths, in either mode"]
    # Classic CK's GEMMs
    has_xdl_on_rdna: Annotated[bool, "the XDL grouped GEMM runs on gfx11 and gfx12"]
    mx_bounds_256_threads: Annotated[bool, "scaled compv3 has a fixed launch bound of 256 threads"]
    multi_d_pads_lds: Annotated[bool, "the row-wise quantised GEMM's LDS pad takes room"]
    multi_d_pads_gfx950: Annotated[bool, "that GEMM always pads its LDS tiles on gfx950"]
    has_wmma_grouped_gemm: Annotated[bool, "grouped GEMM has the WMMA op"]
    wmma_doubles_k_pack: Annotated[bool, "each half of a WMMA wave takes a whole vector along K"]
    wave_copy_goes_by_width: Annotated[bool, "whole waves copy what is loaded 8 wide, padded or not"]
    # FMHA backward
    has_fmha_bwd_traits: Annotated[bool, "FMHA backward has traits of its own, with a pad of 8"]
    has_fmha_bwd_wmma: Annotated[bool, "FMHA backward has been ported to waves of 32 lanes"]
    fmha_loads_in_pieces: Annotated[bool, "FMHA backward can load a head that is no power of two"]
    fmha_misloads_heads: Annotated[bool, "FMHA backward fails for heads over 256, or that leave lanes over"]
    dropout_assumes_4_waves: Annotated[bool, "dropout on 16x16 warp tiles is laid out for four waves"]
    has_fmha_trload: Annotated[bool, "FMHA backward has the trload and decode pipelines"]
    has_fmha_tdm: Annotated[bool, "FMHA backward has the TDM pipelines"]
    has_fmha_gfx11: Annotated[bool, "FMHA backward exchanges lanes between its WMMAs, as gfx11 needs"]
    fmha_has_workspace: Annotated[bool, "FMHA backward lays out a workspace of its own"]
    fmha_prepares_on_device: Annotated[bool, "a kernel prepares that workspace, and not the host"]
    decode_skips_masked_keys: Annotated[bool, "decode skips masked keys, and misplaces random values"]
    # No rule reads these, so they may lie past FACTS_IN_CPP. Bridges ask the preprocessor or CK's types.
    has_preshufflev2: Annotated[bool, "GEMM has the preshufflev2 pipeline"]
    stream_k_in_reboot: Annotated[bool, "the Stream-K kernel is in namespace reboot"]
    stream_k_is_coherent: Annotated[bool, "Stream-K passes on partial sums without a race"]
    chooses_k_loop_on_device: Annotated[bool, "a GEMM's K loop is chosen on the device"]
    epilogue_takes_block_size: Annotated[bool, "cshuffle's problem takes a block size"]
    epilogue_takes_store_kind: Annotated[bool, "the epilogues' problems take the kind of store"]
    has_unified_mma: Annotated[bool, "warp tiles can come from the unified MMA framework"]
    fmha_takes_lengths: Annotated[bool, "FMHA backward takes groups with unused rows between sequences"]


class CkRevision(Word):
    """A declared revision, or what `revision_with` makes. New ones go last, so that C++'s values stay."""

    v2025_11 = "2025.11"
    v2026_11 = "2026.11"
    v2025_07 = "2025.07"

    def __str__(self) -> str:
        return self._value_

    def __format__(self, spec: str) -> str:
        return format(self._value_, spec)


def _holding(names: str) -> CkFacts:
    return CkFacts(**dict.fromkeys(CkFacts._fields, False) | dict.fromkeys(names.split(), True))


# The facts that neighbouring revisions share.
_ALWAYS = "has_universal_gemm fmha_loads_in_pieces"
_UNTIL_2025_11 = (
    "has_compv5 transposes_natively reads_fp32_transposed cshuffle_groups_small default_epilogue_adds "
    "casts_bf8_as_fp8 mx_bounds_256_threads epilogue_takes_store_kind"
)
_SINCE_2025_11 = (
    "has_tile_wmma has_fp32_tiles has_compv6 has_comp_async has_all_mfma_tiles has_persistent_compv4 "
    "has_stream_k has_fmha_fwd_trload fmha_has_small_tiles fmha_counts_banks fmha_copies_k_wide "
    "fmha_fwd_takes_lengths has_xdl_on_rdna multi_d_pads_lds has_fmha_bwd_traits has_fmha_bwd_wmma "
    "has_fmha_trload has_preshufflev2 fmha_takes_lengths"
)

DECLARED = {
    CkRevision.v2025_11: _holding(
        f"{_ALWAYS} {_UNTIL_2025_11} {_SINCE_2025_11} async_tries_8_bytes swizzles_past_lds "
        "fmha_schedules_wide_heads multi_d_pads_gfx950 decode_skips_masked_keys stream_k_in_reboot"
    ),
    CkRevision.v2026_11: _holding(
        f"{_ALWAYS} {_SINCE_2025_11} has_gfx1153 has_gfx1250 has_tdm has_tdm_v3 has_tdm_pc "
        "has_short_fp32_tiles has_two_read_fp8_tiles has_two_compute_types unpacks_int4_on_load "
        "has_persistent_async compv3_miscounts_8_waves compv3_spares_gfx12 checks_split_k_depth "
        "steps_along_rows folds_transposed_lds narrows_lds_accesses has_one_lds_array cshuffle_pads_lds "
        "cshuffle_knows_buffers cshuffle_groups_large has_eight_wave_paths default_epilogue_overwrites "
        "has_stream_k_tree has_stream_k_gfx1250 has_stream_k_tdm stream_k_stops_at_k "
        "stream_k_needs_cshuffle has_mx_gemm_kernel has_scaled_tdm_v3 has_fmha_head_80 "
        "has_wmma_grouped_gemm wmma_doubles_k_pack wave_copy_goes_by_width has_fmha_tdm has_fmha_gfx11 "
        "fmha_has_workspace fmha_prepares_on_device stream_k_is_coherent chooses_k_loop_on_device "
        "has_unified_mma has_trload_head_256"
    ),
    CkRevision.v2025_07: _holding(
        f"{_ALWAYS} {_UNTIL_2025_11} int4_suits_only_fp16 transposes_even_blocks assumes_32_banks "
        "fmha_misloads_heads dropout_assumes_4_waves epilogue_takes_block_size"
    ),
}

# tree.digest of each header that a markers.Behaviour names. Those of 2026.11 are not known.
DIGESTS = {
    CkRevision.v2025_11: "ddbfe71607a6 871b45d458a8 2f526e120210 fbd28e763a45 e3ab6b05f4ee f7a15a7b9899 "
    "16430c36e223",
    CkRevision.v2025_07: "26f16d4a832d 42cb0dc24ab4 5851d5280399 bb0fd7e1ccdf",
}

# A table without `ck` is held to these. Other revisions never join.
DEFAULT_REVISIONS = (CkRevision.v2025_11, CkRevision.v2026_11)
# What a config has until it is judged for some revision.
NEWEST = CkRevision.v2026_11
# Kernel names spell out this one's native vector widths. No other has wider ones.
NAMING_REVISION = CkRevision.v2025_11
# In C++ an undeclared revision's value is a bit for each of this many facts, and a top bit.
FACTS_IN_CPP = 127


class _Records(dict[CkRevision, CkFacts]):
    def __missing__(self, ck: CkRevision) -> CkFacts:
        record: CkFacts = vars(ck)["record"]
        return record


FACTS = _Records(DECLARED)


def facts(ck: CkRevision) -> CkFacts:
    return FACTS[ck]


def knows_target(ck: CkRevision, target: GpuTarget) -> bool:
    if HARDWARE[target].in_every_ck:
        return True
    return facts(ck).has_gfx1250 if isa(target) == Isa.gfx1250 else facts(ck).has_gfx1153


def unknown_target_text(ck: CkRevision, target: GpuTarget) -> str:
    return f"CK {ck} does not know {target}; CK 2026.11 does"


def revision_with(known: Mapping[str, bool], label: str) -> CkRevision:
    """The declared revision that has just these facts, or else one that messages call "CK {label}"."""
    record = CkFacts(*(known.get(name, False) for name in CkFacts._fields))
    unknown = tuple(name for name in CkFacts._fields if name not in known)
    for revision, declared in DECLARED.items():
        if record == declared and not unknown:
            return revision
    # It compares and hashes as its text, so caches tell two trees apart by their facts, whatever the labels.
    ck = str.__new__(CkRevision, repr((tuple(record), unknown)))
    vars(ck).update(
        _name_=None,
        cpp_value=1 << FACTS_IN_CPP | fact_bits(record),
        _value_=label,
        record=record,
        unknown=unknown,
    )
    return ck


def fact_bits(held: Iterable[bool]) -> int:
    return sum(holds << place for place, holds in zip(range(FACTS_IN_CPP), held, strict=False))


def unknown_facts(ck: CkRevision) -> tuple[str, ...]:
    unknown: tuple[str, ...] = vars(ck).get("unknown", ())
    return unknown


def known_facts(ck: CkRevision) -> dict[str, bool]:
    return {name: holds for name, holds in facts(ck)._asdict().items() if name not in unknown_facts(ck)}


def supposing(ck: CkRevision, supposed: Mapping[str, bool]) -> CkRevision:
    return revision_with({**known_facts(ck), **supposed}, str(ck))


def nearest_declared(ck: CkRevision) -> CkRevision:
    known = known_facts(ck).items()
    return min(DECLARED, key=lambda each: sum(getattr(facts(each), name) != holds for name, holds in known))


def meaning(fact: str) -> str:
    return str(CkFacts.__annotations__[fact].__metadata__[0])
