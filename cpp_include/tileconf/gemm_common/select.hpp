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

// The rows of a class that fix the same values form a list, which is contiguous and in the order tried. For most rows
// this entry is all that a lookup reads, which saves a cache miss.
struct ListedRow {
    int m, n, k, cu_count; // what the list fixes, or 0
    int rest;              // the rows from this one to the end of the list
    int largest_m;         // that this row, or an earlier one of the list, admits
    int least_m;           // 0 unless the row admits just the list's values and the Ms from this to largest_m
    int fit;               // an index into RowIndex::fits
    std::uint32_t row;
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
    const int* buckets;                // by the top bits of a hash, where its lists begin
    const ListedRow* listed;
    const KernelFit* fits;
    int shift;

    // Every row of the class that admits these sizes is among these. The class's key ends before `end_row`.
    [[gnu::always_inline]] constexpr std::span<const ListedRow>
    near(const RowClass& of, std::size_t end_row, Int m, Int n, Int k, Int cu_count) const
    {
        using Word = std::uint64_t;
        const Word hash = of.seed + of.m * Word(m) + of.n * Word(n) + of.k * Word(k) + of.cu_count * Word(cu_count);
        const int* bucket = buckets + (hash >> shift);
        for (const ListedRow* list = listed + bucket[0]; list != listed + bucket[1]; list += list->rest) {
            const Int unlike = (list->m ^ (of.m ? m : 0)) | (list->n ^ (of.n ? n : 0)) | (list->k ^ (of.k ? k : 0)) |
                               (list->cu_count ^ (of.cu_count ? cu_count : 0));
            if (unlike != 0 || list->row < of.first_row || list->row >= end_row) continue;
            // A binary search that ends with a branchless count, as half of its last branches would be mispredicted.
            const ListedRow* first = list;
            int count = list->rest, passed = 0;
            for (; count > 16; count -= count / 2) {
                if (first[count / 2 - 1].largest_m < m) first += count / 2;
            }
            for (int at = 0; at < count - 1; ++at) {
                passed += first[at].largest_m < m;
            }
            return {first + passed, list + list->rest};
        }
        return {};
    }
};

constexpr bool divides(Int step, Int size)
{
    if ((step & (step - 1)) == 0) [[likely]] return (size & (step - 1)) == 0;
    return size % step == 0;
}

// An ordinary problem asks for no split, and its matrices have fewer elements than this, even with the rest of a last
// tile. So no element type takes them to 2 GiB.
inline constexpr Int most_ordinary_elements = Int{1} << 29;
inline constexpr Int largest_ordinary_tile = 512;

constexpr bool is_ordinary_stride(Int stride, bool row_major, Int rows, Int columns)
{
    const Int lines = row_major ? rows : columns, line = row_major ? columns : rows;
    return stride == 0 || (line <= stride && stride % 16 == 0 && stride < most_ordinary_elements &&
                           (lines + largest_ordinary_tile) * stride + largest_ordinary_tile < most_ordinary_elements);
}

constexpr bool is_ordinary(const auto& /* another op's problem */, Layout) { return false; }

[[gnu::always_inline]] constexpr bool is_ordinary(const GemmProblem& p, Layout layout)
{
    using Word = std::uint64_t;
    if (p.split_k != 1 || ((Word(p.m) - 1) | (Word(p.n) - 1) | (Word(p.k) - 1)) >= most_ordinary_elements) return false;
    const Int m = p.m + largest_ordinary_tile, n = p.n + largest_ordinary_tile;
    if ((m * n | m * p.k | p.n * p.k) >= most_ordinary_elements) return false;
    return (p.stride_a | p.stride_b | p.stride_c) == 0 ||
           (is_ordinary_stride(p.stride_a, is_a_row_major(layout), p.m, p.k) &&
            is_ordinary_stride(p.stride_b, is_b_row_major(layout), p.k, p.n) &&
            is_ordinary_stride(p.stride_c, is_c_row_major(layout), p.m, p.n));
}

// The first row of the key that matches the problem and can run it.
template <class Config, class When, class Problem>
[[gnu::always_inline]] constexpr const Config*
select_gemm(const Rows<Config, When>& key, const Problem& problem, Layout layout)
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
        const auto rows = index.near(each, none, m, problem.n, problem.k, problem.cu_count);
        // Constant evaluation has a limit on steps, so rows of a kernel that did not fit are passed over at once.
        int unfit = -1;
        for (const ListedRow *at = rows.data(), *end = at + rows.size(); at != end && at->row < best; ++at) {
            if (at->fit == unfit) continue;
            const bool admits = at->least_m != 0 ? at->least_m <= m && m <= at->largest_m
                                                 : key.conditions[at->row - key.offset].admits(problem);
            if (!admits) continue;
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
