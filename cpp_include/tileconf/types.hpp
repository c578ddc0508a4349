// Declares the types that every op shares. Needs only C++20, in host or device code.
#ifndef TILECONF_TYPES_HPP
#define TILECONF_TYPES_HPP

#include <cstdint>

#include <tileconf/detail/plain_types.hpp>
#include <tileconf/revisions.hpp>

namespace tileconf {

// Tables spell 8-bit floats as FP8 and BF8: the target's own encoding. Lookups also take that
// encoding by its name, and find no row for the other one.
enum class DataType : std::uint8_t {
    FP64, FP32, FP16, BF16, FP8_FNUZ, BF8_FNUZ, FP8_OCP, BF8_OCP,
    I4, I8, I16, I32, I64, U8, U16, U32, U64, FP8, BF8,
    FP4, FP6, BF6, // E2M1, E2M3 and E3M2, densely packed. Only block-scaled GEMM takes them.
};

// Which broken rules make `validate` fail.
enum class Strictness : std::uint8_t { errors, warnings_too };

// Inclusive. The default admits everything.
struct Bounds {
    std::int64_t min = 0;
    std::int64_t max = INT64_MAX;

    constexpr bool contains(std::int64_t value) const { return min <= value && value <= max; }
    constexpr bool operator==(const Bounds&) const = default;
};

// The rules that a config is excused from. Make one with a table's `waive`; the layout is private.
struct Waivers {
    std::uint64_t bits_[2] = {};

    constexpr bool operator==(const Waivers&) const = default;
};

} // namespace tileconf

#endif
