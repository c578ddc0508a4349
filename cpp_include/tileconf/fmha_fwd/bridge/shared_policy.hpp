// Lets the variants of one FMHA forward tile share the results of CK's policy. See share_policy.hpp.
#ifndef TILECONF_FMHA_FWD_BRIDGE_SHARED_POLICY_HPP
#define TILECONF_FMHA_FWD_BRIDGE_SHARED_POLICY_HPP

#include <tileconf/bridge/ck_tile_fmha.hpp>
#include <tileconf/fmha_common/share_policy.hpp>

namespace tileconf::detail::bridge {

// All that the policy may read. Should it ask for more, it fails to compile, and cannot get a wrong answer.
template <class T, class Shape>
struct ForwardTiling {
    using QDataType = T;
    using KDataType = T;
    using VDataType = T;
    using PDataType = T;
    using ODataType = T;
    using SaccDataType = float;
    using OaccDataType = float;
    using BlockFmhaShape = Shape;
    static constexpr int kNumGemm0Warps = Shape::NumGemm0Warps;
    static constexpr int kNumGemm1Warps = Shape::NumGemm1Warps;
    static constexpr int kBlockSize = Shape::NumWarps * ck_tile::get_warp_size();
};

template <class Tiling, bool dropout>
struct WithDropout : Tiling {
    static constexpr bool kHasDropout = dropout;
};

// A function that is not listed is inherited, and one that CK's policy lacks is never called.
template <class Policy>
struct SharedForwardPolicy : Policy {
    template <class Problem>
    using TilingOf = ForwardTiling<typename Problem::QDataType, typename Problem::BlockFmhaShape>;

    TILECONF_SHARE(GetAlignmentBias)
    TILECONF_SHARE(GetAlignmentK)
    TILECONF_SHARE(GetAlignmentO)
    TILECONF_SHARE(GetAlignmentQ)
    TILECONF_SHARE(GetAlignmentV)
    TILECONF_SHARE(GetKVBlockGemm)
    TILECONF_SHARE(GetLdsBufferSequence)
    TILECONF_SHARE(GetPVBlockGemm)
    TILECONF_SHARE(GetQKBlockGemm)
    TILECONF_SHARE(GetSmemSizeKV)
    TILECONF_SHARE(GetSmemSizeS)
    TILECONF_SHARE(GetSmemSizeV)
    TILECONF_SHARE(MakeKLdsLoadBlockDescriptor)
    TILECONF_SHARE(MakeKRegTileDistribution)
    TILECONF_SHARE(MakePRegTileDistribution)
    TILECONF_SHARE(MakeQRegTileDistribution)
    TILECONF_SHARE(MakeSLdsBlockDescriptor)
    TILECONF_SHARE(MakeSRegTileDistribution)
    TILECONF_SHARE(MakeShuffledVRegBlockDescriptor)
    TILECONF_SHARE(MakeVDramTileDistribution)
    TILECONF_SHARE(MakeVRegTileDistribution)
    TILECONF_SHARE_WITH(bool, GetSmemSizeK)
    TILECONF_SHARE_WITH(bool, MakeKDramTileDistribution)
    TILECONF_SHARE_WITH(bool, MakeKLdsBlockDescriptor)
    TILECONF_SHARE_WITH(bool, MakeQDramTileDistribution)
    TILECONF_SHARE_WITH(bool, MakeQLdsBlockDescriptor)
    TILECONF_SHARE_WITH(bool, MakeVLdsBlockDescriptor)

    template <class Problem>
    __host__ __device__ static constexpr ck_tile::index_t GetSmemSize()
    {
        return Policy::template GetSmemSize<WithDropout<TilingOf<Problem>, Problem::kHasDropout>>();
    }

    template <class Problem, ck_tile::index_t buffer>
    __host__ __device__ static constexpr auto MakeKLdsStoreBlockDescriptor(ck_tile::number<buffer> number)
    {
        return Policy::template MakeKLdsStoreBlockDescriptor<TilingOf<Problem>>(number);
    }
};

} // namespace tileconf::detail::bridge

#endif
