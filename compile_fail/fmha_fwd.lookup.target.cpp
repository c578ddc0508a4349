// expect: unsupported GPU target: this table has no row for it
#include <tileconf/tables/fmha_fwd.hpp>

using namespace tileconf::fmha_fwd;

#ifdef LEGAL_TWIN
constexpr auto config = getTileConfig(128, 128, DataType::FP16, GpuTarget::gfx942);
#else
constexpr auto config = getTileConfig(128, 128, DataType::FP16, GpuTarget::gfx908);
#endif

static_assert(config.block_size() > 0);
