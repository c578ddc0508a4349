// How a block-scaled GEMM table's `launch` finds its kernel.
#ifndef TILECONF_MX_GEMM_LAUNCH_HPP
#define TILECONF_MX_GEMM_LAUNCH_HPP

#include <tileconf/detail/choice.hpp>
#include <tileconf/mx_gemm/args.hpp>

namespace tileconf::detail {

template <>
struct Launcher<GemmMxArgs> {
    static GemmMxArgs on_device(GemmMxArgs args, Device device)
    {
        if (args.cu_count == 0) args.cu_count = device.cu_count;
        return args;
    }

    static const GemmMxConfig* select(GemmMxRows rows, const GemmMxArgs& args, GpuTarget target)
    {
        return mx_gemm_key(rows, args.dtype, args.layout, target, args.scales).first_for(args.problem());
    }

    static bool serves(const GemmMxConfig&, const GemmMxArgs&) { return true; }

    static std::size_t workspace_bytes(const GemmMxConfig& config, const GemmMxArgs& args)
    {
        return workspaceBytes(config, args.problem());
    }
};

} // namespace tileconf::detail

#endif
