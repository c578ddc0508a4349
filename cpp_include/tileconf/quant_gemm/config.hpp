// Declares the config of a quantised GEMM kernel. Include table.hpp for the members that rules compute.
#ifndef TILECONF_QUANT_GEMM_CONFIG_HPP
#define TILECONF_QUANT_GEMM_CONFIG_HPP

#include <tileconf/gemm_classic/plain_types.hpp>
#include <tileconf/gemm_common/types.hpp>
#include <tileconf/quant_gemm/plain_types.hpp>

namespace tileconf {

struct GemmQuantConfig {
    GpuTarget target = GpuTarget::gfx942;
    GemmTypes dtype{DataType::FP8, DataType::FP8, DataType::FP16};
    Layout layout = Layout::rcr;
    GemmQuantScale scale = GemmQuantScale::rowwise;
    Mnk tile{};
    Mnk warps{};
    Mnk warp_tile{};
    bool preshuffle = false;
    GemmQuantPipeline pipeline = GemmQuantPipeline::v1;
    Scheduler scheduler = Scheduler::intrawave;
    Pad pad{};
    GemmVectors vector{};
    GemmGroupedK1 k1{};
    GemmGroupedLdsPad lds_pad{false, false};
    GemmGroupedCluster cluster_a{};
    GemmGroupedCluster cluster_b{};
    GemmGroupedMn cluster_c{}; // All 0 is derived.
    GemmGroupedMn shuffle{};   // All 0 is derived.
    CkRevision ck = CkRevision::unspecified;
    Waivers allow{};
    int split_k = 1; // for a problem that leaves its own at 1

    constexpr GemmQuantKind kind() const { return {scale, preshuffle, preshuffle ? warp_tile.n : GemmQuantKind{}.preshuffle_n}; }
    constexpr int num_warps() const { return warps.m * warps.n * warps.k; }
    constexpr int block_size() const;
    constexpr GemmQuantConfig resolved() const; // the same kernel, with every derived value written out

    constexpr bool operator==(const GemmQuantConfig&) const = default;
};

} // namespace tileconf

#endif
