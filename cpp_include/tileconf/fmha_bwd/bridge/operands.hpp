// Checks the arguments of an FMHA backward launch, and puts them in CK's 32-bit terms. Needs no CK.
#ifndef TILECONF_FMHA_BWD_BRIDGE_OPERANDS_HPP
#define TILECONF_FMHA_BWD_BRIDGE_OPERANDS_HPP

#include <variant>

#include <tileconf/fmha_bwd/args.hpp>
#include <tileconf/fmha_common/operands.hpp>

namespace tileconf::detail::bridge {

// The query rows that each companion workgroup is asked to take.
inline constexpr int companion_rows = 64;

struct FmhaBwdOperands : FmhaOperands<FmhaBwdArgs> {
    Strides d_o{}, dq{}, dk{}, dv{}, dbias{};
    Strides dq_accumulator{}; // only on CK's terms

    bool on_ck_terms() const { return args.ck_terms.row_sums != nullptr; }
    void* row_sums() const { return on_ck_terms() ? args.ck_terms.row_sums : args.workspace; }
    float keep_probability() const { return on_ck_terms() ? args.ck_terms.keep_probability : 1 - args.dropout.probability; }
    char* ck_workspace() const { return static_cast<char*>(args.workspace) + row_sums_bytes(args); }

    std::variant<std::pair<std::uint64_t, std::uint64_t>, std::pair<const void*, const void*>> seed_and_offset() const
    {
        const FmhaDropoutArgs& dropout = args.dropout;
        if (dropout.device_seed == nullptr) return std::pair{dropout.seed, dropout.offset};
        return std::pair<const void*, const void*>{dropout.device_seed, dropout.device_offset};
    }
};

inline bool resolve_gradients(FmhaBwdOperands& x)
{
    const FmhaBwdArgs& a = x.args;
    const int bytes = bytes_of(a.dtype);
    return x.take(a.d_o, x.queries(x.hdim_v, bytes), x.d_o) && x.take(a.dq, x.stored(x.queries(x.hdim_q, bytes)), x.dq) &&
           x.take(a.dk, x.stored(x.keys(x.heads, x.hdim_q)), x.dk) &&
           x.take(a.dv, x.stored(x.keys(x.heads, x.hdim_v)), x.dv) &&
           (a.dbias.data == nullptr || x.take(a.dbias, x.stored(x.queries(x.seqlen_k, bytes)), x.dbias));
}

inline bool take_gradients_as_given(FmhaBwdOperands& x)
{
    const FmhaBwdArgs& a = x.args;
    return x.as_given(a.d_o, x.d_o) && x.as_given(a.dq, x.dq) && x.as_given(a.dk, x.dk) && x.as_given(a.dv, x.dv) &&
           x.as_given(a.dbias, x.dbias) && x.as_given(a.ck_terms.dq_accumulator, x.dq_accumulator) &&
           std::in_range<int>(a.ck_terms.share_stride);
}

inline std::optional<FmhaBwdOperands> checked_operands(const FmhaBwdDQDKDVTileConfig& config, const FmhaBwdArgs& args)
{
    if (!is_well_formed(args) || args.seqlen_k == 0 || !has_features_for(config, args)) return {};
    if (std::max(args.batch, args.heads_q) > max_grid_yz(config.target)) return {};
    FmhaBwdOperands operands{{args, std::max({config.bm0, config.bn0, companion_rows})}};
    if (operands.on_ck_terms()) {
        return operands.take_as_given() && take_gradients_as_given(operands) ? std::optional(operands) : std::nullopt;
    }
    // The forward pass takes these in batch mode too. Ignoring them would give gradients over the rows that it left out.
    if (!operands.group && (args.sequences_q.cumulative_lengths || args.sequences_k.cumulative_lengths)) return {};
    if (!operands.resolve_tensors(true) || !resolve_gradients(operands) || !is_usable(args.workspace, 16)) return {};
    // One head's part of the dQ accumulator is one buffer to CK. This also keeps workspaceBytes from overflowing.
    const std::int64_t head_bytes = 4 * std::int64_t{config.hdim_q} * round_up(operands.rows_q, operands.tile_rows);
    if (head_bytes > max_index / dq_shares(config, args) || args.batch * args.heads_q > max_index) return {};
    if (args.workspace_bytes < workspaceBytes(config, args)) return {};
    return operands;
}

} // namespace tileconf::detail::bridge

#endif
