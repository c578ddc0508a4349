// Sets up classic CK (namespace ck), after ck_setup.hpp. If it cannot be used, this gives one error and
// leaves TILECONF_CLASSIC_CK_USABLE undefined.
#ifndef TILECONF_BRIDGE_CLASSIC_CK_SETUP_HPP
#define TILECONF_BRIDGE_CLASSIC_CK_SETUP_HPP

#include <type_traits>

#include <tileconf/bridge/ck_setup.hpp>

// Else an installed ck/config.h would choose the encoding, once for all of that build's targets.
#ifndef CK_USE_OCP_FP8
#define CK_USE_OCP_FP8 0
#endif
#ifndef CK_USE_FNUZ_FP8
#define CK_USE_FNUZ_FP8 0
#endif

// Two names that CK takes from newer HIP.
#if HIP_VERSION_MAJOR < 6
namespace __hip_internal {
using std::is_same;
}
#ifndef __hip_assert
#define __hip_assert(x) ((void)0)
#endif
#endif

namespace tileconf::detail::bridge {

// A device op has a gridwise GEMM for each wave size, or in summer 2025 just one, for 64 lanes.
template <class Op, bool wave64 = true>
consteval auto gridwise_identity()
{
    if constexpr (!requires { typename Op::GridwiseGemm64; }) {
        static_assert(wave64, "tileconf: this Composable Kernel has no such kernel for this target; use a later one");
        return std::type_identity<typename Op::GridwiseGemm>{};
    } else {
        return std::type_identity<std::conditional_t<wave64, typename Op::GridwiseGemm64, typename Op::GridwiseGemm32>>{};
    }
}

template <class Op, bool wave64 = true>
using GridwiseOf = typename decltype(gridwise_identity<Op, wave64>())::type;

} // namespace tileconf::detail::bridge

#ifndef TILECONF_CK_USABLE
#elif !__has_include(<ck/ck.hpp>)
#error tileconf: this kernel needs classic CK, and there is no ck folder beside ck_tile
#elif !__has_include(<ck/config.h>)
#error tileconf: this kernel needs ck/config.h, which CMake generates for CK; an empty file of that name will do
#else
#define TILECONF_CLASSIC_CK_USABLE
#endif

#endif
