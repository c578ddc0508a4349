// expect: no TrLoad tile config for this head dimension
#include <tileconf/tables/fmha_bwd.hpp>

using namespace tileconf::fmha_bwd;

#ifdef LEGAL_TWIN
constexpr FmhaBwdDQDKDVSignature signature{.hdim_q = 64, .hdim_v = 64, .target = GpuTarget::gfx950};
#else
constexpr FmhaBwdDQDKDVSignature signature{.hdim_q = 32, .hdim_v = 32, .target = GpuTarget::gfx950};
#endif

static_assert(makeSpec({signature, {.tr_load = true}}).tr_load);
