// expect: mask_type must be NO_MASK, TOP_LEFT_CAUSAL, BOTTOM_RIGHT_CAUSAL, or GENERIC
#include <tileconf/tables/fmha_bwd.hpp>

using namespace tileconf::fmha_bwd;

#ifdef LEGAL_TWIN
constexpr FmhaBwdDQDKDVAlgorithm algorithm{.mask_type = FmhaMaskType::GENERIC};
#else
constexpr FmhaBwdDQDKDVAlgorithm algorithm{.mask_type = static_cast<FmhaMaskType>(99)};
#endif

constexpr FmhaBwdDQDKDVSignature signature{.hdim_q = 64, .hdim_v = 64};
static_assert(makeSpec({signature, algorithm}).block_size > 0);
