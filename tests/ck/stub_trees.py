"""Stub CK trees, one for each period of CK's history. They hold only what tells periods apart."""

from tileconf._ck.revisions import supposing
from tileconf._ck.tree import digest_of_tree, inspect_tree
from tileconf._compiler.load.ck_choice import facts_file_lines

GEMM = "ck_tile/ops/gemm/"
PIPELINE = f"{GEMM}pipeline/gemm_pipeline_ag_bg_cr_"
PROBLEM = f"{GEMM}pipeline/gemm_pipeline_problem.hpp"
POLICY = f"{GEMM}pipeline/gemm_universal_pipeline_ag_bg_cr_policy.hpp"
KERNEL = f"{GEMM}kernel/universal_gemm_kernel.hpp"
DISPATCHER = f"{GEMM}warp/warp_gemm_dispatcher.hpp"
OLD_STREAM_K, STREAM_K = f"{GEMM}kernel/streamk_gemm_", f"{GEMM}kernel/streamk_gemm/streamk_gemm_"
STREAM_K_COMMON = "ck_tile/ops/common/streamk_common.hpp"
CONFIG = "ck_tile/core/config.hpp"
CSHUFFLE = "ck_tile/ops/epilogue/cshuffle_epilogue.hpp"
FMHA = "ck_tile/ops/fmha/pipeline/block_fmha_bwd_"
FMHA_POLICY = f"{FMHA}pipeline_default_policy.hpp"
FMHA_KERNEL = "ck_tile/ops/fmha/kernel/fmha_bwd_kernel.hpp"
DROPOUT = "ck_tile/ops/fmha/block/block_dropout.hpp"
UNPACKING = "ck_tile/ops/elementwise/unary_element_wise_operation.hpp"
TRANSPOSE = "ck_tile/core/utility/transpose_vectors.hpp"
FORWARD = "ck_tile/ops/fmha/pipeline/block_fmha_pipeline_"
CLASSIC = "ck/tensor_operation/gpu/"
GROUPED = f"{CLASSIC}device/impl/device_grouped_gemm_"
PRESHUFFLE = f"{GEMM}pipeline/wp_pipeline_agmem_bgmem_creg_v2.hpp"
MULTI_D_GRID = f"{CLASSIC}grid/gridwise_gemm_xdl_cshuffle_v3_multi_d.hpp"
MX_GRID = f"{CLASSIC}grid/gridwise_gemm_xdl_cshuffle_v3_mx.hpp"


def template(parameters, name, body=""):
    return f"template <{parameters}>\nstruct {name}\n{{{body}}};\n"


def cshuffle(parameters, body=""):
    return template(parameters, "CShuffleEpilogueProblem") + f"struct CShuffleEpilogue {{ {body} }};"


def fmha_kernel(members=""):
    return f"struct FmhaBwdDQDKDVKernel {{ int* cu_seqlen_q_ptr; bool is_wave32; {members} }};"


def knows(*targets):
    return "".join(f"#ifdef __{target}__\n#endif\n" for target in targets)


FP32 = (
    "struct WarpGemmMfmaF32F32F32M16N16K16; struct fp8_t; struct bf8_t;\n"
    "template <class, class, class, int...> struct Mixed;\n"
    "template <> struct Mixed<fp8_t, bf8_t, float, 16, 16, 32, false>;\n"
)
LATER_TILES = (
    f"{FP32}struct WarpGemmMfmaF32F32F32M32N32K4; struct fp8_t; enum {{ EDouble }};\n"
    "template <class, class, int...> struct Dispatcher;\n"
    "template <> struct Dispatcher<fp8_t, float, 16, 16,  64, false, EDouble>;\n"
)
# Later trees keep the old parameter in another struct of this header.
FLATMM = template("bool HasHotLoop_ = true", "FlatmmPipelineProblem")

# What changes in each period, by header. None removes one.
PERIODS = {
    "2025-07": {
        CONFIG: knows("gfx942"),
        f"{PIPELINE}comp_v5.hpp": "struct GemmPipelineAgBgCrCompV5;",
        f"{GEMM}block/block_gemm_areg_breg_creg_v1.hpp": "constexpr int KPack = 4;",
        f"{GEMM}pipeline/tile_gemm_traits.hpp": template("bool Preshuffle_", "TileGemmUniversalTraits"),
        PROBLEM: template("class A, bool HasHotLoop_ = true", "UniversalGemmPipelineProblem"),
        POLICY: "inline int KPerBlock = 1, layers = 32 * 4 / KPerBlock;",
        FMHA_POLICY: "using AccDataType = float; int swap_last2, K1 = 16 / sizeof(AccDataType);",
        UNPACKING: "auto high = i4_to_bhalf4(bit_cast<int>(x) >> 16);",
        TRANSPOSE: 'static_assert((NX % 2 == 0 && NY % 2 == 0), "even");',
        DROPOUT: "inline int warp, i_n0, column = warp / 2 + i_n0 * 2;",
        KERNEL: "struct UniversalGemmKernel { __shared__ char smem_ptr_1[1]; };",
        DISPATCHER: "// No WarpGemmMfmaF32F32F32M16N16K16 yet.\nstruct WarpGemmMfmaDispatcher;",
        CSHUFFLE: cshuffle("int kBlockSize_, int MemoryOperation_"),
        "ck_tile/ops/epilogue/default_2d_epilogue.hpp": "struct Default2DEpilogue;",
        "ck_tile/core/tensor/tile_elementwise.hpp": "void cast_tile();",
        FMHA_KERNEL: "struct FmhaBwdDQDKDVKernel;",
        MX_GRID: "__launch_bounds__(CK_MAX_THREAD_PER_BLOCK, 1) void kernel();",
    },
    "2025-11": {
        f"{FORWARD}qr_ks_vs.hpp": "constexpr int NumMfmaInsts = 8; static_assert(NumMfmaInsts % 8 == 0);",
        f"{FORWARD}qr_ks_vs_async_trload.hpp": "struct BlockFmhaPipelineQRKSVSAsyncTrload;",
        f"{FORWARD}qx_ks_vs_custom_policy.hpp": (
            "inline int get_n_lds_banks, MaxLoadSizeInBytes;\n"
            "inline int kNPerBlock, pack = kNPerBlock % 32 == 0 ? 32 : 16;"
        ),
        "ck_tile/ops/fmha/kernel/fmha_fwd_kernel.hpp": "struct FmhaFwdKernel { int* cu_seqlen_k_ptr; };",
        f"{PIPELINE}comp_v6.hpp": "struct GemmPipelineAgBgCrCompV6;",
        f"{PIPELINE}comp_async.hpp": "struct GemmPipelineAgBgCrCompAsync;",
        PRESHUFFLE: "struct WeightPreshufflePipelineAGmemBGmemCRegV2;",
        f"{GEMM}warp/warp_gemm_attribute_wmma.hpp": "struct WarpGemmAttributeWmma;",
        DISPATCHER: FP32,
        POLICY: "struct UniversalGemmBasePolicy;",
        f"{PIPELINE}comp_v4.hpp": "struct GemmPipelineAgBgCrCompV4 { bool UsePersistentKernel; };",
        FMHA_POLICY: "int swap_last2;",
        "ck_tile/ops/fmha/pipeline/tile_fmha_traits.hpp": "struct TileFmhaBwdTraits;",
        UNPACKING: None,
        TRANSPOSE: None,
        DROPOUT: "struct BlockDropoutBwd;",
        FMHA_KERNEL: fmha_kernel(),
        CSHUFFLE: cshuffle("int MemoryOperation_"),
        f"{OLD_STREAM_K}kernel.hpp": "namespace reboot { struct StreamKKernel; }",
        f"{OLD_STREAM_K}tile_partitioner.hpp": "struct StreamKTilePartitionerBase;",
        STREAM_K_COMMON: "enum { Atomic, Reduction };",
        f"{FMHA}dq_dk_dv_pipeline_trload_qr_qtr_dor.hpp": "struct BlockFmhaBwdDQDKDVPipelineTrLoadQRQTRDOR;",
        f"{GROUPED}xdl_fixed_nk.hpp": knows("gfx12"),
        MULTI_D_GRID: "int ABlockLdsExtraMCustom;\n#if defined(__gfx950__)\nint ABlockLdsExtraM = 1;\n#endif",
    },
    "2025-12": {
        PROBLEM: template("class A", "UniversalGemmPipelineProblem") + FLATMM,
        f"{OLD_STREAM_K}kernel.hpp": None,
        f"{OLD_STREAM_K}tile_partitioner.hpp": None,
        f"{STREAM_K}kernel.hpp": "struct StreamKKernel;",
        f"{STREAM_K}tile_partitioner.hpp": "struct StreamKTilePartitionerBase;",
    },
    "2026-03": {
        "ck_tile/ops/fmha/pipeline/tile_fmha_shape.hpp": "inline int Headdim, is_odd = Headdim == 80;",
        CONFIG: knows("gfx942", "gfx1153"),
        f"{PIPELINE}comp_v3.hpp": "inline int NumWarps, tails = NumWarps == 8 ? 5 : 3;",
        CSHUFFLE: cshuffle(
            "int VectorSizeC_ = 1,\n int BlockedXDLN_PerWarp_ = 1, // N\n bool DoubleSmemBuffer_ = false",
            "bool EightWave; int PadWords;",
        ),
        f"{STREAM_K}coherency.hpp": "struct StreamKCoherency;",
        STREAM_K_COMMON: "enum { Atomic, Reduction, TreeReduction };",
        KERNEL: "struct UniversalGemmKernel { int partial_k_read; };",
        POLICY: (
            "inline bool supports_transpose_load, Wave64, folded = Wave64 && true;\n"
            "template <class> struct InLds; template <> struct InLds<struct pk_int4_t>;"
        ),
        DISPATCHER: LATER_TILES,
        f"{GEMM}block/block_gemm_areg_breg_creg_v1.hpp": "constexpr int KPackA = 4, KPackB = 4;",
        f"{GEMM}pipeline/tile_gemm_traits.hpp": template("int VectorSize_ = 16", "TileGemmUniversalTraits"),
        "ck_tile/core/algorithm/static_encoding_pattern.hpp": "int X0    = min(warp_size, 2);",
        FMHA_POLICY: "int swap_last2; void PermuteWarpGemmCToA();",
        f"{GROUPED}wmma_fixed_nk.hpp": "struct DeviceGroupedGemm_Wmma_Fixed_Nk;",
        f"{CLASSIC}grid/gridwise_gemm_wmma_cshuffle_v3_common.hpp": (
            "int KInnerA = ABlockTransferSrcScalarPerVector == 8;"
        ),
    },
    "2026-05": {
        f"{FORWARD}qr_ks_vs_async_trload.hpp": (
            "struct BlockFmhaPipelineQRKSVSAsyncTrload { void operator_impl_hdim256(); };"
        ),
        STREAM_K_COMMON: "enum { Atomic, Linear, Tree };",
        CONFIG: knows("gfx942", "gfx1153", "gfx1250"),
        "ck_tile/ops/epilogue/tdm_epilogue.hpp": "struct TdmEpilogue;",
        PROBLEM: template("class A, class BComputeDataType_ = A", "UniversalGemmPipelineProblem") + FLATMM,
        f"{GEMM}kernel/mx_gemm_kernel.hpp": "struct MxGemmKernel;",
        MULTI_D_GRID: "int ABlockLdsExtraMCustom;",
        MX_GRID: "__launch_bounds__(GridwiseGemm::MaxBlockSize, 1) void kernel();",
    },
    "2026-06": {FMHA_KERNEL: fmha_kernel("int GetWorkspaceHostSize();")},
    "2026-09": {
        f"{PIPELINE}comp_v3.hpp": "inline int NumWarps, Use8WarpSchedule = NumWarps == 8;",
        DISPATCHER: f"#if !USE_NEW_UNIFIED_FRAMEWORK\n{LATER_TILES}#endif\n",
        STREAM_K_COMMON: "enum { Atomic, Linear, Tree, GFX1250 };",
        FMHA_KERNEL: fmha_kernel("int GetWorkspaceHostSize(); struct PrepareWorkspaceKernel;"),
    },
    "2026-11": {
        f"{FORWARD}qr_ks_vs.hpp": "struct BlockFmhaPipelineQRKSVS;",
        f"{STREAM_K}kernel.hpp": (
            "struct StreamKKernel { static constexpr bool kIsCompTdmPipeline = true;\n"
            'static_assert(kIsCompTdmPipeline, "this requires CShuffleEpilogue"); };'
        ),
        f"{PIPELINE}comp_async.hpp": "struct GemmPipelineAgBgCrCompAsync { bool UsePersistentKernel; };",
        f"{PIPELINE}comp_tdm_v3.hpp": "struct GemmPipelineAgBgCrCompTDMV3 { struct ScaleWindows; };",
        f"{PIPELINE}comp_tdm_producer_consumer.hpp": "struct GemmPipelineAgBgCrCompTDMProducerConsumer;",
        f"{FMHA}pipeline_tdm_policy.hpp": "int GetQDOSlots();",
    },
}


def write_stub(folder, period):
    """Returns the tree's folder, which holds only include/."""
    headers = {}
    for each in (each for each in PERIODS if each <= period):
        headers |= PERIODS[each]
    headers = {name: f"#pragma once\n{text}\n" for name, text in headers.items() if text}
    for part, also in {"gemm": "common", "epilogue": "epilogue", "fmha": "gemm/warp"}.items():
        folders = (f"ck_tile/ops/{part}/", f"ck_tile/ops/{also}/")
        included = [name for name in headers if name.startswith(folders)]
        headers[f"ck_tile/ops/{part}.hpp"] = "".join(f'#include "{name}"\n' for name in included)
    for name, text in (headers | {"ck_tile/core.hpp": f'#include "{CONFIG}"\n'}).items():
        path = folder / period / "include" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    return folder / period


def write_facts(path, folder, **found):
    """The file that `calibrate` writes if it finds these facts of that tree."""
    tree = inspect_tree(str(folder))
    lines = facts_file_lines(supposing(tree.revision, found), digest_of_tree(tree.include))
    path.write_text("".join(f"{line}\n" for line in lines))
    return path
