// Adds the scales to a block-scaled GEMM's key, and computes a config's defaults and workspace.
#ifndef TILECONF_MX_GEMM_TABLE_HPP
#define TILECONF_MX_GEMM_TABLE_HPP

#include <tileconf/mx_gemm/scale_order.hpp>
#include <tileconf/rules/mx_gemm.hpp>

namespace tileconf {

constexpr Pipeline GemmMxConfig::usual_pipeline(GpuTarget target, GemmTypes dtype)
{
    return detail::mx_gemm_rules::usual_pipeline(target, detail::as_in_tables(dtype, target));
}

constexpr Epilogue GemmMxConfig::usual_epilogue(Pipeline pipeline)
{
    return detail::mx_gemm_rules::usual_epilogue(pipeline);
}

constexpr int GemmMxConfig::block_size() const { return static_cast<int>(detail::mx_gemm_rules::block_size(*this)); }

namespace detail {

template <>
struct RestOfKey<GemmMxConfig> {
    using Type = GemmMxScales;
    static constexpr Type of(const auto& config_or_args) { return config_or_args.scales; }
    static constexpr void require_row(bool found)
    {
        require(found, "tileconf: unsupported scales: this table has no row for them with this dtype and target");
    }
};

} // namespace detail

// For a problem that the kernel can run: room for the scales of A and B, in the kernel's own order.
constexpr std::size_t workspaceBytes(const GemmMxConfig& config, const GemmProblem& problem)
{
    return 4 * static_cast<std::size_t>(detail::scale_order(config, &Mnk::m, problem.m, problem.k).words() +
                                        detail::scale_order(config, &Mnk::n, problem.n, problem.k).words());
}

} // namespace tileconf

#endif
