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

#ifndef TILECONF_CK_USABLE
#elif !__has_include(<ck/ck.hpp>)
#error tileconf: this kernel needs classic CK, and there is no ck folder beside ck_tile
#elif !__has_include(<ck/config.h>)
#error tileconf: this kernel needs ck/config.h, which CMake generates for CK; an empty file of that name will do
#else
#define TILECONF_CLASSIC_CK_USABLE
#endif

#endif
