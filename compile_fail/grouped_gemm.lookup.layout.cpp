// expect: no tile config for this layout, dtype and target
#include <tileconf/tables/grouped_gemm.hpp>

using namespace tileconf::grouped_gemm;

#ifdef LEGAL_TWIN
constexpr auto config = getTileConfig(DataType::BF16, Layout::rrr, GpuTarget::gfx942);
#else
constexpr auto config = getTileConfig(DataType::BF16, Layout::ccr, GpuTarget::gfx942);
#endif

static_assert(config.block_size() > 0);
