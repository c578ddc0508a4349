// Builds the Composable Kernel type of a Stream-K GEMM. It has one variant, as each workgroup picks its own K loop.
#ifndef TILECONF_GEMM_BRIDGE_STREAM_K_KERNEL_HPP
#define TILECONF_GEMM_BRIDGE_STREAM_K_KERNEL_HPP

#include <tileconf/gemm/bridge/kernel.hpp>

namespace tileconf::detail::bridge {

// Before 2026.11 the strategies had other names, and at first there was no tree.
template <GemmStreamK stream_k, class Strategy = ck_tile::StreamKReductionStrategy>
consteval auto ck_reduction()
{
    if constexpr (stream_k == GemmStreamK::atomic) return Strategy::Atomic;
    else if constexpr (stream_k == GemmStreamK::linear && requires { Strategy::Linear; }) return Strategy::Linear;
    else if constexpr (stream_k == GemmStreamK::linear) return Strategy::Reduction;
    else if constexpr (requires { Strategy::Tree; }) return Strategy::Tree;
    else return Strategy::TreeReduction;
}

#if TILECONF_CK_STREAM_K_IN_REBOOT
namespace ck_stream_k = ck_tile::reboot;
template <class Shape, auto reduction, bool persistent>
using CkPartitioner = ck_tile::StreamKTilePartitioner_v2<Shape, reduction, persistent>;
#else
namespace ck_stream_k = ck_tile;
template <class Shape, auto reduction, bool persistent>
using CkPartitioner = ck_tile::StreamKTilePartitioner<Shape, reduction, persistent>;
#endif

#if TILECONF_CK_STREAM_K_IS_COHERENT

template <class Shape, auto reduction, bool persistent>
using StreamKPartitioner = CkPartitioner<Shape, reduction, persistent>;

template <class Partitioner, class CkPipeline, class CkEpilogue>
using StreamKKernel = ck_tile::StreamKKernel<Partitioner, CkPipeline, CkEpilogue>;

#else // Until early 2026 the kernel lacks two barriers and an alignment, which these wrappers add.

// The partial sums must not share a cache line with the flags, or with each other.
template <class Shape, auto reduction, bool persistent>
struct StreamKPartitioner : CkPartitioner<Shape, reduction, persistent> {
    using Base = CkPartitioner<Shape, reduction, persistent>;
    using Base::Base;

    __host__ __device__ int get_flags_buffer_size() const
    {
        return static_cast<int>(round_up(4 * this->get_sk_ctas(), 256));
    }
};

// One thread signals that a partial sum is stored, and does not wait for the other waves' part of it. CK finds
// this store_tile because the accumulator's type names this namespace.
template <class Distribution>
struct Fenced : Distribution {};

template <class Distribution, class Element, class Other>
__device__ __forceinline__ auto redistributed(const ck_tile::static_distributed_tensor<Element, Other>& tile)
{
    ck_tile::static_distributed_tensor<Element, Distribution> same;
    same.get_thread_buffer() = tile.get_thread_buffer();
    return same;
}

template <class View, class Lengths, class Element, class Distribution>
__device__ __forceinline__ void store_tile(ck_tile::tile_window_with_static_lengths<View, Lengths>& window,
                                           const ck_tile::static_distributed_tensor<Element, Fenced<Distribution>>& tile)
{
    ck_tile::store_tile(window, redistributed<Distribution>(tile));
    __threadfence();
    __syncthreads();
}

template <class CkPipeline, bool persistent>
struct FencedPipeline : CkPipeline {
    __device__ __forceinline__ auto operator()(const auto&... arguments) const
        requires requires(const CkPipeline& pipeline) { pipeline(arguments...); }
    {
        // A persistent workgroup starts its next tile while other waves still read the last one from LDS.
        if constexpr (persistent) ck_tile::block_sync_lds();
        const auto tile = CkPipeline::operator()(arguments...);
        return redistributed<Fenced<typename decltype(tile)::StaticTileDistribution>>(tile);
    }
};

template <class CkEpilogue>
struct PlainEpilogue : CkEpilogue {
    template <class Window, class Element, class Distribution>
    __device__ __forceinline__ void operator()(
        Window& window, const ck_tile::static_distributed_tensor<Element, Fenced<Distribution>>& tile, const auto&... rest)
    {
        CkEpilogue::operator()(window, redistributed<Distribution>(tile), rest...);
    }
};

template <class Partitioner, class CkPipeline, class CkEpilogue>
using StreamKKernel = ck_stream_k::StreamKKernel<
    Partitioner, FencedPipeline<CkPipeline, Partitioner::PERSISTENT>, PlainEpilogue<CkEpilogue>>;

#endif

// A kernel's one argument. The partitioner is all that the host pass instantiates of CK.
template <class Id>
struct StreamKOperands {
    static constexpr GemmConfig config = config_of<Id>;
    using Partitioner = StreamKPartitioner<
        CkShape<config.tile, config.warps, config.warp_tile>, ck_reduction<config.stream_k>(), config.persistent>;

    GemmOperands gemm;
    void* workspace;
    Partitioner partitioner;
};

template <class Id>
struct CkStreamK {
    using Parts = CkGemmParts<Id, KLoop{.tail = 1}, Id::config.stream_k == GemmStreamK::atomic>;
    using Kernel = StreamKKernel<
        typename StreamKOperands<Id>::Partitioner, typename Parts::CkPipeline, typename Parts::CkEpilogue>;
    using Arguments = typename Kernel::KernelArgs;

    static __device__ __forceinline__ void run(const StreamKOperands<Id>& operands)
    {
        if constexpr (validating) static_assert(Parts::template agrees_with_host<Kernel>());
        // The arguments are bit-cast, because their only constructor is for the host and their base has const members.
        struct {
            typename Kernel::UniversalGemmKernel::KernelArgs base;
            char rest[sizeof(Arguments) - sizeof(base)];
        } const image{ck_arguments<Kernel>(operands.gemm), {}};
        auto arguments = __builtin_bit_cast(Arguments, image);
        arguments.workspace_ptr = operands.workspace;
        arguments.tile_partitioner = operands.partitioner;
        if constexpr (requires { arguments.num_xccs; }) arguments.num_xccs = 1;
        Kernel{}(arguments);
    }
};

} // namespace tileconf::detail::bridge

#endif
