// Applies the GEMM rules to a config: validity, LDS size, workspace, and the problems that it can run.
#ifndef TILECONF_GEMM_TABLE_HPP
#define TILECONF_GEMM_TABLE_HPP

#include <tileconf/gemm_common/table.hpp>
#include <tileconf/rules/gemm.hpp>

namespace tileconf {

constexpr int GemmConfig::block_size() const { return static_cast<int>(detail::gemm_rules::block_size(*this)); }

// Does not compile if the config breaks a rule, and the error names the rule.
// A template, so that a table's own validate wins where argument-dependent lookup finds both.
template <class = void>
consteval bool validate(const GemmConfig& config, Strictness strictness = Strictness::errors)
{
    const GemmConfig plain = detail::as_in_tables(config);
    detail::require(detail::is_known(plain.target), "tileconf: unsupported GPU target");
    detail::require(detail::is_known(plain.dtype), "tileconf: no GEMM kernel takes this dtype on this target");
    return detail::Rules<GemmConfig>::enforce(detail::broken_rules(plain), strictness);
}

// Whether the kernel of a valid config takes this problem: its tile multiples, vector widths and split-K.
constexpr bool canRun(const GemmConfig& config, const GemmProblem& problem)
{
    return detail::runs(detail::as_in_tables(config), problem);
}

constexpr std::int64_t ldsBytes(const GemmConfig& config)
{
    return detail::largest_lds_bytes(detail::as_in_tables(config));
}

constexpr GemmVectors GemmConfig::vector_widths() const
{
    return detail::gemm_rules::vector_widths(detail::as_in_tables(*this));
}

// For a problem that the kernel can run. With an unknown CU count, the workspace is enough for 512.
constexpr GemmPreparation GemmConfig::preparation(const GemmProblem& problem) const
{
    const GemmConfig plain = detail::as_in_tables(*this);
    return {
        .workspace_bytes = static_cast<std::size_t>(detail::gemm_rules::workspace_bytes(plain, problem)),
        .zeroed_workspace_bytes = static_cast<std::size_t>(detail::gemm_rules::flag_bytes(plain, problem)),
        .zero_c = stream_k == GemmStreamK::atomic || problem.split_k > 1 || split_k > 1,
    };
}

constexpr std::size_t workspaceBytes(const GemmConfig& config, const GemmProblem& problem)
{
    return config.preparation(problem).workspace_bytes;
}

} // namespace tileconf

#endif
