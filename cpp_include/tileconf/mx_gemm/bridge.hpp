// Defines detail::launch_mx_gemm<Id>, which a generated kernel file calls. Id::config is a GemmMxConfig.
#ifndef TILECONF_MX_GEMM_BRIDGE_HPP
#define TILECONF_MX_GEMM_BRIDGE_HPP

#include <tileconf/bridge/ck_setup.hpp>
#include <tileconf/mx_gemm/bridge/operands.hpp>
#include <tileconf/bridge/verdict.hpp>

namespace tileconf::detail::bridge {

// Specialised by each half of Composable Kernel that has a scaled GEMM, with
//   static hipError_t start(const ScaledOperands&, hipStream_t)
template <class Id, bool classic>
struct ScaledLaunch {};

} // namespace tileconf::detail::bridge

#ifdef TILECONF_CK_USABLE
#if !TILECONF_KERNEL_WMMA && __has_include(<ck/tensor_operation/gpu/device/impl/device_gemm_xdl_cshuffle_v3_mx.hpp>)
#if __has_include(<ck/config.h>)
#include <tileconf/mx_gemm/bridge/classic.hpp>
#else
#define TILECONF_CK_LACKS_CONFIG_H
#endif
#endif
// Without that header anywhere, CK Tile need not be read to know.
#if __has_include(<ck_tile/ops/gemm/kernel/mx_gemm_kernel.hpp>)
#include <tileconf/bridge/ck_tile_gemm.hpp>
#endif
#if defined(TILECONF_CK_HAS_MX_GEMM_KERNEL) && TILECONF_CK_HAS_MX_GEMM_KERNEL
#include <tileconf/mx_gemm/bridge/tile.hpp>
#else
template <>
inline constexpr tileconf::detail::bridge::Seen tileconf::detail::bridge::seen_for<tileconf::GemmMxConfig> =
    Seen{}.with(fact_bit::has_mx_gemm_kernel, false);
#endif
#endif

namespace tileconf::detail {

template <class Id>
hipError_t launch_mx_gemm([[maybe_unused]] const GemmMxArgs& args, [[maybe_unused]] hipStream_t stream)
{
#ifdef TILECONF_CK_USABLE
    using Launch = bridge::ScaledLaunch<Id, mx_gemm_rules::is_classic(Id::config)>;
#ifdef TILECONF_CK_LACKS_CONFIG_H
    constexpr bool needs_config_h = mx_gemm_rules::is_classic(Id::config);
#else
    constexpr bool needs_config_h = false;
#endif
    if constexpr (needs_config_h) {
        static_assert(false, "tileconf: this Composable Kernel has no ck/config.h, which its CMake writes and compv3 needs");
    } else if constexpr (!requires { Launch::start; }) {
        static_assert(false, "tileconf: this Composable Kernel has no such scaled GEMM pipeline; use 2026.11 or later");
    } else if constexpr (bridge::is_buildable<Id, revision_has(bridge::config_of<Id>)>()) {
        return bridge::launch_scaled<Id>(args, Launch::start, stream);
    }
#endif
    return hipErrorInvalidValue; // Only after a compile error.
}

} // namespace tileconf::detail

#endif
