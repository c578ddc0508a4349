// expect: unsupported scales
#include <tileconf/tables/mx_gemm.hpp>

using namespace tileconf::mx_gemm;

#ifdef LEGAL_TWIN
constexpr auto config = getTileConfig(DataType::FP8, Layout::rcr, GpuTarget::gfx1250, {.block = 16});
#else
constexpr auto config = getTileConfig(DataType::FP8, Layout::rcr, GpuTarget::gfx950, {.block = 16});
#endif

static_assert(config.block_size() > 0);
