// expect: no grouped GEMM kernel takes this dtype on this target
#include <tileconf/tables/grouped_gemm.hpp>

using namespace tileconf::grouped_gemm;

#ifdef LEGAL_TWIN
constexpr auto b = DataType::FP8_FNUZ;
#else
constexpr auto b = DataType::FP8_OCP;
#endif

static_assert(validate(GemmGroupedConfig{
    .target = GpuTarget::gfx942, .dtype = {DataType::FP16, b, DataType::FP16}, .tile = {64, 64, 32},
    .warps = {2, 2, 1}, .warp_tile = {32, 32, 16}}));
