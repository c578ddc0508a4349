// Checks the arguments that both passes of attention have, and puts them in CK's 32-bit terms. Needs no CK.
#ifndef TILECONF_FMHA_COMMON_OPERANDS_HPP
#define TILECONF_FMHA_COMMON_OPERANDS_HPP

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include <tileconf/bridge/launch.hpp>
#include <tileconf/fmha_common/args.hpp>

namespace tileconf::detail::bridge {

struct Strides {
    int row = 0;
    int head = 0;
    int batch = 0;
};

constexpr bool are_sequences(const FmhaSequences& sequences, std::int64_t longest)
{
    return sequences.starts != nullptr && longest <= sequences.total_rows && sequences.total_rows <= max_index;
}

// A seqlen_k of 0 passes, because the forward pass can run it.
constexpr bool is_well_formed(const auto& args)
{
    const FmhaDropoutArgs& dropout = args.dropout;
    const auto is_window = [](std::int64_t keys) { return -1 <= keys && keys <= max_index; };
    return is_size(args.batch) && is_size(args.heads_q) && is_size(args.seqlen_q) && is_size(args.hdim_q) &&
           is_size(args.hdim_v) && 0 <= args.seqlen_k && args.seqlen_k <= max_index &&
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
        if (count == 1) reach = std::max(reach, stride); // It is never taken, but the packed strides step over it.
        if (count == 1 || (stride == FmhaStrides::broadcast && shape.may_broadcast)) return 0;
        if (stride == 0) stride = reach;
        fits = fits && shape.columns <= stride && stride <= max_index;
        if (!fits) return 0;
        reach = std::max(reach, stride * count);
        return static_cast<int>(stride);
    };
    strides.row = next(given.row, shape.rows);
    // Even a single row needs a stride: that is what puts the rest of a tile out of range.
    if (shape.rows == 1) strides.row = static_cast<int>(shape.columns);
    strides.head = next(given.head, shape.heads);
    strides.batch = next(given.batch, shape.batches);
    return fits && shape.longest * strides.row <= max_index / shape.element_bytes;
}

// Made from arguments that are well formed. The strides are set by `resolve_tensors`, or else by `take_as_given`.
template <class Args>
struct FmhaOperands {
    const Args& args; // for the pointers
    const int tile_rows; // the most that one workgroup stores
    const bool group = args.mode == FmhaMode::GROUP;
    int batch = narrow(args.batch), heads = narrow(args.heads_q);
    int heads_per_kv = args.heads_kv == 0 ? 1 : narrow(args.heads_q / args.heads_kv);
    int seqlen_q = narrow(args.seqlen_q), seqlen_k = narrow(args.seqlen_k);
    int hdim_q = narrow(args.hdim_q), hdim_v = narrow(args.hdim_v);
    int rows_q = narrow(group ? args.sequences_q.total_rows : args.seqlen_q); // in one head of one batch, or of a group
    float scale = args.scale != 0 ? args.scale : 1 / std::sqrt(static_cast<float>(args.hdim_q));
    // CK's MASK_FROM_TOP_LEFT and MASK_FROM_BOTTOM_RIGHT. Its MASK_GENERIC is the latter, less ALiBi.
    int mask = args.mask == FmhaMaskType::TOP_LEFT_CAUSAL ? 1 : 2;
    int window_left = window(args.window_left), window_right = window(args.window_right);
    Strides q{}, k{}, v{}, o{}, lse{}, bias{}, randval{};

    TensorShape queries(std::int64_t columns, int element_bytes) const
    {
        return {group ? 1 : batch, heads, rows_q, seqlen_q, columns, element_bytes};
    }

    TensorShape keys(std::int64_t key_heads, std::int64_t columns) const
    {
        const std::int64_t rows = group ? args.sequences_k.total_rows : seqlen_k;
        return {group ? 1 : batch, key_heads, rows, seqlen_k, columns, bytes_of(args.dtype)};
    }

    // A last tile is stored whole. What lies past the tensor is dropped only until its offset wraps around.
    TensorShape stored(TensorShape shape) const
    {
        shape.longest = round_up(shape.longest, tile_rows);
        return shape;
    }

    static bool take(const auto& tensor, const TensorShape& shape, Strides& strides)
    {
        return resolve(tensor.data, tensor.stride, shape, strides);
    }

    bool resolve_tensors(bool has_lse)
    {
        const int bytes = bytes_of(args.dtype), heads_kv = heads / heads_per_kv;
        return take(args.q, queries(hdim_q, bytes), q) && take(args.o, stored(queries(hdim_v, bytes)), o) &&
               take(args.k, keys(heads_kv, hdim_q), k) && take(args.v, keys(heads_kv, hdim_v), v) && resolve_bias() &&
               (!has_lse || (take(args.lse, queries(1, 4), lse) && lse.row == 1)) &&
               (args.randval.data == nullptr || take(args.randval, stored(queries(seqlen_k, 1)), randval));
    }

    // CK's own functions check no tensor, and their callers pass views that repeat a head or a batch.
    bool as_given(const auto& tensor, Strides& strides) const
    {
        const auto [row, head, any_batch] = tensor.stride;
        const std::int64_t of_batch = group ? 0 : any_batch;
        strides = {narrow(row), narrow(head), narrow(of_batch)};
        return std::in_range<int>(row) && std::in_range<int>(head) && std::in_range<int>(of_batch);
    }

    bool take_as_given()
    {
        scale = args.scale;
        if (args.mask != FmhaMaskType::NO_MASK) mask = args.ck_terms.mask;
        return as_given(args.q, q) && as_given(args.k, k) && as_given(args.v, v) && as_given(args.o, o) &&
               as_given(args.lse, lse) && as_given(args.bias, bias) && as_given(args.randval, randval);
    }

private:
    static int narrow(std::int64_t value) { return static_cast<int>(value); }

    // CK adds to a window in 32 bits, and one that spans both sequences hides nothing.
    int window(std::int64_t keys) const
    {
        return args.mask == FmhaMaskType::NO_MASK ? -1 : narrow(std::min(keys, std::max(args.seqlen_q, args.seqlen_k)));
    }

    bool resolve_bias()
    {
        if (args.bias_type == FmhaBiasType::NONE) return true;
        TensorShape scores = queries(seqlen_k, bytes_of(args.dtype));
        scores.may_broadcast = true;
        if (args.bias_type == FmhaBiasType::ELEMENTWISE) return take(args.bias, scores, bias);

        // CK takes the slopes' batch stride in place of the row stride, and their heads only packed.
        const TensorShape slopes{1, 1, batch, batch, heads, 4, true};
        return (args.bias.stride.head == 0 || args.bias.stride.head == 1) &&
               resolve(args.bias.data, {.row = args.bias.stride.batch}, slopes, bias);
    }
};

} // namespace tileconf::detail::bridge

#endif
