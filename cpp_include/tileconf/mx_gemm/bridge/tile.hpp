// Builds and starts the comp_async and TDM pipelines, with CK Tile's MxGemmKernel, which CK 2025.11 lacks. Written
// from upstream's source, and compiled only against a mock of its parameter lists.
#ifndef TILECONF_MX_GEMM_BRIDGE_TILE_HPP
#define TILECONF_MX_GEMM_BRIDGE_TILE_HPP

#include <tileconf/bridge/gemm_pipelines.hpp>
#include <tileconf/mx_gemm/bridge/operands.hpp>

namespace tileconf::detail::bridge {

template <>
inline constexpr Seen seen_for<GemmMxConfig> = seen_in_gemm;

template <DataType type>
consteval auto ck_pack_identity()
{
    if constexpr (type == DataType::FP4) return std::type_identity<ck_tile::pk_fp4_t>{};
    else if constexpr (type == DataType::FP6) return std::type_identity<ck_tile::pk_fp6x16_t>{};
    else if constexpr (type == DataType::BF6) return std::type_identity<ck_tile::pk_bf6x16_t>{};
    else return ck_type_identity<type>();
}

template <GemmMxScale scale>
using CkScale = std::conditional_t<scale == GemmMxScale::e8m0, ck_tile::e8m0_t,
                                   std::conditional_t<scale == GemmMxScale::e5m3, ck_tile::e5m3_t, ck_tile::e4m3_t>>;

template <class Id>
struct CkScaledGemm {
    static constexpr GemmMxConfig config = config_of<Id>;
    static constexpr bool transposed_c = TILECONF_KERNEL_WMMA && is_c_row_major(config.layout);

    using A = typename decltype(ck_pack_identity<config.dtype.a>())::type;
    using B = typename decltype(ck_pack_identity<config.dtype.b>())::type;
    using CLayout = CkLayout<is_c_row_major(config.layout)>;

    using Shape = CkShape<config.tile, config.warps, config.warp_tile>;
    using Traits = ck_tile::TileGemmUniversalTraits<
        config.pad.m, config.pad.n, config.pad.k, /*DoubleSmemBuffer=*/true, CkLayout<is_a_row_major(config.layout)>,
        CkLayout<is_b_row_major(config.layout)>, CLayout, transposed_c>;
    using Problem = ck_tile::MxGemmPipelineProblem<
        A, B, float, Shape, Traits, ck_scheduler(config.scheduler), Unchanged, Unchanged, A, B,
        CkScale<config.scales.a>, CkScale<config.scales.b>, config.scales.block>;
    using CkPipeline = typename PipelineOf<config.pipeline>::template type<Problem, Ring{}>;

    using EpilogueProblem = ck_tile::CShuffleEpilogueProblem<
        A, B, None, float, CkType<config.dtype.c>, None, CLayout, Unchanged, config.tile.m, config.tile.n,
        config.warps.m, config.warps.n, config.warp_tile.m, config.warp_tile.n, config.warp_tile.k, transposed_c,
        /*kNumWaveGroups=*/1, /*FixedVectorSize=*/false, /*VectorSizeC=*/1, /*BlockedXDLN_PerWarp=*/1,
        /*DoubleSmemBuffer=*/true, A, B, /*TilesPacked=*/true>;
    using CkEpilogue = typename EpilogueOf<config.epilogue>::template type<EpilogueProblem, CkPipeline>;
    using Kernel = ck_tile::MxGemmKernel<ck_tile::GemmSpatiallyLocalTilePartitioner<Shape, 8, 4>, CkPipeline, CkEpilogue>;

    // The host sizes the launch and orders the scales without CK, so its assumptions are checked against CK here.
    static consteval bool agrees_with_host()
    {
        constexpr ScaleOrder a = scale_order(config, &Mnk::m, 0, 0), b = scale_order(config, &Mnk::n, 0, 0);
        static_assert(Kernel::kBlockSize == config.block_size(), "tileconf: CK expects another workgroup size");
        static_assert(Kernel::MXdlPackEff == a.word_rows && Kernel::NXdlPackEff == b.word_rows &&
                          Kernel::KXdlPackEff == a.word_blocks,
                      "tileconf: CK expects the scales in another order");
        return true;
    }

    static __device__ __forceinline__ void run(const ScaledOperands& scaled)
    {
        if constexpr (validating) static_assert(agrees_with_host());
        const GemmOperands& o = scaled.gemm;
        Kernel{}(typename Kernel::KernelArgs{
            {{o.a}, {o.b}, {}, o.c, o.m, o.n, o.k, {o.stride_a}, {o.stride_b}, {}, o.stride_c, o.split_k},
            {scaled.scale_a},
            {scaled.scale_b}});
    }
};

// The host pass leaves the body out, as for a plain GEMM.
template <class Id>
__global__ __launch_bounds__(Id::config.block_size(), Id::config.blocks_per_cu) //
void scaled_gemm_main([[maybe_unused]] ScaledOperands operands)
{
#ifdef __HIP_DEVICE_COMPILE__
    CkScaledGemm<Id>::run(operands);
#endif
}

template <class Id>
    requires(!std::is_base_of_v<Absent, PipelineOf<Id::config.pipeline>>)
struct ScaledLaunch<Id, false> {
    static hipError_t start(const ScaledOperands& operands, hipStream_t stream)
    {
        const dim3 grid = grid_of(tiles_of(Id::config, operands.gemm));
        return bridge::start(scaled_gemm_main<Id>, grid, Id::config.block_size(), operands, stream);
    }
};

} // namespace tileconf::detail::bridge

#endif
