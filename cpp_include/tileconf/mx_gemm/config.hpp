// Declares the config of a block-scaled GEMM kernel. Include table.hpp for the members that rules compute.
#ifndef TILECONF_MX_GEMM_CONFIG_HPP
#define TILECONF_MX_GEMM_CONFIG_HPP

#include <tileconf/gemm_common/table.hpp>
#include <tileconf/mx_gemm/plain_types.hpp>

namespace tileconf {

struct GemmMxConfig {
    GpuTarget target = GpuTarget::gfx950;
    GemmTypes dtype{DataType::FP4, DataType::FP4, DataType::FP16};
    Layout layout = Layout::rcr;
    GemmMxScales scales{};
    Mnk tile{};
    Mnk warps{};
    Mnk warp_tile{};
    Pipeline pipeline = usual_pipeline(target, dtype);
    Epilogue epilogue = usual_epilogue(pipeline);
    Scheduler scheduler = Scheduler::intrawave;
    Pad pad{};
    int blocks_per_cu = 1;
    CkRevision ck = CkRevision::unspecified;
    Waivers allow{};
    static constexpr GemmVectors vector{}; // No scaled kernel takes fixed widths.

    constexpr int num_warps() const { return warps.m * warps.n * warps.k; }
    constexpr int block_size() const;

    constexpr bool operator==(const GemmMxConfig&) const = default;

private:
    static constexpr Pipeline usual_pipeline(GpuTarget target, GemmTypes dtype);
    static constexpr Epilogue usual_epilogue(Pipeline pipeline);
};

namespace detail {

// Types narrower than a byte count too.
constexpr bool has_known_dtype(const GemmMxConfig& config)
{
    return element_bits_at(config.dtype.a) && element_bits_at(config.dtype.b) && element_bits_at(config.dtype.c);
}

} // namespace detail
} // namespace tileconf

#endif
