// Gives the functions that are translated from Python its integer semantics.
#ifndef TILECONF_DETAIL_ARITHMETIC_HPP
#define TILECONF_DETAIL_ARITHMETIC_HPP

#include <cstdint>
#include <initializer_list>

namespace tileconf::detail {

using Int = std::int64_t;

// Config fields are int, but translated code computes in 64 bits.
constexpr Int widen(int value) { return value; }
template <class T>
constexpr T widen(T value) { return value; }

constexpr Int floor_mod(Int a, Int b)
{
    const Int rest = a % b;
    return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}

constexpr Int floor_div(Int a, Int b) { return a / b - (a % b != 0 && (a < 0) != (b < 0) ? 1 : 0); }

constexpr Int abs_of(Int value) { return value < 0 ? -value : value; }

template <class... Rest>
constexpr Int min_of(Int least, Rest... rest)
{
    ((least = rest < least ? rest : least), ...);
    return least;
}

template <class... Rest>
constexpr Int max_of(Int most, Rest... rest)
{
    ((most = rest > most ? rest : most), ...);
    return most;
}

// Python's range(). It is its own iterator.
struct Range {
    Int value;
    Int stop;
    Int step;

    constexpr explicit Range(Int last) : Range(0, last) {}
    constexpr Range(Int first, Int last, Int by = 1) : value(first), stop(last), step(by) {}

    constexpr Range begin() const { return *this; }
    constexpr Range end() const { return *this; }
    constexpr Int operator*() const { return value; }
    constexpr void operator++() { value += step; }
    constexpr bool operator!=(const Range&) const { return step > 0 ? value < stop : value > stop; }
};

} // namespace tileconf::detail

#endif
