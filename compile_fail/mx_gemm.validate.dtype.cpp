// expect: no scaled GEMM kernel takes this dtype on this target
#include <tileconf/mx_gemm/table.hpp>

using namespace tileconf;

#ifdef LEGAL_TWIN
constexpr auto dtype = DataType::FP8_OCP;
#else
constexpr auto dtype = DataType::FP8_FNUZ;
#endif

static_assert(validate(GemmMxConfig{.dtype = dtype, .tile = {64, 64, 256}, .warps = {2, 2, 1}, .warp_tile = {16, 16, 128}}));
