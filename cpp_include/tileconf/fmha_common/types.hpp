// Declares the types that the configs and problems of both passes of attention share.
#ifndef TILECONF_FMHA_COMMON_TYPES_HPP
#define TILECONF_FMHA_COMMON_TYPES_HPP

#include <tileconf/fmha_common/plain_types.hpp>
#include <tileconf/hardware.hpp>

namespace tileconf {

// A problem's mask.
enum class FmhaMaskType : std::uint8_t { NO_MASK, TOP_LEFT_CAUSAL, BOTTOM_RIGHT_CAUSAL, GENERIC };

} // namespace tileconf

#endif
