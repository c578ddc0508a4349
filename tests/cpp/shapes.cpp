// Which problems `select` gives to 128x128x64 tiles. The tables are in test_headers.py.
#include <tileconf/tables/old.hpp>
#include <tileconf/tables/shapes.hpp>

using namespace tileconf;
using enum DataType;
using enum Layout;

constexpr bool takes(GemmProblem problem, DataType dtype, Layout layout, GpuTarget target = GpuTarget::gfx942)
{
    return shapes::select(problem, dtype, layout, target) != nullptr;
}

// Unpadded, only the contiguous dimensions must be tile multiples.
static_assert(takes({1, 128, 64}, FP16, rcr) && !takes({128, 136, 64}, FP16, rcr) && !takes({128, 128, 72}, FP16, rcr));
static_assert(takes({1, 128, 64}, FP16, rrr) && !takes({128, 136, 64}, FP16, rrr) && !takes({128, 128, 72}, FP16, rrr));
static_assert(takes({128, 128, 1}, FP16, crr) && !takes({136, 128, 64}, FP16, crr) && !takes({128, 136, 64}, FP16, crr));
static_assert(takes({128, 128, 64}, FP16, ccr) && !takes({136, 128, 64}, FP16, ccr) && !takes({128, 128, 72}, FP16, ccr));
static_assert(!takes({0, 128, 64}, FP16, rcr) && !takes({1, -128, 64}, FP16, rcr));

// Padded, they must still be multiples of the vector widths.
static_assert(takes({3, 8, 1000}, BF16, rcr) && !takes({3, 8, 1001}, BF16, rcr) && !takes({3, 12, 1000}, BF16, rcr));
static_assert(takes({3, 7, 16}, FP8, rcr) && !takes({3, 7, 8}, FP8, rcr));

// Split-K needs whole tiles in each part, 16-bit stores in pairs, and after CK 2025.11 a warp tile for each part.
static_assert(takes({.m = 1, .n = 128, .k = 128, .split_k = 2}, FP16, rcr));
static_assert(!takes({.m = 1, .n = 128, .k = 192, .split_k = 2}, FP16, rcr));
static_assert(takes({.m = 1, .n = 8, .k = 32, .split_k = 2}, BF16, rcr));
static_assert(!takes({.m = 1, .n = 8, .k = 16, .split_k = 2}, BF16, rcr));
static_assert(old::select({.m = 1, .n = 8, .k = 16, .split_k = 2}, FP16, rcr, GpuTarget::gfx942) != nullptr);
static_assert(!takes({.m = 1, .n = 128, .k = 128, .split_k = 2}, FP8, rcr));

// No operand may span 2 GiB.
static_assert(takes({32767, 128, 32768}, FP16, rcr) && !takes({32768, 128, 32768}, FP16, rcr));
static_assert(!takes({.m = 1024, .n = 128, .k = 64, .stride_a = 1 << 20}, FP16, rcr));
static_assert(!takes({.m = 1, .n = 128, .k = 64, .stride_c = 64}, FP16, rcr));

// Bounds are inclusive, and an unknown CU count matches none.
static_assert(takes({.m = 2, .n = 64, .k = 64, .cu_count = 304}, I8, rcr));
static_assert(takes({.m = 9, .n = 64, .k = 64, .cu_count = 80}, I8, rcr));
static_assert(!takes({.m = 10, .n = 64, .k = 64, .cu_count = 80}, I8, rcr));
static_assert(!takes({.m = 9, .n = 128, .k = 64, .cu_count = 80}, I8, rcr));
static_assert(!takes({.m = 9, .n = 64, .k = 64}, I8, rcr));

// TDM takes any size with its own epilogue, but no C tail with cshuffle.
constexpr GpuTarget gfx1250 = GpuTarget::gfx1250;
static_assert(takes({118, 102, 1001}, BF16, crr, gfx1250));
static_assert(!takes({.m = 128, .n = 128, .k = 128, .split_k = 2}, BF16, crr, gfx1250));
static_assert(takes({118, 128, 1001}, BF16, rcr, gfx1250) && !takes({192, 448, 1024}, BF16, rcr, gfx1250));
static_assert(takes({.m = 1, .n = 128, .k = 128, .split_k = 2}, BF16, rcr, gfx1250));
static_assert(!takes({.m = 1, .n = 128, .k = 192, .split_k = 2}, BF16, rcr, gfx1250));
