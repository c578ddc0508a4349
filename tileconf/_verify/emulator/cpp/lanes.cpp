// Instructions that tell a lane where it is, pass values between lanes, or compute within one.
#include <math.h>
#include <stdlib.h>

#include "device.hpp"

namespace tileconf::run {
namespace {

unsigned along(Extent extent, int axis) { return axis == 0 ? extent.x : axis == 1 ? extent.y : extent.z; }

void read_first_lane(Slot* const* lanes, const int* constants)
{
    const Slot* first = nullptr;
    for (int lane = 0; lane < most_lanes; lane++) {
        if (lanes[lane] == nullptr) continue;
        if (first == nullptr) first = lanes[lane];
        std::memcpy(lanes[lane][0].bytes, first[1].bytes, constants[0]);
    }
}

void ballot(Slot* const* lanes, const int*)
{
    std::uint64_t mask = 0;
    for (int lane = 0; lane < most_lanes; lane++) {
        if (lanes[lane] != nullptr && lanes[lane][1].as<char>() & 1) mask |= std::uint64_t{1} << lane;
    }
    for (int lane = 0; lane < most_lanes; lane++) {
        if (lanes[lane] != nullptr) lanes[lane][0].set(mask);
    }
}

// Each lane names its source by a byte address. A lane that takes no part gives zero.
void permute_backward(Slot* const* lanes, const int*)
{
    for (int lane = 0; lane < most_lanes; lane++) {
        if (lanes[lane] == nullptr) continue;
        const Slot* source = lanes[lanes[lane][1].as<unsigned>() / 4 % tileconf_run_module.wave_size];
        lanes[lane][0].set(source != nullptr ? source[2].as<unsigned>() : 0);
    }
}

// The upper lanes of the first operand change places with the lower lanes of the second.
void swap_halves(Slot* const* lanes, const int*)
{
    for (int lane = 0; lane < 32; lane++) {
        Slot *lower = lanes[lane], *upper = lanes[lane + 32];
        lower[0].set(lower[1].as<unsigned>(), 0), lower[0].set(upper[1].as<unsigned>(), 1);
        upper[0].set(lower[2].as<unsigned>(), 0), upper[0].set(upper[2].as<unsigned>(), 1);
    }
}

// old, source, and sixteen 4-bit selectors, which pick from the other row of 16 lanes.
void permute_across_rows(Slot* const* lanes, const int*)
{
    for (int lane = 0; lane < tileconf_run_module.wave_size; lane++) {
        const unsigned selector = lanes[0][3 + lane % 16 / 8].as<unsigned>() >> lane % 8 * 4 & 15;
        lanes[lane][0].set(lanes[((lane & ~15) ^ 16) + selector][2].as<unsigned>());
    }
}

} // namespace

TILECONF_MODEL(nothing) {}
TILECONF_MODEL(wait) { meet_wave(Meeting::wait, nullptr, slots, constants); }
TILECONF_MODEL(read_first_lane) { meet_wave(Meeting::exchange, read_first_lane, slots, constants); }
TILECONF_MODEL(ballot) { meet_wave(Meeting::exchange, ballot, slots, constants); }
TILECONF_MODEL(permute_backward) { meet_wave(Meeting::exchange, permute_backward, slots, constants); }
TILECONF_MODEL(swap_halves) { meet_wave(Meeting::whole_wave, swap_halves, slots, constants); }
TILECONF_MODEL(permute_across_rows) { meet_wave(Meeting::whole_wave, permute_across_rows, slots, constants); }

TILECONF_MODEL(wave_size) { slots[0].set(tileconf_run_module.wave_size); }
TILECONF_MODEL(workgroup_id) { slots[0].set(along(position.workgroup, constants[0])); }

TILECONF_MODEL(thread_id)
{
    const unsigned thread = position.thread;
    const Extent block = position.block;
    slots[0].set(along({thread % block.x, thread / block.x % block.y, thread / block.x / block.y}, constants[0]));
}

// Adds the mask's bits below this lane. The constant is the lane of the mask's bit 0.
TILECONF_MODEL(count_lanes_below)
{
    const std::uint64_t below = ((std::uint64_t{1} << lane_id()) - 1) >> constants[0];
    slots[0].set(slots[2].as<unsigned>() + __builtin_popcount(slots[1].as<unsigned>() & static_cast<unsigned>(below)));
}

// Code object 5's hidden arguments start with the count of workgroups, then their size.
TILECONF_MODEL(hidden_arguments)
{
    alignas(8) static char hidden[256];
    for (int axis = 0; axis < 3; axis++) {
        write<std::uint32_t>(hidden, axis, along(position.grid, axis));
        write<std::uint16_t>(hidden + 12, axis, along(position.block, axis));
    }
    slots[0].set(&hidden[0]);
}

// HSA's packet has the workgroup's size, then the grid's in threads.
TILECONF_MODEL(dispatch_packet)
{
    alignas(8) static char packet[64];
    for (int axis = 0; axis < 3; axis++) {
        write<std::uint16_t>(packet + 4, axis, along(position.block, axis));
        write<std::uint32_t>(packet + 12, axis, along(position.grid, axis) * along(position.block, axis));
    }
    slots[0].set(&packet[0]);
}

TILECONF_MODEL(failed_assertion)
{
    stop(Outcome::fault, "fails the assertion `%s` in line %u of %s", slots[1].as<char*>(), slots[3].as<unsigned>(),
         slots[2].as<char*>());
}

TILECONF_MODEL(exp2) { slots[0].set(exp2f(slots[1].as<float>())); }
TILECONF_MODEL(log2) { slots[0].set(log2f(slots[1].as<float>())); }
TILECONF_MODEL(reciprocal) { slots[0].set(1 / slots[1].as<float>()); }

TILECONF_MODEL(median)
{
    const float a = slots[1].as<float>(), b = slots[2].as<float>(), c = slots[3].as<float>();
    const bool unordered = isnan(a) || isnan(b) || isnan(c);
    slots[0].set(unordered ? fminf(fminf(a, b), c) : fmaxf(fminf(a, b), fminf(fmaxf(a, b), c)));
}

// Adds the distances between two operands' halves, or between the whole dwords, to a third.
TILECONF_MODEL(add_distances_16)
{
    const auto distance = [&](int half) {
        return abs(slots[1].as<std::uint16_t>(half) - slots[2].as<std::uint16_t>(half));
    };
    slots[0].set(slots[3].as<unsigned>() + distance(0) + distance(1));
}

TILECONF_MODEL(add_distance_32)
{
    const unsigned a = slots[1].as<unsigned>(), b = slots[2].as<unsigned>();
    slots[0].set(slots[3].as<unsigned>() + (a < b ? b - a : a - b));
}

// Selectors 0 to 7 pick a byte, 8 to 11 spread the sign of a 16-bit half, 12 is zero, and the rest are all ones.
TILECONF_MODEL(permute_bytes)
{
    const std::uint64_t bytes = std::uint64_t{slots[1].as<unsigned>()} << 32 | slots[2].as<unsigned>();
    for (int i = 0; i < 4; i++) {
        const unsigned selector = slots[3].as<std::uint8_t>(i);
        const bool ones = selector > 12 || (selector >= 8 && selector < 12 && bytes >> (16 * (selector - 8) + 15) & 1);
        slots[0].set<std::uint8_t>(selector < 8 ? bytes >> 8 * selector : ones ? 0xff : 0, i);
    }
}

TILECONF_MODEL(pack_halves_toward_zero)
{
    for (int i = 0; i < 2; i++) encode(Format::f16, slots[0].bytes, i, slots[1 + i].as<float>(), Rounding::toward_zero);
}

TILECONF_MODEL(add_half_pairs)
{
    constexpr Format half = Format::f16;
    for (int i = 0; i < 2; i++) {
        encode(half, slots[0].bytes, i, decode(half, slots[1].bytes, i) + decode(half, slots[2].bytes, i));
    }
}

TILECONF_MODEL(multiply_add_half_pairs)
{
    for (int i = 0; i < 2; i++) {
        const auto operand = [&](int slot) { return decode(Format::f16, slots[slot].bytes, i); };
        encode(Format::f16, slots[0].bytes, i, operand(1) * operand(2) + operand(3));
    }
}

TILECONF_MODEL(mask_and_set)
{
    slots[0].set((slots[1].as<unsigned>() & slots[2].as<unsigned>()) | slots[3].as<unsigned>());
}

// A dword, and which of its bytes.
TILECONF_MODEL(widen_8_bit_float)
{
    slots[0].set<float>(decode(Format(constants[0]), slots[1].bytes, slots[2].as<int>()));
}

// A dword, in the scaled form a float whose exponent multiplies the results, and which half of the dword.
TILECONF_MODEL(widen_8_bit_pair)
{
    const bool scaled = constants[2];
    const int first = slots[2 + scaled].as<char>() & 1 ? 2 : 0;
    const int exponent = scaled ? static_cast<int>(slots[2].as<unsigned>() >> 23 & 0xff) - 127 : 0;
    for (int i = 0; i < 2; i++) {
        const double value = decode(Format(constants[0]), slots[1].bytes, first + i);
        encode(Format(constants[1]), slots[0].bytes, i, ldexp(value, exponent));
    }
}

// Two floats, the old dword, and which half of it they replace.
TILECONF_MODEL(pack_8_bit_floats)
{
    slots[0].set(slots[3].as<unsigned>());
    const int first = slots[4].as<char>() & 1 ? 2 : 0;
    for (int i = 0; i < 2; i++) encode(Format(constants[0]), slots[0].bytes, first + i, slots[1 + i].as<float>());
}

} // namespace tileconf::run
