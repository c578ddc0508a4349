// expect: unsupported kind
#include <tileconf/tables/quant_gemm.hpp>

using namespace tileconf::quant_gemm;

constexpr GemmTypes fp8{DataType::FP8, DataType::FP8, DataType::BF16};

#ifdef LEGAL_TWIN
constexpr auto config = getTileConfig(fp8, Layout::rcr, GpuTarget::gfx942, {.preshuffle = true});
#else
constexpr auto config = getTileConfig(fp8, Layout::rcr, GpuTarget::gfx942, {.preshuffle = true, .preshuffle_n = 32});
#endif

static_assert(config.block_size() > 0);
