// Computes a GEMM config's block size, vector widths and workspace, from the translated rules.
#ifndef TILECONF_GEMM_TABLE_HPP
#define TILECONF_GEMM_TABLE_HPP

#include <tileconf/gemm_common/table.hpp>
#include <tileconf/rules/gemm.hpp>

namespace tileconf {

constexpr int GemmConfig::block_size() const { return static_cast<int>(detail::gemm_rules::block_size(*this)); }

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
