// expect: group mode requires padding
#include <tileconf/tables/fmha_bwd.hpp>

using namespace tileconf::fmha_bwd;

#ifdef LEGAL_TWIN
constexpr FmhaBwdDQDKDVAlgorithm algorithm{.pad_hdim_q = 8, .pad_hdim_v = 8};
#else
constexpr FmhaBwdDQDKDVAlgorithm algorithm{.pad_hdim_q = 0, .pad_hdim_v = 0};
#endif

constexpr FmhaBwdDQDKDVSignature signature{.hdim_q = 64, .hdim_v = 64, .mode = FmhaMode::GROUP};
static_assert(makeSpec({signature, algorithm}).block_size > 0);
