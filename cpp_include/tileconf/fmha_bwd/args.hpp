// Declares the arguments of an FMHA backward launch, and sizes its workspace. Needs HIP, but not Composable Kernel.
#ifndef TILECONF_FMHA_BWD_ARGS_HPP
#define TILECONF_FMHA_BWD_ARGS_HPP

#include <algorithm>

#include <tileconf/detail/choice.hpp>
#include <tileconf/fmha_bwd/table.hpp>
#include <tileconf/fmha_common/args.hpp>

namespace tileconf {

// What a caller of CK's own fmha_bwd() brings in place of a workspace. If `row_sums` is given, the launch keeps that
// function's terms: strides and the scale mean what they say, 0 too, and the caller has zeroed the accumulator.
struct FmhaBwdCkTerms {
    void* row_sums = nullptr;      // as lse
    FmhaOutput dq_accumulator{};   // as dq, in fp32
    std::int64_t share_stride = 0; // between the key tiles' shares of a deterministic dQ
    float keep_probability = 1;
    int mask = 0; // CK's GenericAttentionMaskEnum, which must be that of the forward pass
};

// The gradients of O = softmax(scale * Q K^T + bias) V. Every pointer is to device memory.
// Fill it with designated initializers: later releases add fields at the end.
struct FmhaBwdArgs {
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

    FmhaInput q{};   // seqlen_q x hdim_q
    FmhaInput k{};   // seqlen_k x hdim_q, heads_kv heads
    FmhaInput v{};   // seqlen_k x hdim_v, heads_kv heads
    FmhaInput o{};   // seqlen_q x hdim_v
    FmhaInput lse{}; // seqlen_q x 1, fp32, with packed rows: the forward pass's log-sum-exp
    FmhaInput d_o{}; // as o

    FmhaOutput dq{}; // as q
    FmhaOutput dk{}; // as k, but heads_q heads: the caller sums those that share a key head
    FmhaOutput dv{}; // as v, likewise

    // At least workspaceBytes(config, args), aligned to 16 bytes. It needs no initial contents.
    void* workspace = nullptr;
    std::size_t workspace_bytes = 0;

    // A query sees window_left keys before its diagonal and window_right after it; -1 is all. The diagonal
    // starts at the top left for TOP_LEFT_CAUSAL, and otherwise ends at the bottom right.
    FmhaMaskType mask = FmhaMaskType::NO_MASK;
    std::int64_t window_left = -1;
    std::int64_t window_right = 0;

    FmhaBiasType bias_type = FmhaBiasType::NONE;
    FmhaInput bias{};   // seqlen_q x seqlen_k; for ALIBI, one fp32 slope for each batch and head
    FmhaOutput dbias{}; // seqlen_q x seqlen_k, if wanted

    FmhaDropoutArgs dropout{};
    FmhaOutput randval{}; // seqlen_q x seqlen_k, uint8: dropout's random values, if wanted

    bool deterministic = false;

    FmhaSequences sequences_q{};
    FmhaSequences sequences_k{};

    FmhaBwdCkTerms ck_terms{}; // for the file that `build --ck-api` writes

    constexpr FmhaBwdProblem problem() const
    {
        return {.hdim_q = hdim_q, .hdim_v = hdim_v, .seqlen_q = seqlen_q, .seqlen_k = seqlen_k,
                .grid = batch * heads_q, .mask = mask, .mode = mode};
    }

    constexpr FmhaBwdNeeds needs() const
    {
        const FmhaDropout unstored = dropout.probability == 0 ? FmhaDropout::NONE : FmhaDropout::ON;
        return {.left_window = window_left >= 0, .bias = bias_type, .dbias = dbias.data != nullptr,
                .dropout = randval.data ? FmhaDropout::STORE_RANDVAL : unstored, .deterministic = deterministic};
    }
};

namespace detail {

// The workspace starts with D, the row sums of dO times O, which CK addresses with lse's strides.
constexpr std::int64_t row_sums_bytes(const FmhaBwdArgs& args)
{
    const bool group = args.mode == FmhaMode::GROUP;
    const std::int64_t rows = group ? args.sequences_q.total_rows : args.seqlen_q;
    const FmhaStrides& given = args.lse.stride;
    const std::int64_t head = std::max(rows, given.head > 0 ? given.head : given.row);
    const std::int64_t batch = given.batch > 0 ? given.batch : std::max(given.row, args.heads_q * head);
    const std::int64_t elements = (group ? 0 : (args.batch - 1) * batch) + (args.heads_q - 1) * head + rows;
    return (4 * elements + 255) / 256 * 256;
}

// A deterministic kernel keeps each key tile's share of dQ apart.
constexpr std::int64_t dq_shares(const FmhaBwdDQDKDVTileConfig& config, const FmhaBwdArgs& args)
{
    return config.features.deterministic ? (args.seqlen_k + config.bn0 - 1) / config.bn0 : 1;
}

constexpr bool has_features_for(const FmhaBwdDQDKDVTileConfig& config, const FmhaBwdArgs& args)
{
    return args.dtype == config.dtype && has_features_for(config, args.problem(), args.needs());
}

} // namespace detail

// Enough for this kernel under any CK revision. It reads sizes and lse's strides, and no pointer.
constexpr std::size_t workspaceBytes(const FmhaBwdDQDKDVTileConfig& config, const FmhaBwdArgs& args)
{
    std::int64_t bytes = detail::row_sums_bytes(args);
    if (config.max_seq_q == 0) { // A decode row writes dQ directly.
        const bool group = args.mode == FmhaMode::GROUP;
        const std::int64_t rows = group ? args.sequences_q.total_rows : args.batch * args.seqlen_q;
        bytes += 4 * detail::dq_shares(config, args) * args.heads_q * rows * config.hdim_q;
        // CK 2026.11's schedule: a page, or 32 bytes for each sequence and for each of up to 2048 compute units.
        bytes += 4096 + (group && config.features.deterministic ? 32 * (args.batch + 2048) + 4096 : 0);
    }
    return static_cast<std::size_t>(bytes);
}

template <>
struct detail::Launcher<FmhaBwdArgs> {
    using Config = FmhaBwdDQDKDVTileConfig;

    static Pick<Config> pick(FmhaBwdRows rows, const FmhaBwdArgs& args, Device)
    {
        return pick_fmha_bwd(rows, args.problem(), args.needs(), args.dtype);
    }

    static std::size_t workspace_bytes(const Config& config, const FmhaBwdArgs& args) { return workspaceBytes(config, args); }
};

} // namespace tileconf

#endif
