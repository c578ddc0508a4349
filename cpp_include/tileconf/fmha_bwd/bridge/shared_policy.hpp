// Lets the variants of one FMHA backward tile share CK's LDS descriptors and tile distributions.
#ifndef TILECONF_FMHA_BWD_BRIDGE_SHARED_POLICY_HPP
#define TILECONF_FMHA_BWD_BRIDGE_SHARED_POLICY_HPP

#include <type_traits>

#include <tileconf/fmha_common/share_policy.hpp>

// Not every CK has both.
namespace ck_tile {
struct BlockFmhaBwdPipelineDefaultPolicy;
struct BlockFmhaBwdPipelineTrLoadDefaultPolicy;
} // namespace ck_tile

namespace tileconf::detail::bridge {

// All that the policy may read. Should it ask for more, it fails to compile, and cannot get a wrong answer.
template <class T, class Shape, int threads, ck_tile::BlockAttentionBiasEnum bias>
struct FmhaTiling {
    using QDataType = T;
    using KDataType = T;
    using VDataType = T;
    using GemmDataType = T;
    using BiasDataType = T;
    using OGradDataType = T;
    using LSEDataType = float;
    using AccDataType = float;
    using DDataType = float;
    using BlockFmhaShape = Shape;
    static constexpr int kBlockSize = threads;
    static constexpr auto BiasEnum = bias;
};

// Of the biases, only an elementwise one passes through LDS.
template <class Problem>
using TilingOf = FmhaTiling<typename Problem::QDataType, typename Problem::BlockFmhaShape, Problem::kBlockSize,
                            Problem::BiasEnum == ck_tile::BlockAttentionBiasEnum::ELEMENTWISE_BIAS
                                ? Problem::BiasEnum
                                : ck_tile::BlockAttentionBiasEnum::NO_BIAS>;

// A function that is not listed is inherited, and one that CK's policy lacks is never called.
template <class Policy>
struct SharedPolicy : Policy {
    TILECONF_SHARE(GetSmemSize)
    TILECONF_SHARE(GetSmemSizeD)
    TILECONF_SHARE(GetSmemSizeK)
    TILECONF_SHARE(GetSmemSizeLSE)
    TILECONF_SHARE(GetSmemSizeOGrad)
    TILECONF_SHARE(GetSmemSizeOGradT)
    TILECONF_SHARE(GetSmemSizeQ)
    TILECONF_SHARE(GetSmemSizeQT)
    TILECONF_SHARE(GetSmemSizeV)
    TILECONF_SHARE(MakeBiasLdsBlockDescriptor)
    TILECONF_SHARE(MakeBiasTileDistribution)
    TILECONF_SHARE(MakeKDramTileDistribution)
    TILECONF_SHARE(MakeKLdsReadBlockDescriptor)
    TILECONF_SHARE(MakeKLdsWriteBlockDescriptor)
    TILECONF_SHARE(MakeKRegBlockDescriptor)
    TILECONF_SHARE(MakeKTLdsReadBlockDescriptor)
    TILECONF_SHARE(MakeKTRegBlockDescriptor)
    TILECONF_SHARE(MakeLSEDDramTileDistribution)
    TILECONF_SHARE(MakeLSEDLdsReadBlockDescriptor)
    TILECONF_SHARE(MakeLSEDLdsWriteBlockDescriptor)
    TILECONF_SHARE(MakeOGradDramTileDistribution)
    TILECONF_SHARE(MakeOGradLdsBlockDescriptor)
    TILECONF_SHARE(MakeOGradLdsReadBlockDescriptor)
    TILECONF_SHARE(MakeOGradLdsWriteBlockDescriptor)
    TILECONF_SHARE(MakeOGradRegSliceBlockDescriptor)
    TILECONF_SHARE(MakeOGradTLdsReadBlockDescriptor)
    TILECONF_SHARE(MakeOGradTRegSliceBlockDescriptor)
    TILECONF_SHARE(MakePTRegSliceBlockDescriptor)
    TILECONF_SHARE(MakeQDramTileDistribution)
    TILECONF_SHARE(MakeQLdsBlockDescriptor)
    TILECONF_SHARE(MakeQLdsReadBlockDescriptor)
    TILECONF_SHARE(MakeQLdsWriteBlockDescriptor)
    TILECONF_SHARE(MakeQRegSliceBlockDescriptor)
    TILECONF_SHARE(MakeQTLdsReadBlockDescriptor)
    TILECONF_SHARE(MakeQTRegSliceBlockDescriptor)
    TILECONF_SHARE(MakeSGradRegSliceBlockDescriptor)
    TILECONF_SHARE(MakeSGradTRegSliceBlockDescriptor)
    TILECONF_SHARE(MakeShuffledBiasTileDistribution)
    TILECONF_SHARE(MakeShuffledKLdsWriteBlockDescriptor)
    TILECONF_SHARE(MakeShuffledKRegWriteBlockDescriptor)
    TILECONF_SHARE(MakeShuffledOGradLdsWriteBlockDescriptor)
    TILECONF_SHARE(MakeShuffledOGradRegWriteBlockDescriptor)
    TILECONF_SHARE(MakeShuffledQLdsWriteBlockDescriptor)
    TILECONF_SHARE(MakeShuffledQRegWriteBlockDescriptor)
    TILECONF_SHARE(MakeVDramTileDistribution)
    TILECONF_SHARE(MakeVLdsReadBlockDescriptor)
    TILECONF_SHARE(MakeVLdsWriteBlockDescriptor)
    TILECONF_SHARE(MakeVRegBlockDescriptor)
    TILECONF_SHARE_WITH(bool, MakeSGradLdsBlockDescriptor)

    template <class Problem>
    using HotLoopScheduler = typename Policy::template HotLoopScheduler<TilingOf<Problem>>;
};

template <class Problem, bool trload, template <class, class> class Pipeline>
auto sharing_pipeline(std::true_type)
    -> Pipeline<Problem, SharedPolicy<std::conditional_t<trload, ck_tile::BlockFmhaBwdPipelineTrLoadDefaultPolicy,
                                                         ck_tile::BlockFmhaBwdPipelineDefaultPolicy>>>;

// For a CK whose pipeline takes no policy, or where sharing is not wanted.
template <class Problem, bool trload, template <class...> class Pipeline>
auto sharing_pipeline(...) -> Pipeline<Problem>;

} // namespace tileconf::detail::bridge

#endif
