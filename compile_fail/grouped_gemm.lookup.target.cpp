// expect: unsupported GPU target: this table has no row for it
#include <tileconf/tables/grouped_gemm.hpp>

using namespace tileconf::grouped_gemm;

#ifdef LEGAL_TWIN
constexpr auto config = getTileConfig(DataType::FP16, Layout::rcr, GpuTarget::gfx950);
#else
constexpr auto config = getTileConfig(DataType::FP16, Layout::rcr, GpuTarget::gfx1250);
#endif

static_assert(config.block_size() > 0);
