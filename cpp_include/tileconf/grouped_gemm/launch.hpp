// How a grouped GEMM table's `launch` finds its kernel.
#ifndef TILECONF_GROUPED_GEMM_LAUNCH_HPP
#define TILECONF_GROUPED_GEMM_LAUNCH_HPP

#include <tileconf/detail/choice.hpp>
#include <tileconf/grouped_gemm/args.hpp>

namespace tileconf::detail {

template <>
struct Launcher<GemmGroupedArgs> : LauncherWithoutVariants<GemmGroupedArgs> {
    static const GemmGroupedConfig* select(GemmGroupedRows rows, const GemmGroupedArgs& args, GpuTarget target)
    {
        return grouped_gemm_key(rows, args.dtype, args.layout, target).first_for(args.problem());
    }
};

} // namespace tileconf::detail

#endif
