// Builds the main kernel of an FMHA backward config, for a Composable Kernel that has TileFmhaBwdTraits.
#ifndef TILECONF_FMHA_BWD_BRIDGE_MAIN_KERNEL_HPP
#define TILECONF_FMHA_BWD_BRIDGE_MAIN_KERNEL_HPP

#include <tileconf/fmha_bwd/bridge/main_parts.hpp>

namespace tileconf::detail::bridge {

// 2026.11 appends parameters to three templates. As a pack, or passed to a template template parameter,
// the longer lists are checked only where they are used.
template <FmhaBwdFeatures features, int... occupancy_and_slots>
auto traits() -> ck_tile::TileFmhaBwdTraits<
    features.pad_hdim_q, features.pad_hdim_v, ck_bias(features.bias), features.dbias, occupancy_and_slots...>;

template <template <class, class, class, class, class, class, class, class, class, class, class, class, class, class,
                    class, class, bool, bool, class, class, bool, class, bool, bool> class Problem,
          bool tdm_kr_ktr, bool tdm_decode, class Plain>
auto with_tdm() -> Problem<
    typename Plain::QDataType, typename Plain::KDataType, typename Plain::VDataType, typename Plain::GemmDataType,
    typename Plain::LSEDataType, typename Plain::AccDataType, typename Plain::DDataType, typename Plain::BiasDataType,
    typename Plain::RandValOutputDataType, typename Plain::ODataType, typename Plain::OGradDataType,
    typename Plain::QGradDataType, typename Plain::KGradDataType, typename Plain::VGradDataType,
    typename Plain::BiasGradDataType, typename Plain::BlockFmhaShape, Plain::kIsGroupMode, Plain::kIsDeterministic,
    typename Plain::FmhaMask, typename Plain::FmhaDropout, Plain::kUseTrLoad, typename Plain::Traits,
    tdm_kr_ktr, tdm_decode>;

// CK extended all three templates at once, so testing the traits is enough.
template <int slots = 2>
constexpr bool ck_has_fmha_tdm =
    requires { typename std::type_identity_t<decltype(traits<FmhaBwdFeatures{}, 1, slots>())>; };

template <class Problem, bool trload, bool wanted, bool plain>
using SharingPipeline = std::conditional_t<
    plain,
    decltype(sharing_pipeline<Problem, trload, ck_tile::BlockFmhaBwdDQDKDVPipelineKRKTRVR>(std::bool_constant<wanted>{})),
    decltype(sharing_pipeline<Problem, trload, ck_tile::BlockFmhaBwdDQDKDVPipeline>(std::bool_constant<wanted>{}))>;

template <int max_seq_q, class... Tiles>
auto shape_of(Types<Tiles...>) -> ck_tile::TileFmhaBwdShape<Tiles..., max_seq_q>;

template <class Id>
struct DqDkDv : MainParts<Id> {
    using Parts = MainParts<Id>;
    using Parts::config, Parts::features;
    using T = typename Parts::T;
    using Shape = decltype(shape_of<config.max_seq_q>(typename Parts::Tiles{}));

    static consteval auto traits_identity()
    {
        if constexpr (config.qdo_slots == 0) {
            return std::type_identity<decltype(traits<features, config.occupancy>())>{};
        } else {
            return std::type_identity<decltype(traits<features, config.occupancy, config.qdo_slots>())>{};
        }
    }

    using PlainProblem = ck_tile::BlockFmhaBwdPipelineProblem<
        /*Q, K, V, Gemm*/ T, T, T, T, /*LSE, Acc, D*/ float, float, float, /*Bias*/ T, /*RandVal*/ std::uint8_t,
        /*O, dO, dQ, dK, dV, dBias*/ T, T, T, T, T, T, Shape, features.mode == FmhaMode::GROUP, features.deterministic,
        CkMask<features.mask>, typename Parts::Dropout, config.trload, typename decltype(traits_identity())::type>;

    static consteval auto problem_identity()
    {
        if constexpr (!config.tdm_kr_ktr && !config.tdm_decode) return std::type_identity<PlainProblem>{};
        else return std::type_identity<decltype(with_tdm<ck_tile::BlockFmhaBwdPipelineProblem, config.tdm_kr_ktr,
                                                         config.tdm_decode, PlainProblem>())>{};
    }
    using Problem = typename decltype(problem_identity())::type;

    // The trees with TDM pick among further policies, which the shared one has not been compiled against.
    static constexpr bool shares_policy = !ck_has_fmha_tdm<> && !facts(config.ck).has_tdm;

    // CK would pick the IGLP pipeline, whose schedule does not compile for such a tile.
    static constexpr bool plain = fmha_bwd_rules::uses_default_loads(config) && !fmha_bwd_rules::fits_iglp_schedule(config);

    using Kernel = ck_tile::FmhaBwdDQDKDVKernel<
        SharingPipeline<Problem, config.trload, shares_policy, plain>,
        /*dK*/ typename Parts::StoreK, /*dV*/ typename Parts::StoreV, /*dQ*/ typename Parts::StoreK>;
};

} // namespace tileconf::detail::bridge

#endif
