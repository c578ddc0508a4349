// expect: has_bias_grad requires bias_type != NONE
#include <tileconf/tables/fmha_bwd.hpp>

using namespace tileconf::fmha_bwd;

#ifdef LEGAL_TWIN
constexpr FmhaBwdDQDKDVAlgorithm algorithm{.bias_type = FmhaBiasType::ELEMENTWISE, .has_bias_grad = true};
#else
constexpr FmhaBwdDQDKDVAlgorithm algorithm{.bias_type = FmhaBiasType::NONE, .has_bias_grad = true};
#endif

constexpr FmhaBwdDQDKDVSignature signature{.hdim_q = 64, .hdim_v = 64};
static_assert(makeSpec({signature, algorithm}).block_size > 0);
