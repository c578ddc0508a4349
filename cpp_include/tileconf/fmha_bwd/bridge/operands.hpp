// Checks the arguments of an FMHA backward launch, and puts them in CK's 32-bit terms. Needs no CK.
#ifndef TILECONF_FMHA_BWD_BRIDGE_OPERANDS_HPP
#define TILECONF_FMHA_BWD_BRIDGE_OPERANDS_HPP

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>
#include <variant>

#include <tileconf/bridge/launch.hpp>
#include <tileconf/fmha_bwd/args.hpp>

namespace tileconf::detail::bridge {

struct Strides {
    int row = 0;
    int head = 0;
    int batch = 0;
};

struct FmhaBwdOperands {
    const FmhaBwdArgs& args; // for the pointers
    int batch, heads, heads_per_kv, seqlen_q, seqlen_k, hdim_q, hdim_v;
    int rows_q; // in one head of one batch; in group mode, of all
    float scale;
    int mask, window_left, window_right;
    Strides q{}, k{}, v{}, o{}, lse{}, d_o{}, dq{}, dk{}, dv{}, bias{}, dbias{}, randval{};
    Strides dq_accumulator{}; // only on CK's terms

    bool on_ck_terms() const { return args.ck_terms.row_sums != nullptr; }
    void* row_sums() const { return on_ck_terms() ? args.ck_terms.row_sums : args.workspace; }
    float keep_probability() const { return on_ck_terms() ? args.ck_terms.keep_probability : 1 - args.dropout.probability; }
    char* ck_workspace() const { return static_cast<char*>(args.workspace) + row_sums_bytes(args); }

    std::variant<std::pair<std::uint64_t, std::uint64_t>, std::pair<const void*, const void*>> seed_and_offset() const
    {
        const FmhaDropoutArgs& dropout = args.dropout;
        if (dropout.device_seed == nullptr) return std::pair{dropout.seed, dropout.offset};
        return std::pair<const void*, const void*>{dropout.device_seed, dropout.device_offset};
    }
};

constexpr bool are_sequences(const FmhaSequences& sequences, std::int64_t longest)
{
    return sequences.starts != nullptr && is_size(sequences.total_rows) && longest <= sequences.total_rows;
}

constexpr bool is_well_formed(const FmhaBwdArgs& args)
{
    const FmhaDropoutArgs& dropout = args.dropout;
    const auto is_window = [](std::int64_t keys) { return -1 <= keys && keys <= max_index; };
    return is_size(args.batch) && is_size(args.heads_q) && is_size(args.seqlen_q) && is_size(args.seqlen_k) &&
           is_size(args.hdim_q) && is_size(args.hdim_v) &&
           (args.heads_kv == 0 || (args.heads_kv > 0 && args.heads_q % args.heads_kv == 0)) &&
           args.mask <= FmhaMaskType::GENERIC && is_window(args.window_left) && is_window(args.window_right) &&
           0 <= dropout.probability && dropout.probability < 1 &&
           (dropout.device_seed == nullptr) == (dropout.device_offset == nullptr) &&
           (args.mode == FmhaMode::BATCH ||
            (are_sequences(args.sequences_q, args.seqlen_q) && are_sequences(args.sequences_k, args.seqlen_k)));
}

struct TensorShape {
    std::int64_t batches; // 1 in group mode
    std::int64_t heads;
    std::int64_t rows;
    std::int64_t longest; // the rows that one workgroup may address
    std::int64_t columns;
    int element_bytes;
    bool may_broadcast = false;
};

// Fills in the packed strides. False if a kernel cannot address the tensor.
inline bool resolve(const void* data, const FmhaStrides& given, const TensorShape& shape, Strides& strides)
{
    bool fits = is_usable(data, shape.element_bytes);
    std::int64_t reach = shape.columns;
    const auto next = [&](std::int64_t stride, std::int64_t count) {
        if (count == 1 || (stride == FmhaStrides::broadcast && shape.may_broadcast)) return 0;
        if (stride == 0) stride = reach;
        fits = fits && shape.columns <= stride && stride <= max_index;
        if (!fits) return 0;
        reach = std::max(reach, stride * count);
        return static_cast<int>(stride);
    };
    // Even a single row needs its stride: that is what puts the rest of a tile out of range.
    strides.row = shape.rows == 1 ? static_cast<int>(shape.columns) : next(given.row, shape.rows);
    strides.head = next(given.head, shape.heads);
    strides.batch = next(given.batch, shape.batches);
    return fits && shape.longest * strides.row <= max_index / shape.element_bytes;
}

inline bool resolve_bias(FmhaBwdOperands& x, TensorShape scores)
{
    const FmhaBwdArgs& args = x.args;
    if (args.bias_type == FmhaBiasType::NONE) return true;
    scores.may_broadcast = true;
    if (args.bias_type == FmhaBiasType::ELEMENTWISE) return resolve(args.bias.data, args.bias.stride, scores, x.bias);

    // CK takes the slopes' batch stride in place of the row stride, and their heads only packed.
    const TensorShape slopes{1, 1, args.batch, args.batch, args.heads_q, 4, true};
    return (args.bias.stride.head == 0 || args.bias.stride.head == 1) &&
           resolve(args.bias.data, {.row = args.bias.stride.batch}, slopes, x.bias);
}

inline bool resolve_tensors(FmhaBwdOperands& x)
{
    const FmhaBwdArgs& args = x.args;
    const bool group = args.mode == FmhaMode::GROUP;
    const std::int64_t batches = group ? 1 : args.batch;
    const std::int64_t rows_k = group ? args.sequences_k.total_rows : args.seqlen_k;
    const int bytes = bytes_of(args.dtype);
    const auto queries = [&](std::int64_t columns, int element_bytes) {
        return TensorShape{batches, x.heads, x.rows_q, x.seqlen_q, columns, element_bytes};
    };
    const auto keys = [&](std::int64_t heads, std::int64_t columns) {
        return TensorShape{batches, heads, rows_k, x.seqlen_k, columns, bytes};
    };
    const auto take = [](const auto& tensor, const TensorShape& shape, Strides& strides) {
        return resolve(tensor.data, tensor.stride, shape, strides);
    };
    const int heads_kv = x.heads / x.heads_per_kv;
    return take(args.q, queries(x.hdim_q, bytes), x.q) && take(args.dq, queries(x.hdim_q, bytes), x.dq) &&
           take(args.o, queries(x.hdim_v, bytes), x.o) && take(args.d_o, queries(x.hdim_v, bytes), x.d_o) &&
           take(args.k, keys(heads_kv, x.hdim_q), x.k) && take(args.dk, keys(x.heads, x.hdim_q), x.dk) &&
           take(args.v, keys(heads_kv, x.hdim_v), x.v) && take(args.dv, keys(x.heads, x.hdim_v), x.dv) &&
           take(args.lse, queries(1, 4), x.lse) && x.lse.row == 1 && resolve_bias(x, queries(x.seqlen_k, bytes)) &&
           (args.dbias.data == nullptr || take(args.dbias, queries(x.seqlen_k, bytes), x.dbias)) &&
           (args.randval.data == nullptr || take(args.randval, queries(x.seqlen_k, 1), x.randval));
}

// CK's own fmha_bwd() checks no tensor, and its callers pass views that repeat a head or a batch.
inline bool take_as_given(FmhaBwdOperands& x)
{
    const FmhaBwdArgs& a = x.args;
    bool fits = std::in_range<int>(a.ck_terms.share_stride);
    const auto narrow = [&](std::int64_t stride) {
        fits = fits && std::in_range<int>(stride);
        return static_cast<int>(stride);
    };
    const auto take = [&](const auto& tensor) {
        const std::int64_t batch = a.mode == FmhaMode::GROUP ? 0 : tensor.stride.batch;
        return Strides{narrow(tensor.stride.row), narrow(tensor.stride.head), narrow(batch)};
    };
    x.q = take(a.q), x.k = take(a.k), x.v = take(a.v), x.o = take(a.o), x.lse = take(a.lse), x.d_o = take(a.d_o);
    x.dq = take(a.dq), x.dk = take(a.dk), x.dv = take(a.dv), x.dq_accumulator = take(a.ck_terms.dq_accumulator);
    x.bias = take(a.bias), x.dbias = take(a.dbias), x.randval = take(a.randval);
    x.scale = a.scale;
    if (a.mask != FmhaMaskType::NO_MASK) x.mask = a.ck_terms.mask;
    return fits;
}

inline std::optional<FmhaBwdOperands> checked_operands(const FmhaBwdDQDKDVTileConfig& config, const FmhaBwdArgs& args)
{
    if (!is_well_formed(args) || !has_features_for(config, args)) return {};
    if (std::max(args.batch, args.heads_q) > max_grid_yz(config.target)) return {};
    const auto narrow = [](std::int64_t value) { return static_cast<int>(value); };
    // CK adds to a window in 32 bits, and one that spans both sequences hides nothing.
    const auto window = [&](std::int64_t keys) {
        return args.mask == FmhaMaskType::NO_MASK ? -1 : narrow(std::min(keys, std::max(args.seqlen_q, args.seqlen_k)));
    };
    FmhaBwdOperands operands{
        .args = args,
        .batch = narrow(args.batch),
        .heads = narrow(args.heads_q),
        .heads_per_kv = args.heads_kv == 0 ? 1 : narrow(args.heads_q / args.heads_kv),
        .seqlen_q = narrow(args.seqlen_q),
        .seqlen_k = narrow(args.seqlen_k),
        .hdim_q = narrow(args.hdim_q),
        .hdim_v = narrow(args.hdim_v),
        .rows_q = narrow(args.mode == FmhaMode::GROUP ? args.sequences_q.total_rows : args.seqlen_q),
        .scale = args.scale != 0 ? args.scale : 1 / std::sqrt(static_cast<float>(args.hdim_q)),
        // CK's MASK_FROM_TOP_LEFT and MASK_FROM_BOTTOM_RIGHT. Its MASK_GENERIC is the latter, less ALiBi.
        .mask = args.mask == FmhaMaskType::TOP_LEFT_CAUSAL ? 1 : 2,
        .window_left = window(args.window_left),
        .window_right = window(args.window_right),
    };
    if (operands.on_ck_terms()) return take_as_given(operands) ? std::optional(operands) : std::nullopt;
    if (!resolve_tensors(operands) || !is_usable(args.workspace, 16)) return {};
    // One head's part of the dQ accumulator is one buffer to CK. This also keeps workspaceBytes from overflowing.
    const std::int64_t head_bytes = 4 * std::int64_t{config.hdim_q} * operands.rows_q;
    if (head_bytes > max_index / dq_shares(config, args) || args.batch * args.heads_q > max_index) return {};
    if (args.workspace_bytes < workspaceBytes(config, args)) return {};
    return operands;
}

} // namespace tileconf::detail::bridge

#endif
