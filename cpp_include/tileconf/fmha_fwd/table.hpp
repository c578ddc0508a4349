// Finds the rows of an FMHA forward table.
#ifndef TILECONF_FMHA_FWD_TABLE_HPP
#define TILECONF_FMHA_FWD_TABLE_HPP

#include <optional>

#include <tileconf/fmha_common/table.hpp>
#include <tileconf/rules/fmha_fwd.hpp>

namespace tileconf::detail {

struct FmhaFwdWhen {
    Bounds seqlen_q{};
    Bounds seqlen_k{};
    Bounds grid{};
    Bounds mask{}; // 1 is masked
    Bounds cu_load64{};
    Bounds cu_load128{};
    Variants<FmhaFwdFeatures> variants{};

    constexpr bool admits(const FmhaFwdProblem& p) const
    {
        return seqlen_q.contains(p.seqlen_q) && seqlen_k.contains(p.seqlen_k) && grid.contains(p.grid) &&
               mask.contains(p.mask == FmhaMaskType::NO_MASK ? 0 : 1) && cu_load64.contains(p.cu_load(64)) &&
               cu_load128.contains(p.cu_load(128));
    }
};

using FmhaFwdRows = Rows<FmhaFwdTileConfig, FmhaFwdWhen>;

template <>
constexpr Heads heads_of(const FmhaFwdTileConfig& row) { return {row.hdim_q, row.hdim_v}; }

constexpr bool has_features_for(const FmhaFwdTileConfig& config, const FmhaFwdProblem& problem, FmhaFwdNeeds needs)
{
    return fmha_fwd_rules::serves(config, needs, problem.mode, problem.mask != FmhaMaskType::NO_MASK, problem);
}

// If no row of the smallest head dimensions that hold the problem's has a variant for it, larger ones are tried.
constexpr Pick<FmhaFwdTileConfig>
pick_fmha_fwd(FmhaFwdRows rows, const FmhaFwdProblem& problem, FmhaFwdNeeds needs, DataType dtype)
{
    const auto serves = [&](const FmhaFwdTileConfig& kernel) { return has_features_for(kernel, problem, needs); };
    return rows.first_variant(keys_holding(problem, dtype), problem, serves);
}

constexpr FmhaFwdTileConfig general_fmha_fwd_row(FmhaFwdRows rows, int hdim_q, int hdim_v, DataType dtype)
{
    const FmhaFwdRows key = fmha_key(rows, hdim_q, hdim_v, dtype);
    require(dtype == DataType::FP16 || dtype == DataType::BF16, "tileconf: dtype must be FP16 or BF16");
    require(rows.count != 0, "tileconf: unsupported GPU target: this table has no row for it");
    require(key.count != 0, "tileconf: no tile config for these head dimensions, dtype and target");
    return key.configs[key.count - 1];
}

} // namespace tileconf::detail

#endif
