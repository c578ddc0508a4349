// expect: no tile config for this layout, dtype and target
#include <tileconf/tables/gemm.hpp>

using namespace tileconf::gemm;

#ifdef LEGAL_TWIN
constexpr auto config = getTileConfig(DataType::FP16, Layout::rcr, GpuTarget::gfx942);
#else
constexpr auto config = getTileConfig(DataType::FP16, Layout::ccr, GpuTarget::gfx942);
#endif

static_assert(config.block_size() > 0);
