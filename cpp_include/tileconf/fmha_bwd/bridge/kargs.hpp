// Builds Composable Kernel's positional argument lists for the FMHA backward kernels. With `own_accumulator` they
// are 2025.11's; later kernels lay out the workspace themselves.
#ifndef TILECONF_FMHA_BWD_BRIDGE_KARGS_HPP
#define TILECONF_FMHA_BWD_BRIDGE_KARGS_HPP

#include <tuple>

#include <tileconf/fmha_bwd/bridge/operands.hpp>

namespace tileconf::detail::bridge {

// Where the main kernel puts dQ. The strides are unused if CK lays out the workspace.
struct Accumulator {
    void* data;
    Strides stride{};
    int share_stride = 0;
};

// A run of arguments that only some forms of a list have.
template <bool wanted>
auto only_if([[maybe_unused]] auto... values)
{
    if constexpr (wanted) return std::tuple{values...};
    else return std::tuple{};
}

auto always(auto... values) { return std::tuple{values...}; }

auto call(auto function, const auto&... runs) { return std::apply(function, std::tuple_cat(runs...)); }

// The arguments of a group-mode kernel that is told only where the sequences start, as before October 2025.
template <class Kargs>
concept OnlyStarts = requires(Kargs kargs) {
    kargs.seqstart_q_ptr;
    requires !requires { kargs.cu_seqlen_q_ptr; };
};

// Of those kernels, the main one alone also takes the lengths of the keys.
template <class Kernel, bool main>
auto extents_of(const FmhaBwdOperands& x)
{
    const FmhaSequences &q = x.args.sequences_q, &k = x.args.sequences_k;
    if constexpr (!Kernel::kIsGroupMode) return always(x.seqlen_q, x.seqlen_k);
    else if constexpr (OnlyStarts<typename Kernel::Kargs>) return std::tuple_cat(always(q.starts, k.starts), only_if<main>(k.lengths));
    else return always(q.starts, k.starts, q.lengths, k.lengths, q.cumulative_lengths, k.cumulative_lengths);
}

template <class Kernel>
auto dot_do_o_kargs(const FmhaBwdOperands& x)
{
    const FmhaBwdArgs& a = x.args;
    constexpr bool group = Kernel::kIsGroupMode;
    constexpr bool has_sinks = requires(typename Kernel::Kargs kargs) { kargs.sink_ptr; };
    return call([](auto... all) { return Kernel::MakeKargs(all...); },
                always(a.o.data, a.d_o.data, x.row_sums()),
                only_if<has_sinks>(a.lse.data, /*sinks*/ nullptr, nullptr),
                always(x.keep_probability()),
                only_if<group>(a.sequences_q.starts),
                only_if<group && !OnlyStarts<typename Kernel::Kargs>>(a.sequences_q.lengths, a.sequences_q.cumulative_lengths),
                only_if<!group>(x.seqlen_q),
                always(x.hdim_v), only_if<has_sinks>(x.heads),
                always(x.d_o.row, x.o.row, x.d_o.head, x.o.head, x.lse.head),
                only_if<!group>(x.d_o.batch, x.o.batch, x.lse.batch));
}

// With an accumulator of ours, the strides of dQ are the accumulator's.
template <class Kernel, bool own_accumulator>
auto dq_dk_dv_kargs(const FmhaBwdOperands& x, const Accumulator& acc)
{
    const FmhaBwdArgs& a = x.args;
    constexpr bool group = Kernel::kIsGroupMode;
    const Strides dq = own_accumulator ? acc.stride : x.dq;
    return call(
        [](auto... all) { return Kernel::MakeKargsImpl(all...); },
        always(a.q.data, a.k.data, a.v.data, a.bias.data, a.lse.data, a.d_o.data, x.row_sums(), a.randval.data),
        only_if<!own_accumulator>(a.dq.data),
        always(a.dk.data, a.dv.data, a.dbias.data, acc.data),
        extents_of<Kernel, true>(x),
        only_if<!own_accumulator>(x.batch),
        always(x.hdim_q, x.hdim_v, x.heads, x.heads_per_kv, x.scale),
        always(x.q.row, x.k.row, x.v.row, x.bias.row, x.randval.row, x.d_o.row, dq.row, x.dk.row, x.dv.row, x.dbias.row),
        always(x.q.head, x.k.head, x.v.head, x.bias.head, x.randval.head, x.d_o.head, x.lse.head,
               dq.head, x.dk.head, x.dv.head, x.dbias.head),
        only_if<!group>(x.q.batch, x.k.batch, x.v.batch, x.bias.batch, x.randval.batch, x.d_o.batch, x.lse.batch,
                        dq.batch, x.dk.batch, x.dv.batch, x.dbias.batch),
        only_if<own_accumulator>(acc.share_stride),
        always(x.window_left, x.window_right, x.mask, a.dropout.probability, x.seed_and_offset()));
}

template <class Kernel, bool own_accumulator>
auto convert_dq_kargs(const FmhaBwdOperands& x, const Accumulator& acc)
{
    constexpr bool group = Kernel::kIsGroupMode;
    return call([](auto... all) { return Kernel::MakeKargs(all...); },
                always(acc.data, x.args.dq.data), only_if<!own_accumulator>(x.batch, x.heads),
                extents_of<Kernel, false>(x), always(x.hdim_q),
                always(x.dq.row), only_if<own_accumulator>(acc.stride.row),
                always(x.dq.head), only_if<own_accumulator>(acc.stride.head),
                only_if<!group>(x.dq.batch), only_if<!group && own_accumulator>(acc.stride.batch),
                only_if<own_accumulator>(acc.share_stride));
}

} // namespace tileconf::detail::bridge

#endif
