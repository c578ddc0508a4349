// The driver for GEMM.
#include <tileconf/gemm/args.hpp>

#include "data_types.hpp"

namespace tileconf::run {

// Makes B's values fit four bits, and gives them as CK takes them: plus 8, and the eight of a word interleaved.
static const void* as_int4(Matrix& b)
{
    constexpr int nibbles[] = {0, 4, 1, 5, 2, 6, 3, 7};
    const Index lines = b.row_major ? b.rows : b.columns, line = b.row_major ? b.columns : b.rows;
    char* const words = allocate("the packed B", ((lines - 1) * b.stride + line) / 2, 0);
    for (Index i = 0; i < lines * line; i++) {
        const Index at = i / line * b.stride + i % line;
        const unsigned nibble = (static_cast<int>(decode(b.format, b.data, at)) + 8) & 15;
        encode(b.format, b.data, at, nibble - 8.0);
        write<unsigned>(words, at / 8, read<unsigned>(words, at / 8) | nibble << 4 * nibbles[at % 8]);
    }
    return words;
}

bool solve(const Problem& problem, const GemmConfig& config, Launch<GemmArgs> launch)
{
    const Index m = problem["m"], n = problem["n"], k = problem["k"], gap = problem["stride_gap"];
    Matrix a("A", format_of(config.dtype.a), m, k, is_row_major(config.layout, 0), gap);
    const bool int4 = config.dtype.b == DataType::I4;
    Matrix b("B", int4 ? Format::i8 : format_of(config.dtype.b), k, n, is_row_major(config.layout, 1), int4 ? 8 * gap : gap);
    Matrix c("C", format_of(config.dtype.c), m, n, is_row_major(config.layout, 2), gap);
    Random random(problem);
    fill_factors(a, b, c.format, random);

    GemmArgs args{.dtype = config.dtype, .layout = config.layout, .m = m, .n = n, .k = k,
                  .a = a.data, .b = int4 ? as_int4(b) : b.data, .c = c.data,
                  .stride_a = a.stride, .stride_b = b.stride, .stride_c = c.stride};
    if (problem["split_k"] > 0) args.split_k = problem["split_k"];
    args.cu_count = device.compute_units;
    run_kernel(launch, args, workspaceBytes(config, args.problem()));
    return is_product(a, b, c);
}

} // namespace tileconf::run
