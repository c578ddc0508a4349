// The driver for block-scaled GEMM.
#include <tileconf/mx_gemm/args.hpp>

#include <math.h>

#include "data_types.hpp"

namespace tileconf::run {
namespace {

// Every format holds the whole numbers up to 3. With scales of 1, 2 and 4, an element's mean square is 4 * 7.
constexpr Index largest_element = 3, scale_bias = 127;
constexpr double mean_square = 28;
constexpr Index pack = 16; // elements, which on gfx950 take 16 bytes even if they have 6 bits

// A, or B with its columns for lines. Either is contiguous along K.
struct Operand {
    Operand(const char* name, DataType type, Index lines, Index k, Index gap)
        : format(format_of(type)), pack_bytes(bits_of(format) == 4 ? 8 : 16), stride(k + gap),
          data(allocate(name, (lines * stride - gap) / pack * pack_bytes, -1)),
          scales(allocate("the scales", lines * k / block, -1))
    {
    }

    // Gives `scaled` the values that the elements and their scales stand for.
    void fill(Matrix& scaled, double density, Random& random)
    {
        const bool is_a = scaled.row_major;
        const Index lines = is_a ? scaled.rows : scaled.columns, k = is_a ? scaled.columns : scaled.rows;
        for (Index i = 0; i < lines * k / block; i++) write<std::uint8_t>(scales, i, scale_bias + 1 + random.up_to(1));
        for (Index line = 0; line < lines; line++) {
            for (Index i = 0; i < k; i++) {
                const double element = random.chance(density) ? random.up_to(largest_element) : 0;
                encode(format, data + (line * stride + i) / pack * pack_bytes, i % pack, element);
                const int exponent = read<std::uint8_t>(scales, (line * k + i) / block) - scale_bias;
                scaled.set(is_a ? line : i, is_a ? i : line, ldexp(element, exponent));
            }
        }
    }

    static constexpr Index block = 32;

    const Format format;
    const Index pack_bytes, stride;
    char *const data, *const scales;
};

} // namespace

bool solve(const Problem& problem, const GemmMxConfig& config, Launch<GemmMxArgs> launch)
{
    if (config.scales != GemmMxScales{} || !is_row_major(config.layout, 0) || is_row_major(config.layout, 1)) {
        stop(Outcome::no_model, "scales other than E8M0 for 32 elements, or an operand that is not contiguous along K");
    }
    const Index m = problem["m"], n = problem["n"], k = problem["k"], gap = problem["stride_gap"];
    Operand a("A", config.dtype.a, m, k, gap), b("B", config.dtype.b, n, k, gap);
    Matrix scaled_a("scaled A", Format::f32, m, k, true), scaled_b("scaled B", Format::f32, k, n, false);
    Matrix c("C", format_of(config.dtype.c), m, n, is_row_major(config.layout, 2), gap);
    Random random(problem);
    const double density = largest_mean_square(c.format, k) / mean_square;
    a.fill(scaled_a, density, random);
    b.fill(scaled_b, density, random);

    GemmMxArgs args{.dtype = config.dtype, .layout = config.layout, .m = m, .n = n, .k = k,
                    .a = a.data, .b = b.data, .c = c.data, .scale_a = a.scales, .scale_b = b.scales,
                    .stride_a = a.stride, .stride_b = b.stride, .stride_c = c.stride};
    run_kernel(launch, args, workspaceBytes(config, args.problem()));
    return is_product(scaled_a, scaled_b, c);
}

} // namespace tileconf::run
