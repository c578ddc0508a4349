// Declares the arguments of a grouped GEMM launch. Needs HIP, but not Composable Kernel.
#ifndef TILECONF_GROUPED_GEMM_ARGS_HPP
#define TILECONF_GROUPED_GEMM_ARGS_HPP

#include <tileconf/gemm_common/launch.hpp>
#include <tileconf/grouped_gemm/table.hpp>

namespace tileconf {

// C (m x n) = A (m x k) times B (k x n), in device memory. The pointers of an empty group are not looked at.
struct GemmGroup {
    std::int64_t m = 0;
    const void* a = nullptr;
    const void* b = nullptr;
    void* c = nullptr;
};

// Each C is overwritten, also with split-K.
// Fill it with designated initializers: later releases add fields at the end.
struct GemmGroupedArgs {
    // What the pointers hold. A kernel for other types or another layout refuses the launch.
    GemmTypes dtype{DataType::FP16, DataType::FP16, DataType::FP16};
    Layout layout = Layout::rcr;

    // In host memory, which is free again as soon as the launch returns.
    std::span<const GemmGroup> groups{};
    std::int64_t n = 0;
    std::int64_t k = 0;

    // Elements from one row to the next, or one column if column-major, in every group. 0 is packed.
    std::int64_t stride_a = 0;
    std::int64_t stride_b = 0;
    std::int64_t stride_c = 0;

    // The workgroups that share one tile of C.
    std::int64_t split_k = 1;

    // Only for a row's `when`. 0 is all of the current device's.
    std::int64_t cu_count = 0;

    // Device memory: at least workspaceBytes, aligned to 8 bytes. It needs no initial contents, and is in use
    // until the kernel ends.
    void* workspace = nullptr;
    std::size_t workspace_bytes = 0;

    constexpr GemmGroupedProblem problem() const
    {
        GemmGroupSizes m;
        for (const GemmGroup& group : groups) m.add(group.m);
        return {.m = m, .n = n, .k = k, .stride_a = stride_a, .stride_b = stride_b, .stride_c = stride_c,
                .split_k = split_k, .cu_count = cu_count};
    }
};

} // namespace tileconf

#endif
