// Checks the arguments of a block-scaled GEMM launch, and reorders the scales for its kernel. Needs no CK.
#ifndef TILECONF_MX_GEMM_BRIDGE_OPERANDS_HPP
#define TILECONF_MX_GEMM_BRIDGE_OPERANDS_HPP

#include <tileconf/bridge/gemm_operands.hpp>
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
    return suits(config, args, args.m, 1) && args.scales == config.scales && canRun(config, args.problem()) &&
           is_usable(args.a, 4) && is_usable(args.b, 4) && is_usable(args.c, bytes_of(config.dtype.c)) &&
           args.scale_a && args.scale_b && is_usable(args.workspace, 4) &&
           args.workspace_bytes >= workspaceBytes(config, args.problem());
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
    const dim3 grid = grid_of(ceil_div(max_of(a.words(), b.words()), reorder_threads), 2);
    const hipError_t error = start(reorder_scales<Id>, grid, reorder_threads, copies, stream);
    // canRun has checked the strides, which count elements that may be narrower than a byte.
    const GemmOperands operands = operands_of({DataType::FP8, DataType::FP8, DataType::FP8}, args, args, 1);
    return error != hipSuccess ? error : start_main({operands, copies.a.to, copies.b.to}, stream);
}

} // namespace tileconf::detail::bridge

#endif
