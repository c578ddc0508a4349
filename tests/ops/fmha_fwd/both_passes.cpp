// Feeds the forward pass's O and log-sum-exp to the backward pass, and prints how far two identities are off.
#include <cmath>
#include <cstdio>
#include <random>

#include <tileconf/launch/fmha_bwd.hpp>
#include <tileconf/launch/fmha_fwd.hpp>

using namespace tileconf;

constexpr int queries = 70, keys = 83, hdim = 32;

// The emulator's device memory is the host's.
template <class T = _Float16>
T* random_tensor(std::size_t count)
{
    static std::minstd_rand random;
    T* data = nullptr;
    if (hipMalloc(reinterpret_cast<void**>(&data), count * sizeof(T)) != hipSuccess) std::abort();
    for (std::size_t i = 0; i < count; i++) data[i] = static_cast<T>(random() % 17 / 8.0 - 1);
    return data;
}

int main()
{
    _Float16 *q = random_tensor(queries * hdim), *o = random_tensor(queries * hdim), *d_o = random_tensor(queries * hdim);
    _Float16 *k = random_tensor(keys * hdim), *v = random_tensor(keys * hdim);
    _Float16 *dq = random_tensor(queries * hdim), *dk = random_tensor(keys * hdim), *dv = random_tensor(keys * hdim);
    float* lse = random_tensor<float>(queries);
    const auto mask = FmhaMaskType::BOTTOM_RIGHT_CAUSAL;
    const FmhaFwdArgs forward{.seqlen_q = queries, .seqlen_k = keys, .hdim_q = hdim, .hdim_v = hdim, .q = {q}, .k = {k},
                              .v = {v}, .o = {o}, .lse = {lse}, .mask = mask, .dropout = {0.25f, 7, 3}};
    if (fmha_fwd::launch(forward, nullptr) != hipSuccess) return 1;

    for (const std::uint64_t seed : {7, 8}) {
        FmhaBwdArgs backward{.seqlen_q = queries, .seqlen_k = keys, .hdim_q = hdim, .hdim_v = hdim, .q = {q}, .k = {k},
                             .v = {v}, .o = {o}, .lse = {lse}, .d_o = {d_o}, .dq = {dq}, .dk = {dk}, .dv = {dv},
                             .mask = mask, .dropout = {0.25f, seed, 3}};
        backward.workspace_bytes = fmha_bwd::workspaceBytes(backward);
        backward.workspace = random_tensor<float>(backward.workspace_bytes / 4 + 1);
        if (fmha_bwd::launch(backward, nullptr) != hipSuccess) return 1;

        // O is linear in V, so dO . O = dV . V in each column. Adding one vector to every key changes no softmax, so
        // each column of dK sums to 0.
        double linear = 0, shifted = 0;
        for (int column = 0; column < hdim; column++) {
            double products = 0, sum = 0;
            for (int i = column; i < queries * hdim; i += hdim) products += double(d_o[i]) * o[i];
            for (int i = column; i < keys * hdim; i += hdim) products -= double(dv[i]) * v[i], sum += dk[i];
            linear += std::fabs(products) / hdim, shifted += std::fabs(sum) / hdim;
        }
        std::printf("%g %g\n", linear, shifted);
    }
}
