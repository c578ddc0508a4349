// The driver for FMHA forward. O and the log-sum-exp are computed here in float64, from the definition of attention.
#include <tileconf/fmha_fwd/args.hpp>

#include "attention.hpp"

namespace tileconf::run {

namespace {

constexpr double usual_soft_cap = 1.5; // It bends most scores.
constexpr float no_keys = -0x1p100;    // It stands in for an LSE of minus infinity, which has no distance to itself.

class Pass : Attention {
public:
    Pass(const Problem& given, const FmhaFwdTileConfig& config)
        : Attention(given, config, config.features.dropout, config.features.logits ? usual_soft_cap : 0),
          has_lse(config.features.lse)
    {
        fill({&q, &k, &v, &bias});
        // The rows of no query should keep these zeros.
        std::vector<bool> is_query(query_rows);
        for_each_query([&](const Query& query) { is_query[query.row] = true; });
        for (Index row = 0; row < query_rows; row++) {
            if (is_query[row]) continue;
            lse.set(row, 0, 0);
            for (Index i = 0; i < hdim_v; i++) o.set(row, i, 0);
        }
    }

    bool run(Launch<FmhaFwdArgs> launch)
    {
        auto args = common_arguments<FmhaFwdArgs>();
        args.logits_soft_cap = soft_cap;
        if (!has_lse) args.lse = {};
        if (const int error = launch(args, nullptr)) stop(Outcome::fault, "the launch returns HIP error %d", error);
        for_each_query([&](const Query& query) { forward(query); });
        const bool is_o_right = o.matches(outputs, output_tolerances);
        return (!has_lse || lse.matches(log_sums, std::vector<double>(query_rows, 1e-4))) && is_o_right;
    }

private:
    const bool has_lse;
    std::vector<double> outputs = std::vector<double>(query_rows * hdim_v), output_tolerances = outputs;
    std::vector<double> log_sums = std::vector<double>(query_rows);

    // The kernel rounds each probability to the dtype, perhaps toward zero, and then the sum.
    void forward(const Query& query)
    {
        double total = 0;
        std::vector<double> sums(hdim_v), magnitudes(hdim_v);
        for (Index key = 0; key < query.keys; key++) {
            const double weight = exp(score(query, key));
            if (weight == 0) continue;
            total += weight;
            const double after_dropout = weight * kept(query, key);
            for (Index i = 0; i < hdim_v; i++) {
                const double term = after_dropout * v(query.key_row + key, i);
                sums[i] += term;
                magnitudes[i] += fabs(term);
            }
        }
        log_sums[query.row] = total > 0 ? log(total) : no_keys;
        if (lse(query.row, 0) == -INFINITY) lse.set(query.row, 0, no_keys);
        const double step = 2 / largest_exact_integer(format);
        for (Index i = 0; total > 0 && i < hdim_v; i++) {
            outputs[query.row * hdim_v + i] = sums[i] / total;
            output_tolerances[query.row * hdim_v + i] = step * (magnitudes[i] + fabs(sums[i])) / total + 1e-5;
        }
    }
};

} // namespace

bool solve(const Problem& problem, const FmhaFwdTileConfig& config, Launch<FmhaFwdArgs> launch)
{
    return Pass(problem, config).run(launch);
}

} // namespace tileconf::run
