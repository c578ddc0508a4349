// How a GEMM table's `launch` finds its kernel.
#ifndef TILECONF_GEMM_LAUNCH_HPP
#define TILECONF_GEMM_LAUNCH_HPP

#include <tileconf/detail/choice.hpp>
#include <tileconf/gemm/args.hpp>

namespace tileconf::detail {

template <>
struct Launcher<GemmArgs> {
    static GemmArgs on_device(GemmArgs args, Device device)
    {
        if (args.cu_count == 0) args.cu_count = device.cu_count;
        return args;
    }

    static const GemmConfig* select(GemmRows rows, const GemmArgs& args, GpuTarget target)
    {
        return gemm_key(rows, args.dtype, args.layout, target).first_for(args.problem());
    }

    static bool serves(const GemmConfig&, const GemmArgs&) { return true; }

    static std::size_t workspace_bytes(const GemmConfig& config, const GemmArgs& args)
    {
        return workspaceBytes(config, args.problem());
    }
};

} // namespace tileconf::detail

#endif
