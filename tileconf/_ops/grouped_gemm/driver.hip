// The driver for grouped GEMM.
#include <tileconf/grouped_gemm/args.hpp>

#include "data_types.hpp"

namespace tileconf::run {

namespace {

struct Names {
    const char *m, *a, *b, *c;
};

constexpr Names group_names[] = {{"m0", "A0", "B0", "C0"}, {"m1", "A1", "B1", "C1"}, {"m2", "A2", "B2", "C2"}};

struct Group {
    Matrix a, b, c;
};

} // namespace

bool solve(const Problem& problem, const GemmGroupedConfig& config, Launch<GemmGroupedArgs> launch)
{
    const Index n = problem["n"], k = problem["k"], gap = problem["stride_gap"];
    Index largest_m = 0;
    for (const Names& names : group_names) largest_m = problem[names.m] > largest_m ? problem[names.m] : largest_m;

    Random random(problem);
    std::vector<Group> groups;
    std::vector<GemmGroup> pointers;
    for (const Names& names : group_names) {
        const Index m = problem[names.m];
        // Unless they are packed, all groups have the same strides.
        const auto of_m_rows = [&](const char* name, DataType type, Index columns, int operand) {
            const bool row_major = is_row_major(config.layout, operand);
            const Index own_gap = row_major || gap == 0 ? gap : gap + largest_m - m;
            return Matrix(name, format_of(type), m, columns, row_major, own_gap);
        };
        groups.push_back({of_m_rows(names.a, config.dtype.a, k, 0),
                          Matrix(names.b, format_of(config.dtype.b), k, n, is_row_major(config.layout, 1), gap),
                          of_m_rows(names.c, config.dtype.c, n, 2)});
        auto& [a, b, c] = groups.back();
        fill_factors(a, b, c.format, random);
        pointers.push_back({m, a.data, b.data, c.data});
    }

    GemmGroupedArgs args{.dtype = config.dtype, .layout = config.layout, .groups = pointers, .n = n, .k = k};
    if (gap > 0) {
        args.stride_a = groups[0].a.stride, args.stride_b = groups[0].b.stride, args.stride_c = groups[0].c.stride;
    }
    if (problem["split_k"] > 0) args.split_k = problem["split_k"];
    run_kernel(launch, args, workspaceBytes(config, args.problem()));
    bool right = true;
    for (const auto& [a, b, c] : groups) right = is_product(a, b, c) && right;
    return right;
}

} // namespace tileconf::run
