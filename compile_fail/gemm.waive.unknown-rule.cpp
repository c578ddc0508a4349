// expect: waive() names a rule that this op does not have
#include <tileconf/tables/gemm.hpp>

using namespace tileconf::gemm;

#ifdef LEGAL_TWIN
constexpr Waivers waivers = waive("lds-capacity");
#else
constexpr Waivers waivers = waive("hdim-symmetry");
#endif

static_assert(waivers != Waivers{});
