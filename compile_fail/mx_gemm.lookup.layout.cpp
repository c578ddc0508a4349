// expect: no tile config for this layout, dtype and target
#include <tileconf/tables/mx_gemm.hpp>

using namespace tileconf::mx_gemm;

#ifdef LEGAL_TWIN
constexpr auto config = getTileConfig(DataType::FP4, Layout::rcr, GpuTarget::gfx950);
#else
constexpr auto config = getTileConfig(DataType::FP4, Layout::rrr, GpuTarget::gfx950);
#endif

static_assert(config.block_size() > 0);
