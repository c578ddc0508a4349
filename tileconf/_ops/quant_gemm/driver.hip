// The driver for quantised GEMM.
#include <tileconf/quant_gemm/args.hpp>

#include <math.h>

#include "data_types.hpp"

namespace tileconf::run {
namespace {

// Elements of -1, 0 and 1, with scales of -2, -1, 1 and 2.
constexpr double mean_square = 2.0 / 3 * 2.5;

void fill_scales(Matrix& scales, Random& random)
{
    for (Index row = 0; row < scales.rows; row++) {
        for (Index column = 0; column < scales.columns; column++) {
            scales.set(row, column, (random.chance(0.5) ? 1 : 2) * (random.chance(0.5) ? 1 : -1));
        }
    }
}

// Gives `scaled` the values that the elements stand for. A scale covers `rows` by `columns` of them.
void fill(Matrix& elements, const Matrix& scales, Index rows, Index columns, Matrix& scaled, double density, Random& random)
{
    for (Index row = 0; row < elements.rows; row++) {
        for (Index column = 0; column < elements.columns; column++) {
            const double element = random.chance(density) ? random.up_to(1) : 0;
            elements.set(row, column, element);
            scaled.set(row, column, element * scales(row / rows, column / columns));
        }
    }
}

} // namespace

bool solve(const Problem& problem, const GemmQuantConfig& config, Launch<GemmQuantArgs> launch)
{
    const Index m = problem["m"], n = problem["n"], k = problem["k"], gap = problem["stride_gap"];
    const bool in_blocks = config.scale == GemmQuantScale::block;
    const Index block_n = in_blocks ? 128 : 1, block_k = in_blocks ? 128 : k;
    const auto blocks = [](Index size, Index block) { return (size + block - 1) / block; };

    Matrix a("A", format_of(config.dtype.a), m, k, true, gap), b("B", format_of(config.dtype.b), k, n, false, gap);
    Matrix c("C", format_of(config.dtype.c), m, n, true, gap), bias("the bias", c.format, 1, n);
    Matrix scale_a("A's scales", Format::f32, m, blocks(k, block_k), !config.preshuffle);
    Matrix scale_b("B's scales", Format::f32, blocks(k, block_k), blocks(n, block_n), false);
    // The bias is one more term of each sum.
    Matrix scaled_a("scaled A", Format::f32, m, k + 1), scaled_b("scaled B", Format::f32, k + 1, n);

    Random random(problem);
    fill_scales(scale_a, random);
    fill_scales(scale_b, random);
    // A row-wise scale is the same for a whole sum, so there the largest counts and not the mean.
    const double density = largest_mean_square(c.format, k) / mean_square / (in_blocks ? 1 : 2);
    fill(a, scale_a, 1, block_k, scaled_a, density, random);
    fill(b, scale_b, block_k, block_n, scaled_b, density, random);
    for (Index row = 0; row < m; row++) scaled_a.set(row, k, problem["bias"]);
    for (Index column = 0; column < n; column++) {
        bias.set(0, column, random.up_to(4));
        scaled_b.set(k, column, bias(0, column));
    }

    GemmQuantArgs args{.dtype = config.dtype, .kind = config.kind(), .m = m, .n = n, .k = k,
                       .a = a.data, .b = b.data, .c = c.data, .scale_a = reinterpret_cast<float*>(scale_a.data),
                       .scale_b = reinterpret_cast<float*>(scale_b.data), .bias = problem["bias"] ? bias.data : nullptr,
                       .stride_a = a.stride, .stride_b = b.stride, .stride_c = c.stride, .split_k = problem["split_k"]};
    if (config.preshuffle) {
        char* shuffled = allocate("preshuffled B", n * k, -1);
        if (!GemmPreshuffle{n, k, config.warp_tile.n}.apply(shuffled, b.data, b.stride)) {
            stop(Outcome::fault, "B cannot be preshuffled");
        }
        args.b = shuffled, args.stride_b = 0;
    }
    if (const int error = launch(args, nullptr)) stop(Outcome::fault, "the launch returns HIP error %d", error);
    return is_product(scaled_a, scaled_b, c);
}

} // namespace tileconf::run
