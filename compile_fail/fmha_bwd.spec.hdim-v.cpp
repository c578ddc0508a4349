// expect: hdim_v must be one of {32, 64, 96, 128, 256}
#include <tileconf/tables/fmha_bwd.hpp>

using namespace tileconf::fmha_bwd;

#ifdef LEGAL_TWIN
constexpr FmhaBwdDQDKDVSignature signature{.hdim_q = 128, .hdim_v = 128};
#else
constexpr FmhaBwdDQDKDVSignature signature{.hdim_q = 128, .hdim_v = 100};
#endif

static_assert(makeSpec({.signature = signature}).block_size > 0);
