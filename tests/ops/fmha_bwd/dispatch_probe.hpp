// Asks dispatchers with the signature of CK's fmha_bwd() which kernel they start. It comes after fmha_bwd.hpp.
// Each line of input is a problem, and gets one line of output.
#include "named_device.hpp"

using Dispatcher = float (*)(fmha_bwd_traits, fmha_bwd_args, const ck_tile::stream_config&);

inline void answer_problems(const std::map<std::string, Dispatcher>& dispatchers, int log_level)
{
    std::string name;
    fmha_bwd_traits t{};
    fmha_bwd_args a{};
    int mask, bias;
    while (std::cin >> name >> device_name >> t.data_type >> t.hdim_q >> t.hdim_v >> t.is_group_mode >> mask >>
           a.window_size_left >> bias >> t.has_dbias >> t.has_dropout >> t.is_store_randval >> t.is_deterministic >>
           a.batch >> a.seqlen_q >> a.seqlen_k >> a.max_seqlen_q >> a.max_seqlen_k) {
        t.mask_type = static_cast<mask_enum>(a.mask_type = mask);
        t.bias_type = static_cast<bias_enum>(bias);
        a.hdim_q = t.hdim_q, a.hdim_v = t.hdim_v, a.nhead_q = a.nhead_k = 2;
        // As in CK's example, these are set whatever the traits say.
        a.dbias_ptr = a.rand_val_ptr = &a, a.p_drop = 0.1f;
        if (dispatchers.at(name)(t, a, {nullptr, false, log_level}) < 0) std::cout << "none";
        std::cout << '\n';
    }
}
