// What the ops' drivers share. A driver makes a problem's inputs, launches the kernel, and judges the outputs.
#pragma once

#include <cstdint>
#include <vector>

#include "device.hpp"

namespace tileconf::run {

using Index = std::int64_t;

// An argument of the program: `name=number` words. A name that is left out is 0.
struct Problem {
    const char* text;

    Index operator[](const char* name) const;
};

// Runs one kernel on a problem. False if an output is wrong.
using Solver = bool (*)(const Problem& problem);

// The program's first argument picks among the solvers, by the order in which they were enrolled. Gives true.
bool enrol(Solver solver);

// The same numbers on every machine: SplitMix64.
class Random {
public:
    explicit Random(const Problem& problem);

    Index up_to(Index largest) { return static_cast<Index>(next() % (2 * largest + 1)) - largest; }
    bool chance(double probability) { return (next() >> 11) * 0x1p-53 < probability; }

private:
    std::uint64_t state = 0;

    std::uint64_t next();
};

// A matrix in device memory. Until it is set, each element is NaN or far from any result.
class Matrix {
public:
    Matrix(const char* name, Format format, Index rows, Index columns, bool row_major = true, Index gap = 0);

    double operator()(Index row, Index column) const { return decode(format, data, offset(row, column)); }
    void set(Index row, Index column, double value) { encode(format, data, offset(row, column), value); }

    // Row by row.
    std::vector<double> values() const;

    // Reports the elements that are further from `expected` than `tolerance`, and writes between the lines.
    bool matches(const std::vector<double>& expected, const std::vector<double>& tolerance) const;

    const char* const name;
    const Format format;
    const Index rows, columns;
    const bool row_major;
    const Index stride;
    char* const data;

private:
    Index offset(Index row, Index column) const { return row_major ? row * stride + column : column * stride + row; }
    Index lines() const { return row_major ? rows : columns; }
    Index line() const { return row_major ? columns : rows; }
    void require_gaps_untouched() const;
};

// The largest mean square of a factor's elements for which C's format still holds every sum of k products.
double largest_mean_square(Format c, Index k);

// Fills A and B with whole numbers, small or sparse enough that C's format holds every partial sum.
void fill_factors(Matrix& a, Matrix& b, Format c, Random& random);

bool is_product(const Matrix& a, const Matrix& b, const Matrix& c);

} // namespace tileconf::run
