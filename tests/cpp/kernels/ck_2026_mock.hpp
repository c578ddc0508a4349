// The parameter lists of Composable Kernel 2026.11 that the bridges use, with no kernels behind them. It shows
// that the bridges' 2026.11 branch is well-formed C++ for these lists; it cannot show that CK accepts a config.
#pragma once

#include <hip/hip_runtime.h>

#include <array>
#include <cstdint>
#include <cstdio>
#include <utility>
#include <variant>

#if !defined(USE_NEW_UNIFIED_FRAMEWORK) || USE_NEW_UNIFIED_FRAMEWORK || defined(CK_CMAKE_GPU_TARGET_IDS)
#error 2026.11 would take its warp tiles from the unified framework, or its target from the whole build
#endif

#ifdef __GFX11__
#define __gfx11__
#endif
#ifdef __gfx1250__
#define __gfx125__
#endif

namespace ck_tile {

// The other names by which the bridges know 2026.11.
struct WarpGemmAttributeWmma; struct WarpGemmMfmaF32F32F32M16N16K16; struct WarpGemmMfmaF32F32F32M32N32K4;
struct StreamKTilePartitionerBase; struct StreamKCoherency; struct BlockFmhaBwdDQDKDVPipelineTrLoadQRQTRDOR;
struct BComputeDataType_; struct partial_k_read; struct PadWords; struct kIsCompTdmPipeline; struct GetQDOSlots;
struct PermuteWarpGemmCToA;
template <class, class, class> struct MxGemmKernel;
template <class, class = void> struct GemmPipelineAgBgCrCompV6;
template <class, class = void> struct WeightPreshufflePipelineAGmemBGmemCRegV2;
template <class, class = void> struct GemmPipelineAgBgCrCompV5;

using fp16_t = _Float16;
using std::int32_t, std::int8_t;
struct bf16_t { short bits; };
struct fp8_t { char bits; };
struct bf8_t { char bits; };
struct pk_int4_t { char bits; };
__device__ inline void block_sync_lds() {}
template <int...> struct sequence;
template <class...> struct tuple;
enum class memory_operation_enum { set, atomic_add };
namespace element_wise { struct PassThrough; }
namespace tensor_layout::gemm { struct RowMajor; struct ColumnMajor; }

template <class> constexpr int threads_of = 0;
template <int m, int n, int k> constexpr int threads_of<sequence<m, n, k>> = m * n * k * (TILECONF_KERNEL_WMMA ? 32 : 64);

// GEMM

enum class GemmPipelineScheduler { Default, Intrawave, Interwave };
enum class TailNumber { Odd, Even, One, Two, Three, Four, Five, Six, Seven, Empty, Full };

template <class Tile, class Warps, class WarpTile, bool = false, bool = false>
struct TileGemmShape { static constexpr int threads = threads_of<Warps>; };

template <class Shape, int, int> struct GemmSpatiallyLocalTilePartitioner;

template <bool, bool, bool, bool double_lds, class, class, class, bool = false, bool = false, bool persistent = false,
          int = 1, bool = false, int vector_bytes = 16>
struct TileGemmUniversalTraits {
    static constexpr bool DoubleSmemBuffer = double_lds, Persistent = persistent;
    static constexpr int lds_access = vector_bytes;
};

template <class A, class B, class Acc, class Shape, class Traits, GemmPipelineScheduler = GemmPipelineScheduler::Intrawave,
          class = element_wise::PassThrough, class = element_wise::PassThrough, class = A, class = B, bool fixed = false,
          int a = 1, int b = 1>
struct UniversalGemmPipelineProblem : Shape, Traits {
    static constexpr int width_a = fixed ? a : 0, width_b = fixed ? b : 0;
};

template <class Problem, bool needs_double_lds, int loader_waves = 0, int ring_slots = 0, int ring_lag = 0>
struct MockPipeline : Problem {
    static_assert(Problem::DoubleSmemBuffer == needs_double_lds);
    static constexpr int threads = Problem::threads + 32 * loader_waves, slots = ring_slots, lag = ring_lag;
};
template <class P, class = void> struct GemmPipelineAgBgCrMem : MockPipeline<P, false> {};
template <class P, class = void> struct GemmPipelineAgBgCrCompV3 : MockPipeline<P, false> {};
template <class P, class = void> struct GemmPipelineAgBgCrCompV4 : MockPipeline<P, true> {};
template <class P, class = void> struct GemmPipelineAgBgCrCompAsync : MockPipeline<P, true> {};
template <class P, class = void> struct GemmPipelineAgBgCrCompTDMV1 : MockPipeline<P, true> {};
template <class P, class = void> struct GemmPipelineAgBgCrCompTDMV2 : MockPipeline<P, true> {};
template <class P, class = void> struct GemmPipelineAgBgCrCompTDMV3 : MockPipeline<P, true> {};
template <class P, class = void> struct WeightPreshufflePipelineAGmemBGmemCRegTDM : MockPipeline<P, true> {};

template <int ring_slots = 4, int ring_lag = 0>
struct GemmPipelineAgBgCrCompTDMProducerConsumerPolicy { static constexpr int slots = ring_slots, lag = ring_lag; };

template <class P, class Policy = GemmPipelineAgBgCrCompTDMProducerConsumerPolicy<>>
struct GemmPipelineAgBgCrCompTDMProducerConsumer : MockPipeline<P, true, 2, Policy::slots, Policy::lag> {};

template <class, class, class, class Acc, class C, class, class, class, int, int, int, int, int, int, int, bool,
          int wave_groups = 1, bool fixed = false, int c = 1, int = 1, bool double_lds = false, class = void,
          class = void, bool = false, class = Acc, class = C, bool = false>
struct CShuffleEpilogueProblem {
    static_assert(wave_groups == 1);
    static constexpr int width = fixed ? c : 0;
    static constexpr bool suits(bool pipeline_double_lds) { return double_lds == pipeline_double_lds; }
};

template <class, class, class, class, class, class, class, class, int, int, bool, bool, int, int, int, bool, bool = true>
struct DefaultGemm2DEpilogueProblem {
    static constexpr int width = 0;
    static constexpr bool suits(bool) { return true; }
};

template <class P, class = void> struct CShuffleEpilogue : P {};
template <class P, class = void> struct DefaultGemm2DEpilogue : P {};
template <class P, int = 0, int = 2, class = element_wise::PassThrough> struct TdmEpilogueStaged : P {};
template <class P> using TdmEpilogue = TdmEpilogueStaged<P>;
template <class P, int stage, class Pipeline> using TdmEpilogueStagedForPipeline = TdmEpilogueStaged<P, stage>;

template <class Partitioner, class Pipeline, class Epilogue>
struct GemmKernel {
    static_assert(Epilogue::suits(Pipeline::DoubleSmemBuffer));
    static constexpr int kBlockSize = Pipeline::threads;

    struct UniversalGemmKernel {
        static constexpr bool PersistentKernel = Pipeline::Persistent;
        struct KernelArgs {
            const std::array<const void*, 1> a, b;
            const std::array<const void*, 0> d;
            void* c;
            int m, n, k;
            std::array<int, 1> stride_a, stride_b;
            std::array<int, 0> stride_d;
            int stride_c, split_k;
            struct { int chunks = 0; } async_input_scheduler = {};
        };
    };

    __device__ void operator()(typename UniversalGemmKernel::KernelArgs) const
    {
        asm volatile("; mock ring %0 %1" : : "n"(Pipeline::slots), "n"(Pipeline::lag));
        asm volatile("; mock widths %0 %1 %2 %3"
                     :
                     : "n"(Pipeline::width_a), "n"(Pipeline::width_b), "n"(Epilogue::width), "n"(Pipeline::lds_access));
    }
};

enum StreamKReductionStrategy : std::uint32_t { Atomic, Linear, Tree };

template <class Shape, StreamKReductionStrategy reduction, bool persistent>
struct StreamKTilePartitioner {
    static constexpr bool PERSISTENT = persistent;
    static constexpr int strategy = reduction;
    int workgroups;

    StreamKTilePartitioner(int, int, int, int most_workgroups, int = 1) : workgroups(most_workgroups) {}
    dim3 grid_size() const { return dim3(workgroups); }
};

template <class Partitioner, class Pipeline, class Epilogue>
struct StreamKKernel : GemmKernel<Partitioner, Pipeline, Epilogue> {
    static_assert(Partitioner::PERSISTENT == Pipeline::Persistent);

    struct KernelArgs : StreamKKernel::UniversalGemmKernel::KernelArgs {
        KernelArgs(const KernelArgs&) = default;
        void* workspace_ptr;
        Partitioner tile_partitioner;
        int num_xccs;
    };

    __device__ void operator()(KernelArgs) const
    {
        asm volatile("; mock reduction %0" : : "n"(Partitioner::strategy));
    }
};

// FMHA backward

enum class BlockAttentionBiasEnum { NO_BIAS, ELEMENTWISE_BIAS, ALIBI };
template <bool> struct SimplifiedGenericAttentionMask;
template <bool, bool> struct GenericAttentionMask;
template <bool, bool, bool> struct BlockDropoutBwd;
template <class, class, bool, bool, bool = true> struct Default2DEpilogueProblem;
template <class, class = void> struct Default2DEpilogue;
template <bool, bool, int = 2> struct TileFmhaBwdOGradDotOTraits;
template <bool, bool, int = 2> struct TileFmhaBwdConvertQGradTraits;

template <class, class Warps, class, class, class, class, class, class, class, class, class, int max_seq_q = 0>
struct TileFmhaBwdShape {
    static constexpr int threads = threads_of<Warps>;
    static constexpr bool decode = max_seq_q != 0;
};

template <int pad_q, int, BlockAttentionBiasEnum, bool, int = -1, int qdo_slots = 0>
struct TileFmhaBwdTraits { static constexpr int pad = pad_q, slots = qdo_slots; };

template <class Q, class K, class V, class Gemm, class Lse, class Acc, class D, class Bias, class Rand, class O, class DO,
          class DQ, class DK, class DV, class DBias, class Shape, bool group, bool deterministic, class Mask, class Dropout,
          bool trload, class Traits_, bool tdm_kr_ktr = false, bool tdm_decode = false>
struct BlockFmhaBwdPipelineProblem {
    using QDataType = Q; using KDataType = K; using VDataType = V; using GemmDataType = Gemm; using LSEDataType = Lse;
    using AccDataType = Acc; using DDataType = D; using BiasDataType = Bias; using RandValOutputDataType = Rand;
    using ODataType = O; using OGradDataType = DO; using QGradDataType = DQ; using KGradDataType = DK;
    using VGradDataType = DV; using BiasGradDataType = DBias;
    using BlockFmhaShape = Shape; using FmhaMask = Mask; using FmhaDropout = Dropout; using Traits = Traits_;
    static constexpr bool kIsGroupMode = group, kIsDeterministic = deterministic, kUseTrLoad = trload;
    static constexpr bool kUseTdmKRKTR = tdm_kr_ktr, kUseTdmDecode = tdm_decode;
};

template <class, class, class, class Lse, int threads, int, bool group, class>
struct BlockFmhaBwdOGradDotOPipelineProblem {
    static constexpr int kBlockSize = threads;
    static constexpr bool kIsGroupMode = group;
};

template <class, class, int threads, int, int, bool group, bool, class>
struct BlockFmhaBwdConvertQGradPipelineProblem {
    static constexpr int kBlockSize = threads;
    static constexpr bool kIsGroupMode = group;
};

template <class P> struct BlockFmhaBwdDQDKDVPipeline : P {};
template <class P> struct BlockFmhaBwdDQDKDVPipelineKRKTRVR : P {};
template <class P> struct BlockFmhaBwdOGradDotO : P {};
template <class P> struct BlockFmhaBwdConvertQGrad : P {};

struct MockKernel {
    using In = const void*;
    using Out = void*;
    struct Kargs { In sink_ptr; };
    __device__ void operator()(Kargs) const {}

    // Prints a few arguments, spread over the list, so that a test can see that none has slipped.
    template <class... Values>
    static Kargs note(const char* kernel, Values... values)
    {
        std::printf(R"({"kargs": "%s", "values": ")", kernel);
        (std::printf("%d ", static_cast<int>(values)), ...);
        std::puts(R"("})");
        return {};
    }
};

template <class P, class, class, class = void>
struct FmhaBwdDQDKDVKernel : MockKernel {
    static constexpr int kBlockSize = P::BlockFmhaShape::threads;
    static constexpr bool kIsGroupMode = P::kIsGroupMode;
    static constexpr bool kPadDqAccRow = P::kUseTdmKRKTR && P::Traits::pad != 0;
    static constexpr bool kNeedsKernelPrezeroDqAcc = kIsGroupMode && P::kIsDeterministic && !P::BlockFmhaShape::decode;
    using Seed = std::variant<std::pair<std::uint64_t, std::uint64_t>, std::pair<In, In>>;

    static constexpr int DqAccHdim(int hdim) { return kPadDqAccRow ? (hdim + 63) / 64 * 64 : hdim; }
    static size_t GetWorkspaceHostSize(int) { return 4096; }
    static size_t GetWorkspaceDeviceSizeUpperBound(int, int hdim, int heads, int rows, int) { return 4ul * hdim * heads * rows; }
    static dim3 GridSize(int batch, int heads, int) { return dim3(7, heads, batch); }
    static Kargs MakeDqAccPrezeroKargs(Out, int) { return {}; }

    struct PrepareWorkspaceKernel : MockKernel {
        static constexpr int kBlockSize = 1;
        static Kargs MakeKargs(Out, int batch, int hdim, int heads, int, int, int cus, const int*, const int*)
        {
            return note("prepare", batch, hdim, heads, cus);
        }
    };

    struct DqAccPrezeroKernel : MockKernel {
        static constexpr int kBlockSize = 256;
        static dim3 GridSize() { return dim3(10); }
    };

    static Kargs MakeKargsImpl(In, In, In, In, In, In, In, Out, Out, Out, Out, Out, Out,
                               int, int, int batch, int hdim_q, int, int heads, int, float,
                               int, int, int, int, int, int, int row_dq, int, int, int,
                               int, int, int, int, int, int, int, int head_dq, int, int, int,
                               int, int, int, int, int, int, int, int batch_dq, int, int, int,
                               int, int, int, float, Seed)
        requires(!kIsGroupMode)
    {
        return note("main", batch, hdim_q, heads, row_dq, head_dq, batch_dq, P::kUseTdmKRKTR, P::kUseTdmDecode, P::Traits::slots);
    }

    static Kargs MakeKargsImpl(In, In, In, In, In, In, In, Out, Out, Out, Out, Out, Out, In, In, In, In, In, In,
                               int batch, int hdim_q, int, int heads, int, float,
                               int, int, int, int, int, int, int row_dq, int, int, int,
                               int, int, int, int, int, int, int, int head_dq, int, int, int,
                               int, int, int, float, Seed)
        requires(kIsGroupMode)
    {
        return note("main", batch, hdim_q, heads, row_dq, head_dq, P::kUseTdmKRKTR, P::kUseTdmDecode, P::Traits::slots);
    }
};

template <class P>
struct FmhaBwdOGradDotOKernel : MockKernel, P {
    static dim3 GridSize(int batch, int heads, int rows) { return dim3((rows + 15) / 16, heads, batch); }

    static Kargs MakeKargs(In, In, Out, In, In, Out, float, int, int hdim_v, int heads, int, int, int, int, int head_lse,
                           int, int, int, Out = nullptr, Out = nullptr)
        requires(!P::kIsGroupMode)
    {
        return note("dot_do_o", hdim_v, heads, head_lse);
    }

    static Kargs MakeKargs(In, In, Out, In, In, Out, float, In, In, In, int hdim_v, int heads, int, int, int, int,
                           int head_lse, Out = nullptr, Out = nullptr)
        requires(P::kIsGroupMode)
    {
        return note("dot_do_o", hdim_v, heads, head_lse);
    }
};

template <class P, bool wide_rows = false>
struct FmhaBwdConvertQGradKernel : MockKernel, P {
    static dim3 GridSize(int batch, int heads, int rows) { return dim3((rows + 63) / 64, heads, batch); }

    static Kargs MakeKargs(In, Out, int batch, int heads, int, int, int hdim_q, int, int head_dq, int,
                           In = nullptr, Out = nullptr, int = 0)
        requires(!P::kIsGroupMode)
    {
        return note("convert_dq", batch, heads, hdim_q, head_dq, wide_rows);
    }

    static Kargs MakeKargs(In, Out, int batch, int heads, In, In, In, In, In, In, int hdim_q, int, int head_dq,
                           In = nullptr, Out = nullptr, int = 0)
        requires(P::kIsGroupMode)
    {
        return note("convert_dq", batch, heads, hdim_q, head_dq, wide_rows);
    }
};

} // namespace ck_tile
