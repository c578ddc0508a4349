// expect: dtype must be FP16 or BF16
#include <tileconf/tables/fmha_fwd.hpp>

using namespace tileconf::fmha_fwd;

#ifdef LEGAL_TWIN
constexpr auto config = getTileConfig(128, 128, DataType::BF16, GpuTarget::gfx942);
#else
constexpr auto config = getTileConfig(128, 128, DataType::FP32, GpuTarget::gfx942);
#endif

static_assert(config.block_size() > 0);
