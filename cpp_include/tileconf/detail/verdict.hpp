// Runs an op's rules on a config, and turns a broken one into a compiler error.
#ifndef TILECONF_DETAIL_VERDICT_HPP
#define TILECONF_DETAIL_VERDICT_HPP

#include <tileconf/hardware.hpp>

namespace tileconf::detail {

// Not constexpr, so reaching it ends constant evaluation, with or without exceptions.
#ifdef __HIP__
__attribute__((host, device))
#endif
inline void the_config_is_refused() {}

// Compilers print this call with its arguments, so the message must be a literal at the call.
constexpr void require(bool holds, const char* /* message */)
{
    if (!holds) {
        the_config_is_refused();
    }
}

// A set of one op's rules, by position.
using RuleBits = Waivers;

constexpr bool has(const RuleBits& set, int rule) { return (set.bits_[rule / 64] >> (rule % 64) & 1) != 0; }
constexpr void add(RuleBits& set, int rule) { set.bits_[rule / 64] |= std::uint64_t{1} << (rule % 64); }

// The twin of RuleSet.faults in Python, less the waived rules.
struct RuleRun {
    Waivers waived;
    RuleBits broken{};
    RuleBits silenced{};

    constexpr bool applies(int rule, std::initializer_list<int> after)
    {
        for (const int earlier : after) {
            if (has(silenced, earlier)) {
                add(silenced, rule);
                return false;
            }
        }
        return !has(waived, rule);
    }

    constexpr void warning(int rule) { add(broken, rule); }

    constexpr void error(int rule)
    {
        add(broken, rule);
        add(silenced, rule);
    }
};

// Specialised in tileconf/rules/<op>.hpp.
template <class Config>
struct Rules;

template <class Config>
constexpr bool revision_has(const Config& config) { return Rules<Config>::revision_has(config); }

// Whether `holds` for the config in each CK revision that it is held to.
template <class Config, class Predicate>
constexpr bool in_each_revision(Config config, Predicate holds)
{
    if (config.ck != CkRevision::unspecified) {
        return holds(config);
    }
    for (const CkRevision revision : default_revisions) {
        config.ck = revision;
        if (revision_has(config) && !holds(config)) {
            return false;
        }
    }
    return true;
}

template <class Config>
constexpr RuleBits broken_rules(const Config& config)
{
    RuleBits broken{};
    in_each_revision(config, [&](const Config& each) {
        RuleRun run{each.allow, broken};
        Rules<Config>::apply(each, run);
        broken = run.broken;
        return true;
    });
    return broken;
}

template <class Config, class Problem>
constexpr bool runs(const Config& config, const Problem& problem)
{
    return in_each_revision(config, [&](const Config& each) { return Rules<Config>::can_run(each, problem); });
}

template <class Config>
constexpr Int largest_lds_bytes(const Config& config)
{
    Int most = 0;
    in_each_revision(config, [&](const Config& each) {
        most = max_of(most, Rules<Config>::lds_bytes(each));
        return true;
    });
    return most;
}

constexpr bool same_text(const char* a, const char* b)
{
    for (; *a != '\0' && *a == *b; ++a, ++b) {
    }
    return *a == *b;
}

template <class Config>
constexpr Waivers waivers_of(std::initializer_list<const char*> codes)
{
    Waivers waivers{};
    for (const char* code : codes) {
        int rule = 0;
        while (rule < Rules<Config>::count && !same_text(Rules<Config>::code(rule), code)) {
            ++rule;
        }
        require(rule < Rules<Config>::count, "tileconf: waive() names a rule that this op does not have");
        add(waivers, rule);
    }
    return waivers;
}

constexpr bool is_known(GpuTarget target) { return target < GpuTarget::_count; }

// Tables spell the target's own 8-bit float encoding as FP8 and BF8.
constexpr DataType as_in_tables(DataType dtype, GpuTarget target)
{
    if (dtype < DataType::FP8_FNUZ || dtype > DataType::BF8_OCP) [[likely]] return dtype;
    const bool ocp = hardware_at(target).ocp_fp8;
    if (dtype == (ocp ? DataType::FP8_OCP : DataType::FP8_FNUZ)) {
        return DataType::FP8;
    }
    return dtype == (ocp ? DataType::BF8_OCP : DataType::BF8_FNUZ) ? DataType::BF8 : dtype;
}

constexpr bool is_known(DataType dtype) { return element_bytes_at(dtype) != 0; }

// The GEMM ops overload these, as their configs have a type for each matrix.
constexpr auto as_in_tables(const auto& config) { return config; }
constexpr bool has_known_dtype(const auto& config) { return is_known(config.dtype); }

} // namespace tileconf::detail

#endif
