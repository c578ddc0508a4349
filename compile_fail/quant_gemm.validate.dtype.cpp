// expect: no quantised GEMM kernel takes this dtype
#include <tileconf/tables/quant_gemm.hpp>

using namespace tileconf::quant_gemm;

#ifdef LEGAL_TWIN
constexpr DataType operands = DataType::FP8;
#else
constexpr DataType operands = DataType::I4;
#endif

static_assert(validate({.dtype = {operands, operands, DataType::BF16},
                        .tile = {64, 64, 128}, .warps = {1, 4, 1}, .warp_tile = {16, 16, 32}}));
