// Finds the rows of a dispatch key in the table of any GEMM op.
#ifndef TILECONF_GEMM_COMMON_TABLE_HPP
#define TILECONF_GEMM_COMMON_TABLE_HPP

#include <tileconf/gemm_common/select.hpp>

namespace tileconf::detail {

struct GemmWhen {
    Bounds m{};
    Bounds n{};
    Bounds k{};
    Bounds cu_count{};
    bool fallback = false; // made by `vector_fallback`

    static constexpr Int m_of(const GemmProblem& p) { return p.m; }

    constexpr bool admits(const GemmProblem& p) const
    {
        return m.contains(p.m) && n.contains(p.n) && k.contains(p.k) && cu_count.contains(p.cu_count);
    }
};

// What an op's key holds besides dtype and layout. An op that has more specialises this.
template <class Config>
struct RestOfKey {
    using Type = bool;
    static constexpr Type of(const auto& /* a config, or a launch's arguments */) { return {}; }
    static constexpr void require_row(bool) {} // gives getTileConfig's error
};

template <class Config, class When>
[[gnu::always_inline]] constexpr Rows<Config, When> gemm_key(
    Rows<Config, When> rows, GemmTypes dtype, Layout layout, GpuTarget target, typename RestOfKey<Config>::Type rest = {})
{
    dtype = as_in_tables(dtype, target);
    return rows.of_key([&](const Config& row) {
        return row.layout == layout && row.dtype == dtype && RestOfKey<Config>::of(row) == rest;
    });
}

template <class Config, class When>
constexpr Config general_gemm_row(
    Rows<Config, When> rows, GemmTypes dtype, Layout layout, GpuTarget target, typename RestOfKey<Config>::Type rest = {})
{
    require(rows.count != 0, "tileconf: unsupported GPU target: this table has no row for it");
    const auto has_dtype = [&](const Config& row) { return row.dtype == as_in_tables(dtype, target); };
    require(rows.of_key(has_dtype).count != 0, "tileconf: unsupported dtype: this table has no row for it on this target");
    const auto has_rest = [&](const Config& row) { return has_dtype(row) && RestOfKey<Config>::of(row) == rest; };
    RestOfKey<Config>::require_row(rows.of_key(has_rest).count != 0);
    const auto key = gemm_key(rows, dtype, layout, target, rest);
    require(key.count != 0, "tileconf: no tile config for this layout, dtype and target");
    std::size_t end = key.count;
    while (key.conditions[end - 1].fallback) {
        --end;
    }
    return key.configs[end - 1];
}

} // namespace tileconf::detail

#endif
