// The rows of one table on one target. Those of a key stand together, in the order tried.
#ifndef TILECONF_DETAIL_ROWS_HPP
#define TILECONF_DETAIL_ROWS_HPP

#include <cstddef>
#include <span>

#include <tileconf/detail/verdict.hpp>

namespace tileconf::detail {

template <class Config, class When>
struct Rows {
    const Config* configs = nullptr;
    const When* conditions = nullptr;
    std::size_t count = 0;

    constexpr std::span<const Config> all() const { return {configs, count}; }

    template <class Predicate>
    constexpr Rows of_key(Predicate has_key) const
    {
        std::size_t first = 0;
        while (first < count && !has_key(configs[first])) {
            ++first;
        }
        std::size_t last = first;
        while (last < count && has_key(configs[last])) {
            ++last;
        }
        return first == last ? Rows{} : Rows{configs + first, conditions + first, last - first};
    }

    template <class Problem>
    constexpr const Config* first_for(const Problem& problem) const
    {
        for (std::size_t row = 0; row < count; ++row) {
            if (conditions[row].admits(problem) && runs(configs[row], problem)) {
                // g++ folds a call to warn that `select(...) != nullptr` is always true; it cannot fold this.
                return __builtin_is_constant_evaluated() ? &configs[row] : configs + row;
            }
        }
        return nullptr;
    }
};

} // namespace tileconf::detail

#endif
