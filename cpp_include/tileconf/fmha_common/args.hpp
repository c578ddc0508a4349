// Declares the parts of a launch's arguments that both passes of attention share.
#ifndef TILECONF_FMHA_COMMON_ARGS_HPP
#define TILECONF_FMHA_COMMON_ARGS_HPP

#include <tileconf/fmha_common/types.hpp>

namespace tileconf {

// In elements, for a tensor indexed [batch][head][row][column] whose columns are contiguous. A stride of 0
// is packed: it steps over all that the strides before it reach. Group mode has no batch stride.
struct FmhaStrides {
    // For a bias that is the same along a dimension.
    static constexpr std::int64_t broadcast = -1;

    std::int64_t row = 0;
    std::int64_t head = 0;
    std::int64_t batch = 0;
};

struct FmhaInput {
    const void* data = nullptr;
    FmhaStrides stride{};
};

struct FmhaOutput {
    void* data = nullptr;
    FmhaStrides stride{};
};

// Group mode: the sequences of a batch lie one after another along the rows.
struct FmhaSequences {
    const std::int32_t* starts = nullptr;  // batch + 1 row numbers, from 0 to total_rows
    std::int64_t total_rows = 0;
    const std::int32_t* lengths = nullptr; // batch lengths, if there are unused rows between the sequences
    const std::int32_t* cumulative_lengths = nullptr; // or their batch + 1 running sums, which take precedence
};

struct FmhaDropoutArgs {
    float probability = 0;
    std::uint64_t seed = 0; // the same in both passes
    std::uint64_t offset = 0;
    const std::uint64_t* device_seed = nullptr; // If both are given, they replace seed and offset.
    const std::uint64_t* device_offset = nullptr;
};

} // namespace tileconf

#endif
