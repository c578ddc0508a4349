// expect: hdim_q must be one of {32, 64, 96, 128, 256}
#include <tileconf/tables/fmha_bwd.hpp>

using namespace tileconf::fmha_bwd;

#ifdef LEGAL_TWIN
constexpr FmhaBwdDQDKDVSignature signature{.hdim_q = 128, .hdim_v = 128};
#else
constexpr FmhaBwdDQDKDVSignature signature{.hdim_q = 100, .hdim_v = 128};
#endif

static_assert(makeSpec({.signature = signature}).block_size > 0);
