// Defines detail::launch_fmha_bwd<Id>, which a generated kernel file calls. Id::config is a FmhaBwdDQDKDVTileConfig.
#ifndef TILECONF_FMHA_BWD_BRIDGE_HPP
#define TILECONF_FMHA_BWD_BRIDGE_HPP

#include <tileconf/bridge/ck_setup.hpp>
#include <tileconf/fmha_bwd/args.hpp>

#ifdef TILECONF_CK_USABLE
#include <tileconf/fmha_bwd/bridge/launch.hpp>
#endif

namespace tileconf::detail {

template <class Id>
hipError_t launch_fmha_bwd([[maybe_unused]] const FmhaBwdArgs& args, [[maybe_unused]] hipStream_t stream)
{
#ifdef TILECONF_CK_USABLE
    constexpr FmhaBwdDQDKDVTileConfig config = bridge::config_of<Id>;
    if constexpr ((config.tdm_kr_ktr || config.tdm_decode || config.qdo_slots != 0) && !bridge::ck_has_fmha_tdm<>) {
        static_assert(false, "tileconf: this Composable Kernel has no TDM pipelines for FMHA; use 2026.11 or later");
    } else if constexpr (bridge::is_buildable<Id, revision_has(config)>()) {
        return bridge::FmhaBwdLaunch<Id>::run(args, stream);
    }
#endif
    return hipErrorInvalidValue; // Only after a compile error.
}

} // namespace tileconf::detail

#endif
