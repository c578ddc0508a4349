// Turns a grouped GEMM config into one of classic CK's device ops, and names that op's kernels.
#ifndef TILECONF_GROUPED_GEMM_BRIDGE_KERNEL_HPP
#define TILECONF_GROUPED_GEMM_BRIDGE_KERNEL_HPP

#include <tileconf/bridge/classic_ck_setup.hpp>
#include <tileconf/grouped_gemm/bridge/records.hpp>
#include <tileconf/bridge/verdict.hpp>

#include <ck/tensor_operation/gpu/device/impl/device_grouped_gemm_xdl_fixed_nk.hpp>

#include <tileconf/bridge/classic_ck_types.hpp>

// The WMMA op's header may be that of ROCm's own CK. It needs a gridwise GEMM that has KInnerA; see watch_names.hpp.
#if __has_include(<ck/tensor_operation/gpu/device/impl/device_grouped_gemm_wmma_fixed_nk.hpp>)
#include <ck/tensor_operation/gpu/grid/gridwise_gemm_wmma_cshuffle_v3.hpp>
#ifndef KInnerA
#define TILECONF_CK_HAS_WMMA_GROUPED 1
#endif
#endif
#ifndef TILECONF_CK_HAS_WMMA_GROUPED
#define TILECONF_CK_HAS_WMMA_GROUPED 0
#endif

#ifdef TILECONF_STAND_IN
#include <ck/tensor_operation/gpu/device/impl/device_gemm_wmma_cshuffle_v3.hpp>
#elif TILECONF_CK_HAS_WMMA_GROUPED
#include <ck/tensor_operation/gpu/device/impl/device_grouped_gemm_wmma_fixed_nk.hpp>
#endif

namespace tileconf::detail::bridge {

template <>
inline constexpr Seen seen_for<GemmGroupedConfig> =
    Seen{}.with(fact_bit::has_wmma_grouped_gemm, TILECONF_CK_HAS_WMMA_GROUPED);

} // namespace tileconf::detail::bridge

namespace tileconf::detail::bridge::classic {

using None = ck::Tuple<>; // D tensors

// How threads load one operand. Its axes are K / k1, M or N, and k1; the XDL op puts one for split-K in front.
template <bool wmma, bool along_k, GemmGroupedCluster cluster, int k1, class WmmaOrderAlongK = ck::Sequence<1, 0, 2>>
struct Load {
    using Cluster = std::conditional_t<wmma,
                                       ck::Sequence<cluster.k0, cluster.mn, cluster.k1>,
                                       ck::Sequence<1, cluster.k0, cluster.mn, cluster.k1>>;
    using Order = std::conditional_t<wmma,
                                     std::conditional_t<along_k, WmmaOrderAlongK, ck::Sequence<0, 2, 1>>,
                                     std::conditional_t<along_k, ck::Sequence<0, 2, 1, 3>, ck::Sequence<0, 1, 3, 2>>>;
    static constexpr int vector_axis = (along_k ? 2 : 1) + (wmma ? 0 : 1);
    static constexpr int lds_width = std::clamp(k1 / cluster.k1, 1, 16); // CK writes no more int8 to LDS at once.
};

// The template arguments of either op.
template <class Id>
struct Arguments {
    static constexpr GemmGroupedConfig c = config_of<Id>.resolved();
    static constexpr bool wmma = c.device_op == GemmGroupedOp::wmma;
    static constexpr GemmGroupedMn repeats = grouped_gemm_rules::repeats(c);
    static constexpr auto spec = specialization(c.pad);

    using ALayout = Major<is_a_row_major(c.layout)>;
    using BLayout = Major<is_b_row_major(c.layout)>;
    using CLayout = Major<is_c_row_major(c.layout)>;
    using A = typename Element<c.dtype.a>::type;
    using B = typename Element<c.dtype.b>::type;
    using C = typename Element<c.dtype.c>::type;
    using Acc = typename Element<grouped_gemm_rules::accumulator_type(c)>::type;
    using Shuffle = typename Element<grouped_gemm_rules::shuffle_type(c)>::type;
    // As in upstream's instances.
    using WmmaOrderOfA = std::conditional_t<c.layout == Layout::rrr, ck::Sequence<2, 0, 1>, ck::Sequence<1, 0, 2>>;
    using LoadA = Load<wmma, is_a_row_major(c.layout), c.cluster_a, c.k1.a, WmmaOrderOfA>;
    using LoadB = Load<wmma, !is_b_row_major(c.layout), c.cluster_b, c.k1.b>;
};

// From BlockSize to the store width, all three device ops take the same parameters.
#define TILECONF_LOAD(Load, width, pad) \
    typename Load::Cluster, typename Load::Order, typename Load::Order, Load::vector_axis, width, Load::lds_width, pad
#define TILECONF_TILING(T)                                                                                      \
    T::c.block_size(), T::c.tile.m, T::c.tile.n, T::c.tile.k, T::c.k1.a, T::c.k1.b, T::c.warp_tile.m,           \
        T::c.warp_tile.n, T::repeats.m, T::repeats.n, TILECONF_LOAD(T::LoadA, T::c.vector.a, T::c.lds_pad.a),   \
        TILECONF_LOAD(T::LoadB, T::c.vector.b, T::c.lds_pad.b), T::c.shuffle.m, T::c.shuffle.n,                 \
        ck::Sequence<1, T::c.cluster_c.m, 1, T::c.cluster_c.n>, T::c.vector.c
#define TILECONF_PROBLEM(T)                                                                                     \
    typename T::ALayout, typename T::BLayout, None, typename T::CLayout, typename T::A, typename T::B,          \
        typename T::Acc, typename T::Shuffle, None, typename T::C, Pass, Pass, Pass, T::spec

template <class T>
using XdlOp = device::DeviceGroupedGemm_Xdl_Fixed_NK<
    TILECONF_PROBLEM(T), T::c.prefetch, TILECONF_TILING(T),
    T::c.pipeline == GemmGroupedPipeline::v2 ? ck::PipelineVersion::v2 : ck::PipelineVersion::v1,
    T::c.scheduler == Scheduler::interwave ? ck::LoopScheduler::Interwave : ck::LoopScheduler::Default>;

// The record's type makes the symbol unique to its table and target. The launch zeroes C for split-K, so this is
// the form without CK's own zeroing, in which workgroups spin until another has started.
template <class Id, bool atomic, class T = Arguments<Id>>
const void* xdl_kernel()
{
    static_assert(T::c.pipeline != GemmGroupedPipeline::v3, "tileconf: the XDL op has no pipeline v3");
    using Op = XdlOp<T>;
    using Grid = GridwiseOf<Op, isCDNA(T::c.target)>;
    return reinterpret_cast<const void*>(
        &device::kernel_grouped_gemm_xdl_fixed_nk<
            Grid, GroupRecordOf<Id>, T::spec, false, typename T::ALayout, typename T::BLayout, None,
            typename T::CLayout, None, typename Op::Block2ETileMap, typename Op::GroupedGemmBlock2ETileMap,
            Pass, Pass, Pass, store<atomic>, true>);
}

#if TILECONF_CK_HAS_WMMA_GROUPED || defined(TILECONF_STAND_IN)
constexpr ck::BlockGemmPipelineScheduler wmma_scheduler(Scheduler scheduler)
{
    using enum ck::BlockGemmPipelineScheduler;
    return scheduler == Scheduler::interwave ? Interwave : Intrawave;
}

constexpr ck::BlockGemmPipelineVersion wmma_pipeline(GemmGroupedPipeline pipeline)
{
    using enum ck::BlockGemmPipelineVersion;
    return pipeline == GemmGroupedPipeline::v1 ? v1 : pipeline == GemmGroupedPipeline::v2 ? v2 : v3;
}
#endif

#define TILECONF_WMMA_TAIL(T) wmma_scheduler(T::c.scheduler), wmma_pipeline(T::c.pipeline), typename T::A, typename T::A

#ifdef TILECONF_STAND_IN
// The ungrouped op over the same gridwise GEMM. It can show that a row builds, and is never launched.
template <class T>
using StandInOp = device::DeviceGemm_Wmma_CShuffleV3<
    typename T::ALayout, typename T::BLayout, typename T::CLayout, typename T::A, typename T::B, typename T::C,
    typename T::Acc, typename T::Shuffle, Pass, Pass, Pass, T::spec, TILECONF_TILING(T), TILECONF_WMMA_TAIL(T)>;

template <class Id, bool atomic>
const void* stand_in_kernel()
{
    using Grid = typename StandInOp<Arguments<Id>>::GridwiseGemm;
    return reinterpret_cast<const void*>(&ck::kernel_gemm_wmma_cshuffle_v3<Grid, true, store<atomic>>);
}
#endif

#if TILECONF_CK_HAS_WMMA_GROUPED && !defined(TILECONF_STAND_IN)
template <class T>
using WmmaOp = device::DeviceGroupedGemm_Wmma_Fixed_Nk<TILECONF_PROBLEM(T), TILECONF_TILING(T), TILECONF_WMMA_TAIL(T)>;

template <class Id, bool main_loop, bool atomic>
const void* wmma_kernel()
{
    using T = Arguments<Id>;
    using Op = WmmaOp<T>;
    return reinterpret_cast<const void*>(
        &device::kernel_grouped_gemm_wmma_fixed_nk<
            typename Op::GridwiseGemm, GroupRecordOf<Id>, main_loop, typename T::ALayout, typename T::BLayout, None,
            typename T::CLayout, ck::Tuple<typename T::A>, ck::Tuple<typename T::B>, None, typename T::C,
            store<atomic>, typename Op::Block2ETileMap, typename Op::GroupedGemmBlock2ETileMap, Pass, Pass, Pass, 1,
            ck::TailNumber::Full, T::spec>);
}
#else
template <class Id, bool main_loop, bool atomic>
const void* wmma_kernel();
#endif

#undef TILECONF_LOAD
#undef TILECONF_TILING
#undef TILECONF_PROBLEM
#undef TILECONF_WMMA_TAIL

} // namespace tileconf::detail::bridge::classic

#endif
