// Launches a GEMM kernel: checks the arguments, picks the variant and sizes the grid.
#ifndef TILECONF_GEMM_BRIDGE_LAUNCH_HPP
#define TILECONF_GEMM_BRIDGE_LAUNCH_HPP

#include <tileconf/gemm/bridge/kernel.hpp>

namespace tileconf::detail::bridge {

// Id makes the symbol unique to its table and target. The host pass leaves the body out: there CK assumes
// 64-lane waves and no gfx950, and would refuse configs that are legal.
template <class Id, bool hot_loop, int tail, bool atomic>
__global__ __launch_bounds__(Id::config.block_size(), Id::config.blocks_per_cu) //
void gemm_kernel([[maybe_unused]] GemmOperands operands)
{
#ifdef __HIP_DEVICE_COMPILE__
    CkGemm<Id, KLoop{hot_loop, tail}, atomic>::run(operands);
#endif
}

template <class Id>
class GemmLaunch {
public:
    static hipError_t run(const GemmArgs& args, hipStream_t stream)
    {
        const auto operands = checked_operands(config, args, validating);
        if (!operands || (args.split_k > 1 && !split_k_wanted)) return hipErrorInvalidValue;
        if constexpr (split_k_wanted && can_split_k(config)) {
            const KSplit split = split_of(args.k, std::min(args.split_k, max_grid_yz(config.target)), config.warp_tile.k);
            // Capping the parts at the grid's limit can leave them ragged.
            const bool is_ragged = !config.pad.k && split.part_k % config.tile.k != 0;
            if (split.parts > 1 && !is_ragged && atomics_stay_inside_c(*operands)) {
                return run_split(*operands, split, args.cu_count, stream);
            }
        }
        return start_variant<false>(slice_k(config, *operands, 0, args.k, 1), args.k, args.cu_count, stream);
    }

private:
    using Kernel = void (*)(GemmOperands);
    static constexpr GemmConfig config = config_of<Id>;

    static constexpr KLoop k_loop(std::int64_t k)
    {
        const std::int64_t tiles = ceil_div(k, config.tile.k);
        // An early compv3's tail of two transposes an operand that gfx950 then reads transposed. Its hot loop serves too.
        const bool lacks_tail = ck_has_early_faults && config.pipeline == Pipeline::compv3 && tiles == 2;
        return ck_fixes_k_loop ? k_loop_for(config, lacks_tail ? 3 : tiles) : KLoop{};
    }

    // Naming a variant here is what instantiates it.
    template <bool atomic, int k_tiles = 1>
    static Kernel kernel_for(KLoop loop)
    {
        constexpr KLoop own = k_loop(k_tiles * config.tile.k);
        if constexpr (k_tiles < k_tiles_of_last_variant) {
            if (loop != own) return kernel_for<atomic, k_tiles + 1>(loop);
        }
        return gemm_kernel<Id, own.hot_loop, own.tail, atomic && ck_fixes_store>;
    }

    static bool atomics_stay_inside_c(const GemmOperands& operands)
    {
        if (!are_atomics_aligned(config, operands)) return false;
        const bool ragged =
            is_c_row_major(config.layout) ? operands.m % config.tile.m != 0 : operands.n % config.tile.n != 0;
        // An early CK adds to bf16 through pointers on gfx950 too.
        const bool unchecked = ck_has_early_faults && config.dtype.c == DataType::BF16;
        return !ragged || (gemm_rules::atomics_drop_overhang(config) && !unchecked);
    }

    static hipError_t run_split(const GemmOperands& operands, KSplit split, std::int64_t cu_count, hipStream_t stream)
    {
        if (const hipError_t error = zero_c(config, operands, stream); error != hipSuccess) return error;

        // One launch has one variant, so a last part that needs another gets a launch of its own.
        const bool together = k_loop(split.last_k) == k_loop(split.part_k);
        const std::int64_t first_k = together ? operands.k : operands.k - split.last_k;
        const GemmOperands first = slice_k(config, operands, 0, first_k, together ? split.parts : split.parts - 1);
        const hipError_t error = start_variant<true>(first, split.part_k, cu_count, stream);
        if (error != hipSuccess || together) return error;
        return start_variant<true>(slice_k(config, operands, first_k, split.last_k, 1), split.last_k, cu_count, stream);
    }

    template <bool atomic>
    static hipError_t start_variant(
        const GemmOperands& operands, std::int64_t k_per_workgroup, std::int64_t cu_count, hipStream_t stream)
    {
        const Kernel kernel = kernel_for<atomic>(k_loop(k_per_workgroup));
        const std::int64_t tiles = tiles_of(config, operands);
        dim3 grid = grid_of(tiles, 1, operands.split_k);
        if constexpr (runs_persistent(config)) {
            Residency room;
            if (const hipError_t error = room.find(kernel, config.block_size(), cu_count); error != hipSuccess) {
                return error;
            }
            grid = grid_of(std::min(room.compute_units * room.per_unit, tiles * operands.split_k));
        }
        return start(kernel, grid, config.block_size(), operands, stream);
    }
};

} // namespace tileconf::detail::bridge

#endif
