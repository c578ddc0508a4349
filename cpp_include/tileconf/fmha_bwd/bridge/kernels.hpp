// Builds the Composable Kernel types of one FMHA backward config: its main kernel and the companions.
#ifndef TILECONF_FMHA_BWD_BRIDGE_KERNELS_HPP
#define TILECONF_FMHA_BWD_BRIDGE_KERNELS_HPP

#include <bit>

#include <tileconf/fmha_bwd/bridge/main_parts.hpp>

#if TILECONF_CK_HAS_FMHA_BWD_TRAITS
#include <tileconf/fmha_bwd/bridge/main_kernel.hpp>
#else
#include <tileconf/fmha_bwd/bridge/early_main_kernel.hpp>
#endif

namespace tileconf::detail::bridge {

inline constexpr int companion_occupancy = 2;
inline constexpr int convert_dq_threads = 256;

template <template <class, bool> class Kernel, class Pipeline>
auto with_wide_rows() -> Kernel<Pipeline, true>;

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
    if constexpr (requires { Step::passes_over(args.kargs); }) {
        if (Step::passes_over(args.kargs)) return;
    }
    typename Step::Kernel{}(args.kargs);
#endif
}

} // namespace tileconf::detail::bridge

#endif
