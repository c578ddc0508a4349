// Finds the row that takes a GEMM problem. A long table has a hash index, so that few of its rows are tried.
#ifndef TILECONF_GEMM_COMMON_SELECT_HPP
#define TILECONF_GEMM_COMMON_SELECT_HPP

#include <tileconf/detail/rows.hpp>
#include <tileconf/gemm_common/types.hpp>

namespace tileconf::detail {

// The rows of one key whose `when` fixes the same axes to single values. Other axes have a factor of 0.
struct RowClass {
    std::size_t first_row;
    std::uint64_t seed, m, n, k, cu_count;
};

// The rows with one hash, in the order tried. A list ends where the next begins.
struct RowList {
    std::uint32_t hash;
    std::uint32_t begin;
};

struct ListedRow {
    std::uint32_t row;
    int fit;
    int largest_m; // that this row, or an earlier one of the list, admits
};

// What a kernel asks of a problem's sizes, with its row's own split.
struct KernelFit {
    struct {
        Int m, n, k;
    } step;
    int least_k;
    bool sizes_decide; // It asks no more than this of an ordinary problem.
};

struct RowIndex {
    std::span<const RowClass> classes; // by first row
    const int* directory;              // by the top bits of a hash, the first list that may have it
    const RowList* lists;              // by hash
    const ListedRow* listed;
    const KernelFit* fits;
    int shift;

    // Every row of the class that admits these sizes is among these.
    constexpr std::span<const ListedRow> near(const RowClass& of, Int m, Int n, Int k, Int cu_count) const
    {
        using Word = std::uint64_t;
        const Word sum = of.seed + of.m * Word(m) + of.n * Word(n) + of.k * Word(k) + of.cu_count * Word(cu_count);
        const auto hash = static_cast<std::uint32_t>(sum >> 32);
        const RowList* list = lists + directory[hash >> shift];
        while (list->hash < hash) {
            ++list;
        }
        if (list->hash != hash) return {};
        // A binary search that compiles without a branch on the data.
        std::size_t first = list->begin;
        for (std::size_t count = list[1].begin - first; count > 1; count -= count / 2) {
            first += listed[first + count / 2 - 1].largest_m < m ? count / 2 : 0;
        }
        return {listed + first, listed + list[1].begin};
    }
};

constexpr bool divides(Int step, Int size) { return ((step & (step - 1)) == 0 ? size & (step - 1) : size % step) == 0; }

// Far enough below 2 GiB for any element type and for the rest of a last tile, and with no odd stride.
constexpr bool is_ordinary(bool row_major, Int rows, Int columns, Int stride)
{
    constexpr Int most_elements = Int{1} << 29;
    const Int lines = row_major ? rows : columns, line = row_major ? columns : rows;
    const Int pitch = stride == 0 ? line : stride;
    return 0 < lines && lines < most_elements && 0 < line && line <= pitch && pitch < most_elements &&
           stride % 16 == 0 && (lines + 512) * pitch < most_elements;
}

constexpr bool is_ordinary(const auto& /* another op's problem */, Layout) { return false; }

constexpr bool is_ordinary(const GemmProblem& p, Layout layout)
{
    return p.split_k == 1 && is_ordinary(is_a_row_major(layout), p.m, p.k, p.stride_a) &&
           is_ordinary(is_b_row_major(layout), p.k, p.n, p.stride_b) &&
           is_ordinary(is_c_row_major(layout), p.m, p.n, p.stride_c);
}

// The same row as `key.first_for(problem)`.
template <class Config, class When, class Problem>
constexpr const Config* select_gemm(const Rows<Config, When>& key, const Problem& problem, Layout layout)
{
    if (key.index == nullptr) return key.first_for(problem);
    const RowIndex& index = *key.index;
    const Int m = When::m_of(problem);
    const bool ordinary = is_ordinary(problem, layout);
    const std::size_t none = key.offset + key.count;
    std::size_t best = none;
    for (const RowClass& each : index.classes) {
        if (each.first_row >= best) break;
        if (each.first_row < key.offset) continue;
        const auto rows = index.near(each, m, problem.n, problem.k, problem.cu_count);
        // Constant evaluation has a limit on steps, so rows of a kernel that did not fit are passed over at once.
        int unfit = -1;
        for (const ListedRow *at = rows.data(), *end = at + rows.size(); at != end && at->row < best; ++at) {
            if (at->fit == unfit || at->row < key.offset || !key.conditions[at->row - key.offset].admits(problem)) continue;
            const KernelFit& fit = index.fits[at->fit];
            if (!divides(fit.step.m, m) || !divides(fit.step.n, problem.n) ||
                (problem.split_k == 1 && !divides(fit.step.k, problem.k))) {
                unfit = at->fit;
            } else if (ordinary && fit.sizes_decide ? problem.k >= fit.least_k
                                                    : runs(key.configs[at->row - key.offset], problem)) {
                best = at->row;
                break;
            }
        }
    }
    return best == none ? nullptr : key.at(best - key.offset);
}

} // namespace tileconf::detail

#endif
