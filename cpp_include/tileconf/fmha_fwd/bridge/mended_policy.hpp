// Mends the faults of CK's forward policy that upstream's own tiles run into. Where a tree or a tile has neither
// fault, the values are CK's own.
#ifndef TILECONF_FMHA_FWD_BRIDGE_MENDED_POLICY_HPP
#define TILECONF_FMHA_FWD_BRIDGE_MENDED_POLICY_HPP

#include <tileconf/bridge/ck_tile_fmha.hpp>

namespace tileconf::detail::bridge {

template <class Policy>
struct MendedPolicy : Policy {
    // qr_async stores the first step of V while other waves may still read the last step of K. Later trees put a
    // barrier between the two if they share a buffer. The third buffer is free by then, and needs none.
    template <class Problem>
    __host__ __device__ static constexpr auto GetLdsBufferSequence()
    {
        using Buffers = decltype(Policy::template GetLdsBufferSequence<Problem>());
        constexpr int first_v = Problem::BlockFmhaShape::kQKHeaddim / Problem::BlockFmhaShape::kK0;
        if constexpr (Policy::NumKVLdsBuffers == 3 && 0 < first_v && first_v + 1 < Buffers::size()) {
            constexpr int of_k = Buffers::at(first_v - 1);
            constexpr int of_v = Buffers::at(first_v) == of_k ? 3 - of_k - Buffers::at(first_v + 1) : Buffers::at(first_v);
            return Buffers::modify(ck_tile::number<first_v>{}, ck_tile::number<of_v>{});
        } else {
            return Buffers{};
        }
    }

    // For a bn1 such as 192, CK 2025.07 lets each wave copy a whole step of V, one behind the other. That overruns the
    // buffer. Here the waves share one step.
    template <class Problem>
    __host__ __device__ static constexpr auto MakeVDramTileDistribution()
    {
        if constexpr (overruns_v<Problem>()) return v_distribution<Problem, 1, 2, 1>();
        else return Policy::template MakeVDramTileDistribution<Problem>();
    }

    template <class Problem>
    __host__ __device__ static constexpr auto MakeShuffledVRegBlockDescriptor()
    {
        if constexpr (overruns_v<Problem>()) return v_distribution<Problem, 1, 1, 2>();
        else return Policy::template MakeShuffledVRegBlockDescriptor<Problem>();
    }

private:
    template <class Problem>
    __host__ __device__ static constexpr bool overruns_v()
    {
        constexpr auto lengths = Policy::template MakeShuffledVRegBlockDescriptor<Problem>().get_lengths();
        return lengths[ck_tile::number<1>{}] > Problem::BlockFmhaShape::kK1;
    }

    // Sixteen lanes take two columns each. A thread's elements are ordered by `axes`, of which 1 is along the columns.
    template <class Problem, int... axes>
    __host__ __device__ static constexpr auto v_distribution()
    {
        using ck_tile::sequence, ck_tile::tuple;
        using Shape = typename Problem::BlockFmhaShape;
        constexpr int rows_of_lanes = ck_tile::get_warp_size() / 16;
        using Columns = sequence<Shape::kN1 / 32, 16, 2>;
        using Keys = sequence<Shape::NumWarps, rows_of_lanes, Shape::kK1 / Shape::NumWarps / rows_of_lanes>;
        return ck_tile::make_static_tile_distribution(
            ck_tile::tile_distribution_encoding<sequence<1>, tuple<Columns, Keys>, tuple<sequence<2>, sequence<2, 1>>,
                                                tuple<sequence<0>, sequence<1, 1>>, sequence<axes...>, sequence<0, 2, 2>>{});
    }
};

} // namespace tileconf::detail::bridge

#endif
