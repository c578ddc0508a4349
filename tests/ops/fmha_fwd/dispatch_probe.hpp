// Asks dispatchers with the signature of CK's fmha_fwd() which kernel they start. It comes after fmha_fwd.hpp.
// Each line of input is a problem, and gets one line of output.
#include "named_device.hpp"

using Dispatcher = float (*)(fmha_fwd_traits, fmha_fwd_args, const ck_tile::stream_config&);

void set_key_lengths(auto& a, bool given)
{
    if constexpr (requires { a.cu_seqlen_k_ptr; }) a.cu_seqlen_k_ptr = given ? &a : nullptr;
}

inline void answer_problems(const std::map<std::string, Dispatcher>& dispatchers, int log_level)
{
    std::string name;
    fmha_fwd_traits t{};
    fmha_fwd_args a{};
    int mask, bias, key_lengths;
    while (std::cin >> name >> device_name >> t.data_type >> t.hdim_q >> t.hdim_v >> t.is_group_mode >> mask >> bias >>
           t.has_logits_soft_cap >> t.has_lse >> t.has_dropout >> key_lengths >> t.is_v_rowmajor >> compute_units >> a.batch >>
           a.nhead_q >> a.seqlen_q >> a.seqlen_k >> a.max_seqlen_q) {
        t.mask_type = static_cast<mask_enum>(a.mask_type = mask);
        t.bias_type = static_cast<bias_enum>(bias);
        a.hdim_q = t.hdim_q, a.hdim_v = t.hdim_v, a.nhead_k = 1, a.window_size_left = -1;
        set_key_lengths(a, key_lengths);
        // As in CK's example, these are set whatever the traits say.
        a.lse_ptr = a.rand_val_ptr = &a, a.p_drop = 0.1f, a.logits_soft_cap = 30;
        if (dispatchers.at(name)(t, a, {nullptr, false, log_level}) < 0) std::cout << "none";
        std::cout << '\n';
    }
}
