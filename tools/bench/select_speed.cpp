// Reads shapes, and prints the CPU nanoseconds that one lookup takes: by `select`, then in a std::unordered_map.
#include <algorithm>
#include <array>
#include <cstdio>
#include <ctime>
#include <iostream>
#include <random>
#include <unordered_map>
#include <vector>

#include <tileconf/tables/gemm.hpp>

using namespace tileconf;
using Shape = std::array<std::int64_t, 3>;

struct Hash {
    std::size_t operator()(const Shape& s) const noexcept { return (s[0] * 1000003u + s[1]) * 1000003u + s[2]; }
};

std::unordered_map<Shape, const GemmConfig*, Hash> winners;
// Not constants, as a launch knows its key only at run time.
volatile DataType dtype = DataType::BF16;
volatile Layout layout = Layout::rcr;
volatile GpuTarget target = GpuTarget::gfx942;
const GemmConfig* volatile sink;

[[gnu::noinline]] const GemmConfig* by_select(const Shape& s)
{
    return gemm::select({.m = s[0], .n = s[1], .k = s[2], .cu_count = 304}, DataType{dtype}, layout, target);
}

[[gnu::noinline]] const GemmConfig* by_map(const Shape& s)
{
    const auto found = winners.find(s);
    return found == winners.end() ? nullptr : found->second;
}

double nanoseconds(const GemmConfig* (*look_up)(const Shape&), const std::vector<Shape>& asked)
{
    const std::clock_t start = std::clock();
    for (const Shape& shape : asked) sink = look_up(shape);
    return 1e9 * double(std::clock() - start) / CLOCKS_PER_SEC / double(asked.size());
}

int main()
{
    std::vector<Shape> shapes, asked;
    for (Shape s; std::cin >> s[0] >> s[1] >> s[2];) {
        shapes.push_back(s);
        if ((winners[s] = by_select(s)) == &gemm::candidates(GpuTarget::gfx942).back()) return 1; // Each has a row.
    }
    std::mt19937 random(1);
    for (int i = 0; i < 200000; ++i) asked.push_back(shapes[random() % shapes.size()]);
    double ours = 1e9, theirs = 1e9;
    for (int round = 0; round < 15; ++round) {
        ours = std::min(ours, nanoseconds(by_select, asked));
        theirs = std::min(theirs, nanoseconds(by_map, asked));
    }
    std::printf("%f %f\n", ours, theirs);
}
