// Finds the rows of an attention table by their dtype and head dimensions.
#ifndef TILECONF_FMHA_COMMON_TABLE_HPP
#define TILECONF_FMHA_COMMON_TABLE_HPP

#include <tileconf/detail/rows.hpp>
#include <tileconf/fmha_common/types.hpp>

namespace tileconf::detail {

struct Heads {
    Int q = 0;
    Int v = 0;
};

// The head dimensions in a row's key. Each op specialises this.
template <class Config>
constexpr Heads heads_of(const Config& row);

template <class Config, class When>
constexpr Rows<Config, When> fmha_key(Rows<Config, When> rows, Int hdim_q, Int hdim_v, DataType dtype)
{
    return rows.of_key([&](const Config& row) {
        return heads_of(row).q == hdim_q && heads_of(row).v == hdim_v && row.dtype == dtype;
    });
}

constexpr auto keys_holding(const auto& problem, DataType dtype)
{
    return [&problem, dtype](const auto& row) {
        return row.dtype == dtype && problem.hdim_q <= heads_of(row).q && problem.hdim_v <= heads_of(row).v;
    };
}

// By shape alone. The smallest head dimensions that hold the problem's decide; larger ones are not tried.
template <class Config, class When>
constexpr const Config* select_fmha(Rows<Config, When> rows, const auto& problem, DataType dtype)
{
    const Rows<Config, When> holding = rows.of_key(keys_holding(problem, dtype));
    if (holding.count == 0) {
        return nullptr;
    }
    const Heads smallest = heads_of(*holding.configs);
    return fmha_key(holding, smallest.q, smallest.v, dtype).first_for(problem);
}

} // namespace tileconf::detail

#endif
