// Prints the main kernel of a branch of generate.py's dispatcher. It comes after fmha_bwd.hpp.
template <bool masking>
const char* mask_kind(ck_tile::SimplifiedGenericAttentionMask<masking>*) { return masking ? "simplified" : "none"; }

template <bool masking, bool local>
const char* mask_kind(ck_tile::GenericAttentionMask<masking, local>*) { return !masking ? "none" : local ? "generic" : "causal"; }

template <class Dtype, class Mask, class Dropout>
void print_kernel(auto... numbers)
{
    std::cout << (std::is_same_v<Dtype, FmhaBwdFp16> ? "fp16 " : std::is_same_v<Dtype, FmhaBwdBf16> ? "bf16 " : "fp32 ")
              << mask_kind(static_cast<Mask*>(nullptr)) << ' ' << Dropout::IsDropout + Dropout::IsStoreRandval;
    ((std::cout << ' ' << static_cast<int>(numbers)), ...);
}

#ifdef OLDER_TREE
// It has one tile for each head dimension, and no name for its bn0 here.
template <int hdim, class Dtype, bool group, auto pipeline, class Mask, class Dropout, auto bias, bool dbias, bool pad_s,
          bool pad_sk, bool pad_q, bool pad_v, bool deterministic>
void print(fmha_bwd_dq_dk_dv_traits_<hdim, Dtype, group, pipeline, Mask, Dropout, bias, dbias, pad_s, pad_sk, pad_q,
                                     pad_v, deterministic>*)
{
    print_kernel<Dtype, Mask, Dropout>(group, bias, dbias, deterministic, hdim, pad_q, pad_v, false, 0, 0);
}
#define ARCH_PARAMETER
#else
template <int hdim, class Dtype, bool group, class Mask, class Dropout, auto bias, bool dbias, int pad_q, int pad_v,
          bool deterministic, bool trload, int max_seq_q, int bn0>
void print(fmha_bwd_dq_dk_dv_traits_<hdim, Dtype, group, Mask, Dropout, bias, dbias, pad_q, pad_v, deterministic, trload,
                                     max_seq_q, bn0>*)
{
    print_kernel<Dtype, Mask, Dropout>(group, bias, dbias, deterministic, hdim, pad_q, pad_v, trload, max_seq_q, bn0);
}
#define ARCH_PARAMETER , class Arch
#endif

// More constrained than the generated file's own launcher of this name, so every branch calls this one.
#define RECORDING_LAUNCHER(name)                                \
    template <class Dot, class Main, class Convert ARCH_PARAMETER> \
        requires true                                           \
    float name(const ck_tile::stream_config&, fmha_bwd_args)    \
    {                                                           \
        return print(static_cast<Main*>(nullptr)), 0;           \
    }
