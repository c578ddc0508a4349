// Launches a quantised GEMM kernel: checks the arguments, slices a long M, and settles the split of K.
#ifndef TILECONF_QUANT_GEMM_BRIDGE_LAUNCH_HPP
#define TILECONF_QUANT_GEMM_BRIDGE_LAUNCH_HPP

#include <tileconf/quant_gemm/bridge/variants.hpp>

namespace tileconf::detail::bridge {

template <class Id>
class QuantGemmLaunch {
public:
    static hipError_t run(const GemmQuantArgs& args, hipStream_t stream)
    {
        if (!accepts(args)) return hipErrorInvalidValue;
        const Int rows = quant_gemm_rules::slice_rows(config, args.problem());
        hipError_t error = hipSuccess;
        for (Int first = 0; first < args.m && error == hipSuccess; first += rows) {
            error = run_slice(slice_of(args, first, std::min(rows, args.m - first)), stream);
        }
        return error;
    }

private:
    using Grid = classic::quant_gemm_main_grid<Id>;

    static constexpr GemmQuantConfig config = config_of<Id>;
    static constexpr bool in_blocks = config.scale == GemmQuantScale::block;
    // Until CK steps through the block scales too, its kernels take a split and never add the parts.
    static constexpr bool ck_splits = !in_blocks || requires { &Grid::SplitKBatchOffset::scale_a_k_split_offset; };
    static constexpr bool has_atomic_variant = split_k_wanted && ck_splits && quant_gemm_rules::has_atomic_add(config);

    static bool accepts(const GemmQuantArgs& args)
    {
        if (!suits(config, args, args.m, args.split_k) || args.kind != config.kind()) return false;
        if (validating && !canRun(config, args.problem())) return false;
        if (config.preshuffle && args.stride_b != 0 && args.stride_b != args.k) return false;
        if (args.bias && (!quant_gemm_rules::is_multi_d(config) || !is_aligned(args.bias, 2))) return false;
        return is_usable(args.scale_a, alignof(float)) && is_usable(args.scale_b, alignof(float));
    }

    static GemmQuantArgs slice_of(GemmQuantArgs args, Int first, Int rows)
    {
        args.m = rows;
        args.a = static_cast<const char*>(args.a) + first * std::max(args.stride_a, args.k) * bytes_of(config.dtype.a);
        args.c = static_cast<char*>(args.c) + first * std::max(args.stride_c, args.n) * bytes_of(config.dtype.c);
        args.scale_a += first * (in_blocks ? ceil_div(args.k, 128) : 1);
        return args;
    }

    static hipError_t run_slice(const GemmQuantArgs& args, hipStream_t stream)
    {
        GemmOperands operands = operands_of(config.dtype, args, args, args.split_k);
        if (!operands.are_addressable()) return hipErrorInvalidValue;
        if (in_blocks && !can_split_blocks(args, operands)) operands.split_k = 1;
        if (operands.split_k == 1) return start_variant<false>(args, operands, stream);
        if (!has_atomic_variant || !are_atomics_aligned(config, operands)) return hipErrorInvalidValue;
        if (const hipError_t error = zero_c(config, operands, stream); error != hipSuccess) return error;
        return start_variant<has_atomic_variant>(args, operands, stream);
    }

    // Each part must start at a block of scales.
    static bool can_split_blocks(const GemmQuantArgs& args, const GemmOperands& o)
    {
        return has_atomic_variant && are_atomics_aligned(config, o) && o.split_k <= o.k / 128 &&
               Grid::CalculateKRead(o.k, o.split_k) % 128 == 0 &&
               !quant_gemm_rules::k_obstacle(config, args.problem(), o.split_k);
    }

    template <bool atomic>
    static hipError_t start_variant(const GemmQuantArgs& args, const GemmOperands& o, hipStream_t stream)
    {
        const auto k_tiles = static_cast<int>(ceil_div(o.k, Int{config.tile.k} * o.split_k));
        return start(classic::QuantVariants<Id, atomic>::kernel_for(k_tiles), grid_of(tiles_of(config, o), 1, o.split_k),
                     config.block_size(), classic::quant_argument<Id>(args, o), stream);
    }
};

} // namespace tileconf::detail::bridge

#endif
