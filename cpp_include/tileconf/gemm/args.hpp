// Declares the arguments of a GEMM launch. Needs HIP, but not Composable Kernel.
#ifndef TILECONF_GEMM_ARGS_HPP
#define TILECONF_GEMM_ARGS_HPP

#include <tileconf/gemm/table.hpp>
#include <tileconf/gemm_common/launch.hpp>

namespace tileconf {

// C (m x n) = A (m x k) times B (k x n), in device memory. C is overwritten, also with split-K.
// Fill it with designated initializers: later releases add fields at the end.
struct GemmArgs {
    // What the pointers hold. A kernel for other types or another layout refuses the launch.
    GemmTypes dtype{DataType::FP16, DataType::FP16, DataType::FP16};
    Layout layout = Layout::rcr;

    std::int64_t m = 0;
    std::int64_t n = 0;
    std::int64_t k = 0;

    const void* a = nullptr;
    const void* b = nullptr; // docs/ops/gemm.md says how int4 is packed.
    void* c = nullptr;

    // Elements from one row to the next, or one column if column-major. 0 is packed.
    std::int64_t stride_a = 0;
    std::int64_t stride_b = 0;
    std::int64_t stride_c = 0;

    // The most workgroups that may share one tile of C.
    std::int64_t split_k = 1;

    // The compute units that a persistent or Stream-K kernel may count on. 0 is all of the current device's.
    std::int64_t cu_count = 0;

    // For linear and tree Stream-K: at least workspaceBytes, aligned to 16 bytes. It needs no initial contents.
    void* workspace = nullptr;
    std::size_t workspace_bytes = 0;

    constexpr GemmProblem problem() const
    {
        return {.m = m, .n = n, .k = k, .stride_a = stride_a, .stride_b = stride_b, .stride_c = stride_c,
                .split_k = split_k, .cu_count = cu_count};
    }
};

} // namespace tileconf

#endif
