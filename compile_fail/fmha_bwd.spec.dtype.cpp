// expect: only supports FP16 or BF16
#include <tileconf/tables/fmha_bwd.hpp>

using namespace tileconf::fmha_bwd;

#ifdef LEGAL_TWIN
constexpr FmhaBwdDQDKDVSignature signature{.dtype = DataType::FP32, .hdim_q = 64, .hdim_v = 64};
#else
constexpr FmhaBwdDQDKDVSignature signature{.dtype = DataType::FP8, .hdim_q = 64, .hdim_v = 64};
#endif

static_assert(makeSpec({.signature = signature}).block_size > 0);
