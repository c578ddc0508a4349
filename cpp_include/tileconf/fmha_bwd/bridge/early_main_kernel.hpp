// Builds the main kernel of an FMHA backward config, for a Composable Kernel of summer 2025. There the op borrows the
// forward pass's traits, in which a pad is on or off.
#ifndef TILECONF_FMHA_BWD_BRIDGE_EARLY_MAIN_KERNEL_HPP
#define TILECONF_FMHA_BWD_BRIDGE_EARLY_MAIN_KERNEL_HPP

#include <bit>

#include <tileconf/fmha_bwd/bridge/main_parts.hpp>

namespace tileconf::detail::bridge {

template <int = 2>
constexpr bool ck_has_fmha_tdm = false;

template <class Parts, bool pad_sequences>
using ForwardTraits = ck_tile::TileFmhaTraits<
    pad_sequences, pad_sequences, (Parts::features.pad_hdim_q > 0), (Parts::features.pad_hdim_v > 0),
    /*LogitsSoftCap=*/false, ck_bias(Parts::features.bias), Parts::features.dbias, /*StoreLSE=*/false,
    /*HasDropout=*/false, /*Fp8StaticQuant=*/false, Parts::config.occupancy>;

template <class... Tiles>
auto shape_of(Types<Tiles...>) -> ck_tile::TileFmhaBwdShape<Tiles...>;

// The trees that have trload take a flag for it.
template <class Parts, class Traits, bool... trload, class... Leading>
auto early_problem(Types<Leading...>) -> std::type_identity<ck_tile::BlockFmhaBwdPipelineProblem<
    Leading..., Parts::features.mode == FmhaMode::GROUP, Parts::features.deterministic, CkMask<Parts::features.mask>,
    typename Parts::Dropout, trload..., Traits>>;

// After its hot loop, the IGLP pipeline overwrites dS in LDS while other waves may still be reading it. It calls this
// function just before, so here is where the missing barrier goes.
template <class Policy>
struct WithBarrierBeforeDs : Policy {
    template <class Problem, class Out, class In>
    static __device__ __forceinline__ void SGradTFromGemm2CToGemm3A(Out& out, const In& in)
    {
        Policy::template SGradTFromGemm2CToGemm3A<Problem, Out, In>(out, in);
        ck_tile::block_sync_lds();
    }
};

// With a head of 96, a thread's share of a row can be six elements, and there is no load of that width. The pipelines
// take their widest load from these functions, and the policy's own distributions stay as they are.
template <class Policy>
struct WithLoadableVectors : Policy {
    static constexpr int loadable(int elements) { return 1 << std::countr_zero(unsigned(elements)); }

    template <class Problem>
    static constexpr int GetAlignmentQ() { return loadable(Policy::template GetAlignmentQ<Problem>()); }
    template <class Problem>
    static constexpr int GetAlignmentK() { return loadable(Policy::template GetAlignmentK<Problem>()); }
    template <class Problem>
    static constexpr int GetAlignmentV() { return loadable(Policy::template GetAlignmentV<Problem>()); }
    template <class Problem>
    static constexpr int GetAlignmentOGrad() { return loadable(Policy::template GetAlignmentOGrad<Problem>()); }
};

template <class Id>
struct DqDkDv : MainParts<Id> {
    using Parts = MainParts<Id>;
    using Parts::features;
    using T = typename Parts::T;

    using Leading = Types</*Q, K, V, Gemm*/ T, T, T, T, /*LSE, Acc, D*/ float, float, float, /*Bias*/ T,
                          /*RandVal*/ std::uint8_t, /*O, dO, dQ, dK, dV, dBias*/ T, T, T, T, T, T,
                          decltype(shape_of(typename Parts::Tiles{}))>;

    template <class Traits>
    static consteval auto problem_with()
    {
        if constexpr (requires { early_problem<Parts, Traits>(Leading{}); }) {
            return decltype(early_problem<Parts, Traits>(Leading{})){};
        } else {
            return decltype(early_problem<Parts, Traits, /*trload=*/false>(Leading{})){};
        }
    }
    template <bool pad_sequences>
    using ProblemWith = typename decltype(problem_with<ForwardTraits<Parts, pad_sequences>>())::type;

    // The first trees need these pads to serve every length. The later ones do so without, and refuse them.
    using Problem = ProblemWith<requires { ProblemWith<false>::kPadSeqLenQ; }>;

    // CK keeps IGLP for unpadded heads. With an elementwise bias it lacks more barriers, which no policy can add.
    // Its schedule does not compile for a tile with more writes of dS than it can place.
    static constexpr bool iglp = features.pad_hdim_q == 0 && features.pad_hdim_v == 0 &&
                                 features.bias != FmhaBiasType::ELEMENTWISE && fmha_bwd_rules::fits_iglp_schedule(Parts::config);
    using Policy = WithLoadableVectors<SharedPolicy<ck_tile::BlockFmhaBwdPipelineDefaultPolicy>>;
    using CkPipeline =
        std::conditional_t<iglp, ck_tile::BlockFmhaBwdDQDKDVPipelineKRKTRVRIGLP<Problem, WithBarrierBeforeDs<Policy>>,
                           ck_tile::BlockFmhaBwdDQDKDVPipelineKRKTRVR<Problem, Policy>>;

    using Kernel = ck_tile::FmhaBwdDQDKDVKernel<CkPipeline, typename Parts::StoreK, typename Parts::StoreV>;
};

} // namespace tileconf::detail::bridge

#endif
