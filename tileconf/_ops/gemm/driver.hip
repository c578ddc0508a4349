// The driver for GEMM.
#include <tileconf/gemm/args.hpp>

#include "data_types.hpp"

namespace tileconf::run {

bool solve(const Problem& problem, const GemmConfig& config, Launch<GemmArgs> launch)
{
    const Index m = problem["m"], n = problem["n"], k = problem["k"], gap = problem["stride_gap"];
    Matrix a("A", format_of(config.dtype.a), m, k, is_row_major(config.layout, 0), gap);
    Matrix b("B", format_of(config.dtype.b), k, n, is_row_major(config.layout, 1), gap);
    Matrix c("C", format_of(config.dtype.c), m, n, is_row_major(config.layout, 2), gap);
    Random random(problem);
    fill_factors(a, b, c.format, random);

    GemmArgs args{.dtype = config.dtype, .layout = config.layout, .m = m, .n = n, .k = k,
                  .a = a.data, .b = b.data, .c = c.data,
                  .stride_a = a.stride, .stride_b = b.stride, .stride_c = c.stride};
    if (problem["split_k"] > 0) args.split_k = problem["split_k"];
    args.cu_count = device.compute_units;
    run_kernel(launch, args, workspaceBytes(config, args.problem()));
    return is_product(a, b, c);
}

} // namespace tileconf::run
