// expect: unsupported GPU target
#include <tileconf/tables/quant_gemm.hpp>

using namespace tileconf::quant_gemm;

constexpr GemmTypes fp8{DataType::FP8, DataType::FP8, DataType::BF16};

#ifdef LEGAL_TWIN
constexpr auto config = getTileConfig(fp8, Layout::rcr, GpuTarget::gfx942, {});
#else
constexpr auto config = getTileConfig(fp8, Layout::rcr, GpuTarget::gfx90a, {});
#endif

static_assert(config.block_size() > 0);
