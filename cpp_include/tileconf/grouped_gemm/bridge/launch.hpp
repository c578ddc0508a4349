// Launches a grouped GEMM kernel: checks the arguments, prepares device memory, and picks the variant.
#ifndef TILECONF_GROUPED_GEMM_BRIDGE_LAUNCH_HPP
#define TILECONF_GROUPED_GEMM_BRIDGE_LAUNCH_HPP

#include <tileconf/grouped_gemm/bridge/kernel.hpp>

namespace tileconf::detail::bridge {

template <class Id>
constexpr bool has_atomic_variant = split_k_wanted && grouped_gemm_rules::can_split_k(config_of<Id>);

#ifdef TILECONF_STAND_IN
// The variants without a main loop are left out: they instantiate nothing that these do not.
template <class Id>
void instantiate_stand_in()
{
    classic::stand_in_kernel<Id, false>();
    classic::stand_in_kernel<Id, has_atomic_variant<Id>>();
}
#endif

// CK gives each group the workgroups for the mean M, and has them loop over a longer group. The XDL kernel has no
// barrier between two turns of that loop, so a longer group is cut into slices, which the kernel sees as groups.
template <class Id>
class GroupedGemmLaunch {
public:
    static hipError_t run(const GemmGroupedArgs& args, hipStream_t stream)
    {
        const GemmGroupedProblem problem = args.problem();
        if (!accepts(args, problem)) return hipErrorInvalidValue;
        if (args.split_k > 1) {
            if (const hipError_t error = zero_each_c(config, args, stream); error != hipSuccess) return error;
        }
        int slices = 0;
        const std::int64_t rows = grouped_gemm_rules::slice_rows(config, problem);
        if (const hipError_t error = write_records<Id>(args, rows, slices, stream); error != hipSuccess) return error;

        const auto per_slice = static_cast<int>(grouped_gemm_rules::tiles_per_slice(config, problem) * args.split_k);
        return args.split_k > 1 ? start_variant<has_atomic_variant<Id>>(args, slices, per_slice, stream)
                                : start_variant<false>(args, slices, per_slice, stream);
    }

private:
    static constexpr GemmGroupedConfig config = config_of<Id>;

    static bool accepts(const GemmGroupedArgs& args, const GemmGroupedProblem& problem)
    {
        if (!suits(config, args, problem.m.total, args.split_k) || !is_size(problem.m.largest)) return false;
        if (args.split_k > 1 && !has_atomic_variant<Id>) return false;
        if (validating && !canRun(config, problem)) return false;
        if (!is_usable(args.workspace, alignof(GroupRecord))) return false;
        if (args.workspace_bytes < workspaceBytes(config, problem)) return false;
        return std::all_of(args.groups.begin(), args.groups.end(), [&](const GemmGroup& group) {
            if (group.m == 0) return true;
            const bool atomics_are_aligned = args.split_k == 1 || is_aligned(group.c, 4);
            return operands_of(config.dtype, args, group, 1).are_addressable() && atomics_are_aligned;
        });
    }

    // Naming a variant here is what instantiates it.
    template <bool atomic>
    static hipError_t start_variant(const GemmGroupedArgs& args, int slices, int per_slice, hipStream_t stream)
    {
        const void* records = args.workspace;
        int split_k = static_cast<int>(args.split_k);
        classic::Pass pass;
        const auto enqueue = [&](const void* kernel, auto&... values) {
            void* pointers[] = {&values..., &pass, &pass, &pass};
            const dim3 grid = grid_of(std::int64_t{slices} * per_slice);
            return hipLaunchKernel(kernel, grid, grid_of(config.block_size()), pointers, 0, stream);
        };
        if constexpr (grouped_gemm_rules::is_wmma(config)) {
            constexpr bool always_loops = grouped_gemm_rules::fewest_k_tiles(config) > 1;
            const bool loops = args.k > config.tile.k * args.split_k;
            const void* kernel =
                loops ? classic::wmma_kernel<Id, true, atomic>() : classic::wmma_kernel<Id, always_loops, atomic>();
            return enqueue(kernel, records, slices, per_slice, split_k);
        } else {
            std::uint32_t* barriers = nullptr;
            int barriers_per_group = 0;
            return enqueue(classic::xdl_kernel<Id, atomic>(), records, barriers, barriers_per_group, slices, per_slice,
                           split_k);
        }
    }
};

} // namespace tileconf::detail::bridge

#endif
