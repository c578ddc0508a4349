// Defines detail::launch_gemm<Id>, which a generated kernel file calls. Id::config is a GemmConfig.
#ifndef TILECONF_GEMM_BRIDGE_HPP
#define TILECONF_GEMM_BRIDGE_HPP

#include <tileconf/bridge/ck_setup.hpp>
#include <tileconf/gemm/args.hpp>

#ifdef TILECONF_CK_USABLE
#include <tileconf/bridge/ck_tile_gemm.hpp>
#if !TILECONF_CK_HAS_UNIVERSAL_GEMM
#error tileconf: this Composable Kernel has no UniversalGemmKernel, which GEMM needs; use 2025.07 or later
#undef TILECONF_CK_USABLE
#endif
#endif

#ifdef TILECONF_CK_USABLE
#include <tileconf/gemm/bridge/launch.hpp>
#if TILECONF_CK_HAS_STREAM_K
#include <tileconf/gemm/bridge/stream_k_launch.hpp>
#endif
#endif

namespace tileconf::detail {

template <class Id>
hipError_t launch_gemm([[maybe_unused]] const GemmArgs& args, [[maybe_unused]] hipStream_t stream)
{
#ifdef TILECONF_CK_USABLE
    if constexpr (std::is_base_of_v<bridge::Absent, bridge::PipelineOf<Id::config.pipeline>>) {
        static_assert(false, "tileconf: this Composable Kernel has no such GEMM pipeline; use a later one");
    } else if constexpr (std::is_base_of_v<bridge::Absent, bridge::EpilogueOf<Id::config.epilogue>>) {
        static_assert(false, "tileconf: this Composable Kernel has no such GEMM epilogue; use a later one");
    } else if constexpr (bridge::is_buildable<Id, revision_has(bridge::config_of<Id>)>()) {
        if constexpr (Id::config.stream_k == GemmStreamK::none) return bridge::GemmLaunch<Id>::run(args, stream);
#if TILECONF_CK_HAS_STREAM_K
        else return bridge::StreamKLaunch<Id>::run(args, stream);
#endif
    }
#endif
    return hipErrorInvalidValue; // Only after a compile error.
}

} // namespace tileconf::detail

#endif
