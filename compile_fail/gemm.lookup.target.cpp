// expect: unsupported GPU target: this table has no row for it
#include <tileconf/tables/gemm.hpp>

using namespace tileconf::gemm;

#ifdef LEGAL_TWIN
constexpr auto config = getTileConfig(DataType::FP16, Layout::rcr, GpuTarget::gfx942);
#else
constexpr auto config = getTileConfig(DataType::FP16, Layout::rcr, GpuTarget::gfx908);
#endif

static_assert(config.block_size() > 0);
