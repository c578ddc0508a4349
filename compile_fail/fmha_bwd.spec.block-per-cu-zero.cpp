// expect: block_per_cu must be positive
#include <tileconf/tables/fmha_bwd.hpp>

using namespace tileconf::fmha_bwd;

#ifdef LEGAL_TWIN
constexpr FmhaBwdDQDKDVAlgorithm algorithm{.block_per_cu = 1};
#else
constexpr FmhaBwdDQDKDVAlgorithm algorithm{.block_per_cu = 0};
#endif

constexpr FmhaBwdDQDKDVSignature signature{.hdim_q = 64, .hdim_v = 64};
static_assert(makeSpec({signature, algorithm}).block_size > 0);
