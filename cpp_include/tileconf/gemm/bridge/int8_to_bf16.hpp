// Lets an int8 GEMM have a bf16 C where CK Tile's bf16 is a `ushort`, as it is before HIP 7 and in CK 2025.07. CK would
// cast the int32 sum to that integer, and so take its low bits for the float's bit pattern.
#ifndef TILECONF_GEMM_BRIDGE_INT8_TO_BF16_HPP
#define TILECONF_GEMM_BRIDGE_INT8_TO_BF16_HPP

#include <tileconf/bridge/ck_tile_gemm.hpp>

// A tree from before compv6 may not heed the setting, and for a `__bf16` this does no harm.
#if !CK_TILE_USE_CUSTOM_DATA_TYPE && !(TILECONF_CK_HAS_COMPV6 && CK_TILE_USE_LLVM_BUILTIN_BF16)
namespace ck_tile {

template <>
CK_TILE_HOST_DEVICE constexpr bf16_t type_convert<bf16_t, int32_t>(int32_t sum)
{
    return type_convert<bf16_t>(static_cast<float>(sum));
}

} // namespace ck_tile
#endif

#endif
