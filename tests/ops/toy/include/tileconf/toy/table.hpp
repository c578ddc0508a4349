// Finds the rows of a toy table.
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
} // namespace tileconf
