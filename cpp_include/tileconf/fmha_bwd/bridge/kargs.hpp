// Composable Kernel's positional argument lists for the FMHA backward kernels. Where the revisions differ,
// an `Accumulator` selects 2025.11's list; later kernels lay out the workspace themselves.
#ifndef TILECONF_FMHA_BWD_BRIDGE_KARGS_HPP
#define TILECONF_FMHA_BWD_BRIDGE_KARGS_HPP

#include <tileconf/fmha_bwd/bridge/operands.hpp>

namespace tileconf::detail::bridge {

// Where the main kernel puts dQ.
struct Accumulator {
    void* data;
    Strides stride;
    int share_stride;
};

// CK's second way to give the sequences' lengths.
inline constexpr const void* no_cumulative_lengths = nullptr;

template <class Kernel>
auto dot_do_o_kargs(const FmhaBwdOperands& x)
{
    const FmhaBwdArgs& a = x.args;
    const float kept = 1 - a.dropout.probability;
    constexpr bool has_sinks = requires(typename Kernel::Kargs kargs) { kargs.sink_ptr; };
    if constexpr (Kernel::kIsGroupMode && has_sinks) {
        return Kernel::MakeKargs(a.o.data, a.d_o.data, x.row_sums(), a.lse.data, /*sinks*/ nullptr, nullptr, kept,
                                 a.sequences_q.starts, a.sequences_q.lengths, no_cumulative_lengths, x.hdim_v, x.heads,
                                 x.d_o.row, x.o.row, x.d_o.head, x.o.head, x.lse.head);
    } else if constexpr (has_sinks) {
        return Kernel::MakeKargs(a.o.data, a.d_o.data, x.row_sums(), a.lse.data, /*sinks*/ nullptr, nullptr, kept,
                                 x.seqlen_q, x.hdim_v, x.heads,
                                 x.d_o.row, x.o.row, x.d_o.head, x.o.head, x.lse.head,
                                 x.d_o.batch, x.o.batch, x.lse.batch);
    } else if constexpr (Kernel::kIsGroupMode) {
        return Kernel::MakeKargs(a.o.data, a.d_o.data, x.row_sums(), kept,
                                 a.sequences_q.starts, a.sequences_q.lengths, no_cumulative_lengths, x.hdim_v,
                                 x.d_o.row, x.o.row, x.d_o.head, x.o.head, x.lse.head);
    } else {
        return Kernel::MakeKargs(a.o.data, a.d_o.data, x.row_sums(), kept, x.seqlen_q, x.hdim_v,
                                 x.d_o.row, x.o.row, x.d_o.head, x.o.head, x.lse.head,
                                 x.d_o.batch, x.o.batch, x.lse.batch);
    }
}

template <class Kernel>
auto dq_dk_dv_kargs(const FmhaBwdOperands& x, const Accumulator& acc)
{
    const FmhaBwdArgs& a = x.args;
    if constexpr (Kernel::kIsGroupMode) {
        return Kernel::MakeKargsImpl(
            a.q.data, a.k.data, a.v.data, a.bias.data, a.lse.data, a.d_o.data, x.row_sums(), a.randval.data,
            a.dk.data, a.dv.data, a.dbias.data, acc.data,
            a.sequences_q.starts, a.sequences_k.starts, a.sequences_q.lengths, a.sequences_k.lengths,
            no_cumulative_lengths, no_cumulative_lengths, x.hdim_q, x.hdim_v, x.heads, x.heads_per_kv, x.scale,
            x.q.row, x.k.row, x.v.row, x.bias.row, x.randval.row, x.d_o.row,
            acc.stride.row, x.dk.row, x.dv.row, x.dbias.row,
            x.q.head, x.k.head, x.v.head, x.bias.head, x.randval.head, x.d_o.head, x.lse.head,
            acc.stride.head, x.dk.head, x.dv.head, x.dbias.head,
            acc.share_stride, x.window_left, x.window_right, x.mask, a.dropout.probability, x.seed_and_offset());
    } else {
        return Kernel::MakeKargsImpl(
            a.q.data, a.k.data, a.v.data, a.bias.data, a.lse.data, a.d_o.data, x.row_sums(), a.randval.data,
            a.dk.data, a.dv.data, a.dbias.data, acc.data,
            x.seqlen_q, x.seqlen_k, x.hdim_q, x.hdim_v, x.heads, x.heads_per_kv, x.scale,
            x.q.row, x.k.row, x.v.row, x.bias.row, x.randval.row, x.d_o.row,
            acc.stride.row, x.dk.row, x.dv.row, x.dbias.row,
            x.q.head, x.k.head, x.v.head, x.bias.head, x.randval.head, x.d_o.head, x.lse.head,
            acc.stride.head, x.dk.head, x.dv.head, x.dbias.head,
            x.q.batch, x.k.batch, x.v.batch, x.bias.batch, x.randval.batch, x.d_o.batch, x.lse.batch,
            acc.stride.batch, x.dk.batch, x.dv.batch, x.dbias.batch,
            acc.share_stride, x.window_left, x.window_right, x.mask, a.dropout.probability, x.seed_and_offset());
    }
}

template <class Kernel>
auto dq_dk_dv_kargs(const FmhaBwdOperands& x)
{
    const FmhaBwdArgs& a = x.args;
    if constexpr (Kernel::kIsGroupMode) {
        return Kernel::MakeKargsImpl(
            a.q.data, a.k.data, a.v.data, a.bias.data, a.lse.data, a.d_o.data, x.row_sums(), a.randval.data,
            a.dq.data, a.dk.data, a.dv.data, a.dbias.data, x.ck_workspace(),
            a.sequences_q.starts, a.sequences_k.starts, a.sequences_q.lengths, a.sequences_k.lengths,
            no_cumulative_lengths, no_cumulative_lengths, x.batch, x.hdim_q, x.hdim_v, x.heads, x.heads_per_kv, x.scale,
            x.q.row, x.k.row, x.v.row, x.bias.row, x.randval.row, x.d_o.row, x.dq.row, x.dk.row, x.dv.row, x.dbias.row,
            x.q.head, x.k.head, x.v.head, x.bias.head, x.randval.head, x.d_o.head, x.lse.head,
            x.dq.head, x.dk.head, x.dv.head, x.dbias.head,
            x.window_left, x.window_right, x.mask, a.dropout.probability, x.seed_and_offset());
    } else {
        return Kernel::MakeKargsImpl(
            a.q.data, a.k.data, a.v.data, a.bias.data, a.lse.data, a.d_o.data, x.row_sums(), a.randval.data,
            a.dq.data, a.dk.data, a.dv.data, a.dbias.data, x.ck_workspace(),
            x.seqlen_q, x.seqlen_k, x.batch, x.hdim_q, x.hdim_v, x.heads, x.heads_per_kv, x.scale,
            x.q.row, x.k.row, x.v.row, x.bias.row, x.randval.row, x.d_o.row, x.dq.row, x.dk.row, x.dv.row, x.dbias.row,
            x.q.head, x.k.head, x.v.head, x.bias.head, x.randval.head, x.d_o.head, x.lse.head,
            x.dq.head, x.dk.head, x.dv.head, x.dbias.head,
            x.q.batch, x.k.batch, x.v.batch, x.bias.batch, x.randval.batch, x.d_o.batch, x.lse.batch,
            x.dq.batch, x.dk.batch, x.dv.batch, x.dbias.batch,
            x.window_left, x.window_right, x.mask, a.dropout.probability, x.seed_and_offset());
    }
}

template <class Kernel>
auto convert_dq_kargs(const FmhaBwdOperands& x, const Accumulator& acc)
{
    const FmhaBwdArgs& a = x.args;
    if constexpr (Kernel::kIsGroupMode) {
        return Kernel::MakeKargs(acc.data, a.dq.data, a.sequences_q.starts, a.sequences_k.starts,
                                 a.sequences_q.lengths, a.sequences_k.lengths,
                                 no_cumulative_lengths, no_cumulative_lengths,
                                 x.hdim_q, x.dq.row, acc.stride.row, x.dq.head, acc.stride.head, acc.share_stride);
    } else {
        return Kernel::MakeKargs(acc.data, a.dq.data, x.seqlen_q, x.seqlen_k, x.hdim_q, x.dq.row, acc.stride.row,
                                 x.dq.head, acc.stride.head, x.dq.batch, acc.stride.batch, acc.share_stride);
    }
}

template <class Kernel>
auto convert_dq_kargs(const FmhaBwdOperands& x)
{
    const FmhaBwdArgs& a = x.args;
    if constexpr (Kernel::kIsGroupMode) {
        return Kernel::MakeKargs(x.ck_workspace(), a.dq.data, x.batch, x.heads,
                                 a.sequences_q.starts, a.sequences_k.starts,
                                 a.sequences_q.lengths, a.sequences_k.lengths,
                                 no_cumulative_lengths, no_cumulative_lengths,
                                 x.hdim_q, x.dq.row, x.dq.head);
    } else {
        return Kernel::MakeKargs(x.ck_workspace(), a.dq.data, x.batch, x.heads, x.seqlen_q, x.seqlen_k,
                                 x.hdim_q, x.dq.row, x.dq.head, x.dq.batch);
    }
}

} // namespace tileconf::detail::bridge

#endif
