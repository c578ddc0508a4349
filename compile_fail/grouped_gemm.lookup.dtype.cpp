// expect: unsupported dtype: this table has no row for it on this target
#include <tileconf/tables/grouped_gemm.hpp>

using namespace tileconf::grouped_gemm;

#ifdef LEGAL_TWIN
constexpr auto config = getTileConfig(DataType::FP16, Layout::rcr, GpuTarget::gfx1201);
#else
constexpr auto config = getTileConfig(DataType::I8, Layout::rcr, GpuTarget::gfx1201);
#endif

static_assert(config.block_size() > 0);
