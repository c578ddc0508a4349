// How a grouped GEMM table's `launch` finds its kernel.
#ifndef TILECONF_GROUPED_GEMM_LAUNCH_HPP
#define TILECONF_GROUPED_GEMM_LAUNCH_HPP

#include <tileconf/detail/choice.hpp>
#include <tileconf/grouped_gemm/args.hpp>

namespace tileconf::detail {

template <>
struct Launcher<GemmGroupedArgs> {
    static GemmGroupedArgs on_device(GemmGroupedArgs args, Device device)
    {
        if (args.cu_count == 0) args.cu_count = device.cu_count;
        return args;
    }

    static const GemmGroupedConfig* select(GemmGroupedRows rows, const GemmGroupedArgs& args, GpuTarget target)
    {
        return grouped_gemm_key(rows, args.dtype, args.layout, target).first_for(args.problem());
    }

    static bool serves(const GemmGroupedConfig&, const GemmGroupedArgs&) { return true; }

    static std::size_t workspace_bytes(const GemmGroupedConfig& config, const GemmGroupedArgs& args)
    {
        return workspaceBytes(config, args.problem());
    }
};

} // namespace tileconf::detail

#endif
