// Maps tileconf's element types to CK Tile's.
#ifndef TILECONF_BRIDGE_CK_TYPES_HPP
#define TILECONF_BRIDGE_CK_TYPES_HPP

#include <ck_tile/core.hpp>

#include <tileconf/bridge/bf16_atomics.hpp>
#include <tileconf/types.hpp>

namespace tileconf::detail::bridge {

// CK's trees differ in their templates' parameters. Arguments that come from a pack are checked only where they are used.
template <class...>
struct Types {};
template <auto...>
struct Values {};

// The encoding of CK's 8-bit floats is not part of their type: ck_setup.hpp selects it.
template <DataType type>
consteval auto ck_type_identity()
{
    using enum DataType;
    if constexpr (type == FP64) return std::type_identity<double>{};
    else if constexpr (type == FP32) return std::type_identity<float>{};
    else if constexpr (type == FP16) return std::type_identity<ck_tile::fp16_t>{};
    else if constexpr (type == BF16) return std::type_identity<ck_tile::bf16_t>{};
    else if constexpr (type == FP8 || type == FP8_FNUZ || type == FP8_OCP) return std::type_identity<ck_tile::fp8_t>{};
    else if constexpr (type == BF8 || type == BF8_FNUZ || type == BF8_OCP) return std::type_identity<ck_tile::bf8_t>{};
    else if constexpr (type == I4) return std::type_identity<ck_tile::pk_int4_t>{};
    else if constexpr (type == I8) return std::type_identity<std::int8_t>{};
    else if constexpr (type == I32) return std::type_identity<std::int32_t>{};
    else static_assert(false, "tileconf: this Composable Kernel has no kernels for this dtype");
}

template <DataType type>
using CkType = typename decltype(ck_type_identity<type>())::type;

} // namespace tileconf::detail::bridge

#endif
