// Declares the arguments of a block-scaled GEMM launch. Needs HIP, but not Composable Kernel.
#ifndef TILECONF_MX_GEMM_ARGS_HPP
#define TILECONF_MX_GEMM_ARGS_HPP

#include <tileconf/gemm_common/launch.hpp>
#include <tileconf/mx_gemm/table.hpp>

namespace tileconf {

// C (m x n) = scaled A (m x k) times scaled B (k x n), in device memory. C is overwritten.
// Fill it with designated initializers: later releases add fields at the end.
struct GemmMxArgs {
    // What the pointers hold. A kernel for other types, scales or another layout refuses the launch.
    GemmTypes dtype{DataType::FP4, DataType::FP4, DataType::FP16};
    Layout layout = Layout::rcr;
    GemmMxScales scales{};

    std::int64_t m = 0;
    std::int64_t n = 0;
    std::int64_t k = 0;

    // A byte holds two FP4 elements. Sixteen 6-bit elements take 12 bytes on gfx1250, and on gfx950 the first
    // 12 of 16. A and B are aligned to 4 bytes.
    const void* a = nullptr;
    const void* b = nullptr;
    void* c = nullptr;

    // One byte for each block: m and n packed rows of k / scales.block, whatever the layout.
    const void* scale_a = nullptr;
    const void* scale_b = nullptr;

    // Elements from one row to the next, or one column if column-major. 0 is packed.
    std::int64_t stride_a = 0;
    std::int64_t stride_b = 0;
    std::int64_t stride_c = 0;

    // For rows that ask for a number of compute units. 0 is the current device's.
    std::int64_t cu_count = 0;

    // Device memory, aligned to 4 bytes, into which each launch reorders the scales.
    void* workspace = nullptr;
    std::size_t workspace_bytes = 0;

    constexpr GemmProblem problem() const
    {
        return {.m = m, .n = n, .k = k, .stride_a = stride_a, .stride_b = stride_b, .stride_c = stride_c,
                .cu_count = cu_count};
    }
};

} // namespace tileconf

#endif
