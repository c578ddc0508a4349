// Maps the features that both passes of attention have to Composable Kernel's types.
#ifndef TILECONF_FMHA_COMMON_CK_FEATURES_HPP
#define TILECONF_FMHA_COMMON_CK_FEATURES_HPP

#include <tileconf/bridge/ck_tile_fmha.hpp>
#include <tileconf/fmha_common/types.hpp>

namespace tileconf::detail::bridge {

constexpr ck_tile::BlockAttentionBiasEnum ck_bias(FmhaBiasType bias)
{
    using enum ck_tile::BlockAttentionBiasEnum;
    return bias == FmhaBiasType::NONE ? NO_BIAS : bias == FmhaBiasType::ELEMENTWISE ? ELEMENTWISE_BIAS : ALIBI;
}

template <FmhaMaskKind kind>
using CkMask = std::conditional_t<kind == FmhaMaskKind::NONE || kind == FmhaMaskKind::SIMPLIFIED,
                                  ck_tile::SimplifiedGenericAttentionMask<kind == FmhaMaskKind::SIMPLIFIED>,
                                  ck_tile::GenericAttentionMask<true, /*IsLocal=*/kind == FmhaMaskKind::GENERIC>>;

} // namespace tileconf::detail::bridge

#endif
