// Lets CK Tile add to bf16 in memory where its bf16 is a `ushort`, as it is before HIP 7. CK then declares the buffer
// atomic `fadd` on integers, which passes the front end and has no instruction in the back end.
#ifndef TILECONF_BRIDGE_BF16_ATOMICS_HPP
#define TILECONF_BRIDGE_BF16_ATOMICS_HPP

#include <concepts>

#include <ck_tile/core.hpp>

// Only these targets have the instruction.
#if defined(CK_TILE_USE_LLVM_BUILTIN_BF16) && !CK_TILE_USE_LLVM_BUILTIN_BF16 && \
    (defined(__gfx950__) || defined(__gfx12__))
namespace tileconf::detail::bridge {

using Bf16Pair = __bf16 __attribute__((ext_vector_type(2)));

__device__ Bf16Pair buffer_add_pair(Bf16Pair, ck_tile::int32x4_t resource, int lane_offset, int wave_offset, int policy)
    __asm("llvm.amdgcn.raw.buffer.atomic.fadd.v2bf16");

} // namespace tileconf::detail::bridge

namespace ck_tile {

// Every buffer atomic of CK's calls this name, and prefers this overload to CK's own as the more constrained.
template <std::same_as<unsigned short> T, index_t N>
CK_TILE_DEVICE void amd_buffer_atomic_add_impl(
    const thread_buffer<T, N>& values, int32x4_t resource, index_t lane_offset, index_t wave_offset)
{
    using tileconf::detail::bridge::Bf16Pair;
    static_assert(N % 2 == 0, "tileconf: bf16 is added in pairs");
    static_for<0, N / 2, 1>{}([&](auto pair) {
        tileconf::detail::bridge::buffer_add_pair(bit_cast<Bf16Pair>(values.template get_as<bf16x2_t>()[pair]),
                                                  resource, lane_offset, wave_offset + pair * sizeof(Bf16Pair), 0);
    });
}

} // namespace ck_tile
#endif

#endif
