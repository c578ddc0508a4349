// Defines detail::launch_fmha_fwd<Id>, which a generated kernel file calls. Id::config is a FmhaFwdTileConfig.
#ifndef TILECONF_FMHA_FWD_BRIDGE_HPP
#define TILECONF_FMHA_FWD_BRIDGE_HPP

#include <tileconf/bridge/ck_setup.hpp>
#include <tileconf/fmha_fwd/args.hpp>

#ifdef TILECONF_CK_USABLE
#include <tileconf/fmha_fwd/bridge/launch.hpp>
#endif

namespace tileconf::detail {

template <class Id>
hipError_t launch_fmha_fwd([[maybe_unused]] const FmhaFwdArgs& args, [[maybe_unused]] hipStream_t stream)
{
#ifdef TILECONF_CK_USABLE
    if constexpr (bridge::is_buildable<Id, revision_has(bridge::config_of<Id>)>()) {
        return bridge::start_forward<Id>(args, stream);
    }
#endif
    return hipErrorInvalidValue; // Only after a compile error.
}

} // namespace tileconf::detail

#endif
