// Zeroes the gradients that CK 2025.11 leaves unwritten in group mode, where it passes over a sequence that has
// no queries or no keys. Needs no CK.
#ifndef TILECONF_FMHA_BWD_BRIDGE_EMPTY_HPP
#define TILECONF_FMHA_BWD_BRIDGE_EMPTY_HPP

#include <tileconf/fmha_bwd/bridge/operands.hpp>

namespace tileconf::detail::bridge {

struct GroupGradient {
    void* data;
    Strides stride;
    int columns;
    FmhaSequences rows;
    FmhaSequences partners; // the other side's
};

struct GroupGradients {
    GroupGradient dq, dk, dv;
};

inline constexpr int zeroing_threads = 64;

__device__ inline int length_of(const FmhaSequences& sequences, unsigned index)
{
    if (const std::int32_t* sums = sequences.cumulative_lengths) return sums[index + 1] - sums[index];
    return sequences.lengths ? sequences.lengths[index] : sequences.starts[index + 1] - sequences.starts[index];
}

// A workgroup takes one head of one sequence.
template <class File, int element_bytes>
__global__ __launch_bounds__(zeroing_threads) void zero_unpaired(GroupGradients gradients)
{
    using Bits = std::conditional_t<element_bytes == 4, std::uint32_t, std::uint16_t>;
    const GroupGradient each = blockIdx.x == 0 ? gradients.dq : blockIdx.x == 1 ? gradients.dk : gradients.dv;
    if (length_of(each.partners, blockIdx.z) != 0) return;
    const Int first = each.rows.starts[blockIdx.z], end = first + length_of(each.rows, blockIdx.z);
    Bits* const head = static_cast<Bits*>(each.data) + Int{blockIdx.y} * each.stride.head;
    for (Int row = first; row < end; ++row) {
        for (Int column = threadIdx.x; column < each.columns; column += zeroing_threads) {
            head[row * each.stride.row + column] = 0;
        }
    }
}

template <int element_bytes, class File = ThisFile>
hipError_t zero_unpaired_sequences(const FmhaBwdOperands& x, hipStream_t stream)
{
    const FmhaBwdArgs& a = x.args;
    const GroupGradients gradients{{a.dq.data, x.dq, x.hdim_q, a.sequences_q, a.sequences_k},
                                   {a.dk.data, x.dk, x.hdim_q, a.sequences_k, a.sequences_q},
                                   {a.dv.data, x.dv, x.hdim_v, a.sequences_k, a.sequences_q}};
    return start(zero_unpaired<File, element_bytes>, grid_of(3, x.heads, x.batch), zeroing_threads, gradients, stream);
}

} // namespace tileconf::detail::bridge

#endif
