// Finds the rows of an FMHA backward table.
#ifndef TILECONF_FMHA_BWD_TABLE_HPP
#define TILECONF_FMHA_BWD_TABLE_HPP

#include <optional>

#include <tileconf/fmha_common/table.hpp>
#include <tileconf/rules/fmha_bwd.hpp>

namespace tileconf::detail {

struct FmhaBwdWhen {
    Bounds seqlen_q{};
    Bounds seqlen_k{};
    Bounds grid{};
    Bounds mask{}; // 1 is masked
    Variants<FmhaBwdFeatures> variants{};

    constexpr bool admits(const FmhaBwdProblem& p) const
    {
        return seqlen_q.contains(p.seqlen_q) && seqlen_k.contains(p.seqlen_k) && grid.contains(p.grid) &&
               mask.contains(p.mask == FmhaMaskType::NO_MASK ? 0 : 1);
    }
};

using FmhaBwdRows = Rows<FmhaBwdDQDKDVTileConfig, FmhaBwdWhen>;

constexpr bool is_fmha_dtype(DataType dtype)
{
    return dtype == DataType::FP16 || dtype == DataType::BF16 || dtype == DataType::FP32;
}

// A row is keyed by the head dimensions that it sums over, which may be below those of its tiles.
template <>
constexpr Heads heads_of(const FmhaBwdDQDKDVTileConfig& row) { return {row.bk0, row.bk2}; }

constexpr bool has_features_for(const FmhaBwdDQDKDVTileConfig& config, const FmhaBwdProblem& problem, FmhaBwdNeeds needs)
{
    const bool masked = problem.mask != FmhaMaskType::NO_MASK;
    return fmha_bwd_rules::serves(config, needs, problem.mode, masked, problem.hdim_q, problem.hdim_v);
}

// If no row of the smallest head dimension that holds the problem's has a variant for it, larger ones are tried.
constexpr Pick<FmhaBwdDQDKDVTileConfig>
pick_fmha_bwd(FmhaBwdRows rows, const FmhaBwdProblem& problem, FmhaBwdNeeds needs, DataType dtype)
{
    const auto serves = [&](const FmhaBwdDQDKDVTileConfig& kernel) { return has_features_for(kernel, problem, needs); };
    return rows.first_variant(keys_holding(problem, dtype), problem, serves);
}

constexpr FmhaBwdDQDKDVTileConfig
general_fmha_bwd_row(FmhaBwdRows rows, int hdim_q, int hdim_v, DataType dtype, GpuTarget target, bool tr_load)
{
    const FmhaBwdRows key = fmha_key(rows, hdim_q, hdim_v, dtype);
    require(is_fmha_dtype(dtype), "tileconf: dtype must be FP16 or BF16, or FP32");
    // A key can only be asymmetric if its rows waive that rule.
    require(hdim_q == hdim_v || key.count != 0, "tileconf: FMHA backward requires hdim_q == hdim_v");
    require(!tr_load || target == GpuTarget::gfx950 || target == GpuTarget::gfx1250,
            "tileconf: TrLoad is only available on gfx950 and gfx1250");
    require(rows.count != 0, "tileconf: unsupported GPU target: this table has no row for it");
    require(key.count != 0, "tileconf: no tile config for this head dimension, dtype and target");
    std::size_t end = key.count;
    while (tr_load && end != 0 && !key.configs[end - 1].trload) {
        --end;
    }
    require(end != 0, "tileconf: no TrLoad tile config for this head dimension, dtype and target");
    return key.configs[end - 1];
}

} // namespace tileconf::detail

#endif
