// The element formats of the GPUs, from their definitions. Nothing here comes from Composable Kernel.
#pragma once

#include <cstddef>
#include <cstring>

namespace tileconf::run {

// In the order of `Format` in intrinsics.py.
enum class Format { f32, f16, bf16, fp8_fnuz, bf8_fnuz, fp8_ocp, bf8_ocp, fp6, bf6, fp4, i8, u8, i32 };

enum class Rounding { nearest_even, toward_zero };

constexpr int bits_of(Format format)
{
    using enum Format;
    if (format == f32 || format == i32) return 32;
    if (format == f16 || format == bf16) return 16;
    return format == fp4 ? 4 : format == fp6 || format == bf6 ? 6 : 8;
}

constexpr int bytes_of(Format format) { return bits_of(format) / 8; }

template <class T>
T read(const void* data, std::size_t index = 0)
{
    T value;
    std::memcpy(&value, static_cast<const char*>(data) + index * sizeof value, sizeof value);
    return value;
}

template <class T>
void write(void* data, std::size_t index, T value)
{
    std::memcpy(static_cast<char*>(data) + index * sizeof value, &value, sizeof value);
}

// Elements of less than a byte lie without gaps, from the lowest bit up.
double decode(Format format, const void* data, std::size_t index = 0);
void encode(Format format, void* data, std::size_t index, double value, Rounding rounding = Rounding::nearest_even);

// Every whole number up to this one is exact.
double largest_exact_integer(Format format);

} // namespace tileconf::run
