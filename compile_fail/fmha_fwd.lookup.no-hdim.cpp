// expect: no tile config for these head dimensions, dtype and target
#include <tileconf/tables/fmha_fwd.hpp>

using namespace tileconf::fmha_fwd;

#ifdef LEGAL_TWIN
constexpr auto config = getTileConfig(192, 128, DataType::FP16, GpuTarget::gfx942);
#else
constexpr auto config = getTileConfig(128, 192, DataType::FP16, GpuTarget::gfx942);
#endif

static_assert(config.block_size() > 0);
