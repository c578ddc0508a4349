// expect: requires hdim_q == hdim_v
#include <tileconf/tables/fmha_bwd.hpp>

using namespace tileconf::fmha_bwd;

#ifdef LEGAL_TWIN
constexpr FmhaBwdDQDKDVSignature signature{.hdim_q = 256, .hdim_v = 256};
#else
constexpr FmhaBwdDQDKDVSignature signature{.hdim_q = 256, .hdim_v = 64};
#endif

static_assert(makeSpec({.signature = signature}).block_size > 0);
