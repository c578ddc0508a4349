// Stands in for a table's kernels, and checks what fmha_fwd() hands to them. It comes after dispatch_probe.hpp.
#include <tileconf/fmha_fwd/args.hpp>

using LaunchArgs = tileconf::FmhaFwdArgs;
#include "recording_kernels.hpp"

#define EACH_TENSOR(DO) \
    DO(q, q_ptr, q) DO(k, k_ptr, k) DO(v, v_ptr, v) DO(o, o_ptr, o) DO(bias, bias_ptr, bias) DO(randval, rand_val_ptr, randval)

// Every field has a value of its own, so that no two can be mixed up. The dispatcher is FlashAttention's.
inline void check_arguments(Dispatcher dispatch)
{
    device_name = "gfx942";
    int n = 1000;
    const auto address = [&] { return reinterpret_cast<void*>(std::uintptr_t(++n) * 256); };
    fmha_fwd_traits t{128, 120, "fp16", true, true, true, mask_enum::mask_top_left, bias_enum::no_bias, true, true, false};
    fmha_fwd_args a{};
    EACH_TENSOR(FILL)
    a.lse_ptr = address(), a.nhead_stride_lse = ++n, a.batch_stride_lse = ++n;
    a.seqstart_q_ptr = address(), a.seqlen_q_ptr = address(), a.cu_seqlen_q_ptr = address();
    a.seqstart_k_ptr = address(), a.seqlen_k_ptr = address(), a.cu_seqlen_k_ptr = address();
    a.batch = 3, a.nhead_q = 8, a.nhead_k = 2, a.hdim_q = 128, a.hdim_v = 120, a.scale_s = 0.25f, a.logits_soft_cap = 30;
    a.seqlen_q = 90, a.seqlen_k = 80, a.max_seqlen_q = 50, a.s_randval = true;
    a.window_size_left = 7, a.window_size_right = 5, a.mask_type = 1, a.p_drop = 0.125f;
    a.drop_seed_offset = std::pair<std::uint64_t, std::uint64_t>{11, 12};
    const auto stream = static_cast<hipStream_t>(address());

    EXPECT(dispatch(t, a, {stream}) == 0 && launches == 1 && seen_stream == stream);
    EACH_TENSOR(COMPARE)
    const auto &q = seen.sequences_q, &k = seen.sequences_k;
    EXPECT(seen.lse.data == a.lse_ptr && seen.lse.stride.head == a.nhead_stride_lse && seen.lse.stride.batch == a.batch_stride_lse);
    EXPECT(q.starts == a.seqstart_q_ptr && q.lengths == a.seqlen_q_ptr && q.cumulative_lengths == a.cu_seqlen_q_ptr);
    EXPECT(k.starts == a.seqstart_k_ptr && k.lengths == a.seqlen_k_ptr && k.cumulative_lengths == a.cu_seqlen_k_ptr);
    EXPECT(seen.seqlen_q == 50 && seen.batch == 3 && seen.heads_q == 8 && seen.heads_kv == 2);
    EXPECT(seen.hdim_q == 128 && seen.hdim_v == 120 && seen.scale == 0.25f && seen.logits_soft_cap == 30);
    EXPECT(seen.window_left == 7 && seen.window_right == 5 && seen.ck_terms.mask == 1);
    EXPECT(seen.dropout.probability == 0.125f && seen.dropout.seed == 11 && seen.dropout.offset == 12);

    t.has_lse = t.has_dropout = t.has_logits_soft_cap = false;
    dispatch(t, a, {});
    EXPECT(!seen.lse.data && !seen.randval.data && seen.dropout.probability == 0 && seen.logits_soft_cap == 0);

    for (bool fmha_fwd_traits::*lacking : {&fmha_fwd_traits::skip_min_seqlen_q, &fmha_fwd_traits::do_fp8_static_quant}) {
        fmha_fwd_traits more = t;
        more.*lacking = true;
        EXPECT(dispatch(more, a, {}) < 0 && launches == 2);
    }
    std::cerr << "checked\n";
}
