// Works out the facts of the Composable Kernel that a kernel file is compiled against. CK has no version macro.
#ifndef TILECONF_BRIDGE_REVISION_HPP
#define TILECONF_BRIDGE_REVISION_HPP

#include <bit>

#include <tileconf/revisions.hpp>

namespace tileconf::detail::bridge {

// The facts that a bridge detected while including CK: which it tested for, and which of those hold.
struct Seen {
    FactBits asked = 0;
    FactBits held = 0;

    constexpr Seen with(FactBits fact, bool holds) const { return {asked | fact, held | (holds ? fact : 0)}; }
    constexpr int differences(CkRevision ck) const
    {
        const FactBits unlike = (fact_bits(ck) ^ held) & asked;
        return std::popcount(static_cast<std::uint64_t>(unlike)) + std::popcount(static_cast<std::uint64_t>(unlike >> 64));
    }
};

// Each op's bridge specialises this.
template <class Config>
inline constexpr Seen seen_for{};

// A config carries the facts that `tileconf build` judged it by, and they are kept unless the headers contradict them.
// Otherwise the nearest declared revision supplies the facts that were not detected. If the headers contradict that
// too, the facts that only a compile or a run can reveal are cleared, as `--ck DIR` does not know them either.
constexpr CkRevision revision_at_hand(CkRevision judged, Seen seen)
{
    CkRevision ck = judged;
    if (judged == CkRevision::unspecified || seen.differences(judged) != 0) {
        ck = declared_revisions[0];
        for (const CkRevision other : declared_revisions) {
            if (seen.differences(other) < seen.differences(ck)) ck = other;
        }
    }
    const FactBits unseen = ~seen.asked & ~(seen.differences(ck) == 0 ? 0 : fact_bit::behaviours);
    // ck_setup.hpp has stopped the compile if CK does not know the target.
    const FactBits targets = fact_bit::has_gfx1153 | fact_bit::has_gfx1250;
    return CkRevision{fact_bit::undeclared | (fact_bits(ck) & unseen) | seen.held | targets};
}

} // namespace tileconf::detail::bridge

#endif
