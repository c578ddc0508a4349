// The driver for FMHA backward. The forward pass and the gradients are computed here in float64, from the
// definition of attention.
#include <tileconf/fmha_bwd/args.hpp>

#include "attention.hpp"

namespace tileconf::run {

namespace {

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

class Pass : Attention {
public:
    Pass(const Problem& given, const FmhaBwdDQDKDVTileConfig& config)
        : Attention(given, config, config.features.dropout == FmhaDropout::STORE_RANDVAL), config(config)
    {
        fill({&q, &k, &v, &d_o, &bias});
        // The rows between sequences should keep these zeros.
        for (Index b = 0; b < batch; b++) {
            for (Index head = 0; head < heads; head++) {
                zero_rows_behind(dq, queries, b, head);
                zero_rows_behind(dk, keys, b, head);
                zero_rows_behind(dv, keys, b, head);
            }
        }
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
    const FmhaBwdDQDKDVTileConfig& config;
    const FmhaBwdFeatures features = config.features;

    Matrix d_o = spaced("dO", query_rows, hdim_v), dq = spaced("dQ", query_rows, hdim_q);
    Matrix dk = spaced("dK", heads * keys.total(), hdim_q), dv = spaced("dV", heads * keys.total(), hdim_v);
    Matrix dbias{"dBias", format, features.dbias ? query_rows : 0, keys.longest};
    Gradient dq_sums{dq}, dk_sums{dk}, dv_sums{dv}, dbias_sums{dbias};

    void zero_rows_behind(Matrix& gradient, const Side& side, Index b, Index head) const
    {
        const Index first = side.first_row(b, head, heads) + side.length(b);
        for (Index i = 0; i < side.between * gradient.columns; i++) {
            gradient.set(first + i / gradient.columns, i % gradient.columns, 0);
        }
    }

    FmhaBwdArgs arguments() const
    {
        auto args = common_arguments<FmhaBwdArgs>();
        args.d_o = {d_o.data, {.row = d_o.stride}};
        args.dq = {dq.data, {.row = dq.stride}};
        args.dk = {dk.data, {.row = dk.stride}};
        args.dv = {dv.data, {.row = dv.stride}};
        args.dbias = {features.dbias ? dbias.data : nullptr};
        args.deterministic = features.deterministic;
        return args;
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
