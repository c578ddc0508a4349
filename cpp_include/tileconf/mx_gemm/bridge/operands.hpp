// What comes before either scaled kernel: checks a launch, and reorders the scales. Needs no CK.
#ifndef TILECONF_MX_GEMM_BRIDGE_OPERANDS_HPP
#define TILECONF_MX_GEMM_BRIDGE_OPERANDS_HPP

#include <tileconf/gemm/bridge/operands.hpp>
#include <tileconf/bridge/verdict.hpp>
#include <tileconf/mx_gemm/args.hpp>

namespace tileconf::detail::bridge {

// Sizes and strides count elements, not packs. The scales are in the kernel's order.
struct ScaledOperands {
    GemmOperands gemm;
    const std::int32_t* scale_a;
    const std::int32_t* scale_b;
};

struct ScaleCopy {
    const std::uint8_t* from;
    std::int32_t* to;
    ScaleOrder order;
};

struct ScaleCopies {
    ScaleCopy a, b;
};

inline constexpr int reorder_threads = 256;

// A thread writes one word. Id makes the symbol unique to its table and target.
template <class Id>
__global__ __launch_bounds__(reorder_threads) void reorder_scales(ScaleCopies copies)
{
    const ScaleCopy copy = blockIdx.y == 0 ? copies.a : copies.b;
    const Int word = Int{blockIdx.x} * reorder_threads + threadIdx.x;
    if (word >= copy.order.words()) return;
    std::uint32_t bytes = 0;
    for (int byte = 0; byte < 4; ++byte) {
        const Int source = copy.order.source_of(word, byte);
        if (source >= 0) bytes |= std::uint32_t{copy.from[source]} << 8 * byte;
    }
    copy.to[word] = static_cast<std::int32_t>(bytes);
}

inline bool suits_kernel(const GemmMxConfig& config, const GemmMxArgs& args)
{
    const auto usable = [](const void* pointer, int alignment) { return pointer && is_aligned(pointer, alignment); };
    return as_in_tables(args.dtype, config.target) == config.dtype && args.layout == config.layout &&
           args.scales == config.scales && args.cu_count >= 0 && canRun(config, args.problem()) &&
           usable(args.a, 4) && usable(args.b, 4) &&
           usable(args.c, bytes_of(config.dtype.c)) && args.scale_a && args.scale_b && usable(args.workspace, 4) &&
           args.workspace_bytes >= workspaceBytes(config, args.problem());
}

// For arguments that suit a kernel, so that all fits 32 bits.
inline GemmOperands operands_of(const GemmMxArgs& args)
{
    const auto stride = [](std::int64_t given, std::int64_t packed) { return static_cast<int>(given ? given : packed); };
    return {
        .a = args.a,
        .b = args.b,
        .c = args.c,
        .m = static_cast<int>(args.m),
        .n = static_cast<int>(args.n),
        .k = static_cast<int>(args.k),
        .stride_a = stride(args.stride_a, is_a_row_major(args.layout) ? args.k : args.m),
        .stride_b = stride(args.stride_b, is_b_row_major(args.layout) ? args.n : args.k),
        .stride_c = stride(args.stride_c, is_c_row_major(args.layout) ? args.n : args.m),
        .split_k = 1,
    };
}

template <class Id>
hipError_t launch_scaled(const GemmMxArgs& args, hipError_t (*start_main)(const ScaledOperands&, hipStream_t),
                         hipStream_t stream)
{
    constexpr GemmMxConfig config = config_of<Id>;
    if (!suits_kernel(config, args)) return hipErrorInvalidValue;

    const ScaleOrder a = scale_order(config, &Mnk::m, args.m, args.k);
    const ScaleOrder b = scale_order(config, &Mnk::n, args.n, args.k);
    auto* const words = static_cast<std::int32_t*>(args.workspace);
    const ScaleCopies copies{{static_cast<const std::uint8_t*>(args.scale_a), words, a},
                             {static_cast<const std::uint8_t*>(args.scale_b), words + a.words(), b}};
    const dim3 grid = grid_of(divide_up(max_of(a.words(), b.words()), reorder_threads), 2);
    const hipError_t error = start(reorder_scales<Id>, grid, reorder_threads, copies, stream);
    return error != hipSuccess ? error : start_main({operands_of(args), copies.a.to, copies.b.to}, stream);
}

inline dim3 tiles_of(const GemmMxConfig& config, const GemmOperands& operands)
{
    return grid_of(divide_up(operands.m, config.tile.m) * divide_up(operands.n, config.tile.n));
}

} // namespace tileconf::detail::bridge

#endif
