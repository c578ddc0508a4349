// expect: pad_hdim_q must be 0, 1, or 8
#include <tileconf/tables/fmha_bwd.hpp>

using namespace tileconf::fmha_bwd;

#ifdef LEGAL_TWIN
constexpr FmhaBwdDQDKDVAlgorithm algorithm{.pad_hdim_q = 8};
#else
constexpr FmhaBwdDQDKDVAlgorithm algorithm{.pad_hdim_q = 4};
#endif

constexpr FmhaBwdDQDKDVSignature signature{.hdim_q = 64, .hdim_v = 64};
static_assert(makeSpec({signature, algorithm}).block_size > 0);
