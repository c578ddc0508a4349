// Searches the rows of one table on one target. Those of a key stand together, in the order tried.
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
    const std::size_t* key_sizes = nullptr;
    // Only in long tables: what each row needs m, n and k to be multiples of. Asking `runs` of thousands of
    // rows would pass the compilers' limits on constant evaluation.
    const Mnk* steps = nullptr;
    const int* step_of_row = nullptr;

    constexpr std::span<const Config> all() const { return {configs, count}; }

    // The first run of keys that `has_key` accepts. It is shown one row of each.
    template <class Predicate>
    constexpr Rows of_key(Predicate has_key) const
    {
        std::size_t first = 0;
        const std::size_t* first_size = key_sizes;
        while (first < count && !has_key(configs[first])) {
            first += *first_size++;
        }
        std::size_t last = first;
        for (const std::size_t* size = first_size; last < count && has_key(configs[last]); ++size) {
            last += *size;
        }
        if (first == last) {
            return {};
        }
        return {configs + first, conditions + first, last - first, first_size, steps, steps ? step_of_row + first : nullptr};
    }

    template <class Problem>
    constexpr const Config* first_for(const Problem& problem) const
    {
        int unfit = -1; // the last steps that did not divide the problem
        for (std::size_t row = 0; row < count; ++row) {
            if ((steps && step_of_row[row] == unfit) || !conditions[row].admits(problem)) {
                continue;
            }
            if (steps && !divides(steps[step_of_row[row]], problem)) {
                unfit = step_of_row[row];
            } else if (runs(configs[row], problem)) {
                // g++ folds a call to warn that `select(...) != nullptr` is always true; it cannot fold this.
                return __builtin_is_constant_evaluated() ? &configs[row] : configs + row;
            }
        }
        return nullptr;
    }

    template <class Problem>
    static constexpr bool divides([[maybe_unused]] const Mnk& step, [[maybe_unused]] const Problem& problem)
    {
        if constexpr (requires { problem.m % step.m; }) {
            return problem.m % step.m == 0 && problem.n % step.n == 0 && problem.k % step.k == 0;
        } else if constexpr (requires { problem.n % step.n; }) {
            return problem.n % step.n == 0 && problem.k % step.k == 0;
        } else {
            return true;
        }
    }
};

} // namespace tileconf::detail

#endif
