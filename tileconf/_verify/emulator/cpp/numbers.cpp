#include "numbers.hpp"

#include <math.h>

#include <cstdint>

namespace tileconf::run {
namespace {

// Which bit patterns are not finite: IEEE's last exponent, only the last pattern, only negative zero, or none.
enum class Specials { ieee, last_pattern, negative_zero, none };

struct SmallFloat {
    int exponent_bits;
    int fraction_bits;
    int bias;
    Specials specials;

    unsigned sign() const { return 1u << (exponent_bits + fraction_bits); }
    unsigned nan() const { return specials == Specials::negative_zero ? sign() : sign() - 1; }

    unsigned largest_finite() const
    {
        if (specials == Specials::ieee) return sign() - (1u << fraction_bits) - 1;
        return sign() - (specials == Specials::last_pattern ? 2 : 1);
    }

    double value_of(unsigned bits) const
    {
        const unsigned magnitude = bits & (sign() - 1);
        const double signed_one = bits & sign() ? -1 : 1;
        if (bits == nan() && specials != Specials::none) return NAN;
        if (magnitude > largest_finite()) {
            return specials == Specials::ieee && magnitude == largest_finite() + 1 ? signed_one * INFINITY : NAN;
        }
        const int exponent = magnitude >> fraction_bits;
        const unsigned fraction = magnitude & ((1u << fraction_bits) - 1);
        if (exponent == 0) return signed_one * ldexp(fraction, 1 - bias - fraction_bits);
        return signed_one * ldexp(fraction + (1u << fraction_bits), exponent - bias - fraction_bits);
    }

    unsigned bits_of(double value, Rounding rounding) const
    {
        if (isnan(value)) return nan();
        const unsigned sign_bit = signbit(value) ? sign() : 0;
        const unsigned overflow = specials == Specials::ieee ? sign_bit | (largest_finite() + 1) : nan();
        if (isinf(value)) return overflow;
        const int exponent = value == 0 || ilogb(value) < 1 - bias ? 1 - bias : ilogb(value);
        const double steps = ldexp(fabs(value), fraction_bits - exponent);
        const double rounded = rounding == Rounding::toward_zero ? floor(steps) : nearbyint(steps);
        // The hidden bit, and a carry out of the fraction, add to the exponent.
        const unsigned magnitude = ((exponent + bias - 1) << fraction_bits) + static_cast<unsigned>(rounded);
        if (magnitude > largest_finite()) {
            return rounding == Rounding::toward_zero ? sign_bit | largest_finite() : overflow;
        }
        return magnitude == 0 && specials == Specials::negative_zero ? 0 : sign_bit | magnitude;
    }
};

constexpr SmallFloat small_floats[] = {
    {5, 10, 15, Specials::ieee},         {8, 7, 127, Specials::ieee},       {4, 3, 8, Specials::negative_zero},
    {5, 2, 16, Specials::negative_zero}, {4, 3, 7, Specials::last_pattern}, {5, 2, 15, Specials::ieee},
    {2, 3, 1, Specials::none},           {3, 2, 3, Specials::none},         {2, 1, 1, Specials::none},
};

int place_of(Format format) { return static_cast<int>(format) - static_cast<int>(Format::f16); }

const float* values_of(Format format)
{
    static float* tables[sizeof small_floats / sizeof *small_floats];
    float*& table = tables[place_of(format)];
    if (table == nullptr) {
        const unsigned count = 1u << bits_of(format);
        table = new float[count];
        for (unsigned bits = 0; bits < count; bits++) table[bits] = small_floats[place_of(format)].value_of(bits);
    }
    return table;
}

unsigned read_bits(const void* data, std::size_t index, int bits)
{
    unsigned value = 0;
    for (std::size_t at = (index + 1) * bits; at-- > index * bits;) {
        value = value << 1 | (read<std::uint8_t>(data, at / 8) >> at % 8 & 1);
    }
    return value;
}

void write_bits(void* data, std::size_t index, int bits, unsigned value)
{
    for (std::size_t at = index * bits; at < (index + 1) * bits; at++, value >>= 1) {
        write<std::uint8_t>(data, at / 8, (read<std::uint8_t>(data, at / 8) & ~(1 << at % 8)) | (value & 1) << at % 8);
    }
}

} // namespace

double decode(Format format, const void* data, std::size_t index)
{
    switch (format) {
    case Format::f32: return read<float>(data, index);
    case Format::i32: return read<std::int32_t>(data, index);
    case Format::i8: return read<std::int8_t>(data, index);
    case Format::u8: return read<std::uint8_t>(data, index);
    case Format::f16:
    case Format::bf16: return values_of(format)[read<std::uint16_t>(data, index)];
    case Format::fp6:
    case Format::bf6:
    case Format::fp4: return values_of(format)[read_bits(data, index, bits_of(format))];
    default: return values_of(format)[read<std::uint8_t>(data, index)];
    }
}

void encode(Format format, void* data, std::size_t index, double value, Rounding rounding)
{
    switch (format) {
    case Format::f32: return write<float>(data, index, value);
    case Format::i32: return write<std::uint32_t>(data, index, static_cast<std::int64_t>(value));
    case Format::i8:
    case Format::u8: return write<std::uint8_t>(data, index, static_cast<std::int64_t>(value));
    case Format::f16:
    case Format::bf16:
        return write<std::uint16_t>(data, index, small_floats[place_of(format)].bits_of(value, rounding));
    case Format::fp6:
    case Format::bf6:
    case Format::fp4:
        return write_bits(data, index, bits_of(format), small_floats[place_of(format)].bits_of(value, rounding));
    default: return write<std::uint8_t>(data, index, small_floats[place_of(format)].bits_of(value, rounding));
    }
}

double largest_exact_integer(Format format)
{
    if (format == Format::f32 || format == Format::i32) return 1 << 24;
    if (format == Format::i8 || format == Format::u8) return 127;
    const SmallFloat& kind = small_floats[place_of(format)];
    return fmin(2 << kind.fraction_bits, floor(kind.value_of(kind.largest_finite())));
}

// x86 code calls this to round to bfloat, and libgcc has it only from 13 on. The result travels in a float register.
extern "C" float __truncsfbf2(float value)
{
    float bits = 0;
    encode(Format::bf16, &bits, 0, value);
    return bits;
}

} // namespace tileconf::run
