// Defines detail::launch_quant_gemm<Id>, which a generated kernel file calls. Id::config is a GemmQuantConfig.
#ifndef TILECONF_QUANT_GEMM_BRIDGE_HPP
#define TILECONF_QUANT_GEMM_BRIDGE_HPP

#include <tileconf/bridge/classic_ck_setup.hpp>
#include <tileconf/quant_gemm/args.hpp>

#ifdef TILECONF_CLASSIC_CK_USABLE
#include <tileconf/quant_gemm/bridge/launch.hpp>
#endif

namespace tileconf::detail {

template <class Id>
hipError_t launch_quant_gemm([[maybe_unused]] const GemmQuantArgs& args, [[maybe_unused]] hipStream_t stream)
{
#ifdef TILECONF_CLASSIC_CK_USABLE
    if constexpr (bridge::is_buildable<Id, revision_has(bridge::config_of<Id>)>()) {
        return bridge::QuantGemmLaunch<Id>::run(args, stream);
    }
#endif
    return hipErrorInvalidValue; // Only after a compile error.
}

} // namespace tileconf::detail

#endif
