// Defines detail::launch_grouped_gemm<Id>, which a generated kernel file calls. Id::config is a GemmGroupedConfig.
#ifndef TILECONF_GROUPED_GEMM_BRIDGE_HPP
#define TILECONF_GROUPED_GEMM_BRIDGE_HPP

#include <tileconf/bridge/classic_ck_setup.hpp>
#include <tileconf/grouped_gemm/args.hpp>

#ifdef TILECONF_CLASSIC_CK_USABLE
#include <tileconf/grouped_gemm/bridge/launch.hpp>
#endif

namespace tileconf::detail {

template <class Id>
hipError_t launch_grouped_gemm([[maybe_unused]] const GemmGroupedArgs& args, [[maybe_unused]] hipStream_t stream)
{
#if defined(TILECONF_CLASSIC_CK_USABLE) && defined(TILECONF_STAND_IN)
    bridge::instantiate_stand_in<Id>();
#elif defined(TILECONF_CLASSIC_CK_USABLE)
    if constexpr (grouped_gemm_rules::is_wmma(Id::config) && !TILECONF_CK_HAS_WMMA_GROUPED) {
        static_assert(false, "tileconf: this Composable Kernel has no WMMA grouped GEMM; "
                             "use 2026.11 or later, or `device_op: xdl`");
    } else if constexpr (bridge::is_buildable<Id, revision_has(bridge::config_of<Id>)>()) {
        return bridge::GroupedGemmLaunch<Id>::run(args, stream);
    }
#endif
    return hipErrorInvalidValue; // Only after a compile error, or from a stand-in.
}

} // namespace tileconf::detail

#endif
