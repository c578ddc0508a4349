// Finds the rows of a toy table, and applies the rules to a config.
#pragma once

#include <tileconf/detail/rows.hpp>
#include <tileconf/rules/toy.hpp>

namespace tileconf {
namespace detail {

struct ToyWhen {
    Bounds lines{};
    Bounds length{};

    constexpr bool admits(const ToyProblem& p) const { return lines.contains(p.lines) && length.contains(p.length); }
};

constexpr const ToyConfig* select_toy(auto rows, const ToyProblem& problem, DataType dtype, ToyReduction reduction)
{
    const auto has_key = [&](const ToyConfig& row) { return row.dtype == dtype && row.reduction == reduction; };
    return rows.of_key(has_key).first_for(problem);
}

} // namespace detail

template <class = void>
consteval bool validate(const ToyConfig& config, Strictness strictness = Strictness::errors)
{
    return detail::Rules<ToyConfig>::enforce(detail::broken_rules(config), strictness);
}

constexpr bool canRun(const ToyConfig& config, const ToyProblem& problem) { return detail::runs(config, problem); }
constexpr std::int64_t ldsBytes(const ToyConfig& config) { return detail::largest_lds_bytes(config); }

} // namespace tileconf
