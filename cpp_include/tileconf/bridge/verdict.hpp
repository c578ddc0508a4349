// Judges a kernel's config again, for the Composable Kernel at hand. `Id` is a kernel file's struct with a
// `config`.
#ifndef TILECONF_BRIDGE_VERDICT_HPP
#define TILECONF_BRIDGE_VERDICT_HPP

#include <type_traits>

#include <tileconf/bridge/ck_setup.hpp>

namespace tileconf::detail::bridge {

#ifdef TILECONF_SKIP_VALIDATION
constexpr bool validating = false;
#else
constexpr bool validating = true;
#endif

template <class Id>
constexpr auto config_of = [] {
    auto config = Id::config;
    config.ck = revision_at_hand(config.ck, seen_for<decltype(config)>);
    return config;
}();

template <class Id>
concept obeys_rules = requires { typename std::bool_constant<validate(config_of<Id>)>; };

// False only after an error, so that the caller can leave CK out and that error stands alone.
template <class Id, bool in_this_revision>
consteval bool is_buildable()
{
    if constexpr (!validating) {
        return true;
    } else if constexpr (!in_this_revision) {
        static_assert(false,
                      "tileconf: this Composable Kernel has no such kernel for this target; use a later one");
        return false;
    } else {
        static_assert(validate(config_of<Id>));
        return obeys_rules<Id>;
    }
}

} // namespace tileconf::detail::bridge

#endif
