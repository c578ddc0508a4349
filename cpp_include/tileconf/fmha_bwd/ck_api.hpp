// Serves a call of Composable Kernel's fmha_bwd(traits, args, stream_config) from a table. It comes after the user's
// own fmha_bwd.hpp, whose structs differ between trees, so their optional fields are asked for with `requires`.
#ifndef TILECONF_FMHA_BWD_CK_API_HPP
#define TILECONF_FMHA_BWD_CK_API_HPP

#include <tileconf/fmha_bwd/args.hpp>
#include <tileconf/fmha_common/ck_api.hpp>

namespace tileconf::detail {

using FmhaBwdTable = LinkedTable<FmhaBwdRows, FmhaBwdArgs>;

// In group mode, CK's seqlen_q and seqlen_k are the rows of all sequences together.
template <class Args>
void take_ck_sequences(const Args& a, FmhaBwdArgs& args)
{
    FmhaSequences &q = args.sequences_q, &k = args.sequences_k;
    args.seqlen_q = a.max_seqlen_q;
    args.seqlen_k = a.max_seqlen_k;
    q.total_rows = std::max(a.seqlen_q, a.max_seqlen_q);
    k.total_rows = std::max(a.seqlen_k, a.max_seqlen_k);
    take_ck_lengths(a, q, k);
}

// The traits decide which features are on. Callers leave anything in the fields of the others.
template <class Traits, class Args>
FmhaBwdArgs from_ck(const Traits& t, const Args& a, DataType dtype)
{
    FmhaBwdArgs args{
        .dtype = dtype,
        .mode = t.is_group_mode ? FmhaMode::GROUP : FmhaMode::BATCH,
        .batch = a.batch,
        .heads_q = a.nhead_q,
        .heads_kv = a.nhead_k,
        .seqlen_q = a.seqlen_q,
        .seqlen_k = a.seqlen_k,
        .hdim_q = a.hdim_q,
        .hdim_v = a.hdim_v,
        .scale = a.scale,
        .q = {a.q_ptr, {a.stride_q, a.nhead_stride_q, a.batch_stride_q}},
        .k = {a.k_ptr, {a.stride_k, a.nhead_stride_k, a.batch_stride_k}},
        .v = {a.v_ptr, {a.stride_v, a.nhead_stride_v, a.batch_stride_v}},
        .o = {a.o_ptr, {a.stride_o, a.nhead_stride_o, a.batch_stride_o}},
        .lse = {a.lse_ptr, {1, a.nhead_stride_lsed, a.batch_stride_lsed}},
        .d_o = {a.do_ptr, {a.stride_do, a.nhead_stride_do, a.batch_stride_do}},
        .dq = {a.dq_ptr, {a.stride_dq, a.nhead_stride_dq, a.batch_stride_dq}},
        .dk = {a.dk_ptr, {a.stride_dk, a.nhead_stride_dk, a.batch_stride_dk}},
        .dv = {a.dv_ptr, {a.stride_dv, a.nhead_stride_dv, a.batch_stride_dv}},
        .mask = ck_fmha_mask(t.mask_type),
        .window_left = std::max<std::int64_t>(a.window_size_left, -1),
        .window_right = std::max<std::int64_t>(a.window_size_right, -1),
        .bias_type = ck_fmha_bias(t.bias_type),
        .bias = {a.bias_ptr, {a.stride_bias, a.nhead_stride_bias, a.batch_stride_bias}},
        .deterministic = t.is_deterministic,
        .ck_terms = {.row_sums = a.d_ptr,
                     .dq_accumulator = {a.dq_acc_ptr, {a.stride_dq_acc, a.nhead_stride_dq_acc, a.batch_stride_dq_acc}},
                     .share_stride = a.split_stride_dq_acc,
                     .keep_probability = t.has_dropout ? a.p_undrop : 1.0f,
                     .mask = a.mask_type},
    };
    if (t.is_group_mode) take_ck_sequences(a, args);
    if (t.has_dbias) args.dbias = {a.dbias_ptr, {a.stride_dbias, a.nhead_stride_dbias, a.batch_stride_dbias}};
    if (t.has_dropout) args.dropout = ck_dropout(a);
    if (t.has_dropout && t.is_store_randval) {
        args.randval = {a.rand_val_ptr, {a.stride_randval, a.nhead_stride_randval, a.batch_stride_randval}};
    }
    return args;
}

template <class Traits>
Pick<FmhaBwdDQDKDVTileConfig> pick_as_ck(FmhaBwdRows rows, const Traits& t, const FmhaBwdArgs& args)
{
    FmhaBwdProblem problem = args.problem();
    if (t.is_group_mode) { // CK's dispatcher goes by the totals.
        problem.seqlen_q = args.sequences_q.total_rows;
        problem.seqlen_k = args.sequences_k.total_rows;
    }
    FmhaBwdNeeds needs = args.needs();
    needs.left_window = needs.left_window || args.mask == FmhaMaskType::GENERIC;
    needs.dbias = t.has_dbias;
    if (t.has_dropout) needs.dropout = t.is_store_randval ? FmhaDropout::STORE_RANDVAL : FmhaDropout::ON;

    // The caller sized dq_acc: for one share, or for those of the key tiles of this head dimension. A deterministic
    // kernel in place of a plain one, or of a larger head dimension, could write more.
    const auto holds = keys_holding(problem, args.dtype);
    const FmhaBwdDQDKDVTileConfig* smallest = rows.of_key(holds).configs;
    return rows.first_variant(holds, problem, [&](const FmhaBwdDQDKDVTileConfig& kernel) {
        return kernel.features.deterministic == needs.deterministic && has_features_for(kernel, problem, needs) &&
               (!needs.deterministic || kernel.hdim_q == smallest->hdim_q);
    });
}

template <class Traits, class Args>
float ck_fmha_bwd(FmhaBwdTable table, const Traits& traits, const Args& given, const ck_tile::stream_config& stream)
{
    if constexpr (!requires { given.dq_acc_ptr; }) {
        static_assert(sizeof(Args) == 0, "tileconf: --ck-api needs a fmha_bwd.hpp whose caller brings dq_acc, as in CK "
                                         "2025.07 and 2025.11; with a later one, call the table's launch");
        return no_kernel;
    } else {
        if constexpr (requires { given.sink_ptr; }) {
            if (given.sink_ptr) return no_kernel;
        }
        Device device;
        const std::optional<DataType> dtype = ck_fmha_dtype(traits.data_type);
        if (!dtype || find_device(device) != hipSuccess) return no_kernel;

        const FmhaBwdArgs args = from_ck(traits, given, *dtype);
        return table.start(device.target, pick_as_ck(table.rows_on(device.target), traits, args), args, stream);
    }
}

} // namespace tileconf::detail

#endif
