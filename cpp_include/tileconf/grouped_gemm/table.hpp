// Matches a grouped GEMM row's `when`, and computes a config's derived values and workspace.
#ifndef TILECONF_GROUPED_GEMM_TABLE_HPP
#define TILECONF_GROUPED_GEMM_TABLE_HPP

#include <tileconf/gemm_common/table.hpp>
#include <tileconf/rules/grouped_gemm.hpp>

namespace tileconf {
namespace detail {

struct GemmGroupedWhen {
    Bounds m{}; // the sum over the groups
    Bounds n{};
    Bounds k{};
    Bounds groups{};
    Bounds cu_count{};
    static constexpr bool fallback = false;

    static constexpr Int m_of(const GemmGroupedProblem& p) { return p.m.total; }

    constexpr bool admits(const GemmGroupedProblem& p) const
    {
        return m.contains(p.m.total) && n.contains(p.n) && k.contains(p.k) && groups.contains(p.m.groups) &&
               cu_count.contains(p.cu_count);
    }
};

// What the kernel reads of one slice of a group. A launch makes at most two slices for each group, on average.
inline constexpr std::size_t group_record_bytes = 64;

} // namespace detail

constexpr int GemmGroupedConfig::block_size() const
{
    return static_cast<int>(detail::grouped_gemm_rules::block_size(*this));
}

constexpr GemmGroupedConfig GemmGroupedConfig::resolved() const
{
    namespace rules = detail::grouped_gemm_rules;
    const GemmGroupedConfig c = detail::as_in_tables(*this);
    const rules::Operand a = rules::operand_a(c);
    const rules::Operand b = rules::operand_b(c);
    const auto narrow = [](detail::Int value) { return static_cast<int>(value); };

    GemmGroupedConfig full = *this;
    full.device_op = rules::is_wmma(c) ? GemmGroupedOp::wmma : GemmGroupedOp::xdl;
    full.vector = {narrow(rules::load_width(c, a)), narrow(rules::load_width(c, b)), narrow(rules::store_width(c))};
    full.k1 = {narrow(a.k1), narrow(b.k1)};
    full.cluster_a = rules::load_cluster(c, a);
    full.cluster_b = rules::load_cluster(c, b);
    full.cluster_c = rules::store_cluster(c);
    if (!rules::is_wmma(c) && prefetch == 0) full.prefetch = 1;
    return full;
}

// The device memory that a launch needs for the kernel's argument array.
constexpr std::size_t workspaceBytes(const GemmGroupedConfig&, const GemmGroupedProblem& problem)
{
    return 2 * static_cast<std::size_t>(problem.m.groups) * detail::group_record_bytes;
}

} // namespace tileconf

#endif
