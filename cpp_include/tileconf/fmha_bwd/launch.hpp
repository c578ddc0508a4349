// How an FMHA backward table's `launch` finds its kernel.
#ifndef TILECONF_FMHA_BWD_LAUNCH_HPP
#define TILECONF_FMHA_BWD_LAUNCH_HPP

#include <tileconf/detail/choice.hpp>
#include <tileconf/fmha_bwd/args.hpp>
#include <tileconf/fmha_bwd/table.hpp>

namespace tileconf::detail {

template <>
struct Launcher<FmhaBwdArgs> {
    using Config = FmhaBwdDQDKDVTileConfig;

    static FmhaBwdArgs on_device(const FmhaBwdArgs& args, Device) { return args; }

    static const Config* select(FmhaBwdRows rows, const FmhaBwdArgs& args, GpuTarget)
    {
        return select_fmha_bwd(rows, args.problem(), args.dtype);
    }

    static bool serves(const Config& config, const FmhaBwdArgs& args) { return has_features_for(config, args); }

    static std::size_t workspace_bytes(const Config& config, const FmhaBwdArgs& args)
    {
        return workspaceBytes(config, args);
    }
};

} // namespace tileconf::detail

#endif
