// What every GEMM table is made of.
#ifndef TILECONF_GEMM_TABLE_HPP
#define TILECONF_GEMM_TABLE_HPP

#include <tileconf/detail/rows.hpp>
#include <tileconf/rules/gemm.hpp>

namespace tileconf {

constexpr GemmTypes::GemmTypes(DataType operands) : a(operands), b(operands), c(operands)
{
    // Either encoding of an 8-bit float has the same C.
    const DataType plain = detail::as_in_tables(detail::as_in_tables(a, GpuTarget::gfx942), GpuTarget::gfx950);
    c = detail::usual_c_type(plain);
}

constexpr int GemmConfig::block_size() const { return static_cast<int>(detail::gemm_rules::block_size(*this)); }

namespace detail {

struct GemmWhen {
    Bounds m{};
    Bounds n{};
    Bounds k{};
    Bounds cu_count{};
    bool fallback = false; // made by `vector_fallback`

    constexpr bool admits(const GemmProblem& p) const
    {
        return m.contains(p.m) && n.contains(p.n) && k.contains(p.k) && cu_count.contains(p.cu_count);
    }
};

using GemmRows = Rows<GemmConfig, GemmWhen>;

constexpr GemmTypes as_in_tables(GemmTypes dtype, GpuTarget target)
{
    return {as_in_tables(dtype.a, target), as_in_tables(dtype.b, target), as_in_tables(dtype.c, target)};
}

constexpr GemmConfig as_in_tables(GemmConfig config)
{
    config.dtype = as_in_tables(config.dtype, config.target);
    return config;
}

constexpr bool is_known(GemmTypes dtype) { return is_known(dtype.a) && is_known(dtype.b) && is_known(dtype.c); }

constexpr GemmRows gemm_key(GemmRows rows, GemmTypes dtype, Layout layout, GpuTarget target)
{
    dtype = as_in_tables(dtype, target);
    return rows.of_key([&](const GemmConfig& row) { return row.layout == layout && row.dtype == dtype; });
}

constexpr GemmConfig general_gemm_row(GemmRows rows, GemmTypes dtype, Layout layout, GpuTarget target)
{
    require(rows.count != 0, "tileconf: unsupported GPU target: this table has no row for it");
    dtype = as_in_tables(dtype, target);
    const bool has_dtype = rows.of_key([&](const GemmConfig& row) { return row.dtype == dtype; }).count != 0;
    require(has_dtype, "tileconf: unsupported dtype: this table has no row for it on this target");
    const GemmRows key = gemm_key(rows, dtype, layout, target);
    require(key.count != 0, "tileconf: no tile config for this layout, dtype and target");
    std::size_t end = key.count;
    while (key.conditions[end - 1].fallback) {
        --end;
    }
    return key.configs[end - 1];
}

} // namespace detail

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
        .zero_c = stream_k == GemmStreamK::atomic || problem.split_k > 1,
    };
}

constexpr std::size_t workspaceBytes(const GemmConfig& config, const GemmProblem& problem)
{
    return config.preparation(problem).workspace_bytes;
}

} // namespace tileconf

#endif
