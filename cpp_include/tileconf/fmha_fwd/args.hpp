// Declares the arguments of an FMHA forward launch. Needs HIP, but not Composable Kernel.
#ifndef TILECONF_FMHA_FWD_ARGS_HPP
#define TILECONF_FMHA_FWD_ARGS_HPP

#include <tileconf/detail/choice.hpp>
#include <tileconf/fmha_common/args.hpp>
#include <tileconf/fmha_fwd/table.hpp>

namespace tileconf {

// For a caller of CK's own fmha_fwd(). If `hold` is set, strides and the scale are passed on as they are, even if 0.
struct FmhaFwdCkTerms {
    bool hold = false;
    int mask = 0; // CK's GenericAttentionMaskEnum
};

// O = softmax(scale * Q K^T + bias) V. Every pointer is to device memory. A query that sees no key gets zeros.
// Fill it with designated initializers: later releases add fields at the end.
struct FmhaFwdArgs {
    DataType dtype = DataType::FP16; // of every tensor that names no other
    FmhaMode mode = FmhaMode::BATCH;

    std::int64_t batch = 1;
    std::int64_t heads_q = 1;
    std::int64_t heads_kv = 0; // A divisor of heads_q. 0 is heads_q.
    std::int64_t seqlen_q = 0; // In group mode, the longest.
    std::int64_t seqlen_k = 0;
    std::int64_t hdim_q = 0;
    std::int64_t hdim_v = 0;
    float scale = 0; // 0 is 1 / sqrt(hdim_q).

    FmhaInput q{};    // seqlen_q x hdim_q
    FmhaInput k{};    // seqlen_k x hdim_q, heads_kv heads
    FmhaInput v{};    // seqlen_k x hdim_v, heads_kv heads
    FmhaOutput o{};   // seqlen_q x hdim_v
    FmhaOutput lse{}; // seqlen_q x 1, fp32, with packed rows: the log-sum-exp, if wanted

    // A query sees window_left keys before its diagonal and window_right after it; -1 is all. The diagonal
    // starts at the top left for TOP_LEFT_CAUSAL, and otherwise ends at the bottom right.
    FmhaMaskType mask = FmhaMaskType::NO_MASK;
    std::int64_t window_left = -1;
    std::int64_t window_right = 0;

    FmhaBiasType bias_type = FmhaBiasType::NONE;
    FmhaInput bias{};          // seqlen_q x seqlen_k; for ALIBI, one fp32 slope for each batch and head
    float logits_soft_cap = 0; // If it is positive, a score s becomes cap * tanh(s / cap).

    FmhaDropoutArgs dropout{};
    FmhaOutput randval{}; // seqlen_q x seqlen_k, uint8: dropout's random values, if wanted

    // In batch mode, only cumulative_lengths may be given. It leaves out the rows at the end of each sequence.
    FmhaSequences sequences_q{};
    FmhaSequences sequences_k{};

    std::int64_t cu_count = 0; // for the choice of a row; 0 asks the device

    FmhaFwdCkTerms ck_terms{}; // for the file that `build --ck-api` writes

    constexpr FmhaFwdProblem problem() const
    {
        return {.hdim_q = hdim_q, .hdim_v = hdim_v, .seqlen_q = seqlen_q, .seqlen_k = seqlen_k,
                .grid = batch * heads_q, .mask = mask, .mode = mode, .cu_count = cu_count};
    }

    constexpr FmhaFwdNeeds needs() const
    {
        return {.left_window = window_left >= 0, .bias = bias_type, .logits = logits_soft_cap > 0,
                .lse = lse.data != nullptr, .dropout = dropout.probability != 0 || randval.data != nullptr,
                .key_lengths = sequences_k.cumulative_lengths != nullptr};
    }
};

template <>
struct detail::Launcher<FmhaFwdArgs> {
    static Pick<FmhaFwdTileConfig> pick(FmhaFwdRows rows, FmhaFwdArgs& args, Device device)
    {
        if (args.cu_count == 0) args.cu_count = device.cu_count;
        return pick_fmha_fwd(rows, args.problem(), args.needs(), args.dtype);
    }

    static std::size_t workspace_bytes(const FmhaFwdTileConfig&, const FmhaFwdArgs&) { return 0; }
};

} // namespace tileconf

#endif
