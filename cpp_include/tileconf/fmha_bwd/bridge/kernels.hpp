// Builds the Composable Kernel types of one FMHA backward config: its main kernel and the companions.
#ifndef TILECONF_FMHA_BWD_BRIDGE_KERNELS_HPP
#define TILECONF_FMHA_BWD_BRIDGE_KERNELS_HPP

#include <tileconf/bridge/ck_setup.hpp>

// dQ is summed with fp32 buffer atomics. gfx11 has those, but CK leaves them off there since it lacks the
// 16-bit ones, which GEMM needs and this op does not.
#ifdef TILECONF_KERNEL_ISA_gfx11
#undef CK_TILE_USE_AMD_BUFFER_ATOMIC_ADD_FLOAT
#define CK_TILE_USE_AMD_BUFFER_ATOMIC_ADD_FLOAT 1
#endif

#include <ck_tile/core.hpp>
#include <ck_tile/host/kernel_launch.hpp>

#include <algorithm>
#include <bit>

#include <tileconf/bridge/ck_tile_fmha.hpp>
#include <tileconf/bridge/ck_types.hpp>
#include <tileconf/bridge/launch.hpp>
#include <tileconf/bridge/verdict.hpp>
#include <tileconf/fmha_bwd/bridge/shared_policy.hpp>
#include <tileconf/fmha_bwd/table.hpp>

namespace tileconf::detail::bridge {

template <>
inline constexpr Seen seen_for<FmhaBwdDQDKDVTileConfig> = seen_in_fmha;

// The query rows that each companion workgroup is asked to take.
inline constexpr int companion_rows = 64;
inline constexpr int companion_occupancy = 2;
inline constexpr int convert_dq_threads = 256;

constexpr ck_tile::BlockAttentionBiasEnum ck_bias(FmhaBiasType bias)
{
    using enum ck_tile::BlockAttentionBiasEnum;
    return bias == FmhaBiasType::NONE ? NO_BIAS : bias == FmhaBiasType::ELEMENTWISE ? ELEMENTWISE_BIAS : ALIBI;
}

template <FmhaMaskKind kind>
using CkMask = std::conditional_t<kind == FmhaMaskKind::NONE || kind == FmhaMaskKind::SIMPLIFIED,
                                  ck_tile::SimplifiedGenericAttentionMask<kind == FmhaMaskKind::SIMPLIFIED>,
                                  ck_tile::GenericAttentionMask<true, /*IsLocal=*/kind == FmhaMaskKind::GENERIC>>;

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

template <template <class, bool> class Kernel, class Pipeline>
auto with_wide_rows() -> Kernel<Pipeline, true>;

// The three came together.
template <int slots = 2>
constexpr bool ck_has_fmha_tdm =
    requires { typename std::type_identity_t<decltype(traits<FmhaBwdFeatures{}, 1, slots>())>; };

// These two changed in the middle of their lists, so they are told apart by the kinds of their parameters.
template <class T, int hdim, bool group, class Traits,
          template <class, class, class, int, int, bool, class> class Problem>
auto dot_do_o_problem() -> Problem<T, T, float, companion_rows, hdim, group, Traits>;

template <class T, int hdim, bool group, class Traits,
          template <class, class, class, class, int, int, bool, class> class Problem>
auto dot_do_o_problem() -> Problem<T, T, float, /*LSE*/ float, companion_rows, hdim, group, Traits>;

template <class T, int bn0, int hdim, bool group, bool deterministic, class Traits,
          template <class, class, int, int, int, int, bool, bool, class> class Problem>
auto convert_dq_problem()
    -> Problem<float, T, convert_dq_threads, companion_rows, bn0, hdim, group, deterministic, Traits>;

template <class T, int bn0, int hdim, bool group, bool deterministic, class Traits,
          template <class, class, int, int, int, bool, bool, class> class Problem>
auto convert_dq_problem()
    -> Problem<float, T, convert_dq_threads, companion_rows, hdim, group, deterministic, Traits>;

// convert_dq gives a lane four columns and must cover its tile exactly. If it cannot, it takes a wider, padded one.
constexpr int convert_dq_hdim(int hdim, int wave_size)
{
    const int lanes_per_row = std::clamp(hdim / 4, 1, wave_size);
    const int rows_per_step = convert_dq_threads / wave_size * (wave_size / lanes_per_row);
    const bool covers = hdim % (4 * lanes_per_row) == 0 && companion_rows % rows_per_step == 0;
    return covers ? hdim : std::max(16, static_cast<int>(std::bit_ceil(static_cast<unsigned>(hdim))));
}

template <class Id>
struct DqDkDv {
    static constexpr FmhaBwdDQDKDVTileConfig config = config_of<Id>;
    static constexpr FmhaBwdFeatures features = config.features;
    static constexpr int threads = config.block_size();
    static constexpr int occupancy = std::max(config.occupancy, 0); // 0 gives the compiler no hint

    using T = CkType<config.dtype>;
    using Warps0 = ck_tile::sequence<config.rm0, config.rn0, config.rk0>;
    using Warps1 = ck_tile::sequence<config.rm1, config.rn1, config.rk1>;
    using Warps2 = ck_tile::sequence<config.rm2, config.rn2, config.rk2>;
    using WarpTile0 = ck_tile::sequence<config.wm0, config.wn0, config.wk0>;
    using WarpTile1 = ck_tile::sequence<config.wm1, config.wn1, config.wk1>;
    using WarpTile2 = ck_tile::sequence<config.wm0, config.wn0, std::min(config.wk0, config.bk4)>;
    using Shape = ck_tile::TileFmhaBwdShape<
        ck_tile::sequence<config.bm0, config.bn0, config.bk0, config.bk1, config.bk2, config.bk3, config.bk4,
                          config.hdim_q, config.hdim_v>,
        Warps0, WarpTile0, Warps1, WarpTile1, Warps0, WarpTile0, Warps1, WarpTile1, Warps2, WarpTile2,
        config.max_seq_q>;
    using Dropout = ck_tile::BlockDropoutBwd<
        features.dropout != FmhaDropout::NONE, config.is_wg32(), features.dropout == FmhaDropout::STORE_RANDVAL>;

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
        CkMask<features.mask>, Dropout, config.trload, typename decltype(traits_identity())::type>;

    static consteval auto problem_identity()
    {
        if constexpr (!config.tdm_kr_ktr && !config.tdm_decode) return std::type_identity<PlainProblem>{};
        else return std::type_identity<decltype(with_tdm<ck_tile::BlockFmhaBwdPipelineProblem, config.tdm_kr_ktr,
                                                         config.tdm_decode, PlainProblem>())>{};
    }
    using Problem = typename decltype(problem_identity())::type;

    // The trees with TDM pick among further policies, which the shared one has not been compiled against.
    static constexpr bool shares_policy = !ck_has_fmha_tdm<> && !facts(config.ck).has_tdm;

    template <int pad>
    using Store = ck_tile::Default2DEpilogue<ck_tile::Default2DEpilogueProblem<float, T, false, (pad > 0)>>;

    using Kernel = ck_tile::FmhaBwdDQDKDVKernel<
        SharingPipeline<Problem, config.trload, shares_policy>,
        /*dK*/ Store<features.pad_hdim_q>, /*dV*/ Store<features.pad_hdim_v>, /*dQ*/ Store<features.pad_hdim_q>>;
};

// The companions are always padded along the sequence, so one instance serves every length. They take only what
// they depend on, so that the variants in one file share them.
template <class File, DataType dtype, int hdim, bool group, bool padded>
struct DotDoO {
    static constexpr int threads = companion_rows;
    static constexpr int occupancy = companion_occupancy;

    using Traits = ck_tile::TileFmhaBwdOGradDotOTraits<true, padded, occupancy>;
    using Problem =
        decltype(dot_do_o_problem<CkType<dtype>, hdim, group, Traits, ck_tile::BlockFmhaBwdOGradDotOPipelineProblem>());
    using Kernel = ck_tile::FmhaBwdOGradDotOKernel<ck_tile::BlockFmhaBwdOGradDotO<Problem>>;
};

template <class File, DataType dtype, int bn0, int hdim, bool group, bool padded, bool deterministic, bool wide_rows>
struct ConvertDq {
    static constexpr int threads = convert_dq_threads;
    static constexpr int occupancy = companion_occupancy;

    using Traits = ck_tile::TileFmhaBwdConvertQGradTraits<true, padded, occupancy>;
    using Problem = decltype(convert_dq_problem<CkType<dtype>, bn0, hdim, group, deterministic, Traits,
                                                ck_tile::BlockFmhaBwdConvertQGradPipelineProblem>());
    using Convert = ck_tile::BlockFmhaBwdConvertQGrad<Problem>;

    static consteval auto kernel_identity()
    {
        if constexpr (wide_rows) {
            return std::type_identity<decltype(with_wide_rows<ck_tile::FmhaBwdConvertQGradKernel, Convert>())>{};
        } else {
            return std::type_identity<ck_tile::FmhaBwdConvertQGradKernel<Convert>>{};
        }
    }
    using Kernel = typename decltype(kernel_identity())::type;
};

template <class Id>
struct Companions {
    static constexpr FmhaBwdDQDKDVTileConfig config = config_of<Id>;
    static constexpr FmhaBwdFeatures features = config.features;
    static constexpr bool group = features.mode == FmhaMode::GROUP;
    static constexpr int hdim_dq = convert_dq_hdim(config.hdim_q, wavefrontSize(config.target));
    // convert_dq must read the accumulator's rows as wide as the main kernel wrote them.
    static constexpr bool wide_rows = requires { requires DqDkDv<Id>::Kernel::kPadDqAccRow; };

    using Dot = DotDoO<ThisFile, config.dtype, config.hdim_v, group, (features.pad_hdim_v > 0)>;
    using Convert = ConvertDq<ThisFile, config.dtype, config.bn0, hdim_dq, group,
                              (features.pad_hdim_q > 0 || hdim_dq != config.hdim_q), features.deterministic, wide_rows>;
};

// Only in 2026.11.
template <class Id>
struct PrepareWorkspace {
    using Kernel = typename DqDkDv<Id>::Kernel::PrepareWorkspaceKernel;
    static constexpr int threads = Kernel::kBlockSize;
    static constexpr int occupancy = 1;
};

template <class Id>
struct ZeroDq {
    using Kernel = typename DqDkDv<Id>::Kernel::DqAccPrezeroKernel;
    static constexpr int threads = Kernel::kBlockSize;
    static constexpr int occupancy = 1;
};

// A wrapper, so that a kernel's symbol does not spell out CK's type.
template <class Step>
struct StepArgs {
    typename Step::Kernel::Kargs kargs;
};

// Step holds Id or ThisFile, which makes the symbol unique to its table and target. The host pass leaves the body
// out: there CK assumes 64-lane waves and no gfx950.
template <class Step>
__global__ __launch_bounds__(Step::threads, Step::occupancy) //
void fmha_bwd_kernel([[maybe_unused]] StepArgs<Step> args)
{
#ifdef __HIP_DEVICE_COMPILE__
    static_assert(!validating || Step::Kernel::kBlockSize == Step::threads,
                  "tileconf: CK expects another workgroup size");
    typename Step::Kernel{}(args.kargs);
#endif
}

} // namespace tileconf::detail::bridge

#endif
