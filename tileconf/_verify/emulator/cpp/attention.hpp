// What the drivers of both passes of attention share: the inputs, and the scores in float64.
#pragma once

#include <math.h>

#include <tileconf/fmha_common/args.hpp>

#include "data_types.hpp"

namespace tileconf::run {

// Where one side's sequences lie. A tensor is [batch][head][row], or in group mode [head][row of any sequence].
struct Side {
    Index batch, longest;
    bool group;
    Index fewer;   // the rows that the second sequence lacks
    Index between; // the unused rows behind each sequence of a group

    Index length(Index b) const { return b == 1 ? longest - fewer : longest; }
    Index start(Index b) const { return b * (longest + between) - (b > 1 ? fewer : 0); }
    Index total() const { return group ? start(batch) : batch * longest; }

    Index first_row(Index b, Index head, Index heads) const
    {
        return group ? head * total() + start(b) : (b * heads + head) * longest;
    }

    FmhaSequences sequences(const char* name) const
    {
        const auto array = [&](Index count, Index (Side::*value)(Index) const) {
            char* data = allocate(name, 4 * count, 0);
            for (Index b = 0; b < count; b++) write<std::int32_t>(data, b, (this->*value)(b));
            return reinterpret_cast<const std::int32_t*>(data);
        };
        if (!group) return {.cumulative_lengths = fewer > 0 ? array(batch + 1, &Side::start) : nullptr};
        return {array(batch + 1, &Side::start), total(), between > 0 ? array(batch, &Side::length) : nullptr};
    }
};

// One query: its rows in the tensors, and the keys of its sequence.
struct Query {
    Index row, key_row, key_gradient_row;
    Index position, queries, keys;
    Index batch, head;
};

struct Attention {
    static constexpr float dropout_probability = 0.25;

    Attention(const Problem& given, const auto& config, bool drops, double soft_cap = 0)
        : problem(given), dtype(config.dtype), mode(config.features.mode), bias_type(config.features.bias), drops(drops),
          soft_cap(soft_cap)
    {
        for (Index i = 0; i < batch * heads; i++) slopes.set(i / heads, i % heads, 1.0 / (16 + 8 * i));
    }

    const Problem problem;
    const DataType dtype;
    const FmhaMode mode;
    const FmhaBiasType bias_type;
    const bool drops;
    const double soft_cap;
    const Format format = format_of(dtype);
    const Index batch = problem["batch"], heads = problem["heads_q"], heads_kv = problem["heads_kv"];
    const Index hdim_q = problem["hdim_q"], hdim_v = problem["hdim_v"], gap = problem["stride_gap"];
    const Index window_left = problem["window_left"], window_right = problem["window_right"];
    const bool group = mode == FmhaMode::GROUP, elementwise = bias_type == FmhaBiasType::ELEMENTWISE;
    const Side queries{batch, problem["seqlen_q"], group, problem["fewer_queries"], problem["rows_between"]};
    const Side keys{batch, problem["seqlen_k"], group, problem["fewer_keys"], problem["rows_between"]};
    const FmhaMaskType mask = problem["causal_top_left"]       ? FmhaMaskType::TOP_LEFT_CAUSAL
                              : problem["causal_bottom_right"] ? FmhaMaskType::BOTTOM_RIGHT_CAUSAL
                                                               : FmhaMaskType::NO_MASK;
    const double scale = 1 / sqrt(hdim_q);

    const Index query_rows = heads * queries.total();
    Matrix q = spaced("Q", query_rows, hdim_q), o = spaced("O", query_rows, hdim_v);
    Matrix k = spaced("K", heads_kv * keys.total(), hdim_q), v = spaced("V", heads_kv * keys.total(), hdim_v);
    Matrix lse{"LSE", Format::f32, query_rows, 1}, slopes{"the slopes", Format::f32, batch, heads};
    Matrix bias{"the bias", format, elementwise ? query_rows : 0, keys.longest};
    Matrix randval{"the random values", Format::u8, drops ? query_rows : 0, keys.longest};

    Matrix spaced(const char* name, Index rows, Index columns) const
    {
        return {name, format, rows, columns, true, gap};
    }

    void fill(std::initializer_list<Matrix*> inputs) const
    {
        Random random(problem);
        for (Matrix* input : inputs) {
            for (Index i = 0; i < input->rows * input->columns; i++) {
                input->set(i / input->columns, i % input->columns, random.up_to(12) / 8.0);
            }
        }
    }

    template <class Args>
    Args common_arguments() const
    {
        return {
            .dtype = dtype, .mode = mode, .batch = batch, .heads_q = heads, .heads_kv = heads_kv,
            .seqlen_q = queries.longest, .seqlen_k = keys.longest, .hdim_q = hdim_q, .hdim_v = hdim_v,
            .q = {q.data, {.row = q.stride}}, .k = {k.data, {.row = k.stride}}, .v = {v.data, {.row = v.stride}},
            .o = {o.data, {.row = o.stride}}, .lse = {lse.data},
            .mask = mask, .window_left = window_left > 0 ? window_left : -1, .window_right = window_right,
            .bias_type = bias_type,
            .bias = {elementwise ? bias.data : bias_type == FmhaBiasType::ALIBI ? slopes.data : nullptr},
            .dropout = {.probability = drops ? dropout_probability : 0, .seed = 1},
            .randval = {drops ? randval.data : nullptr},
            .sequences_q = queries.sequences("the queries' starts"), .sequences_k = keys.sequences("the keys' starts"),
        };
    }

    template <class Visit>
    void for_each_query(Visit visit) const
    {
        for (Index b = 0; b < batch; b++) {
            for (Index head = 0; head < heads; head++) {
                for (Index i = 0; i < queries.length(b); i++) {
                    visit({queries.first_row(b, head, heads) + i,
                           keys.first_row(b, head / (heads / heads_kv), heads_kv), keys.first_row(b, head, heads),
                           i, queries.length(b), keys.length(b), b, head});
                }
            }
        }
    }

    double score(const Query& query, Index key) const
    {
        const Index diagonal =
            query.position + (mask == FmhaMaskType::TOP_LEFT_CAUSAL ? 0 : query.keys - query.queries);
        const bool masked = mask != FmhaMaskType::NO_MASK;
        const bool outside = key > diagonal + window_right || (window_left > 0 && key < diagonal - window_left);
        if (masked && outside) return -INFINITY;
        double sum = 0;
        for (Index i = 0; i < hdim_q; i++) sum += q(query.row, i) * k(query.key_row + key, i);
        if (soft_cap > 0) return soft_cap * tanh(scale * sum / soft_cap);
        if (bias_type != FmhaBiasType::ALIBI) return scale * sum + (elementwise ? bias(query.row, key) : 0);
        // Under a causal mask CK's forward pass counts from the first key. That shifts a whole row, and so its LSE.
        const bool causal = masked && window_left == 0 && window_right == 0;
        const double distance = causal ? -key : fabs(static_cast<double>(key - diagonal));
        return scale * sum - slopes(query.batch, query.head) * distance;
    }

    // What dropout multiplies a probability by, going by the random value that the kernel stored.
    double kept(const Query& query, Index key) const
    {
        if (!drops) return 1;
        return randval(query.row, key) <= floor((1 - dropout_probability) * 255) ? 1 / (1 - dropout_probability) : 0;
    }
};

} // namespace tileconf::run
