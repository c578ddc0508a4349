// How a GEMM table's `launch` finds its kernel.
#ifndef TILECONF_GEMM_LAUNCH_HPP
#define TILECONF_GEMM_LAUNCH_HPP

#include <tileconf/detail/choice.hpp>
#include <tileconf/gemm/args.hpp>

namespace tileconf::detail {

template <>
struct Launcher<GemmArgs> : LauncherWithoutVariants<GemmArgs> {
    static const GemmConfig* select(GemmRows rows, const GemmArgs& args, GpuTarget target)
    {
        return gemm_key(rows, args.dtype, args.layout, target).first_for(args.problem());
    }
};

} // namespace tileconf::detail

#endif
