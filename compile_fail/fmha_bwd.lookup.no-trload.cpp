// expect: no TrLoad tile config for this head dimension
#include <tileconf/tables/fmha_bwd.hpp>

using namespace tileconf::fmha_bwd;

#ifdef LEGAL_TWIN
constexpr auto config = getTileConfig(64, 64, DataType::FP16, GpuTarget::gfx950, /* tr_load */ true);
#else
constexpr auto config = getTileConfig(32, 32, DataType::FP16, GpuTarget::gfx950, /* tr_load */ true);
#endif

static_assert(config.block_size() > 0);
