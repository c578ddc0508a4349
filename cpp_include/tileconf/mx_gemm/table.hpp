// Applies the block-scaled GEMM rules to a config: validity, LDS size, workspace, and the problems that it can run.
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

constexpr bool has_known_bits(DataType dtype) { return mx_gemm_rules::element_bits_at(dtype) != 0; }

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

// Does not compile if the config breaks a rule, and the error names the rule.
// A template, so that a table's own validate wins where argument-dependent lookup finds both.
template <class = void>
consteval bool validate(const GemmMxConfig& config, Strictness strictness = Strictness::errors)
{
    using detail::has_known_bits;
    const GemmMxConfig plain = detail::as_in_tables(config);
    detail::require(detail::is_known(plain.target), "tileconf: unsupported GPU target");
    detail::require(has_known_bits(plain.dtype.a) && has_known_bits(plain.dtype.b) && has_known_bits(plain.dtype.c),
                    "tileconf: no scaled GEMM kernel takes this dtype on this target");
    return detail::Rules<GemmMxConfig>::enforce(detail::broken_rules(plain), strictness);
}

// Whether the kernel of a valid config takes this problem: its tile multiples and packs, and no split-K.
constexpr bool canRun(const GemmMxConfig& config, const GemmProblem& problem)
{
    return detail::runs(detail::as_in_tables(config), problem);
}

constexpr std::int64_t ldsBytes(const GemmMxConfig& config)
{
    return detail::largest_lds_bytes(detail::as_in_tables(config));
}

// For a problem that the kernel can run: room for the scales of A and B, in the kernel's own order.
constexpr std::size_t workspaceBytes(const GemmMxConfig& config, const GemmProblem& problem)
{
    return 4 * static_cast<std::size_t>(detail::scale_order(config, &Mnk::m, problem.m, problem.k).words() +
                                        detail::scale_order(config, &Mnk::n, problem.n, problem.k).words());
}

} // namespace tileconf

#endif
