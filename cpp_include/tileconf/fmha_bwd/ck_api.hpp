// Serves a call of Composable Kernel's fmha_bwd(traits, args, stream_config) from a table. It comes after the user's
// own fmha_bwd.hpp, whose structs differ between trees, so their optional fields are asked for with `requires`.
#ifndef TILECONF_FMHA_BWD_CK_API_HPP
#define TILECONF_FMHA_BWD_CK_API_HPP

#include <algorithm>
#include <iostream>
#include <optional>
#include <string_view>
#include <variant>

#include <ck_tile/host/kernel_launch.hpp>

#include <tileconf/fmha_bwd/args.hpp>

namespace tileconf::detail {

struct FmhaBwdTable {
    FmhaBwdRows (*rows_on)(GpuTarget);
    std::span<const Launchable<FmhaBwdArgs>> (*kernels_on)(GpuTarget);
    const char* (*kernel_name)(GpuTarget, std::size_t place);
};

constexpr std::optional<DataType> ck_fmha_dtype(std::string_view name)
{
    if (name == "fp16") return DataType::FP16;
    if (name == "bf16") return DataType::BF16;
    if (name == "fp32") return DataType::FP32;
    return {};
}

template <class Mask>
constexpr FmhaMaskType ck_fmha_mask(Mask mask)
{
    using enum FmhaMaskType;
    if (mask == Mask::no_mask) return NO_MASK;
    return mask == Mask::mask_top_left ? TOP_LEFT_CAUSAL : mask == Mask::mask_bottom_right ? BOTTOM_RIGHT_CAUSAL : GENERIC;
}

template <class Bias>
constexpr FmhaBiasType ck_fmha_bias(Bias bias)
{
    using enum FmhaBiasType;
    return bias == Bias::no_bias ? NONE : bias == Bias::alibi ? ALIBI : ELEMENTWISE;
}

// In group mode, CK's seqlen_q and seqlen_k are the rows of all sequences together.
template <class Args>
void take_ck_sequences(const Args& a, FmhaBwdArgs& args)
{
    const auto integers = [](const void* data) { return static_cast<const std::int32_t*>(data); };
    FmhaSequences &q = args.sequences_q, &k = args.sequences_k;
    args.seqlen_q = a.max_seqlen_q;
    args.seqlen_k = a.max_seqlen_k;
    q = {integers(a.seqstart_q_ptr), std::max(a.seqlen_q, a.max_seqlen_q)};
    k = {integers(a.seqstart_k_ptr), std::max(a.seqlen_k, a.max_seqlen_k), integers(a.seqlen_k_ptr)};
    if constexpr (requires { a.seqlen_q_ptr; }) q.lengths = integers(a.seqlen_q_ptr);
    if constexpr (requires { a.cu_seqlen_q_ptr; }) {
        q.cumulative_lengths = integers(a.cu_seqlen_q_ptr);
        k.cumulative_lengths = integers(a.cu_seqlen_k_ptr);
    }
}

template <class Args>
FmhaDropoutArgs ck_dropout(const Args& a)
{
    if (const auto* on_host = std::get_if<0>(&a.drop_seed_offset)) return {a.p_drop, on_host->first, on_host->second};
    const auto [seed, offset] = std::get<1>(a.drop_seed_offset);
    return {a.p_drop, 0, 0, static_cast<const std::uint64_t*>(seed), static_cast<const std::uint64_t*>(offset)};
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

// Gives what CK's launch_kernel gives, or -1 if no kernel fits. It throws if HIP fails, as CK does.
template <class Traits, class Args>
float ck_fmha_bwd(FmhaBwdTable table, const Traits& traits, const Args& given, const ck_tile::stream_config& stream)
{
    constexpr float no_kernel = -1;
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
        const FmhaBwdRows rows = table.rows_on(device.target);
        const auto pick = pick_as_ck(rows, traits, args);
        if (pick.row == nullptr) return no_kernel;

        const auto kernels = table.kernels_on(device.target);
        const std::size_t place = place_of(pick, rows, kernels);
        if (stream.log_level_ > 0) std::cout << ", " << table.kernel_name(device.target, place) << std::flush;
        return ck_tile::launch_kernel(stream, [&](const ck_tile::stream_config& each) {
            ck_tile::hip_check_error(kernels[place].start(args, each.stream_id_));
        });
    }
}

} // namespace tileconf::detail

#endif
