// Searches the rows of one table on one target. A key's rows are contiguous, in the order tried.
#ifndef TILECONF_DETAIL_ROWS_HPP
#define TILECONF_DETAIL_ROWS_HPP

#include <cstddef>
#include <span>

#include <tileconf/detail/verdict.hpp>

namespace tileconf::detail {

struct RowIndex;

// A row, and which of its variants.
template <class Config>
struct Pick {
    const Config* row = nullptr;
    std::size_t variant = 0;
    Config kernel{};
};

// In the `when` of an op whose rows have variants: the features of each, the leanest first.
template <class Features>
struct Variants {
    const Features* features = nullptr; // null if there is only the plainest
    std::size_t count = 1;

    constexpr Variants() = default;
    template <std::size_t size>
    constexpr Variants(const Features (&each)[size]) : features(each), count(size) {}
};

template <class Config, class When>
struct Rows {
    const Config* configs = nullptr;
    const When* conditions = nullptr;
    std::size_t count = 0;
    const std::size_t* key_sizes = nullptr;
    // Only in long GEMM tables. It then holds most rows' bounds in place of `conditions`, so only select_gemm applies.
    const RowIndex* index = nullptr;
    std::size_t offset = 0; // of these rows among all of the target's

    constexpr std::span<const Config> all() const { return {configs, count}; }

    // The first run of keys that `has_key` accepts. It tests only one row of each key, as every `select` calls it.
    template <class Predicate>
    [[gnu::always_inline]] constexpr Rows of_key(Predicate has_key) const
    {
        std::size_t first = 0;
        const std::size_t* first_size = key_sizes;
        while (first < count && !has_key(configs[first])) {
            first += *first_size++;
        }
        if (first == count) {
            return {};
        }
        std::size_t last = first + *first_size;
        for (const std::size_t* size = first_size + 1; last < count && has_key(configs[last]); ++size) {
            last += *size;
        }
        return {configs + first, conditions + first, last - first, first_size, index, offset + first};
    }

    // g++ folds a call to warn that `select(...) != nullptr` is always true; it cannot fold this.
    constexpr const Config* at(std::size_t row) const
    {
        return __builtin_is_constant_evaluated() ? &configs[row] : configs + row;
    }

    template <class Problem>
    constexpr bool takes(std::size_t row, const Problem& problem) const
    {
        return conditions[row].admits(problem) && runs(configs[row], problem);
    }

    template <class Problem>
    constexpr const Config* first_for(const Problem& problem) const
    {
        for (std::size_t row = 0; row < count; ++row) {
            if (takes(row, problem)) return at(row);
        }
        return nullptr;
    }

    // In every key that `has_key` accepts, the first row that takes the problem and has a variant that `serves`.
    template <class Predicate, class Problem, class Serves>
    constexpr Pick<Config> first_variant(Predicate has_key, const Problem& problem, Serves serves) const
    {
        const std::size_t* size = key_sizes;
        for (std::size_t first = 0; first < count; first += *size++) {
            if (!has_key(configs[first])) continue;
            for (std::size_t row = first; row < first + *size; ++row) {
                if (!takes(row, problem)) continue;
                const auto& variants = conditions[row].variants;
                Config kernel = configs[row];
                for (std::size_t variant = 0; variant < variants.count; ++variant) {
                    if (variants.features) kernel.features = variants.features[variant];
                    if (serves(kernel)) return {at(row), variant, kernel};
                }
            }
        }
        return {};
    }
};

} // namespace tileconf::detail

#endif
