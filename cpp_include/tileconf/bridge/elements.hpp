// What the host side of a launch must know of element types. Needs no CK.
#ifndef TILECONF_BRIDGE_ELEMENTS_HPP
#define TILECONF_BRIDGE_ELEMENTS_HPP

#include <tileconf/types.hpp>

namespace tileconf::detail::bridge {

constexpr int bytes_of(DataType type)
{
    using enum DataType;
    if (type == FP64 || type == I64 || type == U64) return 8;
    if (type == FP32 || type == I32 || type == U32) return 4;
    if (type == FP16 || type == BF16 || type == I16 || type == U16) return 2;
    return 1;
}

// FP8 and BF8 by the name of the target's encoding.
constexpr DataType encoded(DataType type, bool ocp_fp8)
{
    using enum DataType;
    if (type == FP8) return ocp_fp8 ? FP8_OCP : FP8_FNUZ;
    if (type == BF8) return ocp_fp8 ? BF8_OCP : BF8_FNUZ;
    return type;
}

} // namespace tileconf::detail::bridge

#endif
