// Chooses the kernel for a launch of any GEMM op: a row is one kernel, and may ask for a number of compute units.
#ifndef TILECONF_GEMM_COMMON_LAUNCH_HPP
#define TILECONF_GEMM_COMMON_LAUNCH_HPP

#include <tileconf/detail/choice.hpp>
#include <tileconf/gemm_common/table.hpp>

namespace tileconf::detail {

template <class Args>
    requires std::is_same_v<decltype(Args::dtype), GemmTypes>
struct Launcher<Args> {
    template <class Config, class When>
    static Pick<Config> pick(Rows<Config, When> rows, Args& args, Device device)
    {
        if (args.cu_count == 0) args.cu_count = device.cu_count;
        const auto key = gemm_key(rows, args.dtype, args.layout, device.target, RestOfKey<Config>::of(args));
        const Config* row = select_gemm(key, args.problem(), args.layout);
        if (row == nullptr) return {};
        if constexpr (requires { row->split_k; }) {
            if (args.split_k == 1) args.split_k = row->split_k;
        }
        return {row, 0, *row};
    }

    static std::size_t workspace_bytes(const auto& config, const Args& args) { return workspaceBytes(config, args.problem()); }
};

} // namespace tileconf::detail

#endif
