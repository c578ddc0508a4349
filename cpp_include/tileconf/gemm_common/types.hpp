// Declares the operand types, the config and the problem that the GEMM ops share.
#ifndef TILECONF_GEMM_COMMON_TYPES_HPP
#define TILECONF_GEMM_COMMON_TYPES_HPP

#include <cstddef>

#include <tileconf/detail/verdict.hpp>
#include <tileconf/gemm_common/plain_types.hpp>

namespace tileconf {

struct GemmTypes {
    DataType a;
    DataType b;
    DataType c;

    // C is FP16 for 8-bit floats, I32 for I8, and otherwise the operands' type.
    constexpr GemmTypes(DataType operands = DataType::FP16) : a(operands), b(operands), c(operands)
    {
        // Either encoding of an 8-bit float has the same C.
        c = detail::usual_c_type(detail::as_in_tables(detail::as_in_tables(a, GpuTarget::gfx942), GpuTarget::gfx950));
    }
    constexpr GemmTypes(DataType a_type, DataType b_type, DataType c_type) : a(a_type), b(b_type), c(c_type) {}

    constexpr bool operator==(const GemmTypes&) const = default;
};

// What must be in place before a kernel starts. `launch` does the zeroing.
struct GemmPreparation {
    std::size_t workspace_bytes = 0;
    std::size_t zeroed_workspace_bytes = 0; // at its start
    bool zero_c = false;

    constexpr bool operator==(const GemmPreparation&) const = default;
};

struct GemmProblem;

// CK Tile's universal GEMM. Ops that build on its pipelines judge their kernels as one of these.
struct GemmConfig {
    GpuTarget target = GpuTarget::gfx942;
    GemmTypes dtype{DataType::FP16, DataType::FP16, DataType::FP16};
    Layout layout = Layout::rcr;
    Mnk tile{};
    Mnk warps{};
    Mnk warp_tile{};
    Pipeline pipeline = Pipeline::compv3;
    Scheduler scheduler = Scheduler::intrawave;
    Epilogue epilogue = Epilogue::cshuffle;
    Pad pad{};
    bool persistent = false;
    int blocks_per_cu = 1;
    Ring ring{};
    CkRevision ck = CkRevision::unspecified;
    Waivers allow{};
    GemmStreamK stream_k = GemmStreamK::none;
    GemmVectors vector{};
    int split_k = 1; // for a problem that leaves its own at 1

    constexpr int num_warps() const { return warps.m * warps.n * warps.k; }
    constexpr int block_size() const;
    constexpr GemmVectors vector_widths() const; // those that the kernel uses; never 0
    constexpr GemmPreparation preparation(const GemmProblem& problem) const;

    constexpr bool operator==(const GemmConfig&) const = default;
};

struct GemmProblem {
    std::int64_t m = 0;
    std::int64_t n = 0;
    std::int64_t k = 0;
    std::int64_t stride_a = 0; // In elements. 0 is packed.
    std::int64_t stride_b = 0;
    std::int64_t stride_c = 0;
    std::int64_t split_k = 1;
    std::int64_t cu_count = 0; // 0 is unknown, and matches no row that asks for a count.
};

namespace detail {

constexpr GemmTypes as_in_tables(GemmTypes dtype, GpuTarget target)
{
    return {as_in_tables(dtype.a, target), as_in_tables(dtype.b, target), as_in_tables(dtype.c, target)};
}

template <class Config>
concept AnyGemm = requires(Config config) { config.dtype.c; };

constexpr auto as_in_tables(const AnyGemm auto& config)
{
    auto plain = config;
    plain.dtype = as_in_tables(config.dtype, config.target);
    return plain;
}

constexpr bool has_known_dtype(const AnyGemm auto& config)
{
    return is_known(config.dtype.a) && is_known(config.dtype.b) && is_known(config.dtype.c);
}

constexpr bool has_known_dtype(const GemmConfig& config)
{
    const bool int4 = config.dtype.b == DataType::I4;
    return is_known(config.dtype.a) && (int4 || is_known(config.dtype.b)) && is_known(config.dtype.c);
}

constexpr bool is_a_row_major(Layout layout)
{
    return layout == Layout::rcr || layout == Layout::rrr || layout == Layout::rcc || layout == Layout::rrc;
}

constexpr bool is_b_row_major(Layout layout)
{
    return layout == Layout::rrr || layout == Layout::crr || layout == Layout::rrc || layout == Layout::crc;
}

constexpr bool is_c_row_major(Layout layout)
{
    return layout == Layout::rcr || layout == Layout::rrr || layout == Layout::crr || layout == Layout::ccr;
}

} // namespace detail
} // namespace tileconf

#endif
