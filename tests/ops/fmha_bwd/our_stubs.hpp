// Stands in for a table's kernels, and checks what fmha_bwd() hands to them. It comes after dispatch_probe.hpp.
#include <tileconf/fmha_bwd/args.hpp>

using LaunchArgs = tileconf::FmhaBwdArgs;
#include "recording_kernels.hpp"

#define EACH_TENSOR(DO)                                                                                        \
    DO(q, q_ptr, q) DO(k, k_ptr, k) DO(v, v_ptr, v) DO(o, o_ptr, o) DO(d_o, do_ptr, do) DO(dq, dq_ptr, dq)     \
    DO(dk, dk_ptr, dk) DO(dv, dv_ptr, dv) DO(bias, bias_ptr, bias) DO(dbias, dbias_ptr, dbias)                 \
    DO(randval, rand_val_ptr, randval) DO(ck_terms.dq_accumulator, dq_acc_ptr, dq_acc)

// Every field has a value of its own, so that no two can be mixed up. The dispatcher has every feature at hdim 256.
inline void check_arguments(Dispatcher dispatch)
{
    device_name = "gfx942";
    int n = 1000;
    const auto address = [&] { return reinterpret_cast<void*>(std::uintptr_t(++n) * 256); };
    fmha_bwd_traits t{256, 248, "fp16", true, mask_enum::mask_top_left, bias_enum::elementwise_bias, true, true, true, false};
    fmha_bwd_args a{};
    EACH_TENSOR(FILL)
    a.lse_ptr = address(), a.d_ptr = address(), a.nhead_stride_lsed = ++n, a.batch_stride_lsed = ++n;
    a.seqstart_q_ptr = address(), a.seqstart_k_ptr = address(), a.seqlen_k_ptr = address();
#ifndef OLDER_TREE
    a.seqlen_q_ptr = address(), a.cu_seqlen_q_ptr = address(), a.cu_seqlen_k_ptr = address();
#endif
    a.batch = 3, a.nhead_q = 8, a.nhead_k = 2, a.hdim_q = 256, a.hdim_v = 248, a.scale = 0.25f;
    a.seqlen_q = 90, a.seqlen_k = 80, a.max_seqlen_q = 50, a.max_seqlen_k = 40, a.split_stride_dq_acc = ++n;
    a.window_size_left = 7, a.window_size_right = 5, a.mask_type = 1, a.p_drop = 0.125f, a.p_undrop = 0.875f;
    a.drop_seed_offset = std::pair<std::uint64_t, std::uint64_t>{11, 12};
    const auto stream = static_cast<hipStream_t>(address());

    EXPECT(dispatch(t, a, {stream}) == 0 && launches == 1 && seen_stream == stream);
    EACH_TENSOR(COMPARE)
    const auto &q = seen.sequences_q, &k = seen.sequences_k;
    EXPECT(seen.lse.data == a.lse_ptr && seen.ck_terms.row_sums == a.d_ptr);
    EXPECT(seen.lse.stride.head == a.nhead_stride_lsed && seen.lse.stride.batch == a.batch_stride_lsed);
    EXPECT(q.starts == a.seqstart_q_ptr && k.starts == a.seqstart_k_ptr && k.lengths == a.seqlen_k_ptr);
#ifdef OLDER_TREE
    EXPECT(!q.lengths && !q.cumulative_lengths && !k.cumulative_lengths);
    constexpr float each_launch = 12; // It times them one by one.
#else
    EXPECT(q.lengths == a.seqlen_q_ptr && q.cumulative_lengths == a.cu_seqlen_q_ptr && k.cumulative_lengths == a.cu_seqlen_k_ptr);
    constexpr float each_launch = 3;
#endif
    EXPECT(seen.seqlen_q == 50 && seen.seqlen_k == 40 && q.total_rows == 90 && k.total_rows == 80);
    EXPECT(seen.batch == 3 && seen.heads_q == 8 && seen.heads_kv == 2 && seen.hdim_q == 256 && seen.hdim_v == 248);
    EXPECT(seen.scale == 0.25f && seen.window_left == 7 && seen.window_right == 5 && seen.ck_terms.mask == 1);
    EXPECT(seen.ck_terms.share_stride == a.split_stride_dq_acc && seen.ck_terms.keep_probability == 0.875f);
    EXPECT(seen.dropout.probability == 0.125f && seen.dropout.seed == 11 && seen.dropout.offset == 12);

    const std::pair<const void*, const void*> on_device{address(), address()};
    a.drop_seed_offset = on_device;
    // Two launches to warm up and four that are timed, in the stand-in's 12 ms.
    EXPECT(dispatch(t, a, {stream, true, 0, 2, 4}) == each_launch && launches == 7);
    EXPECT(seen.dropout.device_seed == on_device.first && seen.dropout.device_offset == on_device.second);

    t.has_dbias = t.has_dropout = false;
    dispatch(t, a, {});
    EXPECT(!seen.dbias.data && !seen.randval.data && seen.dropout.probability == 0 && seen.ck_terms.keep_probability == 1);

    launch_result = hipErrorInvalidValue;
    bool threw = false;
    try {
        dispatch(t, a, {});
    } catch (const std::runtime_error&) {
        threw = true;
    }
    EXPECT(threw);

    launches = 0;
    for (const char* other : {"gfx90a", "gfx9999"}) {
        device_name = other;
        EXPECT(dispatch(t, a, {}) < 0 && launches == 0);
    }
    std::cerr << "checked\n";
}
