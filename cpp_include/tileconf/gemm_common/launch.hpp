// Chooses the kernel for a launch of any GEMM op: a row is one kernel, and may ask for a number of compute units.
#ifndef TILECONF_GEMM_COMMON_LAUNCH_HPP
#define TILECONF_GEMM_COMMON_LAUNCH_HPP

#include <tileconf/detail/choice.hpp>
#include <tileconf/gemm_common/table.hpp>

namespace tileconf::detail {

template <class Args>
    requires std::is_same_v<decltype(Args::dtype), GemmTypes>
struct Launcher<Args> {
    static Args on_device(Args args, Device device)
    {
        if (args.cu_count == 0) args.cu_count = device.cu_count;
        return args;
    }

    template <class Config, class When>
    static const Config* select(Rows<Config, When> rows, const Args& args, GpuTarget target)
    {
        return gemm_key(rows, args.dtype, args.layout, target, RestOfKey<Config>::of(args)).first_for(args.problem());
    }

    static bool serves(const auto&, const Args&) { return true; }
    static std::size_t workspace_bytes(const auto& config, const Args& args) { return workspaceBytes(config, args.problem()); }
};

} // namespace tileconf::detail

#endif
