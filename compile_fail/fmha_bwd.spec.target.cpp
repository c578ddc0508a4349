// expect: unsupported GPU target: this table has no row for it
#include <tileconf/tables/fmha_bwd.hpp>

using namespace tileconf::fmha_bwd;

#ifdef LEGAL_TWIN
constexpr FmhaBwdDQDKDVSignature signature{.hdim_q = 64, .hdim_v = 64, .target = GpuTarget::gfx90a};
#else
constexpr FmhaBwdDQDKDVSignature signature{.hdim_q = 64, .hdim_v = 64, .target = GpuTarget::gfx908};
#endif

static_assert(makeSpec({.signature = signature}).block_size > 0);
