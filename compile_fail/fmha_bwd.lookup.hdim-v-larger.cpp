// expect: requires hdim_q == hdim_v
#include <tileconf/tables/fmha_bwd.hpp>

using namespace tileconf::fmha_bwd;

#ifdef LEGAL_TWIN
constexpr auto config = getTileConfig(128, 128, DataType::FP16, GpuTarget::gfx942);
#else
constexpr auto config = getTileConfig(64, 128, DataType::FP16, GpuTarget::gfx942);
#endif

static_assert(config.block_size() > 0);
