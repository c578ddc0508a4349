// Launches an FMHA forward kernel: checks the arguments, and hands them over in CK's struct.
#ifndef TILECONF_FMHA_FWD_BRIDGE_LAUNCH_HPP
#define TILECONF_FMHA_FWD_BRIDGE_LAUNCH_HPP

#include <tileconf/fmha_common/operands.hpp>
#include <tileconf/fmha_fwd/args.hpp>
#include <tileconf/fmha_fwd/bridge/kernel.hpp>

namespace tileconf::detail::bridge {

using FmhaFwdOperands = FmhaOperands<FmhaFwdArgs>;

inline std::optional<FmhaFwdOperands> checked_operands(const FmhaFwdTileConfig& config, const FmhaFwdArgs& args)
{
    if (!is_well_formed(args) || args.dtype != config.dtype) return {};
    if (!has_features_for(config, args.problem(), args.needs())) return {};
    FmhaFwdOperands x{args, config.bm0};
    if (!args.ck_terms.hold) {
        const bool has_stray_lengths = !x.group && (args.sequences_q.lengths || args.sequences_k.lengths);
        return !has_stray_lengths && x.resolve_tensors(config.features.lse) ? std::optional(x) : std::nullopt;
    }
    if (args.mask != FmhaMaskType::NO_MASK) { // Such a caller's seqlen_k need not bound a window in a group.
        x.window_left = static_cast<int>(args.window_left);
        x.window_right = static_cast<int>(args.window_right);
    }
    return x.take_as_given() ? std::optional(x) : std::nullopt;
}

// False if this tree's kernel cannot be told a length that was given.
template <class Kargs>
bool set_sequences(Kargs& kargs, const FmhaFwdOperands& x)
{
    const FmhaSequences &q = x.args.sequences_q, &k = x.args.sequences_k;
    if constexpr (requires { kargs.seqstart_q_ptr; }) {
        kargs.seqstart_q_ptr = q.starts, kargs.seqstart_k_ptr = k.starts, kargs.seqlen_k_ptr = k.lengths;
        if constexpr (requires { kargs.seqlen_q_ptr; }) kargs.seqlen_q_ptr = q.lengths;
        else if (q.lengths) return false;
    } else {
        kargs.seqlen_q = x.seqlen_q, kargs.seqlen_k = x.seqlen_k;
        kargs.batch_stride_q = x.q.batch, kargs.batch_stride_k = x.k.batch;
        kargs.batch_stride_v = x.v.batch, kargs.batch_stride_o = x.o.batch;
    }
    if constexpr (requires { kargs.cu_seqlen_k_ptr; }) {
        kargs.cu_seqlen_q_ptr = q.cumulative_lengths, kargs.cu_seqlen_k_ptr = k.cumulative_lengths;
        return true;
    }
    return !q.cumulative_lengths && !k.cumulative_lengths;
}

// The struct has only the fields of its kernel's features. They keep their names from tree to tree, while the order of
// MakeKargs' parameters changes. What a later tree adds stays zero, which is off.
template <FmhaFwdFeatures features, class Kargs>
void set_tensors(Kargs& kargs, const FmhaFwdOperands& x)
{
    const FmhaFwdArgs& a = x.args;
    constexpr bool batch = features.mode == FmhaMode::BATCH;
    kargs.q_ptr = a.q.data, kargs.stride_q = x.q.row, kargs.nhead_stride_q = x.q.head;
    kargs.k_ptr = a.k.data, kargs.stride_k = x.k.row, kargs.nhead_stride_k = x.k.head;
    kargs.v_ptr = a.v.data, kargs.stride_v = x.v.row, kargs.nhead_stride_v = x.v.head;
    kargs.o_ptr = a.o.data, kargs.stride_o = x.o.row, kargs.nhead_stride_o = x.o.head;
    kargs.hdim_q = x.hdim_q, kargs.hdim_v = x.hdim_v, kargs.num_head_q = x.heads, kargs.nhead_ratio_qk = x.heads_per_kv;
    kargs.scale_s = CK_TILE_FMHA_FWD_FAST_EXP2 ? static_cast<float>(x.scale * ck_tile::log2e_v<>) : x.scale;
    if constexpr (features.mask != FmhaMaskKind::NONE) {
        kargs.window_size_left = x.window_left, kargs.window_size_right = x.window_right;
        kargs.mask_type = static_cast<ck_tile::GenericAttentionMaskEnum>(x.mask);
    }
    if constexpr (features.bias == FmhaBiasType::ELEMENTWISE) {
        kargs.bias_ptr = a.bias.data, kargs.stride_bias = x.bias.row, kargs.nhead_stride_bias = x.bias.head;
        if constexpr (batch) kargs.batch_stride_bias = x.bias.batch;
    } else if constexpr (features.bias == FmhaBiasType::ALIBI) {
        kargs.alibi_slope_ptr = a.bias.data, kargs.alibi_slope_stride = x.bias.row;
    }
    if constexpr (features.logits) kargs.init_logits_soft_cap(a.logits_soft_cap);
    if constexpr (features.lse) {
        kargs.lse_ptr = a.lse.data, kargs.nhead_stride_lse = x.lse.head, kargs.batch_stride_lse = x.lse.batch;
    }
    if constexpr (features.dropout) {
        const FmhaDropoutArgs& dropout = a.dropout;
        if (dropout.device_seed) kargs.init_dropout(dropout.probability, dropout.device_seed, dropout.device_offset);
        else kargs.init_dropout(dropout.probability, dropout.seed, dropout.offset);
        kargs.is_store_randval = a.randval.data != nullptr;
        kargs.rand_val_ptr = a.randval.data, kargs.stride_randval = x.randval.row, kargs.nhead_stride_randval = x.randval.head;
        if constexpr (batch) kargs.batch_stride_randval = x.randval.batch;
    }
}

template <class Id>
hipError_t start_forward(const FmhaFwdArgs& args, hipStream_t stream)
{
    constexpr FmhaFwdTileConfig config = config_of<Id>;
    const auto x = checked_operands(config, args);
    if (!x) return hipErrorInvalidValue;
    if constexpr (validating) {
        if (!canRun(config, args.problem())) return hipErrorInvalidValue;
    }
    ForwardArgs<Id> packed{};
    set_tensors<config.features>(packed.kargs, *x);
    if (!set_sequences(packed.kargs, *x)) return hipErrorNotSupported;

    const bool has_key_lengths = x->group && args.sequences_k.lengths != nullptr; // The kernel then swaps y and z.
    const dim3 grid = Forward<Id>::Kernel::GridSize(x->batch, x->heads, x->seqlen_q, x->hdim_v, has_key_lengths);
    if (std::max(grid.y, grid.z) > max_grid_yz(config.target)) return hipErrorInvalidValue;
    return start(fmha_fwd_kernel<Id>, grid, config.block_size(), packed, stream);
}

} // namespace tileconf::detail::bridge

#endif
