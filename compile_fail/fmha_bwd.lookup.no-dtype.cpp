// expect: no tile config for this head dimension, dtype and target
// The table has FP32 rows, but not at this head dimension.
#include <tileconf/tables/fmha_bwd.hpp>

using namespace tileconf::fmha_bwd;

#ifdef LEGAL_TWIN
constexpr auto config = getTileConfig(256, 256, DataType::FP16, GpuTarget::gfx942);
#else
constexpr auto config = getTileConfig(256, 256, DataType::FP32, GpuTarget::gfx942);
#endif

static_assert(config.block_size() > 0);
