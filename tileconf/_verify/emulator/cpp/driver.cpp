#include "driver.hpp"

#include <math.h>
#include <stdlib.h>

namespace tileconf::run {
namespace {

constexpr char unset_byte = 0x7f;

// Static initialisers fill it, in any order of files.
std::vector<Solver>& solvers()
{
    static std::vector<Solver> all;
    return all;
}

} // namespace

const Module& module_of(const char*) { return tileconf_run_module; }

bool enrol(Solver solver)
{
    solvers().push_back(solver);
    return true;
}

Index Problem::operator[](const char* name) const
{
    const std::size_t length = std::strlen(name);
    for (const char* at = text; (at = std::strstr(at, name)) != nullptr; at += length) {
        if ((at == text || at[-1] == ' ') && at[length] == '=') return atoll(at + length + 1);
    }
    return 0;
}

Random::Random(const Problem& problem)
{
    for (const char* at = problem.text; *at != 0; at++) state = next() + *at;
}

std::uint64_t Random::next()
{
    std::uint64_t bits = state += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

Matrix::Matrix(const char* name, Format format, Index rows, Index columns, bool row_major, Index gap)
    : name(name), format(format), rows(rows), columns(columns), row_major(row_major), stride(line() + gap),
      data(allocate(name, rows * columns == 0 ? 0 : (lines() * stride - gap) * bytes_of(format), unset_byte))
{
}

std::vector<double> Matrix::values() const
{
    std::vector<double> all(rows * columns);
    for (Index i = 0; i < rows * columns; i++) all[i] = (*this)(i / columns, i % columns);
    return all;
}

void Matrix::require_gaps_untouched() const
{
    const int bytes = bytes_of(format);
    for (Index i = 0; i + 1 < lines() && line() > 0; i++) {
        for (Index at = (i * stride + line()) * bytes; at < (i + 1) * stride * bytes; at++) {
            if (data[at] == unset_byte) continue;
            stop(Outcome::out_of_bounds, "writes past the end of %s %ld of %s, into the gap before the next",
                 row_major ? "row" : "column", i, name);
        }
    }
}

bool Matrix::matches(const std::vector<double>& expected, const std::vector<double>& tolerance) const
{
    require_gaps_untouched();
    const std::vector<double> found = values();
    Index wrong = 0, first = 0;
    for (Index i = rows * columns - 1; i >= 0; i--) {
        if (!(fabs(found[i] - expected[i]) <= tolerance[i])) wrong++, first = i;
    }
    if (wrong == 0) return true;
    const char* element = data + offset(first / columns, first % columns) * bytes_of(format);
    bool written = false;
    for (int i = 0; i < bytes_of(format); i++) written = written || element[i] != unset_byte;
    report("wrong\t%s\t%ld\t%ld\t%ld\t%ld\t%.9g\t%.9g\t%d", name, wrong, rows * columns, first / columns,
           first % columns, found[first], expected[first], written);
    return false;
}

// A sum of k random products deviates by sqrt(k) times the mean square, and stays within 8 such deviations.
double largest_mean_square(Format c, Index k) { return largest_exact_integer(c) / 8 / sqrt(k); }

void fill_factors(Matrix& a, Matrix& b, Format c, Random& random)
{
    // Elements from -n to n have a variance of n (n + 1) / 3.
    const double variance = largest_mean_square(c, a.columns);
    const double exact = fmin(largest_exact_integer(a.format), largest_exact_integer(b.format));
    const auto largest = static_cast<Index>(fmax(1, fmin(exact, sqrt(3 * variance) - 1)));
    const double density = variance / (largest * (largest + 1) / 3.0);
    for (Matrix* factor : {&a, &b}) {
        for (Index i = 0; i < factor->rows * factor->columns; i++) {
            factor->set(i / factor->columns, i % factor->columns, random.chance(density) ? random.up_to(largest) : 0);
        }
    }
}

bool is_product(const Matrix& a, const Matrix& b, const Matrix& c)
{
    const std::vector<double> left = a.values(), right = b.values();
    std::vector<double> product(c.rows * c.columns), tolerance(product.size());
    for (Index i = 0; i < c.rows; i++) {
        for (Index k = 0; k < a.columns; k++) {
            const double factor = left[i * a.columns + k];
            for (Index j = 0; j < c.columns; j++) product[i * c.columns + j] += factor * right[k * c.columns + j];
        }
    }
    // Only an 8-bit C is likely ever to see a sum that it must round.
    const double exact = largest_exact_integer(c.format);
    for (std::size_t i = 0; i < product.size(); i++) {
        if (fabs(product[i]) > exact) tolerance[i] = 2 * fabs(product[i]) / exact;
    }
    return c.matches(product, tolerance);
}

} // namespace tileconf::run

int main(int count, char** arguments)
{
    using namespace tileconf::run;
    report_signals();
    const Solver solve = solvers().at(atoi(arguments[1]));
    for (int i = 2; i < count; i++) {
        const Problem problem{arguments[i]};
        report("problem\t%d", i - 2);
        device = {.reversed = problem["reversed"] != 0};
        if (problem["cu_count"] > 0) device.compute_units = static_cast<int>(problem["cu_count"]);
        if (!solve(problem)) return 0;
        free_buffers();
    }
    report("right");
}
