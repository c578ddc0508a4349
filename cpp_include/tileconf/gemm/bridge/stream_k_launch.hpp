// Launches a Stream-K GEMM kernel: checks the arguments, deals out the work and zeroes what is added to.
#ifndef TILECONF_GEMM_BRIDGE_STREAM_K_LAUNCH_HPP
#define TILECONF_GEMM_BRIDGE_STREAM_K_LAUNCH_HPP

#include <tileconf/gemm/bridge/stream_k_kernel.hpp>

namespace tileconf::detail::bridge {

template <class Id>
__global__ __launch_bounds__(Id::config.block_size(), Id::config.blocks_per_cu) //
void stream_k_gemm_kernel([[maybe_unused]] StreamKOperands<Id> operands)
{
#ifdef __HIP_DEVICE_COMPILE__
    CkStreamK<Id>::run(operands);
#endif
}

template <class Id>
class StreamKLaunch {
public:
    static hipError_t run(const GemmArgs& args, hipStream_t stream)
    {
        const auto gemm = checked_operands(config, args, validating);
        if (!gemm || args.split_k > 1 || (atomic && !are_atomics_aligned(config, *gemm))) return hipErrorInvalidValue;
        GemmProblem problem = args.problem();
        int workgroups = 0;
        if (const hipError_t error = count_workgroups(problem, workgroups); error != hipSuccess) return error;
        const GemmPreparation needs = config.preparation(problem);
        if (!atomic && (!is_usable(args.workspace, 16) || args.workspace_bytes < needs.workspace_bytes)) {
            return hipErrorInvalidValue;
        }

        const StreamKOperands<Id> operands{*gemm, args.workspace, {gemm->m, gemm->n, gemm->k, workgroups}};
        const hipError_t error =
            atomic ? zero_c(config, *gemm, stream) : hipMemsetAsync(args.workspace, 0, needs.zeroed_workspace_bytes, stream);
        if (error != hipSuccess) return error;
        return start(stream_k_gemm_kernel<Id>, operands.partitioner.grid_size(), config.block_size(), operands, stream);
    }

private:
    static constexpr GemmConfig config = config_of<Id>;
    static constexpr bool atomic = config.stream_k == GemmStreamK::atomic;

    // Workgroups that share a tile wait for each other, so all must fit on the device at once.
    static hipError_t count_workgroups(GemmProblem& problem, int& workgroups)
    {
        Residency room;
        const hipError_t error = room.find(stream_k_gemm_kernel<Id>, config.block_size(), 0);
        if (problem.cu_count == 0 || problem.cu_count > room.compute_units) problem.cu_count = room.compute_units;
        workgroups = static_cast<int>(
            problem.cu_count * std::min<std::int64_t>(room.per_unit, gemm_rules::most_workgroups_per_cu(config)));
        // A shared tile may read past K. With one workgroup for each tile, none is shared.
        if (!facts(config.ck).stream_k_stops_at_k && problem.k % config.tile.k != 0) {
            workgroups = static_cast<int>(tiles_of(config, problem));
        }
        return error;
    }
};

} // namespace tileconf::detail::bridge

#endif
