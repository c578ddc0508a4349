// The driver for FMHA backward. The forward pass and the gradients are computed here in float64, from the
// definition of attention.
#include <tileconf/fmha_bwd/args.hpp>

#include <math.h>

#include "data_types.hpp"

namespace tileconf::run {

namespace {

constexpr float dropout_probability = 0.25;

// The kernel rounds each term of a gradient to the dtype, and then the sum.
class Gradient {
public:
    explicit Gradient(const Matrix& found)
        : found(found), sums(found.rows * found.columns), squares(sums.size())
    {
    }

    void add(Index row, Index column, double term)
    {
        sums[row * found.columns + column] += term;
        squares[row * found.columns + column] += term * term;
    }

    bool matches() const
    {
        const double step = found.format == Format::f32 ? 0x1p-18 : 2 / largest_exact_integer(found.format);
        std::vector<double> tolerance(sums.size());
        for (std::size_t i = 0; i < sums.size(); i++) {
            tolerance[i] = 3 * step * (fabs(sums[i]) + sqrt(squares[i])) + 1e-5;
        }
        return found.matches(sums, tolerance);
    }

private:
    const Matrix& found;
    std::vector<double> sums, squares;
};

// Where one side's sequences lie. A tensor is [batch][head][row], or in group mode [head][row of any sequence].
struct Side {
    Index batch, longest;
    bool group;
    Index fewer;   // the rows that a group's second sequence lacks
    Index between; // the unused rows behind each sequence of a group

    Index length(Index b) const { return b == 1 ? longest - fewer : longest; }
    Index start(Index b) const { return b * (longest + between) - (b > 1 ? fewer : 0); }
    Index total() const { return start(batch); }

    Index first_row(Index b, Index head, Index heads) const
    {
        return group ? head * total() + start(b) : (b * heads + head) * longest;
    }

    FmhaSequences sequences(const char* name) const
    {
        if (!group) return {};
        const auto array = [&](Index count, Index (Side::*value)(Index) const) {
            char* data = allocate(name, 4 * count, 0);
            for (Index b = 0; b < count; b++) write<std::int32_t>(data, b, (this->*value)(b));
            return reinterpret_cast<const std::int32_t*>(data);
        };
        return {array(batch + 1, &Side::start), total(), between > 0 ? array(batch, &Side::length) : nullptr};
    }
};

// One query: its rows in the tensors, and the keys of its sequence.
struct Query {
    Index row, key_row, key_gradient_row;
    Index position, queries, keys;
    Index batch, head;
};

class Pass {
public:
    Pass(const Problem& given, const FmhaBwdDQDKDVTileConfig& config) : problem(given), config(config)
    {
        Random random(problem);
        for (Matrix* input : {&q, &k, &v, &d_o, &bias}) {
            for (Index i = 0; i < input->rows * input->columns; i++) {
                input->set(i / input->columns, i % input->columns, random.up_to(12) / 8.0);
            }
        }
        // The rows between sequences should keep these zeros.
        for (Index b = 0; b < batch; b++) {
            for (Index head = 0; head < heads; head++) {
                zero_rows_behind(dq, queries, b, head);
                zero_rows_behind(dk, keys, b, head);
                zero_rows_behind(dv, keys, b, head);
            }
        }
        for (Index i = 0; i < batch * heads; i++) slopes.set(i / heads, i % heads, 1.0 / (16 + 8 * i));
        // CK leaves out the tiles that a mask hides.
        std::memset(dbias.data, 0, dbias.rows * dbias.columns * bytes_of(format));
    }

    bool run(Launch<FmhaBwdArgs> launch)
    {
        for_each_query([&](const Query& query) { forward(query); });
        FmhaBwdArgs args = arguments();
        run_kernel(launch, args, workspaceBytes(config, args));
        for_each_query([&](const Query& query) { backward(query); });
        bool right = true;
        for (const Gradient* each : {&dq_sums, &dk_sums, &dv_sums, &dbias_sums}) right = each->matches() && right;
        return right;
    }

private:
    const Problem problem;
    const FmhaBwdDQDKDVTileConfig& config;
    const FmhaBwdFeatures features = config.features;
    const Format format = format_of(config.dtype);
    const Index batch = problem["batch"], heads = problem["heads_q"], heads_kv = problem["heads_kv"];
    const Index hdim_q = problem["hdim_q"], hdim_v = problem["hdim_v"], gap = problem["stride_gap"];
    const Index window_left = problem["window_left"], window_right = problem["window_right"];
    const bool group = features.mode == FmhaMode::GROUP;
    const Side queries{batch, problem["seqlen_q"], group, problem["fewer_queries"], problem["rows_between"]};
    const Side keys{batch, problem["seqlen_k"], group, problem["fewer_keys"], problem["rows_between"]};
    const FmhaMaskType mask = problem["causal_top_left"]       ? FmhaMaskType::TOP_LEFT_CAUSAL
                              : problem["causal_bottom_right"] ? FmhaMaskType::BOTTOM_RIGHT_CAUSAL
                                                               : FmhaMaskType::NO_MASK;
    const bool elementwise = features.bias == FmhaBiasType::ELEMENTWISE;
    const bool drops = features.dropout == FmhaDropout::STORE_RANDVAL;
    const double scale = 1 / sqrt(hdim_q);

    const Index query_rows = heads * queries.total();
    Matrix q = spaced("Q", query_rows, hdim_q), dq = spaced("dQ", query_rows, hdim_q);
    Matrix o = spaced("O", query_rows, hdim_v), d_o = spaced("dO", query_rows, hdim_v);
    Matrix k = spaced("K", heads_kv * keys.total(), hdim_q), dk = spaced("dK", heads * keys.total(), hdim_q);
    Matrix v = spaced("V", heads_kv * keys.total(), hdim_v), dv = spaced("dV", heads * keys.total(), hdim_v);
    Matrix lse{"LSE", Format::f32, query_rows, 1}, slopes{"the slopes", Format::f32, batch, heads};
    Matrix bias{"the bias", format, elementwise ? query_rows : 0, keys.longest};
    Matrix dbias{"dBias", format, features.dbias ? query_rows : 0, keys.longest};
    Matrix randval{"the random values", Format::u8, drops ? query_rows : 0, keys.longest};
    Gradient dq_sums{dq}, dk_sums{dk}, dv_sums{dv}, dbias_sums{dbias};

    Matrix spaced(const char* name, Index rows, Index columns) const
    {
        return {name, format, rows, columns, true, gap};
    }

    void zero_rows_behind(Matrix& gradient, const Side& side, Index b, Index head) const
    {
        const Index first = side.first_row(b, head, heads) + side.length(b);
        for (Index i = 0; i < side.between * gradient.columns; i++) {
            gradient.set(first + i / gradient.columns, i % gradient.columns, 0);
        }
    }

    FmhaBwdArgs arguments() const
    {
        const auto in = [](const Matrix& matrix) { return FmhaInput{matrix.data, {.row = matrix.stride}}; };
        const auto out = [](const Matrix& matrix) { return FmhaOutput{matrix.data, {.row = matrix.stride}}; };
        return {
            .dtype = config.dtype, .mode = features.mode, .batch = batch, .heads_q = heads, .heads_kv = heads_kv,
            .seqlen_q = queries.longest, .seqlen_k = keys.longest, .hdim_q = hdim_q, .hdim_v = hdim_v,
            .q = in(q), .k = in(k), .v = in(v), .o = in(o), .lse = in(lse), .d_o = in(d_o),
            .dq = out(dq), .dk = out(dk), .dv = out(dv),
            .mask = mask, .window_left = window_left > 0 ? window_left : -1, .window_right = window_right,
            .bias_type = features.bias,
            .bias = {elementwise ? bias.data : features.bias == FmhaBiasType::ALIBI ? slopes.data : nullptr},
            .dbias = {features.dbias ? dbias.data : nullptr},
            .dropout = {.probability = drops ? dropout_probability : 0, .seed = 1},
            .randval = {drops ? randval.data : nullptr},
            .deterministic = features.deterministic,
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
        if (features.bias != FmhaBiasType::ALIBI) return scale * sum + (elementwise ? bias(query.row, key) : 0);
        // Under a causal mask CK's forward pass counts from the first key. That shifts a whole row, and so its LSE.
        const bool causal = masked && window_left == 0 && window_right == 0;
        const double distance = causal ? -key : fabs(static_cast<double>(key - diagonal));
        return scale * sum - slopes(query.batch, query.head) * distance;
    }

    void forward(const Query& query)
    {
        double total = 0;
        std::vector<double> output(hdim_v);
        for (Index key = 0; key < query.keys; key++) {
            const double weight = exp(score(query, key));
            if (weight == 0) continue;
            total += weight;
            for (Index i = 0; i < hdim_v; i++) output[i] += weight * v(query.key_row + key, i);
        }
        lse.set(query.row, 0, log(total));
        for (Index i = 0; i < hdim_v; i++) o.set(query.row, i, total > 0 ? output[i] / total : 0);
    }

    // What dropout multiplies a probability by, going by the random value that the kernel stored.
    double kept(const Query& query, Index key) const
    {
        if (!drops) return 1;
        return randval(query.row, key) <= floor((1 - dropout_probability) * 255) ? 1 / (1 - dropout_probability) : 0;
    }

    // O and LSE count as inputs, so it takes them as they were rounded.
    void backward(const Query& query)
    {
        double row_sum = 0;
        for (Index i = 0; i < hdim_v; i++) row_sum += d_o(query.row, i) * o(query.row, i);
        for (Index key = 0; key < query.keys; key++) {
            const double logit = score(query, key);
            if (logit == -INFINITY) continue;
            const double p = exp(logit - lse(query.row, 0)), keep = kept(query, key);
            double dp = 0;
            for (Index i = 0; i < hdim_v; i++) {
                dp += d_o(query.row, i) * v(query.key_row + key, i);
                dv_sums.add(query.key_gradient_row + key, i, p * keep * d_o(query.row, i));
            }
            const double ds = p * (dp * keep - row_sum);
            if (features.dbias) dbias_sums.add(query.row, key, ds);
            for (Index i = 0; i < hdim_q; i++) {
                dq_sums.add(query.row, i, scale * ds * k(query.key_row + key, i));
                dk_sums.add(query.key_gradient_row + key, i, scale * ds * q(query.row, i));
            }
        }
    }
};

} // namespace

bool solve(const Problem& problem, const FmhaBwdDQDKDVTileConfig& config, Launch<FmhaBwdArgs> launch)
{
    return Pass(problem, config).run(launch);
}

} // namespace tileconf::run
