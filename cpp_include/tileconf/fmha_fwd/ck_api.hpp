// Serves a call of Composable Kernel's fmha_fwd(traits, args, stream_config) from a table. It comes after the user's
// own fmha_fwd.hpp, whose structs differ between trees, so their optional fields are asked for with `requires`.
#ifndef TILECONF_FMHA_FWD_CK_API_HPP
#define TILECONF_FMHA_FWD_CK_API_HPP

#include <tileconf/fmha_common/ck_api.hpp>
#include <tileconf/fmha_fwd/args.hpp>

namespace tileconf::detail {

template <class Traits, class Args>
bool asks_for_more_than_tileconf_has(const Traits& t, [[maybe_unused]] const Args& a)
{
    bool more = !t.is_v_rowmajor;
    if constexpr (requires { t.skip_min_seqlen_q; }) more = more || t.skip_min_seqlen_q;
    if constexpr (requires { t.do_fp8_static_quant; }) more = more || t.do_fp8_static_quant;
    if constexpr (requires { t.qscale_type; }) more = more || static_cast<int>(t.qscale_type) != 0;
    if constexpr (requires { t.has_sink; }) more = more || t.has_sink;
    if constexpr (requires { a.sink_ptr; }) more = more || a.sink_ptr != nullptr;
    if constexpr (requires { a.num_head_q_total; }) more = more || a.num_head_q_total != 0;
    // Trees of autumn 2025 describe padded sequences with fields that were later replaced.
    if constexpr (requires { a.cu_seqlen_kv_ptr; }) more = more || a.cu_seqlen_q_ptr || a.cu_seqlen_kv_ptr;
    if constexpr (requires { a.seqstart_padded_q_ptr; }) more = more || a.seqstart_padded_q_ptr || a.seqstart_padded_k_ptr;
    return more;
}

// The traits decide which features are on. Callers leave anything in the fields of the others.
template <class Traits, class Args>
FmhaFwdArgs forward_from_ck(const Traits& t, const Args& a, DataType dtype)
{
    FmhaFwdArgs args{
        .dtype = dtype,
        .mode = t.is_group_mode ? FmhaMode::GROUP : FmhaMode::BATCH,
        .batch = a.batch,
        .heads_q = a.nhead_q,
        .heads_kv = a.nhead_k,
        .seqlen_q = t.is_group_mode ? a.max_seqlen_q : a.seqlen_q,
        .seqlen_k = a.seqlen_k,
        .hdim_q = a.hdim_q,
        .hdim_v = a.hdim_v,
        .scale = a.scale_s,
        .q = {a.q_ptr, {a.stride_q, a.nhead_stride_q, a.batch_stride_q}},
        .k = {a.k_ptr, {a.stride_k, a.nhead_stride_k, a.batch_stride_k}},
        .v = {a.v_ptr, {a.stride_v, a.nhead_stride_v, a.batch_stride_v}},
        .o = {a.o_ptr, {a.stride_o, a.nhead_stride_o, a.batch_stride_o}},
        .mask = ck_fmha_mask(t.mask_type),
        .window_left = std::max<std::int64_t>(a.window_size_left, -1),
        .window_right = std::max<std::int64_t>(a.window_size_right, -1),
        .bias_type = ck_fmha_bias(t.bias_type),
        .bias = {a.bias_ptr, {a.stride_bias, a.nhead_stride_bias, a.batch_stride_bias}},
        .ck_terms = {.hold = true, .mask = a.mask_type},
    };
    take_ck_lengths(a, args.sequences_q, args.sequences_k);
    if (t.is_group_mode) { // CK has no longest seqlen_k here, and its kernels read neither total.
        args.sequences_q.total_rows = std::max(a.seqlen_q, a.max_seqlen_q);
        args.sequences_k.total_rows = args.seqlen_k = std::max(a.seqlen_k, 0);
    }
    if constexpr (requires { t.has_logits_soft_cap; }) {
        if (t.has_logits_soft_cap) args.logits_soft_cap = a.logits_soft_cap;
    }
    if (t.has_lse) args.lse = {a.lse_ptr, {1, a.nhead_stride_lse, a.batch_stride_lse}};
    if (t.has_dropout) args.dropout = ck_dropout(a);
    if (t.has_dropout && a.s_randval) {
        args.randval = {a.rand_val_ptr, {a.stride_randval, a.nhead_stride_randval, a.batch_stride_randval}};
    }
    return args;
}

template <class Traits, class Args>
float ck_fmha_fwd(LinkedTable<FmhaFwdRows, FmhaFwdArgs> table, const Traits& traits, const Args& given,
                  const ck_tile::stream_config& stream)
{
    Device device;
    const std::optional<DataType> dtype = ck_fmha_dtype(traits.data_type);
    if (!dtype || asks_for_more_than_tileconf_has(traits, given) || find_device(device) != hipSuccess) return no_kernel;
    const FmhaFwdArgs args = forward_from_ck(traits, given, *dtype);

    // In group mode, CK's dispatcher compares its bounds with the total length, and counts workgroups by the longest.
    FmhaFwdProblem problem = args.problem();
    problem.seqlen_q = traits.is_group_mode ? args.sequences_q.total_rows : args.seqlen_q;
    problem.max_seqlen_q = given.max_seqlen_q;
    problem.cu_count = device.cu_count;
    FmhaFwdNeeds needs = args.needs();
    needs.left_window = needs.left_window || args.mask == FmhaMaskType::GENERIC;
    needs.dropout = traits.has_dropout;
    return table.start(device.target, pick_fmha_fwd(table.rows_on(device.target), problem, needs, *dtype), args, stream);
}

} // namespace tileconf::detail

#endif
