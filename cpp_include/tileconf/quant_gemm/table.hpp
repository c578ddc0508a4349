// Adds the kind of scales and of B to a quantised GEMM's key, and computes a config's derived values.
#ifndef TILECONF_QUANT_GEMM_TABLE_HPP
#define TILECONF_QUANT_GEMM_TABLE_HPP

#include <tileconf/gemm_common/table.hpp>
#include <tileconf/quant_gemm/preshuffle.hpp>
#include <tileconf/rules/quant_gemm.hpp>

namespace tileconf {
namespace detail {

template <>
struct RestOfKey<GemmQuantConfig> {
    using Type = GemmQuantKind;
    static constexpr Type of(const GemmQuantConfig& config) { return config.kind(); }
    static constexpr Type of(const auto& args) { return args.kind; }
    static constexpr void require_row(bool found)
    {
        require(found, "tileconf: unsupported kind: this table has no row with that scale and preshuffle");
    }
};

} // namespace detail

constexpr int GemmQuantConfig::block_size() const
{
    return static_cast<int>(detail::quant_gemm_rules::block_size(*this));
}

constexpr GemmQuantConfig GemmQuantConfig::resolved() const
{
    namespace rules = detail::quant_gemm_rules;
    const rules::Operand a = rules::operand_a(*this);
    const rules::Operand b = rules::operand_b(*this);
    const auto narrow = [](detail::Int value) { return static_cast<int>(value); };

    GemmQuantConfig full = *this;
    full.vector = {narrow(rules::load_width(a)), narrow(rules::load_width(b)), narrow(rules::store_width(*this))};
    full.k1 = {narrow(a.k1), narrow(b.k1)};
    full.cluster_a = rules::load_cluster(*this, a);
    full.cluster_b = rules::load_cluster(*this, b);
    full.cluster_c = rules::store_cluster(*this);
    full.shuffle = rules::shuffle(*this);
    return full;
}

constexpr std::size_t workspaceBytes(const GemmQuantConfig&, const GemmProblem&) { return 0; }

} // namespace tileconf

#endif
