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
    c = detail::gemm_rules::usual_c_type(plain);
}

constexpr int GemmConfig::block_size() const { return static_cast<int>(detail::gemm_rules::block_size(*this)); }

namespace detail {

struct GemmWhen {
    Bounds m{};
    Bounds n{};
    Bounds k{};
    Bounds cu_count{};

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
    return key.all().back();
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

} // namespace tileconf

#endif
