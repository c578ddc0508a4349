// Declares the arguments of a quantised GEMM launch. Needs HIP, but not Composable Kernel.
#ifndef TILECONF_QUANT_GEMM_ARGS_HPP
#define TILECONF_QUANT_GEMM_ARGS_HPP

#include <tileconf/gemm_common/launch.hpp>
#include <tileconf/quant_gemm/table.hpp>

namespace tileconf {

// C (m x n) = scaled A (m x k) times scaled B (k x n), plus a bias, in device memory. C is overwritten.
// Fill it with designated initializers: later releases add fields at the end.
struct GemmQuantArgs {
    // What the pointers hold. A kernel for other types or of another kind refuses the launch.
    GemmTypes dtype{DataType::FP8, DataType::FP8, DataType::FP16};
    Layout layout = Layout::rcr;
    GemmQuantKind kind{};

    std::int64_t m = 0;
    std::int64_t n = 0;
    std::int64_t k = 0;

    const void* a = nullptr;
    const void* b = nullptr; // If preshuffled, as GemmPreshuffle orders it.
    void* c = nullptr;

    // Row-wise: m and n scales. In blocks, with the counts rounded up: [m][k / 128] and [n / 128][k / 128],
    // except that beside a preshuffled B those of A are [k / 128][m].
    const float* scale_a = nullptr;
    const float* scale_b = nullptr;

    // n elements of C's type, or null. Only with row-wise scales and a plain B.
    const void* bias = nullptr;

    // Elements from one row of A or C, or one column of B, to the next. 0 is packed, as a preshuffled B must be.
    std::int64_t stride_a = 0;
    std::int64_t stride_b = 0;
    std::int64_t stride_c = 0;

    // The workgroups that share one tile of C. With block scales, K stays whole where CK cannot split it.
    std::int64_t split_k = 1;

    // Only for a row's `when`. 0 is all of the current device's.
    std::int64_t cu_count = 0;

    constexpr GemmProblem problem() const
    {
        return {.m = m, .n = n, .k = k, .stride_a = stride_a, .stride_b = stride_b, .stride_c = stride_c,
                .split_k = split_k, .cu_count = cu_count};
    }
};

} // namespace tileconf

#endif
