// How a block-scaled GEMM table's `launch` finds its kernel.
#ifndef TILECONF_MX_GEMM_LAUNCH_HPP
#define TILECONF_MX_GEMM_LAUNCH_HPP

#include <tileconf/detail/choice.hpp>
#include <tileconf/mx_gemm/args.hpp>

namespace tileconf::detail {

template <>
struct Launcher<GemmMxArgs> : LauncherWithoutVariants<GemmMxArgs> {
    static const GemmMxConfig* select(GemmMxRows rows, const GemmMxArgs& args, GpuTarget target)
    {
        return mx_gemm_key(rows, args.dtype, args.layout, target, args.scales).first_for(args.problem());
    }
};

} // namespace tileconf::detail

#endif
