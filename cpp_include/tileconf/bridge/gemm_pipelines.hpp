// Maps GEMM shapes, layouts, pipelines and epilogues to CK Tile's types. A pipeline or epilogue that this CK
// lacks has no `type`.
#ifndef TILECONF_BRIDGE_GEMM_PIPELINES_HPP
#define TILECONF_BRIDGE_GEMM_PIPELINES_HPP

#include <tileconf/bridge/ck_tile_gemm.hpp>
#include <tileconf/bridge/ck_types.hpp>
#include <tileconf/bridge/gemm_operands.hpp>

namespace tileconf::detail::bridge {

using None = ck_tile::tuple<>;
using Unchanged = ck_tile::element_wise::PassThrough;

template <Mnk mnk>
using CkSequence = ck_tile::sequence<mnk.m, mnk.n, mnk.k>;

template <bool row_major>
using CkLayout =
    std::conditional_t<row_major, ck_tile::tensor_layout::gemm::RowMajor, ck_tile::tensor_layout::gemm::ColumnMajor>;

template <Mnk tile, Mnk warps, Mnk warp_tile>
using CkShape = ck_tile::TileGemmShape<CkSequence<tile>, CkSequence<warps>, CkSequence<warp_tile>>;

constexpr ck_tile::GemmPipelineScheduler ck_scheduler(Scheduler scheduler)
{
    using enum ck_tile::GemmPipelineScheduler;
    return scheduler == Scheduler::intrawave ? Intrawave : scheduler == Scheduler::interwave ? Interwave : Default;
}

template <class Kernel>
__device__ __forceinline__ auto ck_arguments(const GemmOperands& operands)
{
    return typename Kernel::UniversalGemmKernel::KernelArgs{
        {operands.a}, {operands.b}, {}, operands.c, operands.m, operands.n, operands.k,
        {operands.stride_a}, {operands.stride_b}, {}, operands.stride_c, operands.split_k};
}

constexpr bool is_double_buffered(Pipeline pipeline)
{
    using enum Pipeline;
    return pipeline != mem && pipeline != compv3 && pipeline != compv5 && pipeline != compv6;
}

struct Absent {};

template <template <class...> class CkPipeline>
struct WithDefaultPolicy {
    template <class Problem, Ring>
    using type = CkPipeline<Problem>;
};

template <Pipeline>
struct PipelineOf : Absent {};

template <> struct PipelineOf<Pipeline::mem> : WithDefaultPolicy<ck_tile::GemmPipelineAgBgCrMem> {};
template <> struct PipelineOf<Pipeline::compv3> : WithDefaultPolicy<ck_tile::GemmPipelineAgBgCrCompV3> {};
template <> struct PipelineOf<Pipeline::compv4> : WithDefaultPolicy<ck_tile::GemmPipelineAgBgCrCompV4> {};
template <> struct PipelineOf<Pipeline::compv5> : WithDefaultPolicy<ck_tile::GemmPipelineAgBgCrCompV5> {};

#if TILECONF_CK_HAS_COMPV6
template <>
struct PipelineOf<Pipeline::compv6> : WithDefaultPolicy<ck_tile::GemmPipelineAgBgCrCompV6> {
    template <class Problem>
    static constexpr auto tail_of_one_tile = ck_tile::GemmPipelineAgBgCrCompV6<Problem>::GetBlockLoopTailNum(1);
};
#endif
#if TILECONF_CK_HAS_COMP_ASYNC
template <> struct PipelineOf<Pipeline::comp_async> : WithDefaultPolicy<ck_tile::GemmPipelineAgBgCrCompAsync> {};
#endif
#if TILECONF_CK_HAS_TDM
template <> struct PipelineOf<Pipeline::comp_tdm> : WithDefaultPolicy<ck_tile::GemmPipelineAgBgCrCompTDMV1> {};
template <> struct PipelineOf<Pipeline::comp_tdm_v2> : WithDefaultPolicy<ck_tile::GemmPipelineAgBgCrCompTDMV2> {};
template <>
struct PipelineOf<Pipeline::preshuffle_tdm> : WithDefaultPolicy<ck_tile::WeightPreshufflePipelineAGmemBGmemCRegTDM> {};
#endif
#if TILECONF_CK_HAS_TDM_V3
template <> struct PipelineOf<Pipeline::comp_tdm_v3> : WithDefaultPolicy<ck_tile::GemmPipelineAgBgCrCompTDMV3> {};
#endif
#if TILECONF_CK_HAS_TDM_PC
template <>
struct PipelineOf<Pipeline::comp_tdm_pc> {
    template <class Problem, Ring ring>
    using type = ck_tile::GemmPipelineAgBgCrCompTDMProducerConsumer<
        Problem, ck_tile::GemmPipelineAgBgCrCompTDMProducerConsumerPolicy<ring.slots, ring.lag>>;
};
#endif
#if TILECONF_CK_HAS_PRESHUFFLEV2
template <>
struct PipelineOf<Pipeline::preshufflev2> : WithDefaultPolicy<ck_tile::WeightPreshufflePipelineAGmemBGmemCRegV2> {};
#endif

template <Epilogue>
struct EpilogueOf : Absent {};

template <>
struct EpilogueOf<Epilogue::cshuffle> {
    template <class Problem, class>
    using type = ck_tile::CShuffleEpilogue<Problem>;
};

template <>
struct EpilogueOf<Epilogue::default_> {
    template <class Problem, class>
    using type = ck_tile::DefaultGemm2DEpilogue<Problem>;
};

#if TILECONF_CK_HAS_TDM
template <>
struct EpilogueOf<Epilogue::tdm> {
    template <class Problem, class>
    using type = ck_tile::TdmEpilogue<Problem>;
};
#endif

// The staged epilogue is newer than the plain one but shares its header, so a pipeline of the same age marks it.
#if TILECONF_CK_HAS_TDM_PC
template <>
struct EpilogueOf<Epilogue::tdmstaged> {
    template <class Problem, class CkPipeline>
    using type = ck_tile::TdmEpilogueStagedForPipeline<Problem, /*MIterPerStage=*/1, CkPipeline>;
};
#endif

} // namespace tileconf::detail::bridge

#endif
