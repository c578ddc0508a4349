// Maps an FMHA backward config to the parts of its main kernel that are alike in every Composable Kernel.
#ifndef TILECONF_FMHA_BWD_BRIDGE_MAIN_PARTS_HPP
#define TILECONF_FMHA_BWD_BRIDGE_MAIN_PARTS_HPP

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

#include <tileconf/bridge/ck_tile_fmha.hpp>
#include <tileconf/bridge/ck_types.hpp>
#include <tileconf/bridge/launch.hpp>
#include <tileconf/bridge/verdict.hpp>
#include <tileconf/fmha_bwd/bridge/kargs.hpp>
#include <tileconf/fmha_bwd/bridge/shared_policy.hpp>
#include <tileconf/fmha_bwd/table.hpp>
#include <tileconf/fmha_common/ck_features.hpp>

namespace tileconf::detail::bridge {

template <>
inline constexpr Seen seen_for<FmhaBwdDQDKDVTileConfig> = seen_in_fmha;

template <class Id>
struct MainParts {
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
    using Tiles = Types<
        ck_tile::sequence<config.bm0, config.bn0, config.bk0, config.bk1, config.bk2, config.bk3, config.bk4,
                          config.hdim_q, config.hdim_v>,
        Warps0, WarpTile0, Warps1, WarpTile1, Warps0, WarpTile0, Warps1, WarpTile1, Warps2, WarpTile2>;
    using Dropout = ck_tile::BlockDropoutBwd<
        features.dropout != FmhaDropout::NONE, config.is_wg32(), features.dropout == FmhaDropout::STORE_RANDVAL>;

    template <int pad>
    using Store = ck_tile::Default2DEpilogue<ck_tile::Default2DEpilogueProblem<float, T, false, (pad > 0)>>;
    using StoreK = Store<features.pad_hdim_q>;
    using StoreV = Store<features.pad_hdim_v>;

    // A kernel that takes no lengths would load a tile of queries from a sequence that has none. empty.hpp zeroes its
    // gradients.
    template <OnlyStarts Kargs>
    static __device__ bool passes_over(const Kargs& kargs)
    {
        return kargs.seqstart_q_ptr[blockIdx.z] == kargs.seqstart_q_ptr[blockIdx.z + 1];
    }
};

} // namespace tileconf::detail::bridge

#endif
