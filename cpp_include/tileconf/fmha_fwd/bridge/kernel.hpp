// Builds the Composable Kernel type of one FMHA forward config.
#ifndef TILECONF_FMHA_FWD_BRIDGE_KERNEL_HPP
#define TILECONF_FMHA_FWD_BRIDGE_KERNEL_HPP

#include <tileconf/bridge/ck_tile_fmha.hpp>
#include <tileconf/bridge/ck_types.hpp>
#include <tileconf/bridge/verdict.hpp>
#include <tileconf/fmha_common/ck_features.hpp>
#include <tileconf/fmha_fwd/bridge/mended_policy.hpp>
#include <tileconf/fmha_fwd/bridge/shared_policy.hpp>
#include <tileconf/fmha_fwd/table.hpp>

namespace tileconf::detail::bridge {

template <>
inline constexpr Seen seen_for<FmhaFwdTileConfig> = seen_in_fmha;

// Turns quantisation off. That parameter is a bool in some trees, and an enum in later ones.
struct Unquantised {
    template <class T>
    constexpr operator T() const { return T{}; }
};

// The trees with trload added a parameter before the last.
template <bool group, class Variant, class Mask, bool trload, class Traits, class... Leading>
auto forward_problem(Types<Leading...>, int)
    -> ck_tile::BlockFmhaPipelineProblem<Leading..., group, Variant, Mask, trload, Traits>;

template <bool group, class Variant, class Mask, bool trload, class Traits, class... Leading>
auto forward_problem(Types<Leading...>, long) -> ck_tile::BlockFmhaPipelineProblem<Leading..., group, Variant, Mask, Traits>;

// The trees that have replaced this trait have policies that the shared one has not been compiled against.
template <class Problem, class Policy>
using ForwardPolicy = std::conditional_t<requires { Problem::kDoFp8StaticQuant; }, SharedForwardPolicy<Policy>, Policy>;

template <FmhaFwdPipeline pipeline, class Problem>
consteval auto forward_pipeline_identity()
{
    using namespace ck_tile;
    if constexpr (pipeline == FmhaFwdPipeline::qr) {
        using Policy = ForwardPolicy<Problem, MendedPolicy<BlockFmhaPipelineQRKSVSDefaultPolicy>>;
        return std::type_identity<BlockFmhaPipelineQRKSVS<Problem, Policy>>{};
    } else if constexpr (pipeline == FmhaFwdPipeline::qr_async) {
        using Policy = ForwardPolicy<Problem, MendedPolicy<BlockFmhaPipelineQRKSVSAsyncDefaultPolicy>>;
        return std::type_identity<BlockFmhaPipelineQRKSVSAsync<Problem, Policy>>{};
    } else {
#if TILECONF_CK_HAS_FMHA_FWD_TRLOAD
        static_assert(CK_TILE_FMHA_FWD_FAST_EXP2 || sizeof(Problem) == 0,
                      "tileconf: qr_async_trload is wrong without -DCK_TILE_FMHA_FWD_FAST_EXP2=1");
        using Policy = ForwardPolicy<Problem, BlockFmhaPipelineQRKSVSAsyncTrloadDefaultPolicy>;
        return std::type_identity<BlockFmhaPipelineQRKSVSAsyncTrload<Problem, Policy>>{};
#else
        static_assert(sizeof(Problem) == 0, "tileconf: this Composable Kernel has no qr_async_trload; use 2025.11 or later");
#endif
    }
}

template <class Id>
struct Forward {
    static constexpr FmhaFwdTileConfig config = config_of<Id>;
    static constexpr FmhaFwdFeatures features = config.features;

    using T = CkType<config.dtype>;
    using Shape = ck_tile::TileFmhaShape<
        ck_tile::sequence<config.bm0, config.bn0, config.bk0, config.bn1, config.bk1, config.bk0max>,
        ck_tile::sequence<config.rm0, config.rn0, config.rk0>, ck_tile::sequence<config.wm0, config.wn0, config.wk0>,
        ck_tile::sequence<config.rm1, config.rn1, config.rk1>, ck_tile::sequence<config.wm1, config.wn1, config.wk1>,
        /*V is row-major*/ true>;
    using Traits = ck_tile::TileFmhaTraits<
        features.pad_seqlen_q, features.pad_seqlen_k, features.pad_hdim_q, features.pad_hdim_v, features.logits,
        ck_bias(features.bias), /*dbias*/ false, features.lse, features.dropout, Unquantised{}, config.occupancy>;
    using Variant = ck_tile::ComposedAttention<features.logits * ck_tile::LOGITS_SOFT_CAP, CK_TILE_FMHA_FWD_FAST_EXP2>;
    using Leading = Types</*Q, K, V*/ T, T, T, /*S, softmax*/ float, float, /*bias*/ T, /*random values*/ std::uint8_t,
                          /*LSE*/ float, /*P*/ T, /*O's sums*/ float, /*O*/ T, Shape>;
    using Problem = decltype(forward_problem<features.mode == FmhaMode::GROUP, Variant, CkMask<features.mask>,
                                             config.pipeline == FmhaFwdPipeline::qr_async_trload, Traits>(Leading{}, 0));

    using Kernel = ck_tile::FmhaFwdKernel<
        typename decltype(forward_pipeline_identity<config.pipeline, Problem>())::type,
        ck_tile::Default2DEpilogue<ck_tile::Default2DEpilogueProblem<float, T, features.pad_seqlen_q, features.pad_hdim_v>>>;
};

// A wrapper, so that a kernel's symbol does not spell out CK's type.
template <class Id>
struct ForwardArgs {
    typename Forward<Id>::Kernel::Kargs kargs;
};

// The host pass leaves the body out: there CK assumes 64-lane waves and no gfx950.
template <class Id>
__global__ __launch_bounds__(config_of<Id>.block_size(), Forward<Id>::Kernel::kBlockPerCu) //
void fmha_fwd_kernel([[maybe_unused]] ForwardArgs<Id> args)
{
#ifdef __HIP_DEVICE_COMPILE__
    typename Forward<Id>::Kernel{}(args.kargs);
#endif
}

} // namespace tileconf::detail::bridge

#endif
