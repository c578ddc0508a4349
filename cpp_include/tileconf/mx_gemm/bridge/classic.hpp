// Builds and starts the compv3 pipeline, which is classic CK's DeviceGemmMX_Xdl_CShuffleV3.
#ifndef TILECONF_MX_GEMM_BRIDGE_CLASSIC_HPP
#define TILECONF_MX_GEMM_BRIDGE_CLASSIC_HPP

#include <tileconf/bridge/classic_ck_setup.hpp>

#include <ck/ck.hpp>
#include <ck/tensor_operation/gpu/device/impl/device_gemm_xdl_cshuffle_v3_mx.hpp>

#include <tileconf/mx_gemm/bridge/operands.hpp>

namespace tileconf::detail::bridge {

template <DataType type>
consteval auto classic_pack_identity()
{
    using enum DataType;
    if constexpr (type == FP4) return std::type_identity<ck::f4x2_pk_t>{};
    else if constexpr (type == FP6) return std::type_identity<ck::f6x16_pk_t>{};
    else if constexpr (type == BF6) return std::type_identity<ck::bf6x16_pk_t>{};
    else if constexpr (type == FP8) return std::type_identity<ck::f8_t>{};
    else if constexpr (type == BF8) return std::type_identity<ck::bf8_t>{};
    else if constexpr (type == FP16) return std::type_identity<ck::half_t>{};
    else if constexpr (type == BF16) return std::type_identity<ck::bhalf_t>{};
    else if constexpr (type == FP32) return std::type_identity<float>{};
    else static_assert(false, "tileconf: this Composable Kernel has no scaled kernels for this dtype");
}

// A row gives the tiling. The other arguments are derived as CK's own instances choose them.
template <class Id>
struct ClassicScaledGemm {
    static constexpr GemmMxConfig config = config_of<Id>;
    static constexpr int threads = config.block_size();

    using A = typename decltype(classic_pack_identity<config.dtype.a>())::type;
    using B = typename decltype(classic_pack_identity<config.dtype.b>())::type;
    using C = typename decltype(classic_pack_identity<config.dtype.c>())::type;
    using Unchanged = ck::tensor_operation::element_wise::PassThrough;
    template <bool row_major>
    using Order = std::conditional_t<row_major, ck::tensor_layout::gemm::RowMajor, ck::tensor_layout::gemm::ColumnMajor>;

    // CK counts K in packs. A lane copies 16 bytes of them, and a wave whole rows.
    static constexpr int pack = ck::packed_size_v<A>;
    static_assert(!validating || sizeof(A) == mx_gemm_rules::stored_bytes(config, config.dtype.a, pack),
                  "tileconf: CK packs this dtype in another way");
    static constexpr int copy_packs = 16 / sizeof(A);
    static constexpr int copy_lanes = std::clamp(config.tile.k / pack / copy_packs, 1, 64);
    using Copy = ck::Sequence<copy_lanes, threads / copy_lanes, 1>;
    using RowsFirst = ck::Sequence<1, 0, 2>;

    // The epilogue takes the 2x2 warp tiles that share words of scales at a time.
    static constexpr int store_width = 16 / sizeof(C);
    static constexpr int store_lanes = 2 * config.warps.n * config.warp_tile.n / store_width;

    // Ragged M and N need no padding: buffer accesses past the end are dropped. CK's padded B is not swizzled.
    using Padding = ck::tensor_operation::device::GemmSpecialization;

    using Device = ck::tensor_operation::device::DeviceGemmMX_Xdl_CShuffleV3<
        Order<is_a_row_major(config.layout)>, Order<is_b_row_major(config.layout)>, Order<is_c_row_major(config.layout)>,
        A, std::int32_t, B, std::int32_t, C, float, C, Unchanged, Unchanged, Unchanged,
        config.pad.k ? Padding::KPadding : Padding::Default, config.scales.block, threads,
        config.tile.m, config.tile.n, config.tile.k / pack, copy_packs, copy_packs, config.warp_tile.m, config.warp_tile.n,
        config.tile.m / (config.warps.m * config.warp_tile.m), config.tile.n / (config.warps.n * config.warp_tile.n),
        Copy, RowsFirst, RowsFirst, is_a_row_major(config.layout) ? 2 : 1, copy_packs, copy_packs, true,
        Copy, RowsFirst, RowsFirst, is_b_row_major(config.layout) ? 1 : 2, copy_packs, copy_packs, true,
        2, 2, ck::Sequence<1, threads / store_lanes, 1, store_lanes>, store_width,
        config.scheduler == Scheduler::intrawave ? ck::BlockGemmPipelineScheduler::Intrawave
                                                 : ck::BlockGemmPipelineScheduler::Interwave,
        ck::BlockGemmPipelineVersion::v3>;
};

// A class of our own makes the kernels' symbols short, and unique to their table and target.
template <class Id>
struct scaled_gemm_main_grid : GridwiseOf<typename ClassicScaledGemm<Id>::Device> {};

template <class Id>
struct ScaledLaunch<Id, true> {
    using Types = ClassicScaledGemm<Id>;
    using Grid = scaled_gemm_main_grid<Id>;

    template <bool hot_loop, ck::TailNumber tail>
    static constexpr auto variant()
    {
        return ck::kernel_gemm_xdl_cshuffle_v3_mx</*Use2LDS=*/true, Grid, hot_loop, ck::InMemoryDataOperationEnum::Set,
                                                  Id::config.blocks_per_cu, tail>;
    }

    // Naming a variant here is what instantiates it.
    static auto kernel_for(int k_tiles)
    {
        using enum ck::TailNumber;
        const bool even = k_tiles % 2 == 0;
        if (Grid::BlockwiseGemmPipe::BlockHasHotloop(k_tiles)) return even ? variant<true, Even>() : variant<true, Odd>();
        return even ? variant<false, Even>() : variant<false, Odd>();
    }

    static hipError_t start(const ScaledOperands& scaled, hipStream_t stream)
    {
        const GemmOperands& o = scaled.gemm;
        const int blocks = o.k / Id::config.scales.block;
        const typename Grid::Argument argument{
            static_cast<const typename Types::A*>(o.a), scaled.scale_a, static_cast<const typename Types::B*>(o.b),
            scaled.scale_b, static_cast<typename Types::C*>(o.c), o.m, o.n, o.k, o.stride_a, blocks, o.stride_b,
            blocks, o.stride_c, o.split_k, {}, {}, {}};
        if (!Grid::CheckValidity(argument)) return hipErrorInvalidValue;
        const auto kernel = kernel_for(o.k / Id::config.tile.k);
        return bridge::start(kernel, grid_of(tiles_of(Id::config, o)), Types::threads, argument, stream);
    }
};

} // namespace tileconf::detail::bridge

#endif
