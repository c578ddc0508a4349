"""How each fact is found in a CK tree. tree.py searches by these, and the bridges' probes come from them."""

from typing import NamedTuple


class Name(NamedTuple):
    """An identifier that the header brings into CK. The bridges look for the same one as they include CK."""

    header: str
    pattern: str
    holds: bool = True  # what finding it says of the fact


class Text(NamedTuple):
    """A regular expression, for the header's code with each run of blanks and comments as one space."""

    header: str
    pattern: str
    holds: bool = True


class Behaviour(NamedTuple):
    """What only a compile or a run can tell, unless the header behind it is that of a declared revision."""

    header: str


_GEMM = "ck_tile/ops/gemm/"
_PIPELINE = f"{_GEMM}pipeline/gemm_pipeline_ag_bg_cr_"
_PROBLEM = f"{_GEMM}pipeline/gemm_pipeline_problem.hpp"
_POLICY = f"{_GEMM}pipeline/gemm_universal_pipeline_ag_bg_cr_policy.hpp"
_KERNEL = f"{_GEMM}kernel/universal_gemm_kernel.hpp"
_STREAM_K = f"{_GEMM}kernel/**/streamk_gemm_kernel.hpp"  # It moved to a folder of its own.
_STREAM_K_COMMON = "ck_tile/ops/common/streamk_common.hpp"
_DISPATCHER = f"{_GEMM}warp/warp_gemm_dispatcher.hpp"
_CSHUFFLE = "ck_tile/ops/epilogue/cshuffle_epilogue.hpp"
_DEFAULT_EPILOGUE = "ck_tile/ops/epilogue/default_2d_epilogue.hpp"
_FMHA = "ck_tile/ops/fmha/pipeline/block_fmha_bwd_"
_FMHA_KERNEL = "ck_tile/ops/fmha/kernel/fmha_bwd_kernel.hpp"
_DECODE = f"{_FMHA}dq_dk_dv_pipeline_trload_qr_qtr_dor.hpp"
_FORWARD = "ck_tile/ops/fmha/pipeline/block_fmha_pipeline_"
_FORWARD_TRLOAD = f"{_FORWARD}qr_ks_vs_async_trload.hpp"
_FORWARD_POLICY = f"{_FORWARD}qx_ks_vs_custom_policy.hpp"
_CLASSIC = "ck/tensor_operation/gpu/"
_GROUPED = f"{_CLASSIC}device/impl/device_grouped_gemm_"
_MULTI_D_GRID = f"{_CLASSIC}grid/gridwise_gemm_xdl_cshuffle_v3_multi_d.hpp"
_WMMA_GRID = f"{_CLASSIC}grid/gridwise_gemm_wmma_cshuffle_v3_common.hpp"


def _parameter(header: str, struct: str, pattern: str, holds: bool = True) -> Text:
    """In the template parameters of this struct, and not of another in the header."""
    return Text(header, rf"{pattern}[^;{{]* struct {struct}\b", holds)


MARKERS: dict[str, Name | Text | Behaviour] = {
    "has_gfx1153": Text("ck_tile/core/config.hpp", "__gfx1153__"),
    "has_gfx1250": Text("ck_tile/core/config.hpp", "__gfx1250__"),
    "has_tile_wmma": Name(f"{_GEMM}warp/warp_gemm_attribute_wmma.hpp", "WarpGemmAttributeWmma"),
    "has_fp32_tiles": Name(_DISPATCHER, "WarpGemmMfmaF32F32F32M16N16K16"),
    "has_universal_gemm": Name(_KERNEL, "UniversalGemmKernel"),
    "has_compv5": Text(f"{_GEMM}block/block_gemm_areg_breg_creg_v1.hpp", r"\bKPack ="),
    "has_compv6": Name(f"{_PIPELINE}comp_v6.hpp", "GemmPipelineAgBgCrCompV6"),
    "has_comp_async": Name(f"{_PIPELINE}comp_async.hpp", "GemmPipelineAgBgCrCompAsync"),
    "has_tdm": Name("ck_tile/ops/epilogue/tdm_epilogue.hpp", "TdmEpilogue"),
    "has_tdm_v3": Name(f"{_PIPELINE}comp_tdm_v3.hpp", "GemmPipelineAgBgCrCompTDMV3"),
    "has_tdm_pc": Name(
        f"{_PIPELINE}comp_tdm_producer_consumer.hpp", "GemmPipelineAgBgCrCompTDMProducerConsumer"
    ),
    "has_short_fp32_tiles": Name(_DISPATCHER, "WarpGemmMfmaF32F32F32M32N32K4"),
    "has_two_read_fp8_tiles": Text(_DISPATCHER, r"fp8_t, float, 16, 16, 64, [^;{]*Double"),
    "has_all_mfma_tiles": Text(_DISPATCHER, r"fp8_t, (ck_tile::)?bf8_t, float, 16, 16, 32,"),
    "has_two_compute_types": Name(_PROBLEM, "BComputeDataType_"),
    "int4_suits_only_fp16": Text(
        "ck_tile/ops/elementwise/unary_element_wise_operation.hpp", r"i4_to_bhalf4\(bit_cast<int>\(x\) >> 16"
    ),
    "unpacks_int4_on_load": Text(_POLICY, r"\bpk_int4_t>"),
    "has_persistent_compv4": Text(f"{_PIPELINE}comp_v4.hpp", "UsePersistentKernel"),
    "has_persistent_compv6": Text(f"{_PIPELINE}comp_v6.hpp", "UsePersistentKernel"),
    "has_persistent_async": Text(f"{_PIPELINE}comp_async.hpp", "UsePersistentKernel"),
    "compv6_takes_one_tile": Behaviour(f"{_PIPELINE}comp_v6.hpp"),
    "compv3_miscounts_8_waves": Text(f"{_PIPELINE}comp_v3.hpp", r"NumWarps == 8\b"),
    "compv3_spares_gfx12": Text(f"{_PIPELINE}comp_v3.hpp", "Use8WarpSchedule"),
    "checks_split_k_depth": Name(_KERNEL, "partial_k_read"),
    "steps_along_rows": Text("ck_tile/core/algorithm/static_encoding_pattern.hpp", r"X0 = min\( ?warp_size"),
    "async_tries_8_bytes": Behaviour(_POLICY),
    "transposes_natively": Behaviour(_POLICY),
    "transposes_even_blocks": Text(
        "ck_tile/core/utility/transpose_vectors.hpp", r"static_assert\(\(NX % 2 == 0 && NY % 2 == 0\)"
    ),
    "reads_fp32_transposed": Text(_POLICY, r"supports_transpose_load|DataType, float>", holds=False),
    "folds_transposed_lds": Text(_POLICY, r"Wave64 &&"),
    "narrows_lds_accesses": _parameter(
        f"{_GEMM}pipeline/tile_gemm_traits.hpp", "TileGemmUniversalTraits", r"\bVectorSize_"
    ),
    "assumes_32_banks": Text(_POLICY, r"32 \* 4 / KPerBlock"),
    "swizzles_past_lds": Behaviour(_POLICY),
    "has_one_lds_array": Text(_KERNEL, r"__shared__ char smem_ptr_1", holds=False),
    "cshuffle_pads_lds": Name(_CSHUFFLE, "PadWords"),
    "cshuffle_knows_buffers": _parameter(
        _CSHUFFLE, "CShuffleEpilogueProblem", r"VectorSizeC_ = 1, \w+ \w+ = 1, bool DoubleSmemBuffer_"
    ),
    "cshuffle_groups_small": Behaviour(_CSHUFFLE),
    "cshuffle_groups_large": Behaviour(_CSHUFFLE),
    "cshuffle_fails_wide_c": Behaviour(_CSHUFFLE),
    "has_eight_wave_paths": Text(_CSHUFFLE, r"EightWave|MWave \* NWave == 8"),
    "default_epilogue_adds": Behaviour(_DEFAULT_EPILOGUE),
    "default_epilogue_overwrites": Behaviour(_DEFAULT_EPILOGUE),
    "casts_bf8_as_fp8": Behaviour("ck_tile/core/tensor/tile_elementwise.hpp"),
    "has_stream_k": Name(f"{_GEMM}kernel/**/streamk_gemm_tile_partitioner.hpp", "StreamKTilePartitionerBase"),
    "has_stream_k_tree": Text(_STREAM_K_COMMON, r"\bTree(Reduction)?\b"),
    "has_stream_k_gfx1250": Text(_STREAM_K_COMMON, r"\bGFX1250\b"),
    "has_stream_k_tdm": Name(_STREAM_K, "kIsCompTdmPipeline"),
    "stream_k_stops_at_k": Behaviour(_STREAM_K),
    "stream_k_needs_cshuffle": Text(_STREAM_K, "requires CShuffleEpilogue"),
    "has_mx_gemm_kernel": Name(f"{_GEMM}kernel/mx_gemm_kernel.hpp", "MxGemmKernel"),
    "has_scaled_tdm_v3": Text(f"{_PIPELINE}comp_tdm_v3.hpp", "ScaleWindow|ScaleAWindow"),
    "mx_takes_ragged_k": Text(f"{_GEMM}kernel/mx_gemm_kernel.hpp", "is_mx_tdm_k_tail_config_v"),
    "has_fmha_fwd_trload": Name(_FORWARD_TRLOAD, "BlockFmhaPipelineQRKSVSAsyncTrload"),
    "has_trload_head_256": Name(_FORWARD_TRLOAD, "operator_impl_hdim256"),
    "has_fmha_head_80": Text("ck_tile/ops/fmha/pipeline/tile_fmha_shape.hpp", r"Headdim == 80\b"),
    "fmha_has_small_tiles": Text(_FORWARD_POLICY, r"kNPerBlock % 32 == 0 \? 32 : 16"),
    "fmha_lacks_v_pairs": Text(_FORWARD_POLICY, r"static_assert\(total_pixels % N1 == 0"),
    "fmha_counts_banks": Text(_FORWARD_POLICY, "get_n_lds_banks"),
    "fmha_copies_k_wide": Text(_FORWARD_POLICY, "MaxLoadSizeInBytes"),
    "fmha_schedules_wide_heads": Text(f"{_FORWARD}qr_ks_vs.hpp", r"static_assert\(NumMfmaInsts % 8 == 0"),
    "fmha_fwd_takes_lengths": Text("ck_tile/ops/fmha/kernel/fmha_fwd_kernel.hpp", "cu_seqlen_k_ptr"),
    "has_xdl_on_rdna": Text(f"{_GROUPED}xdl_fixed_nk.hpp", "__gfx12__"),
    "mx_bounds_256_threads": Text(
        f"{_CLASSIC}grid/gridwise_gemm_xdl_cshuffle_v3_mx.hpp", r"__launch_bounds__\(CK_MAX_THREAD_PER_BLOCK"
    ),
    "multi_d_pads_lds": Text(_MULTI_D_GRID, "ABlockLdsExtraMCustom"),
    "multi_d_pads_gfx950": Text(_MULTI_D_GRID, r"defined\(__gfx950__\) [^#]*ABlockLdsExtraM = 1;"),
    "has_wmma_grouped_gemm": Text(f"{_GROUPED}wmma_fixed_nk.hpp", "DeviceGroupedGemm_Wmma_Fixed_Nk"),
    "wmma_doubles_k_pack": Name(_WMMA_GRID, "KInnerA"),
    "wave_copy_goes_by_width": Text(_WMMA_GRID, "ABlockTransferSrcScalarPerVector == 8"),
    "has_fmha_bwd_traits": Name("ck_tile/ops/fmha/pipeline/tile_fmha_traits.hpp", "TileFmhaBwdTraits"),
    "has_fmha_bwd_wmma": Text(_FMHA_KERNEL, "is_wave32|__gfx12__"),
    "fmha_loads_in_pieces": Name(f"{_FMHA}pipeline_default_policy.hpp", "swap_last2"),
    "fmha_misloads_heads": Text(
        f"{_FMHA}pipeline_default_policy.hpp",
        r"if constexpr\(container_reduce\(dstr\.|K1 = 16 / sizeof\(AccDataType\)",
    ),
    "dropout_assumes_4_waves": Text("ck_tile/ops/fmha/block/block_dropout.hpp", r"/ 2 \+ i_n0 \* 2;"),
    "has_fmha_trload": Name(_DECODE, "BlockFmhaBwdDQDKDVPipelineTrLoadQRQTRDOR"),
    "has_fmha_tdm": Name(f"{_FMHA}pipeline_tdm_policy.hpp", "GetQDOSlots"),
    "has_fmha_gfx11": Name(f"{_FMHA}pipeline_default_policy.hpp", "PermuteWarpGemmCToA"),
    "fmha_has_workspace": Name(_FMHA_KERNEL, "GetWorkspaceHostSize"),
    "fmha_prepares_on_device": Name(_FMHA_KERNEL, "PrepareWorkspaceKernel"),
    "decode_skips_masked_keys": Behaviour(_DECODE),
    "has_preshufflev2": Name(
        f"{_GEMM}pipeline/wp_pipeline_agmem_bgmem_creg_v2.hpp", "WeightPreshufflePipelineAGmemBGmemCRegV2"
    ),
    "stream_k_in_reboot": Name(_STREAM_K, "reboot"),
    "stream_k_is_coherent": Name(f"{_GEMM}kernel/**/streamk_gemm_coherency.hpp", "StreamKCoherency"),
    "chooses_k_loop_on_device": _parameter(_PROBLEM, "UniversalGemmPipelineProblem", "HasHotLoop_", False),
    "epilogue_takes_block_size": _parameter(_CSHUFFLE, "CShuffleEpilogueProblem", "kBlockSize_"),
    "epilogue_takes_store_kind": _parameter(_CSHUFFLE, "CShuffleEpilogueProblem", "MemoryOperation_"),
    "has_unified_mma": Text(_DISPATCHER, "USE_NEW_UNIFIED_FRAMEWORK"),
    "fmha_takes_lengths": Text(_FMHA_KERNEL, "cu_seqlen_q_ptr"),
}

# A tree with neither is from before the summer of 2025.
OLDEST_HEADERS = (_KERNEL, f"{_PIPELINE}comp_v5.hpp")
