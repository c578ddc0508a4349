// The element formats of the GPUs, from their definitions. Nothing here comes from Composable Kernel.
#pragma once

#include <cstddef>
#include <cstring>

namespace tileconf::run {

// In the order of `Format` in intrinsics.py.
enum class Format { f32, f16, bf16, fp8_fnuz, bf8_fnuz, fp8_ocp, bf8_ocp, i8, u8, i32 };

enum class Rounding { nearest_even, toward_zero };

constexpr int bytes_of(Format format)
{
    if (format == Format::f32 || format == Format::i32) return 4;
    return format == Format::f16 || format == Format::bf16 ? 2 : 1;
}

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

double decode(Format format, const void* data, std::size_t index = 0);
void encode(Format format, void* data, std::size_t index, double value, Rounding rounding = Rounding::nearest_even);

// Every whole number up to this one is exact.
double largest_exact_integer(Format format);

} // namespace tileconf::run
